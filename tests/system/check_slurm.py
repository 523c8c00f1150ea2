import os
import re
import shlex
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from coufc.pipeline.resources import BASE_MEMORY_MB
from tests.project import ROOT, Study, call
from tests.system.harness import uv_environment

WITH_SLURM = Path(__file__).with_name("with-slurm")
# Runs a command, and then lists the jobs while Slurm is still up.
THEN_LIST = ["sh", "-c", '"$@"; status=$?; scontrol --oneliner show jobs; exit $status', "sh"]
PROFILE = ["--profile", "profiles/slurm"]
ON_SLURM = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """The plugin gets its own environment: it stalls Snakemake wherever no Slurm answers."""
    folder = tmp_path_factory.mktemp("slurm") / "mon env"
    return uv_environment(folder, f"{ROOT}[slurm]", "snakemake-storage-plugin-fs")


def submitted(printed):
    """Each job's CPUs, megabytes, minutes and partition, by its rule."""
    jobs = defaultdict(list)
    for line in re.findall(r"^JobId=.*", printed, re.M):
        job = dict(re.findall(r"(\w+)=(\S*)", line))
        hours, minutes, _ = map(int, job["TimeLimit"].split(":"))
        name = re.match(r"rule_(draw_report|[a-z]+)", job["Comment"])[1]
        size = job["MinMemoryNode"]
        megabytes = int(size[:-1]) * {"M": 1, "G": 1024}[size[-1]]
        jobs[name].append((int(job["NumCPUs"]), megabytes, 60 * hours + minutes, job["Partition"]))
    return jobs


def on_slurm(study, *arguments, succeeds=True):
    return study.run(*arguments, *ON_SLURM, within=[WITH_SLURM, *THEN_LIST], succeeds=succeeds)


def documented():
    lines = re.findall(r"^snakemake (.*)", (ROOT / "docs/cluster.md").read_text(), re.M)
    return list(map(shlex.split, lines))


def sweep(parent, tools, name="mon café"):
    study = Study(parent, tools, name)
    study.config |= {"methods": ["coufc"], "seeds": 8, "grid": {"alpha": [1], "beta": [0.1, 1, 10]}}
    return study


def test_a_sweep_on_slurm_equals_a_local_run_and_asks_for_what_it_needs(tmp_path, tools):
    local, cluster = sweep(tmp_path, tools, "local"), sweep(tmp_path, tools)
    local.run(within=[WITH_SLURM])
    cluster.env |= {"OMP_NUM_THREADS": "7", "OPENBLAS_NUM_THREADS": "7"}

    jobs = submitted(on_slurm(cluster, *documented()[0]))

    assert "results/toy/scores.tsv" in local.products()
    assert cluster.products() == local.products()
    assert set(jobs) == {
        *("read", "normalise", "graph", "factorise"),
        *("score", "trace", "model", "draw_report"),
    }
    for name, [(cpus, megabytes, _, _)] in jobs.items():
        log = next((cluster / "logs/toy").glob(f"{name}.log"), None)
        log = (log or next((cluster / "logs/toy" / name).rglob("*.log"))).read_text()
        used = int(re.search(r"(\d+) MB", log)[1])
        assert (cpus, "Threads: 1\n" in log) == (1, True), name
        assert used < megabytes < 1000, name


def test_every_documented_option_does_what_it_says_and_keeps_the_fits_together(tmp_path, tools):
    study = sweep(tmp_path, tools)
    until = ["--until", "factorise"]
    study.run(*until, within=[WITH_SLURM])
    fits = study.fits()
    partition, capped, replaced, cut = documented()[1:]
    # Requests that the caps must cut down.
    capped += ["--set-resources", "graph:mem_mb=99000", "graph:runtime=9999"]
    capped += ["--set-threads", "graph=16"]

    def requests(command):
        return submitted(on_slurm(study, *command, *until, "--forcerun", "graph"))

    jobs = requests(partition)
    assert [job[3] for job in jobs["graph"] + jobs["factorise"]] == ["short", "short"]
    assert not study.fits().items() & fits.items()  # forcing reaches the fits on the nodes
    jobs = requests(capped)
    assert (jobs["graph"], len(jobs["factorise"])) == ([(4, 16000, 240, "main")], 1)
    jobs = requests(replaced)
    assert (jobs["graph"][0][:2], len(jobs["factorise"])) == ((4, 12000), 1)
    threads = min(4, os.cpu_count())  # the test node claims four, whatever it has
    assert f"Threads: {threads}\n" in (study / "logs/toy/graph/rows.log").read_text()
    assert len(requests(cut)["factorise"]) == 4


def test_a_default_storage_provider_is_refused_at_once(tmp_path, tools):
    study = Study(tmp_path, tools)
    storage = ["--default-storage-provider", "fs", "--default-storage-prefix", tmp_path / "store"]

    printed = study.run(*storage, within=[WITH_SLURM], succeeds=False)

    assert "cannot run with a default storage provider" in printed
    assert not (study / "logs").exists()


def test_requests_follow_the_data_and_double_until_a_failure_is_reported(tmp_path, tools):
    study = Study(tmp_path, tools)
    (study / "entrée/junk.npy").write_bytes(np.ones(10_000_000, np.uint8).tobytes())
    study.config["datasets"]["toy"] = {"views": ["entrée/junk.npy"], "n_clusters": 2}

    printed = on_slurm(study, *PROFILE, succeeds=False)

    requests = sorted(request[1:3] for request in submitted(printed)["read"])
    assert requests[0][0] > BASE_MEMORY_MB
    assert requests == [(times * requests[0][0], times * requests[0][1]) for times in (1, 2, 4)]
    assert re.search(r"^toy: .*junk\.npy", printed, re.M)


def test_the_script_leaves_the_machine_as_it_was():
    def machine():
        files = filter(Path.is_file, Path("/etc/slurm").rglob("*"))
        return {file: file.read_bytes() for file in files}

    before = machine()
    printed = call(WITH_SLURM, "sh", "-c", "srun ip -brief link; exit 3", succeeds=False)

    assert [line.split()[0] for line in printed.splitlines() if "LOWER_UP" in line] == ["lo"]
    assert machine() == before

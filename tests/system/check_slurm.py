import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from tests.project import ROOT, Study, call
from tests.system.harness import uv_environment

WITH_SLURM = Path(__file__).with_name("with-slurm")
# Runs a command, and then lists the jobs while Slurm is still up.
THEN_LIST = ["sh", "-c", '"$@"; status=$?; scontrol --oneliner show jobs; exit $status', "sh"]
ON_SLURM = [
    *("--profile", "profiles/slurm", "--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """The plugin gets its own environment: it stalls Snakemake wherever no Slurm answers."""
    return uv_environment(tmp_path_factory.mktemp("slurm") / "mon env", f"{ROOT}[slurm]")


def submitted(printed):
    """Each job's CPUs, megabytes, minutes and partition, by its rule or its batch."""
    jobs = defaultdict(list)
    for line in re.findall(r"^JobId=.*", printed, re.M):
        job = dict(re.findall(r"(\w+)=(\S*)", line))
        hours, minutes, _ = map(int, job["TimeLimit"].split(":"))
        name = re.match(r"rule_(draw_report|[a-z]+)", job["Comment"])[1]
        size = job["MinMemoryNode"]
        megabytes = int(size[:-1]) * {"M": 1, "G": 1024}[size[-1]]
        jobs[name].append((int(job["NumCPUs"]), megabytes, 60 * hours + minutes, job["Partition"]))
    return jobs


def test_a_sweep_on_slurm_equals_a_local_run_and_asks_for_what_it_needs(tmp_path, tools):
    local, cluster = Study(tmp_path, tools, "local"), Study(tmp_path, tools)
    for study in (local, cluster):
        study.config |= {"methods": ["coufc"], "seeds": 4, "seeds_per_job": 2}
        study.config["grid"] = {"alpha": [1], "beta": [0.01, 1]}
    local.run(within=[WITH_SLURM])
    cluster.env |= {"OMP_NUM_THREADS": "7", "OPENBLAS_NUM_THREADS": "7"}

    printed = cluster.run(
        *ON_SLURM,
        *("--set-threads", "graph=2", "--default-resources", "slurm_partition=short"),
        within=[WITH_SLURM, *THEN_LIST],
    )

    assert "results/toy/scores.tsv" in local.products()
    assert cluster.products() == local.products()
    jobs = submitted(printed)
    assert set(jobs) == {
        *("read", "normalise", "graph", "fits"),
        *("score", "trace", "model", "draw_report"),
    }
    assert len(jobs["fits"]) == 2  # each has two fit jobs and their K-means
    for name, requests in jobs.items():
        for cpus, megabytes, _, partition in requests:
            assert (cpus, partition) == (2 if name == "graph" else 1, "short"), name
            assert 1000 < megabytes < 1100, name  # more than with no input, and not a batch's sum
    assert "Threads: 2\n" in (cluster / "logs/toy/graph/rows.log").read_text()
    fit_logs = list((cluster / "logs/toy/factorise").rglob("*.log"))
    assert ["Threads: 1\n" in log.read_text() for log in fit_logs] == [True] * 4


def test_requests_follow_the_data_and_double_until_a_failure_is_reported(tmp_path, tools):
    study = Study(tmp_path, tools)
    (study / "entrée/junk.npy").write_bytes(np.ones(10_000_000, np.uint8).tobytes())
    study.config["datasets"]["toy"] = {"views": ["entrée/junk.npy"], "n_clusters": 2}

    printed = study.run(*ON_SLURM, within=[WITH_SLURM, *THEN_LIST], succeeds=False)

    requests = sorted(request[1:3] for request in submitted(printed)["read"])
    assert requests == [(1200, 11), (2400, 22), (4800, 44)]
    assert re.search(r"^toy: .*junk\.npy", printed, re.M)


def test_the_script_leaves_the_machine_as_it_was():
    def machine():
        files = filter(Path.is_file, Path("/etc/slurm").rglob("*"))
        return {file: file.read_bytes() for file in files}

    before = machine()
    printed = call(WITH_SLURM, "sh", "-c", "srun ip -brief link; exit 3", succeeds=False)

    assert [line.split()[0] for line in printed.splitlines() if "LOWER_UP" in line] == ["lo"]
    assert machine() == before

"""What Snakemake costs on top of the work itself, and how well jobs judge their needs.

The plain loop does the same fits and scores and nothing else: no trace, model, figure, report or
intermediate file. It runs in one forked process a core, which share the data.
"""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from benchmarks.harness import Row, best_times, ratio, seconds, sized
from benchmarks.inputs import ROOT, blobs
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import score
from coufc.graph.knn import view_graphs
from coufc.methods import build
from coufc.normalise.learn import normalise_dataset
from coufc.pipeline.plan import Plan
from coufc.pipeline.recipe import count_classes, in_id_order
from coufc.read.files import read_dataset

CORES = os.cpu_count()
DEFAULTS = yaml.safe_load((ROOT / "config/config.yaml").read_text())
PAPER = ("--configfile", ROOT / "config" / "paper.yaml")
_shared = {}  # by the plain loop's processes


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield _dry_run(folder)
        one_fit = {"seeds": 1, "grid": {"alpha": [1], "beta": [1]}}
        run_snakemake(folder / "compile", *_config(folder / "compile", one_fit))
        seeds = sized(20, 4)
        default, loop = _workflow_and_loop(folder / "default", {"seeds": seeds})
        target = sized(1.3, None)  # with fewer seeds, the fixed costs weigh more
        yield ratio(f"Default run of {seeds} seeds / plain loop", default, loop, at_most=target)
        if sized(False, True):
            return
        large = _blobs(folder / "large.npz", 11_040, 100, (64, 64)) | {"methods": ["coufc"]}
        times = _workflow_and_loop(folder / "large", large)
        yield ratio("Sweep of 11,040 samples, k = 100 / plain loop", *times, at_most=1.2)
        yield from _requests(folder / "tall", 300_000)
        if data := os.environ.get("COUFC_TEST_DATA"):
            config = [f"mirror={Path(data, 'benchmark').resolve()}", "run=[sensit,mfeat,3sources]"]
            paper = seconds(partial(run_snakemake, folder / "paper", *PAPER, "--config", *config))
            yield ratio("Paper config on three sets / default run", paper, default, at_most=10)


def run_snakemake(folder, *options, snakefile=ROOT / "Snakefile"):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "--cores", str(CORES), *options]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stderr


def _config(folder, changes):
    folder.with_suffix(".yaml").write_text(yaml.safe_dump(DEFAULTS | changes))
    return "--configfile", folder.with_suffix(".yaml")


def _blobs(file, n, k, widths):
    views, labels = blobs(n, k=k, widths=widths, noise=1.5)
    np.savez(file, **{f"view{v}": view for v, view in enumerate(views)}, labels=labels)
    return {"run": [file.stem], "datasets": {file.stem: {"file": str(file), "n_clusters": k}}}


def _dry_run(folder):
    empty = folder / "Snakefile"
    empty.write_text("rule all:\n    input: []\n")
    times = best_times(
        partial(run_snakemake, folder / "dry", "-n", *PAPER),
        partial(run_snakemake, folder / "empty", "-n", snakefile=empty),
        repeats=sized(5, 2),
    )
    return ratio("Dry run of the paper config / of an empty workflow", *times, at_most=3)


def _requests(folder, n):
    """Each job's request over what its log says that it used. Short jobs ask for a set time."""
    changes = _blobs(folder.with_suffix(".npz"), n, 10, (64, 64, 64))
    changes |= {"methods": ["coufc", "stable"], "seeds": 10, "grid": {"alpha": [1]}}
    printed = run_snakemake(folder, *_config(folder, changes))
    memory, time = {}, {}
    for job in re.split(r"^localrule ", printed, flags=re.M)[1:]:
        if asked := re.search(r"log: (\S+).*runtime=(\d+), mem_mb=(\d+)", job, re.S):
            log = Path(asked[1])
            used = re.search(r"Used (\S+) s and at most (\d+) MB", (folder / log).read_text())
            name = "/".join(log.with_suffix("").parts[2:4])
            memory[name] = int(asked[3]) / int(used[2])
            if float(used[1]) > 100:
                time[name] = 60 * int(asked[2]) / float(used[1])
    for what, ratios in (("Memory", memory), ("Time, for jobs of over 100 s,", time)):
        detail = ", ".join(f"{name} {value:.1f}" for name, value in ratios.items())
        most = max(ratios.values(), default=np.nan)
        yield Row(f"{what} asked / used, at {n:,} samples", most, at_most=3, detail=detail)


def _workflow_and_loop(folder, changes):
    options = _config(folder, changes)
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    command = [sys.executable, "-m", "benchmarks.workflow", options[1]]
    loop = partial(subprocess.run, command, cwd=ROOT, env=os.environ | threads, check=True)
    return seconds(partial(run_snakemake, folder, *options)), seconds(loop)


def _plain_loop(config):
    (study,) = Plan(config, ROOT).studies.values()
    raw = in_id_order(read_dataset(**study.source.arguments))
    data, _ = normalise_dataset(raw, study.settings["normalise"])
    _shared.update(raw=raw, data=data, graphs=view_graphs(data, **study.settings["graph"]))
    points = [(sweep, point) for sweep in study.sweeps.values() for point in sweep.points]
    tasks = [(*point, seed) for point in points for seed in range(config["seeds"])]
    with multiprocessing.get_context("fork").Pool(CORES) as pool:
        return pool.starmap(_fit_and_score, tasks, chunksize=1)


def _fit_and_score(sweep, point, seed):
    raw, k = _shared["raw"], count_classes(_shared["raw"])
    model = build(sweep.method, n_clusters=k, random_state=seed, **sweep.settings, **point)
    if sweep.takes == "dataset":
        return score(raw.labels, model.factorise(raw).labels_)
    model.set_params(normalise=None).factorise(_shared["data"], graphs=_shared["graphs"])
    return score(raw.labels, kmeans(model.embedding_, k, seed))


if __name__ == "__main__":
    _plain_loop(yaml.safe_load(Path(sys.argv[1]).read_text()))

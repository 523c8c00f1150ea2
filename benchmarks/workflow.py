"""What Snakemake costs on top of the work itself.

The plain loop does the same fits and scores and nothing else: no trace, figure, report or
intermediate file. It runs in a pool of one process a core, so that it too uses every core.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from benchmarks.harness import Row, best_times, ratio, seconds
from benchmarks.inputs import ROOT, blobs
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import score
from coufc.graph.knn import view_graphs
from coufc.methods import build
from coufc.normalise.scaling import normalise_dataset
from coufc.pipeline.plan import Plan
from coufc.pipeline.recipe import count_classes
from coufc.read.files import read_dataset

CORES = os.cpu_count()


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield _dry_run(folder)
        default, loop = _workflow_and_loop(folder / "default", {})
        yield ratio("Default run / plain loop", default, loop, at_most=2)
        times = _workflow_and_loop(folder / "large", _large_config(folder))
        yield ratio("Sweep of 11,040 samples, k = 100 / plain loop", *times, at_most=1.2)
        if data := os.environ.get("COUFC_TEST_DATA"):
            config = [f"mirror={Path(data, 'benchmark').resolve()}", "run=[sensit,mfeat,3sources]"]
            options = ["--configfile", ROOT / "config" / "paper.yaml", "--config", *config]
            paper = seconds(partial(run_snakemake, folder / "paper", *options))
            yield ratio("Paper config on three sets / default run", paper, default, at_most=10)


def run_snakemake(folder, *options, snakefile=ROOT / "Snakefile"):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "--cores", str(CORES), *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _dry_run(folder):
    empty = folder / "Snakefile"
    empty.write_text("rule all:\n    input: []\n")
    times = best_times(
        partial(
            run_snakemake, folder / "dry", "-n", "--configfile", ROOT / "config" / "paper.yaml"
        ),
        partial(run_snakemake, folder / "empty", "-n", snakefile=empty),
    )
    return ratio("Dry run of the paper config / of an empty workflow", *times, at_most=3)


def _large_config(folder):
    views, labels = blobs(11_040, k=100, widths=(64, 64), noise=1.5)
    np.savez(folder / "large.npz", a=views[0], b=views[1], labels=labels)
    entry = {"file": str(folder / "large.npz"), "n_clusters": 100}
    return {"run": ["large"], "datasets": {"large": entry}, "methods": ["coufc"]}


def _workflow_and_loop(folder, changes):
    file = folder.with_suffix(".yaml")
    file.write_text(
        yaml.safe_dump(yaml.safe_load((ROOT / "config/config.yaml").read_text()) | changes)
    )
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    command = [sys.executable, "-m", "benchmarks.workflow", file]
    loop = partial(subprocess.run, command, cwd=ROOT, env=os.environ | threads, check=True)
    return seconds(partial(run_snakemake, folder, "--configfile", file)), seconds(loop)


def _plain_loop(config):
    (study,) = Plan(config, ROOT).studies.values()
    raw = read_dataset(**study.source.arguments)
    data, _ = normalise_dataset(raw, study.settings["normalise"])
    graphs = view_graphs(data, **study.settings["graph"])
    work = partial(_fit_and_score, raw, data, graphs, config["seeds"])
    tasks = [(sweep, point) for sweep in study.sweeps.values() for point in sweep.points]
    with ProcessPoolExecutor(CORES) as pool:
        return list(pool.map(work, tasks))


def _fit_and_score(raw, data, graphs, seeds, task):
    sweep, point = task
    k, scores = count_classes(raw), []
    for seed in range(seeds):
        model = build(sweep.method, n_clusters=k, random_state=seed, **sweep.settings, **point)
        if sweep.labels_itself:
            labels = model.factorise(raw).labels_
        else:
            model.set_params(normalise=None).factorise(data, graphs)
            labels = kmeans(model.embedding_, k, seed)
        scores.append(score(raw.labels, labels))
    return scores


if __name__ == "__main__":
    _plain_loop(yaml.safe_load(Path(sys.argv[1]).read_text()))

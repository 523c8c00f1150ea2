"""Every method's whole fit on inputs of four shapes, through each of the three interfaces."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from scipy.io import savemat

from benchmarks.harness import Row, ratio, seconds, sized
from benchmarks.inputs import blobs, topics
from benchmarks.workflow import run_snakemake
from coufc.methods import METHODS, build

K = 7
INPUTS = {
    "small 300 x 60": lambda: blobs(300, K, (40, 20), noise=1.5, seed=7),
    "tall 20,000 x 48": lambda: blobs(20_000, K, (32, 16), noise=1.5, seed=7),
    "wide 200 x 30,000": lambda: blobs(200, K, (20_000, 10_000), noise=8, seed=7),
    "sparse 5,000 x 40,000": lambda: topics(5000, K, (30_000, 10_000), seed=7),
}


def run() -> Iterator[Row]:
    for shape in sized(list(INPUTS), list(INPUTS)[:1]):
        views, _ = INPUTS[shape]()
        times = {}
        for method in METHODS:
            model = build(method, n_clusters=K, random_state=0)
            model.fit([view[:100] for view in views])  # loads the compiled kernels
            times[method] = seconds(partial(model.fit, views))
        detail = ", ".join(f"{method} {time:.2g} s" for method, time in times.items())
        slowest = max(times.values()) / times["stable"]
        yield Row(f"{shape}, Python: the slowest method over StableCoUFC", slowest, detail=detail)
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "views.mat")
            savemat(file, {f"view{v}": view.astype(np.float64) for v, view in enumerate(views)})
            command = [sys.executable, "-m", "coufc", "cluster", file, "-k", str(K)]
            launch = partial(subprocess.run, [*command, "-o", Path(scratch, "out")], check=True)
            total = seconds(partial(launch, capture_output=True))
            yield ratio(
                f"{shape}: `coufc cluster` with its report over the fit", total, times["stable"]
            )
            total = seconds(partial(_workflow, file))
            yield ratio(
                f"{shape}: a workflow of all methods over their fits", total, sum(times.values())
            )


def _workflow(file: Path) -> None:
    config = {
        "run": ["input"],
        "datasets": {"input": {"file": str(file), "n_clusters": K}},
        "methods": list(METHODS),
        "seeds": 1,
        "grid": {"alpha": [100], "beta": [1]},
    }
    file.with_suffix(".yaml").write_text(yaml.safe_dump(config))
    run_snakemake(file.parent, "--configfile", file.with_suffix(".yaml"))

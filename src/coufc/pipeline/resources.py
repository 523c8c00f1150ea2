"""What a job asks of a scheduler: it follows the job's inputs, and doubles on each retry.

The rates are about twice what `python -m benchmarks workflow` measures.
"""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from coufc.core.errors import InputError
from coufc.pipeline.record import Job

BASE_MEMORY_MB = 800  # the libraries, a first compilation, and the Snakemakes that Slurm starts
BASE_MINUTES = 5
MOST_THREADS = 8

Request = Callable[..., int]
Planned = Callable[[Any], Job]  # finds a job by its wildcards


def memory(times_input: float, fits: Planned | None = None) -> Request:
    """Megabytes. A job that `fits` also holds a point's embeddings, and their file."""

    def request(wildcards: Any, input: Iterable[str], attempt: int) -> int:
        need = times_input * _megabytes(input)
        if fits and (job := fits(wildcards)).parts:
            need += 12e-6 * math.prod(_shape(job)) * len(job.parts[0].settings["seeds"])
        return math.ceil(BASE_MEMORY_MB + need) * 2 ** (attempt - 1)

    return request


def minutes(per_mb: float, fits: Planned | None = None) -> Request:
    """Minutes. For a job that `fits`, the rate is that of one sweep with ten clusters."""

    def request(wildcards: Any, input: Iterable[str], attempt: int) -> int:
        need = per_mb * _megabytes(input)
        if fits:
            job = fits(wildcards)
            samples, clusters = _shape(job)
            need *= sum(_sweeps(fit, samples) for fit in job.parts or [job]) * (clusters + 10) / 20
        return math.ceil(BASE_MINUTES + need) * 2 ** (attempt - 1)

    return request


def threads_by_size(mb_per_thread: float) -> Request:
    return lambda wildcards, input: min(MOST_THREADS, 1 + int(_megabytes(input) / mb_per_thread))


def _megabytes(inputs: Iterable[str]) -> float:
    """Files that do not exist yet count as empty: Snakemake asks again before a job starts."""
    files = (file for path in map(Path, inputs) for file in (path, *path.glob("*")))
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def _sweeps(job: Job, samples: int) -> float:
    """The job's work, in sweeps of a factorisation. Spectral compares every pair of samples."""
    recipe = job.settings["recipe"]
    usual = {"StableCoUFC": 15, "Spectral": samples / 40}.get(recipe["home"].split(":")[1])
    each = usual or job.settings.get("sweeps") or recipe["settings"].get("max_iter", 100)
    return each * len(job.settings["seeds"])


def _shape(job: Job) -> tuple[int, int]:
    """Of an embedding: the samples and the clusters."""
    from coufc import store

    inputs, clusters = job.inputs, (job.parts or [job])[0].settings["recipe"]["n_clusters"]
    try:
        file = inputs.get("views") or inputs["dataset"]
        samples, classes = store.read(file, "dataset", ["n_samples", "n_classes"]).values()
        if "count" in inputs:
            clusters = store.read(inputs["count"], "count")["n_clusters"]
    except InputError:  # not made yet
        return 0, 0
    return samples, clusters or classes

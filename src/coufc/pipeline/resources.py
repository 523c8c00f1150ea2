"""What a job asks of a scheduler: it follows the size of its inputs, and doubles on each retry."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from coufc.pipeline.paths import parse_seeds

BASE_MEMORY_MB = 1000  # the job, a first compilation, and the two Snakemakes that Slurm starts
BASE_MINUTES = 10
MB_PER_THREAD = 5
EMBEDDING_MB_PER_THREAD = 50
MOST_THREADS = 8

Request = Callable[..., int]


def memory(times_input: float, per_seed: float = 0) -> Request:
    """Megabytes: a multiple of the inputs' size, and more for each seed of the job."""
    return _request(BASE_MEMORY_MB, times_input, per_seed)


def minutes(per_mb: float, per_seed: float = 0) -> Request:
    """Minutes: so many for each megabyte of input, and more for each seed of the job."""
    return _request(BASE_MINUTES, per_mb, per_seed)


def threads_by_size(wildcards: Any, input: Iterable[str]) -> int:
    """For jobs that stand alone. Sweeps keep the cores busy with one thread a job."""
    return _threads(_megabytes(input) / MB_PER_THREAD)


def threads_by_embeddings(wildcards: Any, input: Iterable[str]) -> int:
    """K-means jobs are few, so the last of them, if long, would leave the other cores idle."""
    return _threads(_megabytes(input) / EMBEDDING_MB_PER_THREAD)


def _threads(further: float) -> int:
    return min(MOST_THREADS, 1 + int(further))


def _request(base: int, per_mb: float, per_seed: float) -> Request:
    def request(wildcards: Any, input: Iterable[str], attempt: int) -> int:
        rate = per_mb + (per_seed * len(parse_seeds(wildcards.seeds)) if per_seed else 0)
        return math.ceil(base + rate * _megabytes(input)) * 2 ** (attempt - 1)

    return request


def _megabytes(inputs: Iterable[str]) -> float:
    """Files that do not exist yet count as empty: Snakemake asks again before a job starts."""
    return sum(_bytes(Path(str(path))) for path in inputs) / 1e6


def _bytes(path: Path) -> int:
    if not path.exists():
        return 0
    return sum(map(_bytes, path.iterdir())) if path.is_dir() else path.stat().st_size

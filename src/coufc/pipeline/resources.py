"""What a job asks of a scheduler: it follows the size of its inputs, and doubles on each retry."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

BASE_MEMORY_MB = 1000  # the job, a first compilation, and the two Snakemakes that Slurm starts
BASE_MINUTES = 5
MOST_THREADS = 8

Request = Callable[..., int]


def memory(times_input: float) -> Request:
    return _request(BASE_MEMORY_MB, times_input)


def minutes(per_mb: float) -> Request:
    return _request(BASE_MINUTES, per_mb)


def threads_by_size(mb_per_thread: float) -> Request:
    return lambda wildcards, input: min(MOST_THREADS, 1 + int(_megabytes(input) / mb_per_thread))


def _request(base: int, per_mb: float) -> Request:
    def request(wildcards: Any, input: Iterable[str], attempt: int) -> int:
        return math.ceil(base + per_mb * _megabytes(input)) * 2 ** (attempt - 1)

    return request


def _megabytes(inputs: Iterable[str]) -> float:
    """Files that do not exist yet count as empty: Snakemake asks again before a job starts."""
    files = (file for path in map(Path, inputs) for file in (path, *path.glob("*")))
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6

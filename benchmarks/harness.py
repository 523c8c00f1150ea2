"""Timing, and the rows that a benchmark reports."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

Size = TypeVar("Size")
QUICK_VARIABLE = "COUFC_QUICK_BENCHMARKS"  # in the environment, so that new processes see it


def sized(full: Size, quick: Size) -> Size:
    """A size, count or list of cases: the second in a run with ``--quick``."""
    return quick if os.environ.get(QUICK_VARIABLE) else full


@dataclass
class Row:
    """One measured figure, with its target if it has one."""

    what: str
    value: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""  # such as the two times behind a ratio

    def markdown(self) -> str:
        target, met = "", True
        if self.at_least is not None:
            target, met = f"≥ {self.at_least:g}", self.value >= self.at_least
        if self.at_most is not None:
            target, met = f"≤ {self.at_most:g}", self.value <= self.at_most
        target += "" if met else " (missed)"
        return f"| {self.what} | {self.value:.3g} {self.unit} | {target} | {self.detail} |"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_times(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each work's least wall time. They take turns, so that a busy moment hits them alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def ratio(what: str, top: float, bottom: float, **target: float | None) -> Row:
    """A row for the ratio of two times."""
    return Row(what, top / bottom, "x", detail=f"{top:.3g} s / {bottom:.3g} s", **target)


def race(what: str, theirs: Callable[[], object], ours: Callable[[], object]) -> Row:
    """Each side's time on one core or on two, whichever is less."""
    times = []
    for threads in 1, 2:
        with threadpool_limits(threads):
            times.append(best_times(theirs, ours, repeats=sized(3, 1)))
    return ratio(what, *np.min(times, axis=0))

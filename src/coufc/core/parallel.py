"""Threads whose number never changes a result.

Work is cut into pieces that depend on the data alone. Each piece runs with one BLAS thread,
and the pieces are combined in order.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_spread: ContextVar[Callable[..., Any] | None] = ContextVar("spread", default=None)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def own_threads() -> Iterator[Callable[..., Any]]:
    """Take over the threads that BLAS may use, and yield a ``map`` that runs on them."""
    if (spread := _spread.get()) is not None:
        yield spread
        return
    count = min((blas["num_threads"] for blas in _blas().info()), default=os.cpu_count() or 1)
    # Work that a worker spreads in its turn stays on that worker.
    pool = ThreadPoolExecutor(count, initializer=_spread.set, initargs=(map,))
    spread = pool.map if count > 1 else map
    token = _spread.set(spread)
    try:
        with _blas().limit(limits=1):
            yield spread
    finally:
        _spread.reset(token)
        pool.shutdown(cancel_futures=True)


def map_pieces(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Apply ``work`` to each piece, on as many threads as BLAS may use."""
    with own_threads() as spread:
        return list((spread if len(pieces) > 1 else map)(work, pieces))


def row_blocks(n_rows: int, most: int) -> list[slice]:
    """Cut the rows into nearly equal runs of at most ``most``."""
    count = max(1, -(-n_rows // max(1, most)))
    return [slice(n_rows * i // count, n_rows * (i + 1) // count) for i in range(count)]

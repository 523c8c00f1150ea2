"""Threads whose number never changes a result.

Work is cut into pieces that depend on the data alone. Each piece runs with one BLAS thread,
and the pieces are combined in order.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# The pool, and the number of its threads, that help the calling thread.
_helpers: ContextVar[tuple[ThreadPoolExecutor, int]] = ContextVar("helpers")


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def own_threads() -> Iterator[None]:
    """Take over the threads that BLAS may use, so that ``map_pieces`` need not start them anew."""
    if _helpers.get(None):
        yield
        return
    count = min((blas["num_threads"] for blas in _blas().info()), default=os.cpu_count() or 1)
    with _blas().limit(limits=1), ThreadPoolExecutor(max(1, count - 1)) as pool:
        token = _helpers.set((pool, count - 1))
        try:
            yield
        finally:
            _helpers.reset(token)


def map_pieces(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Apply ``work`` to each piece, on as many threads as BLAS may use.

    The caller takes pieces too, and waits only for helpers that have begun. So short work is not
    held up by a sleeping or busy core, and ``work`` may itself call ``map_pieces``.
    """
    # Both end up empty, so a helper that is cancelled in the queue keeps no data alive.
    waiting = deque(enumerate(partial(work, piece) for piece in pieces))
    results: dict[int, Result] = {}
    errors: dict[int, Exception] = {}

    def take_pieces() -> None:
        try:
            while True:
                try:
                    place, task = waiting.popleft()
                except IndexError:
                    return
                results[place] = task()
        except Exception as error:
            errors[place] = error
        finally:
            waiting.clear()  # after an error or an interrupt, the others stop too

    with own_threads():
        pool, count = _helpers.get()
        calls = range(min(count, len(waiting) - 1))
        helpers = [pool.submit(copy_context().run, take_pieces) for _ in calls]
        take_pieces()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    if errors:
        raise errors[min(errors)]  # the one that a single thread would have met
    return [results.pop(place) for place in range(len(pieces))]


def row_blocks(n_rows: int, most: int) -> list[slice]:
    """Cut the rows into nearly equal runs of at most ``most``."""
    count = max(1, -(-n_rows // max(1, most)))
    return [slice(n_rows * i // count, n_rows * (i + 1) // count) for i in range(count)]


def side_by_side(first: Callable[[], Piece], second: Callable[[], Result]) -> tuple[Piece, Result]:
    """Do two unrelated jobs at once."""
    results: list[Any] = map_pieces(lambda job: job(), [first, second])
    return results[0], results[1]

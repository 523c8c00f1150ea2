"""One view cut into blocks of samples, which stay in the cache and spread over threads."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scipy.sparse import issparse

from coufc.core.dataset import Array, Matrix
from coufc.core.parallel import Piece, map_pieces, row_blocks

_DENSE_ROWS = 2048
_SPARSE_ROWS = 8192  # each block returns a product as tall as the view is wide


class Block(NamedTuple):
    rows: slice
    matrix: Matrix
    transposed: Matrix  # kept, because SciPy takes longer to make it than to multiply a small one


def sample_spans(views: Sequence[Matrix]) -> list[slice]:
    """Runs of samples that suit all of the views."""
    most = _SPARSE_ROWS if any(map(issparse, views)) else _DENSE_ROWS
    return row_blocks(views[0].shape[0], most)


def blocks_of(view: Matrix) -> list[Block]:
    parts = [(rows, view[rows]) for rows in sample_spans([view])]
    return [Block(rows, part, part.T) for rows, part in parts]


def add_up(work: Callable[[Piece], Sequence[Array]], blocks: Sequence[Piece]) -> Sequence[Array]:
    """Sum, over the blocks, each of the arrays that ``work`` returns."""
    if len(blocks) == 1:
        return work(blocks[0])
    return [sum(terms[1:], terms[0]) for terms in zip(*map_pieces(work, blocks), strict=True)]

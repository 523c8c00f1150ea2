"""One view's normalisation, applied to the samples that it was learnt on or to new ones."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import (
    narrow_indices,
    reciprocal,
    scale_rows,
    stored_values,
    to_dense,
    unit_rows,
)
from coufc.core.parallel import map_pieces, row_blocks
from coufc.normalise.columns import without_codes

_BLOCK_CELLS = 2**18


@dataclass(eq=False)
class Scaling:
    """Fill the gaps, take off ``offset``, multiply by ``factor``, and take the scheme's steps."""

    scheme: str
    sparse: bool  # how the result is stored; it follows the values, not the input's type
    fill: Array  # column means, for empty cells
    offset: Array
    factor: Array
    filled_cells: int
    scale: float = 1.0
    ceiling: Array | None = None  # the most that a value may exceed its offset
    root: bool = False  # whether measurements have a long tail, which a square root draws in
    depth: float = 0.0  # the total that rows of reads are scaled to; for links, the mean degree
    codes: list[float] = field(default_factory=list)  # numbers that stand for an empty cell

    def apply(self, view: Matrix, present: Array, dtype: Any) -> Matrix:
        """Return a normalised copy, in which absent samples are zero rows."""
        width = view.nnz // view.shape[0] + 1 if issparse(view) and self.sparse else view.shape[1]
        blocks = row_blocks(view.shape[0], _BLOCK_CELLS // width)
        if self.sparse:
            parts = map_pieces(lambda r: self.block(view[r], present[r], dtype), blocks)
            result = vstack(parts, format="csr")
            result.eliminate_zeros()
            return narrow_indices(result)
        result = np.empty(view.shape, dtype)
        map_pieces(lambda r: np.copyto(result[r], self.block(view[r], present[r], dtype)), blocks)
        return result

    def block(self, raw: Matrix, present: Array, dtype: Any) -> Matrix:
        """``apply`` for rows that are few enough to be handled at once."""
        work = dtype if self.scheme == "reads" else np.float64  # reads are many, and of known size
        raw = without_codes(csr_array(raw) if self.sparse else to_dense(raw), self.codes)
        values = stored_values(raw).astype(work)
        block = csr_array((values, raw.indices, raw.indptr), raw.shape) if self.sparse else values

        def by_cell(by_column: Array) -> Array:
            by_column = by_column.astype(work, copy=False)
            return by_column.take(raw.indices) if self.sparse else by_column

        if (gaps := np.isnan(values)).any():
            np.copyto(values, by_cell(self.fill), where=gaps)
        if self.offset.any():
            values -= by_cell(self.offset)
        if self.scheme != "none":
            np.maximum(values, 0, out=values)  # new samples may lie below the learnt range
        if self.ceiling is not None:
            np.minimum(values, by_cell(self.ceiling), out=values)
        if self.scheme == "reads":
            scale_rows(block, self.depth * reciprocal(block.sum(axis=1)))
        if self.scheme in ("counts", "reads"):
            np.log1p(values, out=values)
        values *= by_cell(self.factor)
        if self.scheme == "sqrt-range" or self.root:
            np.sqrt(values, out=values)
        elif self.scheme in ("counts", "rows"):
            block = unit_rows(block)
        elif self.scheme == "links":
            scale_rows(block, reciprocal(np.sqrt(raw.sum(axis=1) + self.depth)))
        if self.scale != 1 or not present.all():
            scale_rows(block, self.scale * present)
        return block.astype(dtype, copy=False)

"""Plain NMF of one matrix: coordinate descent with momentum."""

from collections.abc import Iterator

import numpy as np

from coufc.core.arrays import as_dataset, refuse_values
from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import row_squares
from coufc.factorise.blocks import Block, add_up, blocks_of
from coufc.factorise.coordinates import descend_columns
from coufc.factorise.solution import Factors, OnSweep, Solution, descend
from coufc.factorise.steps import squared_error
from coufc.graph.components import leading_components

_PASSES = 2  # a pass over a factor costs far less than a product with the data


def nmf(
    matrix: Matrix,
    rank: int,
    *,
    max_iter: int = 500,
    tol: float = 1e-6,
    seed: int = 0,
    on_sweep: OnSweep | None = None,
) -> Solution:
    """Lower ``|X - V U'|^2`` over ``V, U >= 0``, in float32 if ``X`` is, else in float64.

    ``V`` is the result's ``factors.shared`` and ``U`` its ``factors.shared_bases[0]``.
    """
    dataset = as_dataset([matrix])
    refuse_values(dataset, 0, lambda x: ~(x >= 0), "negative or NaN", "NMF needs values >= 0.")
    view = dataset.views[0]
    view = view if view.dtype == np.float32 else view.astype(np.float64, copy=False)
    codes, bases = _start(view, rank, np.random.default_rng(seed))
    solution = descend(_sweeps(view, codes, bases), max_iter, tol, on_sweep)
    solution.factors = Factors(codes, [codes[:, :0]], [bases], [bases[:, :0]])
    return solution


def _start(view: Matrix, rank: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The larger one-signed part of each singular pair (NNDSVD), over a little noise."""
    left, values, right = leading_components(view, None, rank, rng)
    sizes = [
        np.linalg.norm(np.maximum(sign * left, 0), axis=0)
        * np.linalg.norm(np.maximum(sign * right, 0), axis=0)
        for sign in (1, -1)
    ]
    scale = np.where(sizes[0] >= sizes[1], 1, -1) * np.sqrt(values)
    factors = []
    for side in left, right:
        part = np.maximum(side * scale, 0)
        factor = rng.random((len(side), rank)) * (part.mean() / 100 if part.size else 0)
        factor[:, : len(values)] += part
        factors.append(factor.astype(view.dtype))
    return factors[0], factors[1]


def _sweeps(view: Matrix, codes: Array, bases: Array) -> Iterator[tuple[float, Array]]:
    """Carry each factor on in the direction of its last step, further while that pays.

    A sweep that would raise the loss is taken again without momentum.
    """
    data_norm = float(row_squares(view).sum())
    loss, momentum, most = np.inf, 0.5, 1.0
    ahead, blocks = bases, blocks_of(view)

    def attempt(ahead: Array, push: float) -> tuple[float, Array, Array]:
        new_codes, new_bases, coupling = codes.copy(), ahead.copy(), ahead.T @ ahead

        def update(block: Block) -> tuple[Array, Array]:
            rows = new_codes[block.rows]
            descend_columns(rows, block.matrix @ ahead, coupling, passes=_PASSES)
            np.maximum(rows + push * (rows - codes[block.rows]), 0, out=rows)
            return block.transposed @ rows, rows.T @ rows

        cross, gram = add_up(update, blocks)
        descend_columns(new_bases, cross, gram, passes=_PASSES)
        return squared_error(data_norm, cross, new_bases, gram), new_codes, new_bases

    while True:
        value, new_codes, new_bases = attempt(ahead, momentum)
        if value > loss:
            momentum, most = momentum / 1.5, momentum
            value, new_codes, new_bases = attempt(bases, 0)
        else:
            momentum, most = min(most, momentum * 1.1), min(1, most * 1.05)
        if value <= loss:
            ahead = np.maximum(new_bases + momentum * (new_bases - bases), 0)
            loss, codes[:], bases[:] = value, new_codes, new_bases
        yield loss, codes

"""One encoding for each view, pulled to a consensus: MultiNMF (Liu et al. 2013) and its kin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import row_squares, stored_values
from coufc.factorise.balance import mix_graphs, rescale, view_weights
from coufc.factorise.blocks import Block, add_up, blocks_of
from coufc.factorise.steps import GraphTerm, multiply, squared_error

_START_PASSES = 2
_START_STEPS = 50
_START_LIFT = 0.01  # of the mean, so that entries which one view drove to zero can grow again
_ROUND_STEPS = 10


class ViewFit:
    """``X ~ codes @ bases.T`` for one view, where each column of ``bases`` sums to 1."""

    def __init__(self, view: Matrix) -> None:
        self.blocks = blocks_of(view)
        self.data_norm = float(row_squares(view).sum())
        self.shape, self.dtype = view.shape, view.dtype

    def restart(self, codes: Array, bases: Array) -> None:
        self.codes = np.array(codes, self.dtype, order="C")
        self.bases = np.array(bases, self.dtype, order="C")
        rescale(self.codes, [self.bases], 1)

    def advance(self, steps: int, pulls: Array, target: Array) -> float:
        """Lower ``|X - V U'|^2 + sum_j pulls_j |v_j - target_j|^2``; return the first term."""
        codes, bases, pulls = self.codes, self.bases, pulls.astype(self.dtype)
        drawn, stiffness = target * pulls, np.diag(pulls)

        def update_codes(block: Block) -> tuple[Array, Array, Array]:
            own, toward = codes[block.rows], drawn[block.rows]
            top = block.matrix @ bases
            top += toward
            multiply(own, top, own @ coupling)
            return block.transposed @ own, own.T @ own, own.T @ toward

        for step in range(steps):
            coupling = bases.T @ bases + stiffness
            cross, gram, overlap = add_up(update_codes, self.blocks)
            bottom = bases @ gram
            bottom += pulls * gram.diagonal()
            multiply(bases, cross + overlap.diagonal(), bottom)
            if step == steps - 1:
                error = squared_error(self.data_norm, cross, bases, gram)
            rescale(codes, [bases], 1)
        return error


@dataclass(eq=False)
class Manifold:
    """The penalty ``weight * sum_v a_v ** exponent * tr(Z' L_v Z)``, with learnt ``a``."""

    graphs: Sequence[csr_array]
    weight: float
    exponent: float

    def __post_init__(self) -> None:
        self.terms = [GraphTerm(graph) for graph in self.graphs]
        self.view_weights = np.full(len(self.graphs), 1 / len(self.graphs))

    def smooth(self, consensus: Array, mean: Array, pull: float) -> float:
        """Lower ``pull |Z - mean|^2`` plus the penalty, by ``Z`` then ``a``; return the penalty."""
        mixed = mix_graphs(self.terms, self.weight * self.view_weights**self.exponent)
        drawn, stiffness = pull * mean, (pull + mixed.degree)[:, np.newaxis]
        for _ in range(_ROUND_STEPS):
            multiply(consensus, drawn + mixed.measure(consensus)[0], stiffness * consensus)
        roughness = np.array([term.measure(consensus)[1] for term in self.terms])
        self.view_weights = view_weights(roughness, self.exponent)
        return float(self.weight * self.view_weights**self.exponent @ roughness)


def consensus_rounds(
    views: Sequence[Matrix],
    pulls: Array,
    rng: np.random.Generator,
    manifold: Manifold | None = None,
) -> Iterator[tuple[float, Array, list[Array]]]:
    """Lower ``sum_v |X_v - V_v U_v'|^2 + sum_j pulls_j |V_v[:, j] - V*[:, j]|^2``.

    Each view is first divided by its sum. A ``manifold`` adds its penalty on ``V*``, and needs
    equal pulls. Each round yields the objective, ``V*`` and the ``V_v``.
    """
    # Every term is quadratic in X and V together. So the work is done on n times both, whose
    # products do not underflow in float32.
    n = views[0].shape[0]
    fits = [ViewFit(x * float(n / stored_values(x).sum(dtype=np.float64))) for x in views]
    _chain(fits, len(pulls), rng)
    codes = [fit.codes for fit in fits]
    consensus = sum(codes[1:], codes[0]) / len(codes)
    while True:
        value = sum(fit.advance(_ROUND_STEPS, pulls, consensus) for fit in fits)
        mean = sum(codes[1:], codes[0]) / len(codes)
        if manifold:
            value += manifold.smooth(consensus, mean, float(pulls[0]) * len(fits))
        else:
            consensus = mean
        value += sum(row_squares((own - consensus).T) @ pulls for own in codes)
        yield value / n**2, consensus / n, [own / n for own in codes]


def _chain(fits: list[ViewFit], k: int, rng: np.random.Generator) -> None:
    """Start each view from the encoding of the one before, so that columns mean the same."""
    n = fits[0].shape[0]
    codes = 1 - rng.random((n, k))
    codes *= n / codes.sum()
    for fit in fits * _START_PASSES:
        bases = 1 - rng.random((fit.shape[1], k))
        fit.restart(codes + _START_LIFT * codes.mean(dtype=np.float64), bases / bases.sum(axis=0))
        fit.advance(_START_STEPS, np.zeros(k), fit.codes)
        codes = fit.codes

"""Choose the samples that the stages are fitted on: distinct ones, and not too many."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Dataset, Matrix, draw_rows
from coufc.core.matrices import stored_values
from coufc.core.parallel import map_pieces, row_blocks
from coufc.normalise.learn import Normalise
from coufc.stable.prepare import Preparation, Prepared, prepare

_LEAST_OF_A_VIEW = 200  # landmarks that have it


@dataclass(eq=False)
class Distinct:
    """The distinct samples, in the order of their ids, so that a file's order decides nothing."""

    rows: Array  # where the first copy of each is
    copies: Array  # how many there are
    keys: Array  # see ``row_keys``
    of_sample: Array  # for each sample, which of them it is


@dataclass(eq=False)
class Landmarks:
    """The samples that the stages are fitted on, with their views prepared."""

    rows: Array  # among all samples
    keys: Array
    copies: Array
    present: Array
    batches: Array | None
    preparations: list[Preparation]
    prepared: list[Prepared]


def find_distinct(data: Dataset) -> Distinct:
    order = data.id_order()
    keys = row_keys(data)[order]
    _, first, inverse, copies = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    ranking = np.argsort(first)
    of_sample = np.empty(len(keys), np.intp)
    of_sample[order] = np.argsort(ranking)[inverse]
    return Distinct(order[first[ranking]], copies[ranking], keys[first[ranking]], of_sample)


def draw_landmarks(data: Dataset, distinct: Distinct, most: int, seed: int) -> Array:
    """Positions among the distinct samples: a random draw, with enough that have each view."""
    drawn = [draw_rows(len(distinct.rows), most, seed)]
    for present in data.present[:, distinct.rows]:
        if present[drawn[0]].sum() < _LEAST_OF_A_VIEW:
            holders = np.flatnonzero(present)
            drawn.append(holders[draw_rows(len(holders), _LEAST_OF_A_VIEW, seed)])
    return np.unique(np.concatenate(drawn))


def prepare_landmarks(
    data: Dataset,
    distinct: Distinct,
    chosen: Array,
    batches: Array | None,
    normalise: Normalise,
    seed: int,
) -> Landmarks:
    rows = distinct.rows[chosen]
    facts = rows, distinct.keys[chosen], distinct.copies[chosen], data.present[:, rows]
    own_batches = None if batches is None else batches[rows]
    return Landmarks(*facts, own_batches, *prepare(data, rows, normalise, seed))


def row_keys(data: Dataset) -> Array:
    """A 64-bit hash of each sample's values, the same however they are stored."""
    keys = np.zeros(data.n_samples, np.uint64)
    for v, (view, present) in enumerate(zip(data.views, data.present, strict=True)):
        keys += _view_keys(view, np.random.default_rng(v)) * present
    return keys


def _view_keys(view: Matrix, rng: np.random.Generator) -> Array:
    odd = rng.integers(2**63, size=view.shape[1] + 1, dtype=np.uint64) * 2 + 1

    def add_up(rows: slice) -> Array:
        block = view[rows]
        bits = np.add(stored_values(block), 0.0, dtype=np.float64).view(np.uint64)  # -0 becomes 0
        bits ^= bits >> 41  # round numbers differ only in their high bits, which products lose
        if issparse(block):
            return csr_array((bits, block.indices, block.indptr), block.shape) @ odd[1:]
        return np.einsum("ij,j->i", bits, odd[1:])

    n = view.shape[0]
    blocks = row_blocks(n, 2**17 * n // max(stored_values(view).size, 1))
    return np.concatenate(map_pieces(add_up, blocks)) + odd[0]

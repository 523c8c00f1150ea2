"""Prepare each view by what it is, and see which rows and cells hold no measurement."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import column_sums, scale_rows, spaced_rows, stored_values, to_dense
from coufc.normalise.columns import summarise, without_codes
from coufc.normalise.learn import Normalise, normalise_dataset
from coufc.normalise.scaling import Scaling
from coufc.normalise.schemes import SCHEMES

_THINNING = 0.7  # the share of the reads that is kept, to see what depth does
_DEPTH_FROM = 100  # columns; in fewer, a row's total is itself a marker
_THINNED_CELLS = 2**20
_COUNTED = ("reads", "counts", "links")  # schemes in which a row of zeros measured nothing


@dataclass(eq=False)
class Prepared:
    """Some rows of one view."""

    values: Matrix  # non-negative float32; zero where not usable
    usable: Array  # False where the sample lacks the view, or has only zeros or gap codes in it
    gaps: Array | None  # the cells that were empty, if any
    log_depth: Array | None  # for counts


@dataclass(eq=False)
class Depth:
    slope: Array  # what a unit of log depth adds to each prepared column
    may_mark_groups: bool  # cell types differ in their reads; topics hardly in their words


@dataclass(eq=False)
class Preparation:
    scaling: Scaling
    zeros_are_blank: bool  # a row of zeros is a failed measurement, not a value
    depth: Depth | None

    def apply(self, raw: Matrix, present: Array) -> Prepared:
        return self.inspect(raw, present, self.scaling.block(raw, present, np.float32))

    def inspect(self, raw: Matrix, present: Array, values: Matrix) -> Prepared:
        """Wrap the normalised ``values`` with what only the raw rows can tell."""
        scaling, usable, gaps = self.scaling, present.copy(), None
        raw = without_codes(raw, scaling.codes)
        totals = raw @ np.ones(raw.shape[1], np.float32)
        if not scaling.sparse and np.isnan(totals).any():
            gaps = np.isnan(to_dense(raw))
            usable &= ~gaps.all(axis=1)
        if self.zeros_are_blank and len(doubtful := np.flatnonzero(totals == 0)):
            usable[doubtful] &= (raw[doubtful] != 0).sum(axis=1) > 0
        if (usable != present).any():
            scale_rows(values, usable)
        log_depth = None
        if self.depth is not None:
            known = np.where(totals > 0, totals, scaling.fill.sum() or 1)
            log_depth = np.log(known, dtype=np.float32)
        return Prepared(values, usable, gaps, log_depth)

    def describe(self) -> str:
        scheme = self.scaling.scheme
        codes = "".join(f"; {code:g} read as a gap" for code in self.scaling.codes)
        depth = "" if self.depth is None else "; what is left of depth taken out"
        return f"{scheme}: {SCHEMES[scheme]}{depth}{codes}"


def prepare(
    data: Dataset, rows: Array, normalise: Normalise, seed: int
) -> tuple[list[Preparation], list[Prepared]]:
    """Learn each view's preparation on some rows, and prepare them."""
    normalised, scalings = normalise_dataset(data, normalise, balance=True, rows=rows)
    raw, preparations, prepared = data.take(rows), [], []
    for v, scaling in enumerate(scalings):
        view, present = raw.views[v], raw.present[v]
        blank = scaling.scheme in _COUNTED or _zeros_are_unlikely(view, present)
        preparations.append(Preparation(scaling, blank, _measure_depth(view, scaling, seed)))
        prepared.append(preparations[v].inspect(view, present, normalised.views[v]))
    return preparations, prepared


def _zeros_are_unlikely(view: Matrix, present: Array) -> bool:
    """Whether a sample could hardly be zero in every column by chance."""
    columns = summarise(view[spaced_rows(np.flatnonzero(present), 200)])
    zero_share = 1 - columns.nonzero / np.maximum(columns.known, 1)
    # Where zeros are common they may come together, as in a group with no symptoms.
    return bool(np.log(zero_share[zero_share < 0.1] + 0.01).sum() < -20)


def _measure_depth(view: Matrix, scaling: Scaling, seed: int) -> Depth | None:
    """Discard some of the reads, and see how the prepared columns move.

    A regression on depth would also remove a real difference between shallow and deep groups.
    """
    if scaling.scheme not in ("reads", "counts") or np.count_nonzero(scaling.fill) < _DEPTH_FROM:
        return None
    most = max(_THINNED_CELLS * view.shape[0] // np.count_nonzero(stored_values(view)), 100)
    full = csr_array(without_codes(spaced_rows(view, most), scaling.codes), dtype=np.float32)
    full.eliminate_zeros()
    thinned, present = full.copy(), np.ones(full.shape[0], bool)
    reads = np.ceil(np.nan_to_num(full.data)).clip(1, 1e9).astype(int)
    thinned.data *= np.random.default_rng(seed).binomial(reads, _THINNING) / reads
    before, after = (column_sums(scaling.block(x, present, np.float32)) for x in (full, thinned))
    return Depth((after - before) / (len(present) * np.log(_THINNING)), scaling.scheme == "reads")

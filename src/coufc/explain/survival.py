"""Follow-up times and events: reading them, Kaplan-Meier curves and the log-rank test."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read.cells import as_numbers, as_text
from coufc.read.parts import listing

_HAPPENED = re.compile(r"(1(\.0)?|true)|(1 ?: ?)?(dead|deceased|died)|1 ?:.+", re.I)
_CENSORED = re.compile(r"(0(\.0)?|false)|(0 ?: ?)?(alive|living|censored)|0 ?:.+", re.I)
_CONTRADICTION = re.compile(r"0 ?: ?(dead|deceased|died)|1 ?: ?(alive|living|censored)", re.I)
_NAMES_NO_EVENT = re.compile(r"cens|cnsr|alive|living|survived", re.I)


@dataclass(eq=False)
class Survival:
    """Each sample's time, and 1 if the event happened then, 0 if it was censored; or NaN."""

    time: pd.Series
    event: pd.Series

    @classmethod
    def of(cls, time: pd.Series, event: pd.Series, source: str) -> "Survival":
        """Read two columns of the sheet `source`, and refuse whatever is ambiguous."""
        times, words = as_numbers(time)
        if len(wrong := np.r_[words, np.flatnonzero((times < 0) | np.isinf(times))]):
            raise InputError(
                f"{source}: the time '{time.name}' is '{time.iloc[wrong[0]]}' for sample "
                f"'{time.index[wrong[0]]}'. Times are numbers from 0, or empty. Name the time "
                "first, then the event."
            )
        survival = cls(pd.Series(times, time.index, name=time.name), _events(event, source))
        if not survival.known.any():
            raise InputError(
                f"{source}: no sample has both '{time.name}' and '{event.name}'. Name two "
                "columns that are filled in."
            )
        return survival

    @property
    def known(self) -> Array:
        return (self.time.notna() & self.event.notna()).to_numpy()

    @property
    def summary(self) -> str:
        known, lacking = self.known, np.sum(~self.known)
        return f"Survival: {self.event[known].sum():,.0f} events among {known.sum():,} samples" + (
            f"; left out {lacking:,} without a time or an event." if lacking else "."
        )

    def log_rank(self, clusters: Array) -> tuple[float, float] | None:
        """The statistic and p-value, or None if no two clusters can be compared."""
        from scipy.stats import chi2
        from statsmodels.duration.survfunc import survdiff

        time, event = self.time.to_numpy(), self.event.to_numpy()
        # Whoever left before the first event adds nothing, and a cluster of such is singular.
        rows = self.known & (time >= time[self.known & (event == 1)].min(initial=np.inf))
        if (n_clusters := len(np.unique(clusters[rows]))) < 2:
            return None
        try:
            statistic, _ = survdiff(time[rows], event[rows], clusters[rows])
        except np.linalg.LinAlgError:  # all had the event at one time
            return None
        return statistic, chi2.sf(statistic, n_clusters - 1)  # statsmodels' p is 0 below 1e-16

    def curve(self, rows: Array) -> tuple[Array, Array]:
        """The times of some samples, and the Kaplan-Meier estimate after each of them."""
        from scipy.stats import CensoredData, ecdf

        time, event = self.time[rows & self.known], self.event[rows & self.known]
        estimate = ecdf(CensoredData.right_censored(time, event == 0)).sf
        return estimate.quantiles, estimate.probabilities


def _events(column: pd.Series, source: str) -> pd.Series:
    cells = pd.Series(as_text(column), column.index, name=column.name)
    codes = sorted(set(cells) - {""})
    meaning = {code: 1.0 for code in codes if _HAPPENED.fullmatch(code)}
    meaning |= {code: 0.0 for code in codes if _CENSORED.fullmatch(code)}
    remedy = "Write 1, true or 1:DECEASED where the event happened, and 0, false or 0:LIVING if not"
    if odd := [code for code in codes if code not in meaning or _CONTRADICTION.fullmatch(code)]:
        raise InputError(
            f"{source}: the event '{column.name}' holds {listing(codes, 6)}, and the meaning of "
            f"'{odd[0]}' is ambiguous. {remedy}."
        )
    bare = {code.lower() for code in codes} <= {"0", "1", "true", "false"}
    if bare and _NAMES_NO_EVENT.search(str(column.name)):
        raise InputError(
            f"{source}: '{column.name}' is ambiguous, as by its name 1 could mean that the event "
            f"did not happen. {remedy}, in a column named 'event'."
        )
    return cells.map(meaning).astype(float)

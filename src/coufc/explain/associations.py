"""Test the clusters against what the fit did not see: the sheet's columns, depth and survival."""

import re

import numpy as np
import pandas as pd
import scipy  # which loads its slow `stats` only on first use

from coufc.core.dataset import Array
from coufc.explain.design import Design
from coufc.read.cells import as_text
from coufc.read.names import words

_BATCH = re.compile(
    r"\b(batch|plate|lane|run|chip|slide|flow ?cell|pool|kit|lot|cent(er|re)|lab|laboratory"
    r"|operator|technician|platform|instrument|machine|scanner|sequencer|chemistry|protocol"
    r"|library|donor|orig ident|date|tss|(source|study|collection) site|^(site|sample)( id)?$)"
    r"(s|es|\d+| ?id)?\b"
)
_QUALITY = re.compile(
    r"\b(depth|reads|umis?|rin|mito|mt|n ?(counts?|genes|features?)|total counts|lib(rary)? size)\b"
)
_COLUMNS = ["variable", "test", "statistic", "p_value", "p_adjusted", "strength", "samples"]
_SHUFFLES = 9999
_MOST_SHUFFLED_CELLS = 1000

Test = tuple[str, float, float, float]  # its name, statistic, p-value and strength


def associations(clusters: Array, design: Design, depths: dict[str, Array]) -> pd.DataFrame:
    """A row for each variable that can be tested. The index is "batch", "quality" or ""."""
    survival = design.survival
    censored = [survival.time.name, survival.event.name] if survival else []
    variables = [
        (name, _kind(name, design), as_variable(name, design))
        for name in design.sheet
        if name not in censored
    ]
    variables += [(f"depth of {view}", "quality", pd.Series(d)) for view, d in depths.items()]
    rows = []
    for name, kind, values in variables:
        known = values.notna().to_numpy()
        if test := _test(values[known], clusters[known]):
            rows.append((kind, name, *test[:3], np.nan, test[3], known.sum()))
    if survival and (found := survival.log_rank(clusters)):
        rows.append(("", "survival", "log-rank", *found, np.nan, np.nan, survival.known.sum()))
    table = pd.DataFrame(rows, columns=["kind", *_COLUMNS]).set_index("kind")
    if rows:
        table["p_adjusted"] = scipy.stats.false_discovery_control(table["p_value"])
    return table.sort_values("p_value", kind="stable")


def as_variable(name: str, design: Design) -> pd.Series:
    """A column of the sheet. Numbers that only name batches, or two groups, become text."""
    column = design.sheet[name]
    if pd.api.types.is_numeric_dtype(column):
        column = column.astype(float).replace([np.inf, -np.inf], np.nan)
        numbered = _kind(name, design) == "batch" and 2 * column.nunique() <= column.count()
        if column.nunique() > 2 and not numbered and name != design.batch:
            return column
    return pd.Series(as_text(column), column.index, dtype=object).where(column.notna())


def _kind(name: str, design: Design) -> str:
    if name != design.batch and _QUALITY.search(words(name)):
        return "quality"
    return "batch" if name == design.batch or _BATCH.search(words(name)) else ""


def _test(values: pd.Series, clusters: Array) -> Test | None:
    """The usual test for the kind of values; none for a constant, or for names of samples."""
    distinct, clusters = values.nunique(), np.unique(clusters, return_inverse=True)[1]
    if distinct < 2 or not 0 < clusters.max() < len(clusters) - 1:
        return None
    if values.dtype.kind == "f":
        return _kruskal(values.to_numpy(), clusters)
    if 2 * distinct > len(values):
        return None
    return _chi_squared(scipy.stats.contingency.crosstab(pd.factorize(values)[0], clusters).count)


def _kruskal(values: Array, clusters: Array) -> Test:
    n, k = len(values), clusters.max() + 1
    statistic, p_value = scipy.stats.kruskal(*(values[clusters == c] for c in range(k)))
    eta = np.sqrt(np.clip((statistic - k + 1) / (n - k), 0, 1))
    return "Kruskal-Wallis", statistic, p_value, eta


def _chi_squared(table: Array) -> Test:
    statistic, p_value, freedom, expected = scipy.stats.chi2_contingency(table, correction=False)
    # Cramér's V, less what chance alone gives.
    strength = np.sqrt(max(statistic - freedom, 0) / table.sum() / (min(table.shape) - 1))
    # Cochran's rule for when the chi-squared distribution cannot be trusted.
    if np.mean(expected < 5) <= 0.2 or table.size > _MOST_SHUFFLED_CELLS:
        return "chi-squared", statistic, p_value, strength
    if table.size == 4:
        return "Fisher's exact", statistic, scipy.stats.fisher_exact(table).pvalue, strength
    shuffled = scipy.stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=0).rvs(_SHUFFLES)
    reached = np.sum((shuffled - expected) ** 2 / expected, axis=(1, 2)) >= statistic - 1e-9
    return "chi-squared, permuted", statistic, (reached.sum() + 1) / (_SHUFFLES + 1), strength

"""How far to trust the clusters, in a few plain sentences."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from coufc.core.dataset import Array, Dataset
from coufc.explain.design import Design
from coufc.methods import METHODS, name_of
from coufc.normalise.schemes import SCHEMES

UNSURE_BELOW = 0.5
UNSTABLE_BELOW = 0.75
SUPPORTS_FROM = 0.1
SIGNIFICANT_BELOW = 0.05

# The strength from which clusters are said to follow a technical variable. Real kinds of cell
# differ in depth and quality, so those get more room than batches.
_FOLLOWS_FROM = {"batch": 0.35, "quality": 0.7}


class Sentence(NamedTuple):
    text: str
    warns: bool = False


def verdict(model: Any, dataset: Dataset, design: Design, tests: pd.DataFrame) -> list[Sentence]:
    """What was found, and every reason for doubt. `tests` are the associations."""
    sentences = [_structure(model), *_other_levels(model)]
    if model.n_clusters_ > 1:
        sentences += [*_stability(model), *_support(model)]
    return [
        *sentences,
        *_lone_views(model),
        *_outliers(model, dataset),
        *_technical(model, design, tests),
        *_associated(design, tests),
    ]


def novelty(model: Any, dataset: Dataset, batches: Array | None) -> tuple[Array | None, str]:
    """Which new samples are unlike all that were fitted, if the model can tell; and in words."""
    if lacking := getattr(model, "lacking_", None):
        return None, (
            f"This model is of format version 1, and lacks {joined(lacking, most=20)}. So the "
            "column 'novel' is empty; fit it again to fill it."
        )
    if not hasattr(model, "is_novel"):
        return None, "Only the default method tells novel samples, so the column 'novel' is empty."
    novel = model.is_novel(dataset, batches)
    doubt = " Do not trust their clusters: they may be a new group, a new batch, or in other units."
    count = f"{novel.sum():,} of {len(novel):,} samples are novel, unlike all that were fitted."
    return novel, count + doubt * bool(novel.any())


def preparation(model: Any) -> list[str]:
    """For each view, what it was taken for and what was done to it."""
    schemes = [f"{scheme} ({SCHEMES[scheme]})" for scheme in model.normalisation_]
    return getattr(model, "preparation_", schemes)


def joined(items: Iterable[object], last: str = "and", most: int = 8) -> str:
    """Write "a, b and c", or "a, b and 5 more"."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def p_text(p_value: float, name: str = "") -> str:
    """Write "0.012" or "p = 0.012", but never 0."""
    if p_value < 1e-300:
        return f"{name} < 1e-300".strip()
    return f"{name} = {p_value:.2g}" if name else f"{p_value:.2g}"


def _quoted(names: Iterable[object], most: int = 8) -> str:
    return joined((f"'{name}'" for name in names), most=most)


def _structure(model: Any) -> Sentence:
    k, structure = model.n_clusters_, getattr(model, "structure_", None)
    how = "a number chosen from the data" if model.n_clusters == "auto" else "as asked"
    cut = f"cut into {k} clusters, {how}" if k > 1 else "left in one cluster"
    if structure == "clusters":
        return Sentence(f"The samples form distinct groups, and were {cut}.")
    if structure == "gradient":
        so = ", so the borders between them are not sharp" * (k > 1)
        return Sentence(
            f"The samples vary along a gradient, with no clear gap. They were {cut}{so}.", True
        )
    if structure == "none":
        so = ", but these are arbitrary: do not interpret them" * (k > 1)
        return Sentence(f"The samples show no structure beyond noise. They were {cut}{so}.", True)
    return Sentence(
        f"The samples were {cut}, by {METHODS[name_of(model)].label}. This fit does not test "
        "whether they have any structure; a new fit by the default method does."
    )


def _other_levels(model: Any) -> Iterator[Sentence]:
    k, evidence = model.n_clusters_, model.k_evidence_ or {}
    if hasattr(model, "levels_"):
        if others := sorted(set(model.levels_) - {k}):
            yield Sentence(f"levels.csv also divides them into {joined(others, 'or')} clusters.")
    elif others := sorted(set(evidence) - {k}, key=lambda other: -evidence[other])[:2]:
        yield Sentence(f"Next best: {joined(others)}. Set another number with -k.")


def _stability(model: Any) -> Iterator[Sentence]:
    if (stability := getattr(model, "stability_", None)) is None:
        return
    if len(weak := np.flatnonzero(stability < UNSTABLE_BELOW)):
        which = f"Clusters {joined(weak)} are" if len(weak) > 1 else f"Cluster {weak[0]} is"
        which = "Every cluster is" if len(weak) == len(stability) else which
        yield Sentence(f"{which} unstable: redrawing the samples gives other borders.", True)
    else:
        yield Sentence("Every cluster is stable: it comes back when the samples are redrawn.")


def _support(model: Any) -> Iterator[Sentence]:
    support, names = getattr(model, "view_support_", None), np.array(model.view_names_)
    if support is None or len(names) == 1:
        return
    backs = np.asarray(support) >= SUPPORTS_FROM
    if backs.all():
        yield Sentence("Every view supports the clusters.")
    elif backs.any():
        yield Sentence(
            f"The clusters are supported by {_quoted(names[backs])}, but not by "
            f"{_quoted(names[~backs])}."
        )
    else:
        yield Sentence("No view supports the clusters on its own.", True)


def _lone_views(model: Any) -> Iterator[Sentence]:
    if len(lone := getattr(model, "lone_views_", [])):
        who = f"Views {_quoted(lone)} agree" if len(lone) > 1 else f"View '{lone[0]}' agrees"
        yield Sentence(
            f"{who} with no other view. Either the samples are mismatched between the files "
            "(check their ids and order), or the content is unrelated.",
            True,
        )


def _outliers(model: Any, dataset: Dataset) -> Iterator[Sentence]:
    if len(odd := np.flatnonzero(getattr(model, "outliers_", ()))):
        count = f"{len(odd):,} samples are outliers" if len(odd) > 1 else "1 sample is an outlier"
        yield Sentence(f"{count}, like no other: {_quoted(dataset.samples[odd], 4)}.", True)


def _technical(model: Any, design: Design, tests: pd.DataFrame) -> Iterator[Sentence]:
    if len(confounded := getattr(model, "confounded_batches_", ())):
        yield Sentence(
            f"Batch{'es' * (len(confounded) > 1)} {_quoted(confounded)} cannot be told from a "
            "group of samples: with batch and group confounded, a difference could be either.",
            True,
        )
    strong = tests["strength"].to_numpy() >= tests.index.map(_FOLLOWS_FROM).to_numpy(float)
    follows = tests["variable"][strong & (tests["p_adjusted"] < SIGNIFICANT_BELOW)]
    corrected = follows == design.batch
    if corrected.any():
        yield Sentence(
            f"Even after correction the clusters follow '{design.batch}': its batches hold "
            "different groups, or some of their effect is left.",
            True,
        )
    for kind, names in follows[~corrected].groupby(level=0):
        remedy = {
            "batch": f"If it is no biology, remove its effect with --batch '{names.iloc[0]}'.",
            "quality": "Kinds of sample can really differ in that, but if runs or batches do, "
            "name their column with --batch.",
        }[kind]
        what = "sequencing depth or quality" if kind == "quality" else "what looks technical"
        yield Sentence(f"The clusters follow {what}: {_quoted(names, 4)}. {remedy}", True)


def _associated(design: Design, tests: pd.DataFrame) -> Iterator[Sentence]:
    log_rank = tests["test"] == "log-rank"
    columns = tests[(tests.index == "") & ~log_rank]
    if len(found := columns["variable"][columns["p_adjusted"] < SIGNIFICANT_BELOW]):
        yield Sentence(f"The clusters differ in {_quoted(found, 6)} (adjusted p < 0.05).")
    elif len(columns):
        yield Sentence(f"The clusters show no clear difference in {_quoted(columns['variable'])}.")
    for test in tests[log_rank].itertuples():
        differs = "differs" if test.p_adjusted < SIGNIFICANT_BELOW else "does not clearly differ"
        yield Sentence(
            f"Survival {differs} between the clusters (log-rank {p_text(test.p_value, 'p')}, "
            f"adjusted {p_text(test.p_adjusted)})."
        )
    if design.survival and not log_rank.any():
        yield Sentence("Survival was not tested: that needs an event, and two clusters at risk.")

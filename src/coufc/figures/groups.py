"""How groups of samples are ordered, coloured and named, in figures and in the report alike."""

import colorsys
import itertools
import re
from collections import Counter

import numpy as np
import pandas as pd

from coufc.core.dataset import Array

UNLABELLED = "#c8c8c8"
MOST_CLASSES = 100

_FIRST_COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#882255", "#999933", "#332288", "#555555"),
)


def group_colour(number: int) -> str:
    """A colour for any number of groups; the first are distinct with colour blindness too."""
    if number < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[number]
    shades = colorsys.hls_to_rgb(number * 0.381966 % 1, (0.3, 0.42, 0.54)[number % 3], 0.55)
    return "#" + "".join(f"{round(255 * shade):02x}" for shade in shades)


def classes(texts: Array, clusters: Array | None = None) -> tuple[list[str], Array, list[str]]:
    """The names in a legend, each sample's place among them, and their colours.

    Samples with no class, or a rare one past ``MOST_CLASSES``, come last, in grey. Given
    `clusters`, a class takes the colour of the cluster that it overlaps most.
    """
    counts = Counter(texts.tolist())
    del counts[""]
    names = sorted((name for name, _ in counts.most_common(MOST_CLASSES)), key=_reading_order)
    codes = pd.Index(names).get_indexer(texts)
    numbers: dict[int, int] = {}
    if clusters is not None:
        overlaps = Counter(zip(codes.tolist(), clusters.tolist(), strict=True))
        for (code, cluster), _ in overlaps.most_common():
            if code >= 0 and code not in numbers and cluster not in numbers.values():
                numbers[code] = cluster
    spare = itertools.count(0 if clusters is None else clusters.max() + 1)
    colours = [group_colour(numbers[c] if c in numbers else next(spare)) for c in range(len(names))]
    if codes.min() < 0:
        names.append("(none)" if len(counts) <= MOST_CLASSES else "(others)")
        colours.append(UNLABELLED)
    return names, codes % len(names), colours


def _reading_order(name: str) -> str:
    """Puts "day 2" before "day 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def number_places(places: Array, clusters: Array) -> dict[int, Array]:
    """Where to write each cluster's number: on its most central member that is still free.

    A cluster with no free member goes without, so no number covers another.
    """
    room = np.ptp(places, axis=0).max() * np.array([0.06, 0.045])
    taken: dict[int, Array] = {}
    for number in np.unique(clusters).tolist():
        own = places[clusters == number][:1000]
        if np.all(own.std(axis=0) < room / 3):  # the number would hide so small a cluster
            own = own + room * (0, 0.8)
        for other in taken.values():
            own = own[(np.abs(own - other) > room).any(axis=1)]
        if len(own):
            taken[number] = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()]
    return taken


def marker_names(best: pd.DataFrame) -> list[str]:
    """The names along a heat map of `Markers.best`, with their views if those differ."""
    form = "{} ({})" if len(best.index.unique("view")) > 1 else "{}"
    return [form.format(shortened(name, 30), shortened(view, 20)) for *_, name, view in best.index]


def shortened(text: str, most: int = 40) -> str:
    """One line of at most that many characters; names often differ at their end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 11]}…{text[-10:]}"

"""Geometry for the report's SVG charts. Drawing them directly spares loading matplotlib."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from coufc.core.dataset import Array
from coufc.figures.sample_map import UNLABELLED, group_colour, name_place

MAP_SIZE = 600
_MAP_MARGIN = 25
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 500, 15, 225
_MOST_LINE_POINTS = 400
_MOST_NAMES = 150


@dataclass
class MapGroup:
    name: str
    colour: str
    points: list[tuple[int, int, str]]  # x, y and the sample's id
    name_at: tuple[int, int] | None


@dataclass
class LineChart:
    points: list[tuple[float, float]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    mark: tuple[float, float] | None
    box: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def map_pixels(places: Array) -> tuple[Array, int]:
    """The places in a frame of width ``MAP_SIZE``, and the height that the frame needs."""
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    scale = (MAP_SIZE - 2 * _MAP_MARGIN) / (np.ptp(places, axis=0).max() or 1)
    height = max(round(scale * np.ptp(places[:, 1])) + 2 * _MAP_MARGIN, MAP_SIZE // 3)
    pixels = (places - middle) * (scale, -scale) + (MAP_SIZE / 2, height / 2)
    return np.rint(pixels).astype(int), height


def map_groups(pixels: Array, samples: Array, groups: Array, clusters: Array) -> list[MapGroup]:
    """Split the map's points by cluster number or by class name."""
    names, codes = np.unique(groups, return_inverse=True)
    colours = _matching_colours(codes[groups != ""], clusters[groups != ""])
    drawn = []
    for number, name in enumerate(names.tolist()):
        own = groups == name
        colour = UNLABELLED if name == "" else group_colour(colours[number])
        points = list(zip(*pixels[own].T.tolist(), samples[own].tolist(), strict=True))
        name_at = tuple(name_place(pixels[own])) if len(names) <= _MOST_NAMES else None
        drawn.append(MapGroup(str(name), colour, points, name_at))
    return drawn


def _matching_colours(groups: Array, clusters: Array) -> dict[int, int]:
    """Give each group the number of the cluster that it overlaps most, or else a spare one."""
    numbers: dict[int, int] = {}
    overlaps = Counter(zip(groups.tolist(), clusters.tolist(), strict=True))
    for (group, cluster), _ in overlaps.most_common():
        if group not in numbers and cluster not in numbers.values():
            numbers[group] = cluster
    spare = itertools.count(int(clusters.max(initial=0)) + 1)
    return {g: numbers[g] if g in numbers else next(spare) for g in np.unique(groups).tolist()}


def line_chart(x: Array, y: Array, mark: int | None = None) -> LineChart:
    """Scale a curve over whole numbers into the chart's box; `mark` is a peak to point out."""
    finite = np.isfinite(y)
    x, y = x[finite], y[finite]
    logarithmic = mark is None and y.max() > 100 * y.min() > 0
    height = np.log10(y) if logarithmic else y
    x_ticks, y_ticks = _ticks(x, least_step=1), _ticks(height, least_step=int(logarithmic))
    across = np.interp(x, x_ticks[[0, -1]], (_LEFT, _RIGHT)).round(1)
    up = np.interp(height, y_ticks[[0, -1]], (_BOTTOM, _TOP)).round(1)
    # A long curve changes most at its start.
    shown = np.unique(np.geomspace(1, len(x), _MOST_LINE_POINTS).round().astype(int) - 1)
    if len(x) <= _MOST_LINE_POINTS:
        shown = np.arange(len(x))
    return LineChart(
        list(zip(across[shown].tolist(), up[shown].tolist(), strict=True)),
        _placed(x_ticks, _LEFT, _RIGHT),
        _placed(10.0**y_ticks if logarithmic else y_ticks, _BOTTOM, _TOP),
        next(zip(across[x == mark], up[x == mark], strict=True), None),
    )


def _ticks(values: Array, least_step: int) -> Array:
    """Round, evenly spaced numbers that span the values."""
    low, high = float(values.min()), float(values.max())
    rough = max((high - low) / 6, 1e-5 * abs(high), least_step) or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return step * np.arange(first, max(math.ceil(high / step), first + 1) + 1)


def _placed(ticks: Array, start: int, end: int) -> list[tuple[float, str]]:
    places = np.linspace(start, end, len(ticks)).round(1).tolist()
    return [(place, f"{tick:,.6g}") for place, tick in zip(places, ticks, strict=True)]

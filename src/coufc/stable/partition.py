"""From the landmarks' graph to their clusters: focus, cut, refine, mend, and say what was cut."""

from dataclasses import dataclass

from coufc.core.dataset import Array
from coufc.core.parallel import side_by_side
from coufc.stable.centres import Centres, refine
from coufc.stable.cut import Spectrum, cut, find_spectrum
from coufc.stable.focus import Space, fit_space
from coufc.stable.landmarks import Landmarks
from coufc.stable.level import level_views
from coufc.stable.mend import mend
from coufc.stable.relate import Relations
from coufc.stable.structure import find_structure


@dataclass(eq=False)
class Partition:
    space: Space
    coordinates: Array
    seen: Array  # the share of the space that each landmark's views account for
    spectrum: Spectrum
    centres: Centres
    labels: Array
    structure: str


def partition(
    landmarks: Landmarks, relations: Relations, n_clusters: int, seed: int, *, number_given: bool
) -> Partition:
    """Noise is left in one cluster, unless the user gave the number."""
    graph, k = relations.graph, max(n_clusters, 2)  # only a cut can show whether there are gaps

    def focus() -> tuple[Space, Array, Array]:
        levelled = level_views(relations.levellings, relations.views)
        space = fit_space(levelled, relations.weights, graph, relations.rank)
        return space, *space.apply(levelled)

    spectrum, focused = side_by_side(lambda: find_spectrum(graph, k, seed), focus)
    space, coordinates, seen = focused
    centres, labels = refine(coordinates, graph, cut(relations, spectrum, k, seed))
    if (mended := mend(relations, labels, seed)) is not labels:
        centres, labels = refine(coordinates, graph, mended)
    structure = find_structure(landmarks, relations, labels, seed)
    if n_clusters == 1 or (structure == "none" and not number_given):
        centres, labels = refine(coordinates, graph, 0 * labels)
    return Partition(space, coordinates, seen, spectrum, centres, labels, structure)

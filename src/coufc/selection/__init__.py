"""Choose, without labels, the features that matter across views.

``AlignmentSelector`` is ours, and the default. ``CGMVUFS``, ``AMFS`` and ``AUMFS`` are
reconstructions of published methods: their formulas may differ from the authors'. All have
the settings, methods and attributes of ``coufc.selection.base.Selector``.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coufc.methods import Method

if TYPE_CHECKING:
    from coufc.selection.alignment import AlignmentSelector
    from coufc.selection.amfs import AMFS
    from coufc.selection.aumfs import AUMFS
    from coufc.selection.cgmvufs import CGMVUFS

__all__ = ["AMFS", "AUMFS", "CGMVUFS", "AlignmentSelector"]

SELECTORS = {
    "alignment": Method("coufc.selection.alignment:AlignmentSelector", "Alignment"),
    "cgmvufs": Method("coufc.selection.cgmvufs:CGMVUFS", "CGMV-UFS", reconstructed=True),
    "amfs": Method("coufc.selection.amfs:AMFS", "AMFS", reconstructed=True),
    "aumfs": Method("coufc.selection.aumfs:AUMFS", "AUMFS", reconstructed=True),
}
CONTROLS = {"all": "All features", "random": "Random subset", "variance": "Top variance"}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps `coufc --help` and the Snakefile quick.
    for selector in SELECTORS.values():
        module, _, estimator = selector.home.partition(":")
        if estimator == name:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'coufc.selection' has no attribute {name!r}")

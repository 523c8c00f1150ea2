"""The eight methods that Zhao et al. (2020) compare CoUFC with.

CLFL, MMNMFRC, UMCFL and ADMFL are reconstructions: their formulas are ours. All eight take
the common settings, and have the fitted attributes, of ``coufc.models.base.Estimator``.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coufc.methods import METHODS

if TYPE_CHECKING:
    from coufc.baselines.consensus import CLFL, MMNMFRC, MultiNMF
    from coufc.baselines.joint import BSNMF, ConcatNMF, MultiGNMF
    from coufc.baselines.projection import ADMFL, UMCFL

__all__ = ["ADMFL", "BSNMF", "CLFL", "MMNMFRC", "UMCFL", "ConcatNMF", "MultiGNMF", "MultiNMF"]


def __getattr__(name: str) -> Any:
    # Importing on first use lets a fit job load only its own solver.
    for method in METHODS.values():
        module, _, estimator = method.home.partition(":")
        if estimator == name and name in __all__:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'coufc.baselines' has no attribute {name!r}")

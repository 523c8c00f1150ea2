"""The eight methods that Zhao et al. (2020) compare CoUFC with.

CLFL, MMNMFRC, UMCFL and ADMFL are reconstructions: their formulas are ours. All eight take
the common settings, and have the fitted attributes, of ``coufc.models.base.Estimator``.
"""

from coufc.baselines.consensus import CLFL, MMNMFRC, MultiNMF
from coufc.baselines.joint import BSNMF, ConcatNMF, MultiGNMF
from coufc.baselines.projection import ADMFL, UMCFL

__all__ = ["ADMFL", "BSNMF", "CLFL", "MMNMFRC", "UMCFL", "ConcatNMF", "MultiGNMF", "MultiNMF"]

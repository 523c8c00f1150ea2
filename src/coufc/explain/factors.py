"""A model's factors and their loadings, as named columns."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import block_diag


def factors(model: Any) -> pd.DataFrame:
    """A row a sample: the shared factors, then each view's own. Else the method's embedding."""
    if not hasattr(model, "shared_"):
        return pd.DataFrame(model.embedding_).add_prefix("factor_")
    return pd.DataFrame(np.hstack([model.shared_, *model.specific_]), columns=_names(model))


def loadings(model: Any, n_features: int) -> pd.DataFrame:
    """A row a feature, view after view. No columns if the method has no loadings."""
    if not hasattr(model, "shared_"):
        return pd.DataFrame(index=range(n_features))
    values = np.hstack([np.vstack(model.shared_bases_), block_diag(*model.specific_bases_)])
    return pd.DataFrame(values, columns=_names(model))


def _names(model: Any) -> list[str]:
    names = [f"shared_{j}" for j in range(model.shared_.shape[1])]
    for view, own in zip(model.view_names_, model.specific_, strict=True):
        names += [f"{view}_specific_{j}" for j in range(own.shape[1])]
    return names

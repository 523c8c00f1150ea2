import numpy as np
import pytest

import coufc
from coufc.core.dataset import Dataset


@pytest.fixture(scope="session")
def awkward():
    """Text that a browser or matplotlib would act on."""
    return '"><img src=x onerror=alert(1)></title></svg><script>$\\frac{$ &amp; {{ 7*7 }}'


@pytest.fixture(scope="session")
def fitted(awkward):
    """A model with a chosen k, and its data: awkward names, gaps, and samples that lack a view."""
    rng = np.random.default_rng(0)
    truth = np.arange(120) % 3
    views = [4 * np.eye(width)[truth] + rng.random((120, width)) for width in (4, 6)]
    views[0][[3, 50, 77], [0, 1, 2]] = np.nan
    views[1][:7] = 0
    dataset = Dataset(
        views,
        [awkward, "protein"],
        np.array([[True] * 120, [False] * 7 + [True] * 113]),
        [np.array([f"{awkward}{column}" for column in range(4)]), None],
        np.array([f"{number}{awkward}" for number in range(120)]),
        np.where(np.arange(120) < 110, np.array([awkward, "b", "c"])[truth], ""),
        [f"Read {awkward}."],
    )
    return coufc.StableCoUFC(random_state=0).fit(dataset), dataset

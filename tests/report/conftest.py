import numpy as np
import pandas as pd
import pytest

import coufc
from coufc.core.dataset import Dataset
from coufc.explain.design import Design
from coufc.report.results import write_results


@pytest.fixture(scope="session")
def awkward():
    """Text that a browser, plotly or matplotlib would act on."""
    return '"><img src=x onerror=alert(1)></script><b>%{x}</b>$\\frac{$ &amp; {{ 7*7 }}'


@pytest.fixture(scope="session")
def fitted(awkward):
    """A model with a chosen k, and its data: awkward names, gaps, and samples that lack a view."""
    rng = np.random.default_rng(0)
    truth = np.arange(60) % 3
    views = [4 * np.eye(width)[truth] + rng.random((60, width)) for width in (4, 6)]
    views[0][[3, 40, 57], [0, 1, 2]] = np.nan
    views[1][:4] = 0
    dataset = Dataset(
        views,
        [awkward, "protein"],
        np.array([[True] * 60, [False] * 4 + [True] * 56]),
        [np.array([awkward, "<i>b</i>", "c", "d"]), None],
        np.array([f"{number}{awkward}" for number in range(60)]),
        np.where(np.arange(60) < 55, np.array([awkward, "b", "c"])[truth], ""),
        [f"Read {awkward}."],
    )
    return coufc.StableCoUFC(random_state=0).fit(dataset), dataset


@pytest.fixture(scope="session")
def design(awkward):
    rng = np.random.default_rng(0)
    sheet = {
        awkward: np.resize([awkward, "II", "III"], 60),
        "age": np.r_[np.nan, 21:80],
        "months": rng.exponential(30, 60),
        "died": rng.integers(2, size=60),
    }
    return Design.of(pd.DataFrame(sheet), "sheet.csv", survival=("months", "died"))


@pytest.fixture(scope="session")
def results(fitted, design, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    write_results(*fitted, folder, design)
    return folder

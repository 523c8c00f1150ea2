"""The report of 100,000 samples in forty classes, clicked through with and without WebGL."""

import numpy as np
import pandas as pd
import pytest

from coufc import StableCoUFC
from coufc.core.arrays import as_dataset
from coufc.explain.design import Design
from coufc.report.results import write_results
from tests.report.browser import choose, dots, hover, opened, wait_for_map

N = 100_000


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rng = np.random.default_rng(0)
    kinds = rng.integers(40, size=N)
    dataset = as_dataset(
        [rng.normal(0, 2, (40, 20))[kinds] + rng.normal(size=(N, 20)) for _ in "ab"]
    )
    dataset.labels = np.array([f"細胞 {kind}" for kind in range(40)])[kinds]
    design = Design(pd.DataFrame({"age": np.arange(N) % 80}))
    folder = tmp_path_factory.mktemp("large")
    write_results(StableCoUFC(40, random_state=0).fit(dataset), dataset, folder, design)
    return folder


@pytest.mark.parametrize(
    "flag, drawn", [("--enable-unsafe-swiftshader", N), ("--disable-3d-apis", 5000)]
)
def test_a_large_report_answers_to_clicks(results, flag, drawn):
    clusters = pd.read_csv(results / "clusters.csv", index_col="sample")["cluster"]
    assert (results / "report.html").stat().st_size < 20e6

    with opened(results / "report.html", flag) as page:
        assert dots(page, "x.length") == drawn
        assert ("A random 5,000" in page.inner_text("#drawn")) == (drawn < N)
        choose(page, "#colour", "age")
        sample, cluster, age = hover(page)
        assert (cluster, age) == (
            f"cluster {clusters[int(sample)]}",
            f"age: {(int(sample) - 1) % 80}",
        )

        choose(page, "#colour", "Labels")
        entries = page.locator("#legend button").all()
        assert [entry.inner_text() for entry in entries] == [f"細胞 {kind}" for kind in range(40)]

        page.fill("#search", "view2 17")
        page.locator("#marker-rows button").first.click()
        wait_for_map(page)
        assert page.inner_text("#legend") == "17 (view2)"

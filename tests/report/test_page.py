"""The report of 60 samples, clicked through in a real browser."""

import re

import pandas as pd
import pytest

from tests.report.browser import choose, dots, hover, opened, wait_for_map


@pytest.fixture(scope="module")
def page(results):
    with opened(results / "report.html") as page:
        yield page


def test_the_page_opens_with_the_verdict_and_shows_the_fit(page, fitted):
    text = {part.get_attribute("id"): part.inner_text() for part in page.locator("section").all()}

    assert next(iter(text)) == "verdict"
    assert "3 clusters, a number chosen from the data" in text["verdict"]
    assert "protein\t6\t56\t0" in text["input"]
    assert "1.000 ARI" in text["scores"]
    assert "55 samples that have a label" in text["scores"]
    assert "Number at risk" in text["survival"]
    assert f"{fitted[0].variance_[1, 0]:.0%}" in text["variance"]


def test_names_stay_text_everywhere(page, awkward):
    choose(page, "#colour", awkward)

    for part in ("verdict", "legend", "clusters", "marker-rows", "associations", "scores", "input"):
        assert awkward in page.inner_text(f"#{part}")
    assert any("<i>b</i>" in name for name in page.locator("#heat-plot .xtick").all_text_contents())
    sample, _, value = hover(page)
    assert sample.lstrip("0123456789") == awkward
    assert value.startswith(f"{awkward}: ")
    assert page.locator("img, a, [onerror]").count() == 0


def test_hovering_gives_a_samples_id_cluster_and_value(page, results):
    choose(page, "#colour", "age")

    sample, cluster, age = hover(page)

    table, places = (pd.read_csv(results / f"{name}.csv") for name in ("clusters", "map"))
    row = places["x"][1:].idxmax()
    assert (sample, cluster) == (table["sample"][row], f"cluster {table['cluster'][row]}")
    assert age == f"age: {20 + row}"
    assert sorted(dots(page, "marker.color")) == list(range(21, 80))


def test_the_map_takes_the_colours_of_a_factor_or_of_one_picked_cluster(page, fitted):
    choose(page, "#colour", "shared_1")
    assert sorted(dots(page, "marker.color")) == pytest.approx(
        sorted(fitted[0].shared_[:, 1]), rel=1e-4
    )

    choose(page, "#colour", "Cluster")
    page.click("#legend button:has-text('cluster 2')")
    wait_for_map(page)
    assert [text.endswith("cluster 2") for text in dots(page, "hovertext")] == [True] * 20


def test_a_marker_that_was_searched_for_colours_the_map(page, fitted):
    page.fill("#search", "PROTEIN 2")
    page.select_option("#direction", "raised")
    assert page.locator("#marker-rows tr").count() == 1

    page.click("#marker-rows button")
    wait_for_map(page)

    values = fitted[1].views[1][4:, 1]
    assert sorted(dots(page, "marker.color")) == pytest.approx(sorted(values), rel=1e-4)
    page.fill("#search", "")


def test_another_level_changes_the_map_and_the_table(page, fitted):
    k, labels = max(fitted[0].levels_.items())
    choose(page, "#colour", "Cluster")

    choose(page, "#level", f"{k} clusters")

    shown = {int(re.match(r"<b>(\d+)", t)[1]): int(t.split()[-1]) for t in dots(page, "hovertext")}
    assert shown == dict(enumerate(labels))
    assert page.locator("[data-level]:visible tbody tr").count() == k > 3
    assert f"k = {k}" in page.inner_text("#tree")
    choose(page, "#level", "3 clusters (reported)")


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 400", timeout=10_000)

    assert page.locator("#map-plot").bounding_box()["width"] > 300
    page.set_viewport_size({"width": 1200, "height": 900})

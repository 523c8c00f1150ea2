"""The report, as a real browser shows it."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from coufc.methods import build
from coufc.report.charts import line_chart, map_groups
from coufc.report.page import render_report
from coufc.report.results import write_results
from coufc.tables.safe import write_table

# The report allows no script, so a page around it does the measuring.
INSPECTOR = """<iframe src="report.html" width="%d" height="800" onload="
const page = this.contentDocument, all = (query) => [...page.querySelectorAll(query)];
const box = (node) => node.getBoundingClientRect();
const inside = (a, b) => a.left >= b.left && a.right <= b.right
  && a.top >= b.top && a.bottom <= b.bottom;
document.body.textContent = JSON.stringify({
  sections: Object.fromEntries(all('section').map((part) => [part.id, part.innerText])),
  active: all('script, img, iframe, link, a, [src], [onerror]').length,
  requests: this.contentWindow.performance.getEntriesByType('resource').length,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  dots: all('#map-by-cluster g')
    .map((g) => [...g.querySelectorAll('title')].map((t) => t.textContent)),
  astray: all('svg circle, svg polyline, .chart text')
    .filter((n) => !inside(box(n), box(n.closest('svg')))).length,
  curves: all('polyline').map((line) => box(line).width),
  bars: all('#variance .shared[style]').map((bar) => box(bar).width / box(bar.parentNode).width),
})"></iframe>"""


def inspect_in_browser(folder, width):
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    (folder / "inspector.html").write_text(INSPECTOR % width)
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--allow-file-access-from-files", "--dump-dom"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]
    page = (folder / "inspector.html").as_uri()
    command = [browser, *flags, f"--user-data-dir={folder / 'profile'}", page]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search(r"<body>(\{.*\})", dom, re.S)[1]))


@pytest.mark.parametrize("width", [1200, 400])
def test_a_browser_shows_the_fit_and_keeps_names_as_text(fitted, awkward, tmp_path, width):
    model, dataset = fitted
    write_results(model, dataset, tmp_path)

    seen = inspect_in_browser(tmp_path, width)

    assert (seen["active"], seen["requests"], seen["overflow"], seen["astray"]) == (0, 0, 0, 0)
    text = seen["sections"]
    assert all(awkward in text[part] for part in ("input", "clusters", "features", "variance"))
    assert "3 empty cell(s)" in text["input"]
    assert "protein\t6\t113\t0" in text["input"]
    assert "110 samples that have a label" in text["scores"]
    assert "3 was chosen" in text["evidence"]
    assert len(seen["curves"]) == 2
    assert seen["curves"][0] > 50
    assert seen["bars"] == pytest.approx(model.variance_[:, 0], abs=0.01)
    table = pd.read_csv(tmp_path / "clusters.csv")
    for cluster, dots in enumerate(seen["dots"]):
        drawn = [int(re.match(r"\d+", dot)[0]) for dot in dots]
        assert drawn == table.index[table["cluster"] == cluster].tolist()
        assert f"{cluster}\t{len(drawn)}" in text["clusters"]
    assert sum(map(len, seen["dots"])) == 120


def test_results_repeat_byte_for_byte_and_need_no_labels(fitted, tmp_path):
    model, dataset = fitted

    for folder in "ab":
        write_results(model, replace(dataset, labels=None), tmp_path / folder)

    first, second = ((tmp_path / folder / "report.html").read_text() for folder in "ab")
    assert first == second
    assert "NMI" not in first


@pytest.mark.parametrize("values", [[5], [0, 0], [1e9, 1], [-3, -2, np.nan], [1 + 1e-12, 1]])
def test_any_curve_fits_its_box(values):
    chart = line_chart(np.arange(1, len(values) + 1), np.array(values, dtype=float))

    left, right, top, bottom = chart.box
    assert all(left <= x <= right and top <= y <= bottom for x, y in chart.points)
    assert len({text for _, text in chart.y_ticks}) == len(chart.y_ticks) > 1


def test_a_table_holds_no_formula(tmp_path):
    frame = pd.DataFrame({"=name": [" =1", "a\r=1", "-2.5", "-x"], "value": [-1, 2, 3, 4]})

    write_table(frame, tmp_path / "table.tsv")

    expected = "'=name\tvalue\n' =1\t-1\n\"a\n=1\"\t2\n-2.5\t3\n'-x\t4\n"
    assert (tmp_path / "table.tsv").read_bytes().decode() == expected
    assert frame["=name"][0] == " =1"


@pytest.mark.parametrize("method, meaning", [("stable", "links"), ("coufc", "next centre")])
def test_the_page_explains_the_methods_own_confidence(fitted, method, meaning):
    model = build(method, n_clusters=3, random_state=0).fit(fitted[1])

    section = render_report(model, fitted[1]).partition('id="clusters"')[2].partition("<table")[0]

    assert [word for word in ("links", "next centre") if word in section] == [meaning]


def test_a_class_takes_the_colour_of_its_cluster():
    clusters, labels = np.array([0, 0, 0, 1, 1, 1]), np.array(["b", "b", "c", "a", "a", ""])
    pixels, samples = np.zeros((6, 2), int), np.arange(6).astype(str)

    first, second = (group.colour for group in map_groups(pixels, samples, clusters, clusters))
    colours = {group.name: group.colour for group in map_groups(pixels, samples, labels, clusters)}

    assert (colours["b"], colours["a"]) == (first, second)
    assert len(set(colours.values())) == 4

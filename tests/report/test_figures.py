"""The figures of a study, and the plots for notebooks."""

import io
import itertools
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from coufc import InputError, plot
from coufc.figures import fonts
from coufc.figures.clusters import draw_map
from coufc.figures.groups import classes, group_colour
from coufc.figures.study import convergence_figure
from coufc.figures.style import new_figure, save_figure


def test_forty_clusters_and_classes_do_not_overprint():
    rng = np.random.default_rng(0)
    clusters = np.arange(800) % 40
    places = rng.normal(size=(40, 2))[clusters] + rng.normal(0, 0.4, (800, 2))
    figure, (numbered, named) = new_figure(1, 2, (5, 4.2))

    draw_map(numbered, places, clusters)
    draw_map(named, places, clusters, [f"person {number}" for number in clusters])

    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in [*numbered.texts, *named.get_legend().texts]]
    assert len(boxes) >= 78
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("scored, panels", [([], 1), ([1, 3], 2)])
def test_the_convergence_figure_has_no_empty_panel(scored, panels, monkeypatch):
    monkeypatch.setattr("coufc.figures.study.traced_setting", lambda *_: "StableCoUFC")
    trace = {
        "objectives": np.array([[3.0, 2.0, 1.0]] * 2),
        "usual_sweeps": 3,
        "scored_sweeps": np.array(scored),
        "scores": np.full((2, len(scored)), 0.5),
        "measure": "nmi",
    }

    figure = convergence_figure(pd.DataFrame(), trace, "digits")

    assert len(figure.axes) == panels
    assert all(len(ax.lines[0].get_xdata()) for ax in figure.axes)


def test_a_class_takes_the_colour_of_its_cluster():
    labels, clusters = np.array(["b10", "b10", "c", "b2", "b2", ""]), np.array([0, 0, 0, 1, 1, 1])

    names, codes, colours = classes(labels, clusters)

    assert names == ["b2", "b10", "c", "(none)"]
    assert codes.tolist() == [1, 1, 2, 0, 0, 3]
    assert colours[:3] == [group_colour(1), group_colour(0), group_colour(2)]


@pytest.mark.filterwarnings("error")
def test_chinese_and_japanese_names_are_drawn_in_a_pdf(tmp_path):
    if not shutil.which("pdftotext") or not subprocess.getoutput("fc-list -q :lang=ja && echo y"):
        pytest.skip("needs poppler and a Japanese font")
    figure, (ax,) = new_figure()
    draw_map(ax, np.eye(2), np.arange(2), ["肿瘤", "がん細胞"])

    save_figure(figure, tmp_path / "map.pdf")

    figure.draw_without_rendering()  # warns of any letter that the fonts lack
    read = subprocess.run(["pdftotext", tmp_path / "map.pdf", "-"], capture_output=True, check=True)
    assert {"肿瘤", "がん細胞"} <= set(read.stdout.decode().split())
    assert not read.stderr


def test_a_lacking_font_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)

    with pytest.warns(UserWarning, match="瘤.*fonts-noto-cjk"):
        assert fonts.families_for("Größe α 瘤") == ["DejaVu Sans"]


def test_a_hundred_clusters_have_a_hundred_colours():
    assert len({group_colour(number) for number in range(100)}) == 100


@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"plot_grid"}))
def test_each_plot_draws_on_the_given_axes_whatever_the_names(fitted, name):
    ax = Figure().subplots()

    assert getattr(plot, name)(fitted[0], ax) is ax

    assert ax.has_data()
    ax.figure.savefig(io.BytesIO(), format="png", dpi=40)


def test_plots_show_the_models_figures(fitted):
    model, dataset = fitted
    sizes, variance, by_label = Figure().subplots(3)

    plot.plot_sizes(model, sizes)
    plot.plot_variance(model, variance)
    plot.plot_map(model, by_label, labels=dataset.labels)

    assert [bar.get_height() for bar in sizes.patches] == [20, 20, 20]
    assert [bar.get_width() for bar in variance.patches] == pytest.approx(model.variance_.T.ravel())
    assert sum(len(dots.get_offsets()) for dots in by_label.collections) == 60
    sizes.figure.savefig(io.BytesIO(), format="png", dpi=40)
    with pytest.raises(InputError, match="0 to 2"):
        plot.plot_top_features(model, cluster=3)

import numpy as np
import pandas as pd
import pytest

from coufc.figures.grid import plot_grid
from coufc.figures.style import new_figure
from coufc.tables.formats import latex, markdown
from coufc.tables.paper import Experiment, ablation
from coufc.tables.summary import chosen_points, order_runs, summarise

TITLES = {"plain": "Plain", "coufc": "CoUFC", "bare": "Bare"}


@pytest.fixture
def scores():
    rows = [
        *(("coufc", 10, 1, seed, nmi) for seed, nmi in enumerate([0.9, 0.1])),
        *(("coufc", 2, 1, seed, nmi) for seed, nmi in enumerate([0.5, 0.7])),
        ("plain", np.nan, np.nan, 0, 0.3),
        ("bare", 0, 1, 0, 0.2),
        ("bare", 0, 5, 0, 0.4),
    ]
    runs = pd.DataFrame(rows, columns=["method", "alpha", "beta", "seed", "nmi"])
    return order_runs(runs.sample(frac=1, random_state=0), list(TITLES))


def test_the_best_mean_is_chosen_and_said_to_be_picked_with_labels(scores):
    summary = summarise(scores, TITLES)

    assert summary["method"].tolist() == ["plain", "coufc", "coufc", "bare", "bare"]
    assert summary["nmi_mean"].tolist() == [0.3, 0.6, 0.5, 0.2, 0.4]
    assert summary["nmi_sd"][1] == pytest.approx(np.sqrt(0.02), abs=1e-6)
    assert summary["chosen"][:3].tolist() == ["only setting", "picked with labels", ""]
    assert chosen_points(summary)["coufc"] == {"alpha": 2, "beta": 1}


def test_a_variant_is_shown_at_the_full_models_point_and_at_its_own(scores):
    summary = summarise(scores, TITLES).assign(view="")

    table = ablation([Experiment("x", "X", {}, ["bare"], summary)])

    assert table["setting"].tolist() == ["α = 2, β = 1", "α = 0, β = 1", "α = 0, β = 5"]
    assert table["nmi_mean"].tolist() == [0.6, 0.2, 0.4]


def test_each_cell_of_the_grid_shows_the_mean_at_its_own_ticks(scores):
    ax = plot_grid(scores, new_figure()[1][0])

    alphas = {tick.get_position()[0]: tick.get_text() for tick in ax.get_xticklabels()}
    betas = {tick.get_position()[1]: tick.get_text() for tick in ax.get_yticklabels()}
    cells = {
        (alphas[t.get_position()[0]], betas[t.get_position()[1]]): t.get_text() for t in ax.texts
    }
    assert cells == {
        ("0", "1"): ".200",
        ("0", "5"): ".400",
        ("2", "1"): ".600",
        ("10", "1"): ".500",
    }


def test_users_text_stays_text_in_markdown_and_latex():
    table = pd.DataFrame({"name": ["a|b\n<i> 5% \\input{x}"]})

    assert r"| a\|b \<i\> 5% \\input{x} |" in markdown(table, "")
    assert r"5\% \textbackslash{}input\{x\} \\" in latex(table, "")

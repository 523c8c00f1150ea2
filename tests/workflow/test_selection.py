import pandas as pd
import pytest

from coufc.core.errors import InputError
from coufc.pipeline.selection_plan import SelectionPlan
from coufc.read.files import read_dataset
from coufc.selection import AUMFS, AlignmentSelector


def test_the_selection_stage_scores_selectors_and_controls(project):
    project.config["selection"] = {"methods": ["alignment", "aumfs"], "fractions": [0.3, 1]}

    assert "factorise" not in project.jobs()

    summary = project.table("toy/selection/summary.tsv").set_index(["method", "fraction"])
    assert len(summary) == 9 and len(project.table("toy/selection/scores.tsv")) == 27
    assert summary.loc[("aumfs", 1), "title"] == "AUMFS (reconstructed)"
    assert summary.xs(0.3, level="fraction")["n_features"].tolist() == [6] * 4
    assert summary.xs(1, level="fraction")["acc_mean"].nunique() == 1
    assert (project / "results/toy/figures/selection.png").stat().st_size > 1000
    files = project.config["datasets"]["toy"]["views"]
    dataset = read_dataset({name: project / file for name, file in files.items()})
    for name, selector in (("alignment", AlignmentSelector), ("aumfs", AUMFS)):
        expected = selector(3, 0.3, normalise="auto", random_state=0).fit(dataset)
        listed = project.table(f"toy/selection/features/{name}.tsv").query("fraction == 0.3")
        pairs = pd.DataFrame(expected.selected_features()).iloc[:, :2]
        assert listed[["view", "feature"]].to_numpy().tolist() == pairs.to_numpy().tolist()
    project.config["seeds"] = 2
    assert project.jobs("--dry-run") == {"score_selection": 5, "draw_selection": 1}


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"methods": ["amsf"]}, "Did you mean 'amfs'"),
        ({"fractions": [20]}, "selection.fractions"),
        ({"normalise": "z"}, "Unknown scheme"),
        ({"parameters": {"amfs": {"nu": 1}}}, "Unknown parameter 'nu'"),
    ],
)
def test_a_bad_selection_config_is_explained(make_plan, selection, message):
    with pytest.raises(InputError, match=message):
        SelectionPlan(make_plan(selection=selection))

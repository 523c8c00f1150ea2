"""Each kind of study, from its config to its files."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import coufc
from coufc.download.checksums import checksum
from coufc.methods import build
from coufc.read.files import read_dataset
from coufc.selection import AUMFS, AlignmentSelector
from tests.project import Study, write_toy_data


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.mark.parametrize(("final", "apart"), [("stable", 3), ("stable", 0), ("coufc", 3)])
def test_without_labels_the_methods_are_compared_at_the_number_that_is_found(study, final, apart):
    write_toy_data(study / "entrée", apart=apart)
    del study.toy["labels"]
    study.config["methods"] = list(dict.fromkeys(["coufc", final]))
    view = study / "entrée/b.csv"
    view.write_text("".join(view.read_text().splitlines(keepends=True)[:-5]))  # 5 lack this view

    study.run()

    summary = study.table("toy/summary.tsv")
    assert "nmi_mean" not in summary
    grid = summary[summary["method"] == "coufc"]
    assert grid.loc[grid["agreement_mean"].idxmax(), "chosen"] == "picked without labels"
    dataset = read_dataset([study / "entrée/a {1}.csv", view])
    best = grid.loc[grid["agreement_mean"].idxmax(), ["alpha", "beta"]].to_dict()
    paper = best | {"start": "random", "normalise": "rows", "max_iter": 30}
    expected = build(final, random_state=0, **(paper if final == "coufc" else {})).fit(dataset)
    assert expected.n_clusters_ == (3 if apart else 1)
    assert study.table("toy/clusters.csv")["cluster"].tolist() == expected.labels_.tolist()
    assert set(study.table("toy/scores.tsv")["n_clusters"]) == {expected.n_clusters_}


@pytest.mark.parametrize("apart", [0, 3])
def test_the_recommended_method_runs_alone_on_more_samples_than_its_landmarks(study, apart):
    write_toy_data(study / "entrée", apart=apart)
    study.toy["n_clusters"] = "auto"
    study.config |= {"methods": ["stable"], "parameters": {"stable": {"n_landmarks": 60}}}

    assert "not up to date" not in study.run()

    assert len(study.table("toy/clusters.csv")) == 90


def test_snakemakes_own_report_has_the_captioned_results(study):
    study.run()

    study.run("--report", "all.html")

    assert "Report on the clusters" in (study / "all.html").read_text()


def test_a_data_set_that_cannot_be_fetched_costs_no_other_its_results(study):
    """The missing set is then put there by hand. It has the layout that ALOI is said to have."""
    rng = np.random.default_rng(0)
    classes = np.arange(60) % 4
    views = np.empty((1, 4), object)
    views[0] = [rng.random((4, d))[classes] + rng.random((60, d)) for d in (77, 13, 64, 125)]
    savemat(study / "by-hand.mat", {"fea": views, "gt": classes[:, None] + 1})
    source = {
        "url": "http://127.0.0.1/x",
        "checksum": checksum(study / "by-hand.mat", "git-blob"),
    }
    study.config["datasets"]["aloi"] = {"download": {"ALOI_100.mat": source}}
    study.config["datasets"]["toy"]["title"] = "Costs $1 & $2_"
    study.config |= {
        "run": ["toy", "aloi"],
        "mirror": "entrée",
        "methods": ["coufc", "bsnmf", "bare"],
        "variants": {"bare": {"method": "coufc", "parameters": {"alpha": 0}}},
        "grid": {"alpha": [100], "beta": [0.01]},
        "seeds": 2,
        "published": "config/published.yaml",
    }

    assert "as data/aloi/ALOI_100.mat" in study.run(succeeds=False)
    assert (study / "results/toy/report.html").exists()
    assert (study / "results/paper/figure2.png").exists()
    assert r"Costs \$1 \& \$2\_" in (study / "results/paper/table_toy.tex").read_text()

    shutil.copy(study / "by-hand.mat", study / "data/aloi/ALOI_100.mat")
    study.config["run"] = ["aloi"]
    study.run()

    assert not list((study / "results/paper").glob("*toy*"))
    model = coufc.load(study / "results/aloi/model.h5")
    assert [bases.shape for bases in model.shared_bases_] == [(64, 4), (125, 4)]
    table, runs = study.table("paper/table_aloi.tsv"), study.table("aloi/scores.tsv")
    at_papers, _, single = table.itertuples()
    assert (at_papers.setting, at_papers.published_nmi_mean) == ("α = 100, β = 1", 0.791)
    assert at_papers.acc_mean == pytest.approx(runs[runs["beta"] == 1]["acc"].mean(), abs=1e-6)
    assert single.note == "picked with labels"
    assert single.nmi_mean == pytest.approx(runs.groupby("view")["nmi"].mean().max(), abs=1e-6)
    assert study.table("paper/ablation.tsv")["method"].tolist() == ["coufc", "bare"]


def test_the_selection_stage_scores_selectors_and_controls(study):
    study.config["selection"] = {"methods": ["alignment", "aumfs"], "fractions": [0.3, 1]}

    assert "factorise" not in study.jobs()

    summary = study.table("toy/selection/summary.tsv").set_index(["method", "fraction"])
    assert len(summary) == 9 and len(study.table("toy/selection/scores.tsv")) == 27
    assert summary.loc[("aumfs", 1), "title"] == "AUMFS (reconstructed)"
    assert summary.xs(0.3, level="fraction")["n_features"].tolist() == [6] * 4
    assert summary.xs(1, level="fraction")["acc_mean"].nunique() == 1
    assert (study / "results/toy/figures/selection.png").stat().st_size > 1000
    files = study.config["datasets"]["toy"]["views"]
    dataset = read_dataset({name: study / file for name, file in files.items()})
    for name, selector in (("alignment", AlignmentSelector), ("aumfs", AUMFS)):
        selector = selector(3, 0.3, normalise="auto", random_state=0)
        expected = selector.fit(dataset.take(dataset.id_order()))
        listed = study.table(f"toy/selection/features/{name}.tsv").query("fraction == 0.3")
        pairs = pd.DataFrame(expected.selected_features()).iloc[:, :2]
        assert listed[["view", "feature"]].to_numpy().tolist() == pairs.to_numpy().tolist()
    study.config["seeds"] = 2
    assert study.jobs("--dry-run") == {"score_selection": 5, "draw_selection": 1}

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.io import savemat

import coufc
from coufc.cli.project import init_project
from coufc.core.errors import InputError
from coufc.download.checksums import checksum
from coufc.read.files import read_dataset


def test_data_without_labels_or_a_count_gives_clusters_and_survives_a_cut_file(project):
    del project.config["datasets"]["toy"]["labels"]
    project.config["methods"] = ["coufc", "stable"]
    view = project / "entrée/b.csv"
    view.write_text("".join(view.read_text().splitlines(keepends=True)[:-5]))  # 5 lack this view

    assert project.jobs()["count"] == 1

    summary = project.table("toy/summary.tsv")
    assert "nmi_mean" not in summary
    grid = summary[summary["method"] == "coufc"]
    assert grid.loc[grid["agreement_mean"].idxmax(), "chosen"] == "picked without labels"
    dataset = read_dataset([project / "entrée/a {1}.csv", view])
    expected = coufc.StableCoUFC("auto", random_state=0).fit(dataset)
    clusters = pd.read_csv(project / "results/toy/clusters.csv")
    assert clusters["cluster"].tolist() == expected.labels_.tolist()
    assert coufc.load(project / "results/toy/model.h5").k_evidence_ == expected.k_evidence_
    provenance = json.loads((project / "results/toy/provenance.json").read_text())
    assert provenance["inputs"]["entrée/b.csv"] == checksum(view)
    assert (provenance["seeds"], provenance["versions"]["numpy"]) == ([0, 1, 2], np.__version__)

    project.config["seeds"] = 1
    for name in ("summary.h5", "normalised/rows/graphs.h5"):
        cut = project / "results/toy" / name
        whole = cut.read_bytes()
        cut.write_bytes(whole[: len(whole) // 2])
        printed = project.run(succeeds=False)
        assert "were cut short or edited" in printed
        assert f"results/toy/{name}" in printed
        cut.unlink()
    project.run("results/toy/scores.tsv")
    assert set(project.table("toy/scores.tsv")["seed"]) == {0}


def test_a_data_set_that_cannot_be_fetched_costs_no_other_its_results(project):
    """The missing set is then put there by hand. It has the layout that ALOI is said to have."""
    rng = np.random.default_rng(0)
    classes = np.arange(60) % 4
    views = np.empty((1, 4), object)
    views[0] = [rng.random((4, d))[classes] + rng.random((60, d)) for d in (77, 13, 64, 125)]
    savemat(project / "by-hand.mat", {"fea": views, "gt": classes[:, None] + 1})
    source = {
        "url": "http://127.0.0.1/x",
        "checksum": checksum(project / "by-hand.mat", "git-blob"),
    }
    project.config["datasets"]["aloi"] = {"download": {"ALOI_100.mat": source}}
    project.config["datasets"]["toy"]["title"] = "Costs $1 & $2_"
    project.config |= {
        "run": ["toy", "aloi"],
        "mirror": "entrée",
        "methods": ["coufc", "bsnmf", "bare"],
        "variants": {"bare": {"method": "coufc", "parameters": {"alpha": 0}}},
        "grid": {"alpha": [100], "beta": [0.01]},
        "seeds": 2,
        "published": "config/published.yaml",
    }

    assert "as data/aloi/ALOI_100.mat" in project.run(succeeds=False)
    assert (project / "results/toy/report.html").exists()
    assert (project / "results/paper/figure2.png").exists()
    assert r"Costs \$1 \& \$2\_" in (project / "results/paper/table_toy.tex").read_text()

    shutil.copy(project / "by-hand.mat", project / "data/aloi/ALOI_100.mat")
    project.config["run"] = ["aloi"]
    project.run()

    assert not list((project / "results/paper").glob("*toy*"))
    model = coufc.load(project / "results/aloi/model.h5")
    assert [bases.shape for bases in model.shared_bases_] == [(64, 4), (125, 4)]
    table, runs = project.table("paper/table_aloi.tsv"), project.table("aloi/scores.tsv")
    at_papers, _, single = table.itertuples()
    assert (at_papers.setting, at_papers.published_nmi_mean) == ("α = 100, β = 1", 0.791)
    assert at_papers.acc_mean == pytest.approx(runs[runs["beta"] == 1]["acc"].mean(), abs=1e-6)
    assert single.note == "picked with labels"
    assert single.nmi_mean == pytest.approx(runs.groupby("view")["nmi"].mean().max(), abs=1e-6)
    assert project.table("paper/ablation.tsv")["method"].tolist() == ["coufc", "bare"]


def test_a_mistyped_key_stops_the_run_before_any_job(project):
    printed = project.run("--config", "seeds_per_jobs=2", succeeds=False)

    assert "Did you mean 'seeds_per_job'?" in printed
    assert not (project / "results").exists()


def test_init_overwrites_an_edited_file_only_by_force(tmp_path):
    init_project(tmp_path)
    init_project(tmp_path)
    config = tmp_path / "config" / "config.yaml"
    config.write_text("run: [mine]")
    (tmp_path / "Snakefile").unlink()

    with pytest.raises(InputError, match=r"config\.yaml would be overwritten"):
        init_project(tmp_path)
    assert config.read_text() == "run: [mine]"
    assert not (tmp_path / "Snakefile").exists()

    init_project(tmp_path, force=True)
    assert yaml.safe_load(config.read_text())["run"] == ["mfeat"]
    assert (tmp_path / "data" / "mfeat" / "pix.csv.gz").exists()

"""The commands on a study: sheets, batches, weights, the verdict and annotated copies."""

import sys
from pathlib import Path

import anndata
import mudata
import numpy as np
import pandas as pd
import pytest

import coufc
from coufc.cluster.scores import accuracy
from coufc.report.files import result_files
from tests.cli.files import IDS, PROTEIN, RNA, TRUTH, clusters, run

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")
PLATE = np.arange(90) // 30
SHEET = pd.DataFrame({"plate": PLATE, "time": 1 + np.arange(90), "died": TRUTH % 2}, IDS)


@pytest.fixture(autouse=True)
def sheet_in_another_order(views_in_current_folder):
    SHEET[::-1].to_csv("sheet.csv")


def test_plates_are_named_by_the_verdict_and_then_removed(capsys):
    shifts = np.random.default_rng(0).normal(0, 6, (3, 6))
    (RNA + shifts[PLATE]).to_csv("rna.csv")
    (PROTEIN - shifts[PLATE]).to_csv("protein.csv")

    assert run("cluster rna.csv protein.csv -k 3 --samples sheet.csv -o raw") == 0
    assert "--batch 'plate'" in capsys.readouterr().out
    assert run("cluster rna.csv protein.csv -k 3 --samples sheet.csv --batch plate -o out") == 0
    assert "--batch" not in capsys.readouterr().out
    assert run("assign out/model.h5 rna.csv --samples sheet.csv --batch plate -o new") == 0

    assert accuracy(TRUTH, clusters("out")) == 1
    assert clusters("new").equals(clusters("out"))


def test_a_sheet_changes_no_cluster_and_survival_is_not_left_over():
    assert run("cluster rna.csv -k 5 --samples sheet.csv --survival time,died -o out") == 0
    first = clusters("out")
    assert "log-rank" in pd.read_csv("out/associations.csv")["test"].tolist()
    assert Path("out/survival.pdf").exists()

    assert run("cluster rna.csv -k 5 -o out --force") == 0

    assert clusters("out").equals(first)
    assert not Path("out/survival.pdf").exists()


@pytest.mark.parametrize(
    "options, added", [("", []), ("--method spectral", []), ("--annotate", ["annotated.h5ad"])]
)
def test_no_earlier_result_stays_beside_new_ones(options, added):
    study = "--samples sheet.csv --survival time,died --annotate"
    assert run(f"cluster rna.csv protein.csv -k 3 {study} -o out") == 0

    assert run(f"cluster rna.csv -k 2 {options} -o out --force") == 0

    assert {path.name for path in Path("out").iterdir()} == {*result_files(), "model.h5", *added}
    assert pd.read_csv("out/associations.csv").empty


def test_a_failed_write_leaves_no_earlier_result(monkeypatch):
    def fail(*_):
        raise coufc.InputError("The disk is full.")

    assert run("cluster rna.csv -k 3 -o out") == 0
    monkeypatch.setattr("coufc.report.results.write_tables", fail)

    assert run("cluster rna.csv -k 2 -o out --force") == 1

    assert [path.name for path in Path("out").iterdir()] == ["model.h5"]
    assert coufc.load("out/model.h5").n_clusters_ == 2


def test_the_users_own_annotated_file_is_no_result():
    anndata.AnnData(RNA).write("annotated.h5ad")
    before = Path("annotated.h5ad").read_bytes()

    assert run("cluster annotated.h5ad -k 3 -o .") == 0
    assert run("cluster rna.csv -k 3 -o . --force") == 0

    assert Path("annotated.h5ad").read_bytes() == before


def test_noise_is_one_cluster_in_every_file_and_command(capsys):
    pd.DataFrame(np.random.default_rng(0).normal(size=(90, 12)), IDS).add_prefix("f").to_csv(
        "x.csv"
    )

    study = "--samples sheet.csv --survival time,died --labels sheet.csv:plate --annotate"
    assert run(f"cluster x.csv {study} -o out") == 0
    assert "no structure" in capsys.readouterr().out
    assert run("assign out/model.h5 x.csv -o new") == 0

    assert set(clusters("out")) == set(clusters("new")) == {0}
    assert all(Path("out", name).exists() for name in result_files(survival=True))
    assert "<h1>1 cluster in 90 samples" in Path("out/report.html").read_text("utf-8")


def test_a_weight_and_a_scheme_reach_one_view():
    run("cluster rna.csv protein.csv --weight rna=0 --normalise rna=rows --normalise range -o out")

    model = coufc.load("out/model.h5")

    assert model.normalisation_ == ["rows", "range"]
    assert model.view_weights_[0] == 0
    assert "rna" in pd.read_csv("out/markers.csv")["view"].tolist()


def test_assign_marks_and_counts_novel_samples(capsys):
    run("cluster rna.csv -k 3 -o out")
    RNA[:6].mul([1, 1, 1, 1, 100, 100], axis=0).to_csv("new.csv")

    assert run("assign out/model.h5 new.csv -o new") == 0

    assert pd.read_csv("new/clusters.csv")["novel"].tolist() == [False] * 4 + [True] * 2
    assert "2 of 6 samples are novel" in capsys.readouterr().out


def test_assign_says_what_a_model_of_format_version_1_lacks(capsys):
    stored = next(Path(__file__).parents[1].rglob("stable-v1.h5"))
    references = coufc.load(stored).references_
    np.save("new.npy", np.ones((3, references.views[0].shape[1])))

    assert run(f"assign {stored} {references.view_names[0]}=new.npy -o new") == 0

    assert "format version 1, and lacks" in capsys.readouterr().out
    assert pd.read_csv("new/clusters.csv")["novel"].isna().all()


def test_annotate_joins_tables_and_the_sheet_in_a_mudata():
    PROTEIN[10:].to_csv("protein.csv")

    assert run("cluster rna.csv protein.csv -k 3 --samples sheet.csv --annotate -o out") == 0

    data = mudata.read_h5mu("out/annotated.h5mu")
    assert data.obs["coufc"].astype(int).to_dict() == clusters("out").to_dict()
    assert data.obs["time"].to_dict() == SHEET["time"].to_dict()
    np.testing.assert_allclose(data["protein"].to_df(), PROTEIN[10:], rtol=1e-6)


def test_an_h5ad_is_its_own_sheet_and_is_copied_whole():
    anndata.AnnData(RNA, SHEET, uns={"note": "kept"}, layers={"other": -RNA}).write("cells.h5ad")
    before = Path("cells.h5ad").read_bytes()

    assert run("cluster cells.h5ad -k 3 --batch plate --survival time,died --annotate -o out") == 0
    assert run("cluster out/annotated.h5ad --annotate -o out --force") == 1
    assert run("cluster out/annotated.h5ad -o out --force") == 1

    data = anndata.read_h5ad("out/annotated.h5ad")
    assert data.obs["coufc"].astype(int).to_dict() == clusters("out").to_dict()
    assert (data.uns["note"], list(data.layers)) == ("kept", ["other"])
    assert Path("cells.h5ad").read_bytes() == before


@pytest.mark.parametrize(
    "options, message",
    [
        ("--batch plate", "--samples"),
        ("--samples sheet.csv --batch lane", "no column 'lane'. Choose among: plate, time"),
        ("--samples gaps.csv --batch plate", "no 'plate' for 2 sample(s): s0, s1"),
        ("--samples sheet.csv --survival time,plate", "ambiguous"),
        ("--samples sheet.csv --batch plate --method coufc", "batch"),
        ("--weight dna=2", "'dna'"),
        ("--normalise dna=rows", "'dna'"),
        ("protein.csv --annotate", "pip install"),
    ],
)
def test_a_bad_study_is_refused_and_nothing_is_written(capsys, monkeypatch, options, message):
    monkeypatch.setitem(sys.modules, "mudata", None)
    SHEET[2:].to_csv("gaps.csv")

    assert run(f"cluster rna.csv {options} -k 3 -o out") == 1

    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_the_sheet_is_never_overwritten(capsys):
    SHEET.to_csv("levels.csv")

    assert run("cluster rna.csv --samples levels.csv -o . --force") == 1

    assert "one of the inputs" in capsys.readouterr().err

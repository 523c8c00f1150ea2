"""The commands, from files to results."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coufc
from coufc.cli import COMMANDS, main, progress
from coufc.cluster.scores import accuracy
from coufc.methods import METHODS
from coufc.report.files import result_files
from tests.cli.files import IDS, PROTEIN, RNA, TRUTH, clusters, run


@pytest.fixture(autouse=True)
def unprinted_figures(monkeypatch):
    """Printing the PDFs would take most of these tests' time. test_study.py prints them."""
    monkeypatch.setattr("coufc.report.results.save_figure", lambda _, path, **__: path.touch())


def test_cluster_gives_the_librarys_labels_and_says_what_it_did(capsys):
    pd.Series(TRUTH, IDS, name="truth").to_csv("labels.csv")

    assert run("cluster rna.csv protein.csv -k 3 --labels labels.csv -o out") == 0

    expected = coufc.StableCoUFC(3, random_state=0).fit([RNA, PROTEIN]).labels_
    assert clusters("out").to_dict() == dict(zip(IDS, expected, strict=True))
    assert coufc.load("out/model.h5").labels_.tolist() == expected.tolist()
    assert {path.name for path in Path("out").iterdir()} == {*result_files(), "model.h5"}
    assert "accuracy 1.000" in capsys.readouterr().out


def test_the_number_of_clusters_is_chosen_if_not_given():
    assert run("cluster rna.csv protein.csv -o out") == 0

    assert accuracy(TRUTH, clusters("out")) == 1
    assert "3 was chosen from the data" in Path("out/report.html").read_text()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_clusters_and_assigns(method):
    assert run(f"cluster rna.csv protein.csv -k 3 --method {method} -o out") == 0
    assert run("assign out/model.h5 rna.csv protein.csv -o again") == 0

    assert clusters("again").equals(clusters("out"))


def test_the_partition_does_not_depend_on_how_the_files_were_saved():
    noise = np.random.default_rng(0).normal(scale=3, size=RNA.shape).round(3)
    rna, protein = (RNA + noise).round(4), (PROTEIN - noise).round(4)
    rna.to_csv("rna.csv")
    protein.to_csv("protein.csv")
    rna.sample(frac=1, random_state=0).to_excel("rna.xlsx")
    protein.sample(frac=1, random_state=1).to_csv("protein.txt", sep=";", decimal=",")
    np.savez("both.npz", rna=rna, protein=protein)

    for folder, files in enumerate(["rna.csv protein.csv", "rna.xlsx protein.txt", "both.npz"]):
        assert run(f"cluster {files} -k 5 -o {folder}") == 0

    assert clusters(0).to_dict() == clusters(1).to_dict()
    assert clusters(0).tolist() == clusters(2).tolist()


@pytest.mark.parametrize(
    "files",
    ["b.csv a.csv", "b.csv", "protein=b.npy", "new_protein.npy new_rna.npy", "a.npy b.npy"],
)
def test_assign_finds_which_view_each_new_file_is(files):
    RNA[:60].to_csv("rna.csv")
    PROTEIN[:60].to_csv("protein.csv")
    for short, name, view in (("a", "rna", RNA), ("b", "protein", PROTEIN)):
        view.iloc[60:, ::-1].to_csv(f"{short}.csv")
        np.save(f"{short}.npy", view[60:])
        np.save(f"new_{name}.npy", view[60:])
    run("cluster rna.csv protein.csv -k 3 -o out")

    assert run(f"assign out/model.h5 {files} -o new") == 0

    assert clusters("new").tolist() == clusters("out")[:30].tolist()


def test_assign_takes_a_single_sample_and_asks_about_a_view_it_cannot_place(capsys):
    run("cluster rna.csv protein.csv -k 3 -o out")
    RNA[4:5].to_csv("one.csv")
    np.save("unknown.npy", RNA)

    assert run("assign out/model.h5 one.csv -o new") == 0
    assert run("assign out/model.h5 unknown.npy -o other") == 1

    assert clusters("new").to_dict() == {"s4": clusters("out")["s4"]}
    assert "NAME=FILE" in capsys.readouterr().err


def test_earlier_results_are_kept_unless_forced(capsys):
    run("cluster rna.csv -k 2 -o out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}

    assert run("cluster rna.csv -k 3 -o out") == 1
    assert run("assign out/model.h5 rna.csv -o out") == 1
    assert run("cluster rna.csv -k 3 --labels out/clusters.csv -o out --force") == 1
    assert run("cluster absent.csv -k 3 -o out --force") == 1
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}
    assert "--force" in capsys.readouterr().err
    assert run("cluster rna.csv -k 3 -o out --force") == 0
    assert clusters("out").nunique() == 3


@pytest.mark.parametrize(
    "command, message",
    [
        ("cluster absent.csv -o out", "absent.csv does not exist"),
        ("cluster rna.csv -k 91 -o out", "there are 90"),
        ("cluster rna.csv -o rna.csv/out", "rna.csv is not a folder"),
        ("cluster rna.csv --set colour=red -o out", "no setting 'colour'"),
        ("cluster rna.csv -k 3 --set max_iter=many -o out", "max_iter='many'"),
        ("cluster rna.csv --seed -1 -o out", "at least 0"),
        ("assign rna.csv rna.csv -o out", "rna.csv"),
        ("assign absent.h5 rna.csv -o out", "absent.h5"),
    ],
)
def test_bad_input_gives_a_message_and_writes_nothing(capsys, command, message):
    assert run(command) == 1

    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_settings_reach_the_method():
    run("cluster rna.csv -k 3 --method coufc --set alpha=.5 --normalise range --seed 7 -o out")

    model = coufc.load("out/model.h5")

    assert (model.alpha, model.normalise, model.random_state) == (0.5, "range", 7)


def test_ids_that_look_like_formulas_stay_text():
    names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-5", "007"]
    RNA.set_axis(pd.Index([*names, *IDS[6:]], name="id")).to_csv("rna.csv")

    run("cluster rna.csv -k 3 -o out")

    assert {"'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "-5", "007"} < set(clusters("out").index)


def test_init_makes_a_workflow_folder_once():
    assert run("init study") == 0
    Path("study/config/config.yaml").write_text("run: [mine]\n")

    assert run("init study") == 1

    assert Path("study/Snakefile").is_file()
    assert Path("study/config/config.yaml").read_text() == "run: [mine]\n"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples_and_loads_no_numerical_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "coufc", *command.split(), "--help"]

    done = subprocess.run(arguments, capture_output=True, text=True, check=True)

    assert f"examples:\n  coufc {command}" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_drawn_on_a_terminal_only(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(progress, "_DELAY", 0)
    drawn = ""

    with progress.progress("Fitting", 50) as on_sweep:
        on_sweep(7)
        for _ in range(500 if is_terminal else 30):
            time.sleep(0.01)
            if "sweep" in (drawn := drawn + capsys.readouterr().err):
                break

    assert "sweep 7 of at most 50" in drawn if is_terminal else not drawn


@pytest.mark.parametrize("name, k", [("BBCSport", 5), ("WebKB", 4), ("sensIT300", 3)])
def test_public_matlab_files_need_only_k(test_data, capsys, name, k):
    file = test_data / "benchmark" / f"{name}.mat"

    assert main(["cluster", str(file), "-k", str(k), "-o", "out"]) == 0

    assert clusters("out").nunique() == k
    assert "NMI" in capsys.readouterr().out


def test_assign_pairs_views_of_one_width_by_a_word_of_their_names():
    for name, view in (("rna", RNA), ("protein", PROTEIN)):
        np.save(f"train_{name}.npy", view[:60])
        np.save(f"test_{name}.npy", view[60:])
    run("cluster train_rna.npy train_protein.npy -k 3 -o out")

    assert run("assign out/model.h5 test_protein.npy test_rna.npy -o new") == 0

    assert clusters("new").tolist() == clusters("out")[:30].tolist()


def test_assign_finds_the_models_features_among_others_and_whatever_their_names():
    words = RNA.round().astype(int).rename(columns={"f0_1": "class"})
    words.to_csv("rna.csv")
    words[4:6].assign(more=1).to_csv("batch.csv")
    run("cluster rna.csv protein.csv --features class -k 3 -o out")

    assert run("assign out/model.h5 batch.csv -o new") == 0

    assert clusters("new").equals(clusters("out")[4:6])


def test_assign_leaves_out_samples_that_have_only_a_view_unknown_to_the_model():
    RNA[:50].to_csv("new.csv")
    run("cluster rna.csv -k 3 -o out")

    assert run("assign out/model.h5 new.csv protein.csv -o new") == 0

    assert clusters("new").equals(clusters("out")[:50])


@pytest.mark.filterwarnings("ignore::coufc.core.errors.CollapseWarning")
def test_identical_samples_give_no_clusters(capsys):
    (RNA * 0 + 2.5).to_csv("flat.csv")
    assert run("cluster flat.csv -k 3 -o out") == 1
    assert "identical" in capsys.readouterr().err
    assert not Path("out/clusters.csv").exists()

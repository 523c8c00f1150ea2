import numpy as np
import pandas as pd
import pytest
from scipy.io import mmwrite
from scipy.sparse import csr_array

from coufc.cli import main
from coufc.core.matrices import to_dense
from coufc.read.files import read_dataset
from coufc.tables import panel


@pytest.fixture
def tables(tmp_path, monkeypatch):
    """Two views whose first six columns show three groups. Five samples lack the second."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    ids, groups = [f"s{i:02}" for i in range(60)], np.arange(60)[:, None] % 3 == np.arange(6) % 3
    frames = {}
    for name in ("rna", "protein"):
        values = np.hstack([groups + 0.3 * rng.random((60, 6)), rng.random((60, 14))]) * 70 - 9
        frames[name] = pd.DataFrame(values, ids).add_prefix(name).rename_axis("sample")
    frames["rna"] = frames["rna"].round().astype(int)
    frames["protein"] = frames["protein"].iloc[5:].round(4)
    frames["protein"].iloc[3, 1] = np.nan
    for name, frame in frames.items():
        frame.sample(frac=1, random_state=0).to_csv(f"{name}.csv")
    return frames


def select(*arguments, files=("rna.csv", "protein.csv")):
    return main(["select", *files, "-k", "3", "-o", "out", *arguments])


@pytest.mark.parametrize("keep", ["12", "0.3", "30%"])
def test_the_reduced_views_keep_their_values_and_ids(tables, keep):
    assert select("--keep", keep) == 0

    features = pd.read_csv("out/features.csv")
    assert list(features) == ["view", "feature", "rank", "score"]
    assert features["rank"].tolist() == list(range(1, 13))
    for name, frame in tables.items():
        assert set(features.query("view == @name")["feature"]) == set(frame.columns[:6])
        written = pd.read_csv(f"out/views/{name}.csv", index_col=0).sort_index()
        pd.testing.assert_frame_equal(written, frame.iloc[:, :6], check_exact=True)


def test_a_published_method_is_marked_and_needs_complete_samples(tables, capsys):
    assert select("--method", "CGMV-UFS") == 1
    assert "lacks the view 'protein'" in capsys.readouterr().err

    assert select("--method", "CGMV-UFS", "--complete") == 0
    assert "CGMV-UFS (reconstructed) kept 8 features" in capsys.readouterr().out


def test_earlier_results_and_inputs_are_safe_and_no_stale_view_is_left(tables, tmp_path, capsys):
    assert select("--keep", "12") == 0
    assert select("--keep", "1") == 1
    assert select("--force", files=["out/views/rna.csv"]) == 1
    assert "is one of the inputs" in capsys.readouterr().err

    assert select("--keep", "1", "--force") == 0
    assert len(list((tmp_path / "out/views").iterdir())) == 1


def test_odd_names_stay_text_and_inside_the_folder(tables, tmp_path):
    tables["rna"].rename(columns={"rna0": "=1+1"}).to_csv("rna.csv")

    assert select("--keep", "12", files=["../a=rna.csv", "A=protein.csv"]) == 0

    assert sorted(path.name for path in tmp_path.glob("out/views/*")) == ["1-a.csv", "2-A.csv"]
    assert "'=1+1" in pd.read_csv("out/features.csv")["feature"].tolist()
    assert "'=1+1" in pd.read_csv("out/views/1-a.csv")


@pytest.mark.parametrize(("most_cells", "file"), [(10**7, "words.csv"), (10, "words.mtx")])
def test_an_unnamed_sparse_view_reads_back(tables, monkeypatch, most_cells, file):
    monkeypatch.setattr(panel, "_MOST_TABLE_CELLS", most_cells)
    counts = np.random.default_rng(0).poisson(0.12, (60, 120))
    mmwrite("words.mtx", csr_array(counts))

    assert select("--keep", "60", "--transpose", "none", files=["words.mtx"]) == 0

    kept = np.sort(pd.read_csv("out/features.csv")["feature"])
    again = read_dataset([f"out/views/{file}"])
    assert again.features(0).tolist() == kept.astype(str).tolist()
    assert np.array_equal(
        to_dense(again.views[0]), counts[again.samples.astype(int) - 1][:, kept - 1]
    )


@pytest.mark.parametrize("keep", ["0", "1.5", "120%", "nan", "some"])
def test_a_bad_amount_is_explained(tables, keep, capsys):
    with pytest.raises(SystemExit):
        select("--keep", keep)
    assert "give a count such as 40" in capsys.readouterr().err


def test_too_many_features_leave_no_files(tables, tmp_path, capsys):
    assert select("--keep", "41") == 1
    assert "Cannot keep 41 of the 40 features" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_reduced_views_and_clusters_read_back_with_odd_names(tables):
    names = ["+", "=1+1", "-3", "@home", "sample", "a,b"]
    ids = ["=A1", "-A1", "-7", "007", "NA", *tables["rna"].index[5:]]
    rna = tables["rna"].set_axis(pd.Index(ids, name="sample")) / 4
    rna.set_axis([*names, *rna.columns[6:]], axis=1).to_csv("rna.csv")
    files = ["out/views/rna.csv", "out/views/protein.csv"]

    assert select("--keep", "12") == 0
    assert main(["cluster", *files, "-k", "3", "-o", "found"]) == 0

    before = read_dataset(["rna.csv", "protein.csv"])
    after = read_dataset(files, labels="found/clusters.csv")
    assert sorted(after.samples) == sorted(ids)
    assert after.features(0).tolist() == names
    for whole, reduced in zip(before.views, after.views, strict=True):
        np.testing.assert_array_equal(reduced, whole[:, :6])
    assert set(after.labels) == {"0", "1", "2"}


def test_the_views_of_two_selections_are_never_mixed(tables, tmp_path, capsys):
    assert select("--keep", "12") == 0

    assert select("--force", files=["genes=rna.csv", "protein.csv"]) == 1

    assert "rna.csv is none of these views" in capsys.readouterr().err
    assert sorted(path.stem for path in tmp_path.glob("out/views/*")) == ["protein", "rna"]

"""The files of a study."""

import numpy as np
import pandas as pd
import pytest

from coufc import InputError
from coufc.report.files import result_files
from coufc.report.results import write_results


def test_the_files_are_those_promised_and_repeat_byte_for_byte(fitted, design, results, tmp_path):
    write_results(*fitted, tmp_path, design)

    assert sorted(path.name for path in results.iterdir()) == sorted(result_files(survival=True))
    for path in results.iterdir():
        assert path.read_bytes() == (tmp_path / path.name).read_bytes()


def test_the_tables_hold_the_models_values(fitted, results):
    model, dataset = fitted
    names = "clusters", "levels", "map", "factors", "loadings", "markers", "associations"
    tables = {name: pd.read_csv(results / f"{name}.csv") for name in names}

    assert {name: " ".join(tables[name].columns[:5]) for name in names[-2:]} == {
        "markers": "cluster view feature auc log2_fold_change",
        "associations": "variable test statistic p_value p_adjusted",
    }
    assert list(tables["clusters"]) == ["sample", "cluster", "confidence", "outlier"]
    assert list(tables["map"]) == ["sample", "x", "y"]
    assert all(tables[name]["sample"].tolist() == dataset.samples.tolist() for name in names[:4])
    assert tables["levels"]["k3"].tolist() == model.labels_.tolist()
    factors, loadings = tables["factors"].iloc[:, 1:], tables["loadings"].set_index("view")
    assert list(loadings) == ["feature", *factors]
    protein = model.shared_ @ model.shared_bases_[1].T
    protein += model.specific_[1] @ model.specific_bases_[1].T
    rebuilt = factors.to_numpy() @ loadings.loc["protein", list(factors)].to_numpy().T
    np.testing.assert_allclose(rebuilt, protein, rtol=1e-4, atol=1e-6)


def test_other_samples_than_the_fitted_ones_are_refused(fitted, tmp_path):
    with pytest.raises(InputError, match="fitted on 60 samples"):
        write_results(fitted[0], fitted[1].take(np.arange(9)), tmp_path)

"""scikit-learn's conventions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from coufc import CoUFC, InputError, StableCoUFC
from coufc.methods import METHODS, build
from coufc.selection import AlignmentSelector
from tests.contract import unexpected_failures
from tests.planted import blobs
from tests.stable.cases import recovery

both = pytest.mark.parametrize("method", [StableCoUFC, CoUFC])


@pytest.mark.parametrize("name", ["stable", "coufc", "spectral", "concatnmf"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_own_checks(name):
    assert unexpected_failures(build(name, n_clusters=2, random_state=0)) == {}


@both
def test_a_grid_search_finds_the_number_of_groups_in_a_pipeline(method):
    (matrix,), groups = blobs(150, 3, [10], noise=0.3)
    steps = make_pipeline(StandardScaler(), method(random_state=0))
    grid = {f"{method.__name__.lower()}__n_clusters": [2, 3, 6]}
    search = GridSearchCV(steps, grid, scoring="adjusted_rand_score", cv=2).fit(matrix, groups)
    assert list(search.best_params_.values()) == [3]


def test_a_selector_may_leave_a_view_empty():
    (signal,), groups = blobs(150, 3, [8], noise=0.2)
    views = [np.random.default_rng(0).random((150, 20)), signal]
    steps = make_pipeline(AlignmentSelector(3, 4, random_state=0), StableCoUFC(3, random_state=0))
    assert recovery(groups, steps.fit(views).predict(views)) > 0.95
    assert steps[0].transform(views)[0].shape == (150, 0)


@both
def test_a_failed_fit_leaves_nothing_fitted(method):
    views, _ = blobs(60, 2, [5])
    model = method(2).fit(views)
    check_is_fitted(model)
    with pytest.raises(InputError):
        model.set_params(alpha=-1).fit(views)
    with pytest.raises(NotFittedError):
        check_is_fitted(model)


@pytest.mark.parametrize("name", METHODS)
def test_the_order_of_named_samples_changes_no_cluster(name):
    frame = pd.DataFrame(blobs(70, 3, [6])[0][0], [f"s{i}" for i in range(70)])
    model = build(name, n_clusters=3, random_state=0)
    np.testing.assert_array_equal(model.fit_predict(frame[::-1])[::-1], model.fit_predict(frame))


@pytest.mark.parametrize("name", METHODS)
def test_the_registry_says_what_a_method_takes(name):
    method = METHODS[name].estimator()
    own = "graphs" if method.uses_graphs else "views"
    assert METHODS[name].takes == ("dataset" if method.labels_itself else own)


def test_saving_a_method_that_is_not_registered_says_what_to_do(tmp_path):
    @dataclass(eq=False, kw_only=True)
    class Mine(CoUFC):
        gamma: float = 1

    with pytest.raises(InputError, match=r"Mine is not a registered.*METHODS"):
        Mine(2).fit(blobs(60, 2, [5])[0]).save(tmp_path / "model.h5")

"""scikit-learn's contract."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

from coufc import InputError
from coufc.selection import AMFS, AUMFS, CGMVUFS, AlignmentSelector
from tests.contract import unexpected_failures
from tests.planted import blobs

every_selector = pytest.mark.parametrize("selector", [AlignmentSelector, AMFS, AUMFS, CGMVUFS])

# These set n_clusters=1, for which there is nothing to select. They are run with it held at 2.
ASK_FOR_ONE_CLUSTER = {
    "check_dont_overwrite_parameters",
    "check_fit2d_1feature",
    "check_methods_sample_order_invariance",
    "check_methods_subset_invariance",
}


@every_selector
@pytest.mark.filterwarnings("ignore:.*does not inherit from")
def test_scikit_learns_own_checks(selector):
    held = type("Held", (selector,), {"n_clusters": property(lambda _: 2, lambda *_: None)})

    def adapt(model, check):
        return held(**model.get_params()) if check in ASK_FOR_ONE_CLUSTER else model

    assert unexpected_failures(selector(2, 0.5, random_state=0), adapt) == {}


def signal_and_noise():
    (signal,), groups = blobs(90, 3, [4], noise=0.2)
    noise = np.random.default_rng(0).normal(size=(90, 12))
    return pd.DataFrame(np.hstack([signal, noise])).add_prefix("x"), groups


def test_a_grid_search_tunes_a_selector_in_a_pipeline():
    table, groups = signal_and_noise()
    steps = make_pipeline(AlignmentSelector(3, random_state=0), LogisticRegression())

    search = GridSearchCV(steps, {"alignmentselector__n_features": [2, 3]}, cv=2).fit(table, groups)

    assert search.best_score_ > 0.95
    names = search.best_estimator_[:-1].get_feature_names_out()
    assert set(names) <= {"x0", "x1", "x2", "x3"}
    assert list(search.best_estimator_[0].transform(table)) == list(names)


@every_selector
def test_a_failed_fit_leaves_nothing_fitted(selector):
    table, groups = signal_and_noise()
    model = selector(3, random_state=0).fit(table, groups)
    check_is_fitted(model)

    with pytest.raises(InputError, match="Every feature is constant"):
        model.fit(table * 0)

    with pytest.raises(NotFittedError):
        check_is_fitted(model)


@every_selector
def test_the_order_of_named_samples_changes_nothing(selector):
    table = signal_and_noise()[0].rename(index="s{}".format)
    shuffled = table.sample(frac=1, random_state=0)

    first, second = (selector(3, random_state=0).fit(rows) for rows in (table, shuffled))

    assert np.array_equal(first.scores_[0], second.scores_[0])
    if selector is AlignmentSelector:
        assert pd.Series(first.labels_, table.index)[shuffled.index].tolist() == list(
            second.labels_
        )

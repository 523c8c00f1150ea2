import numpy as np
import pandas as pd
import pytest

from coufc import CoUFC, InputError, StableCoUFC
from tests.planted import blobs
from tests.stable.cases import plain, recovery


def shifted(rng, batch_of):
    """Four groups, in batches that move every view further than the groups do."""
    views, groups = plain(rng, (200,) * 4)
    batches = batch_of(groups)
    return [v + rng.normal(0, 2.5, (9, v.shape[1]))[batches] for v in views], groups, batches


def uneven(rng):
    return lambda groups: np.where(rng.random(len(groups)) < 0.4, groups, rng.integers(4, size=800))


@pytest.mark.parametrize("landmarks", [None, 300])
def test_batches_that_hold_the_groups_unevenly_are_taken_out(landmarks):
    rng = np.random.default_rng(0)
    views, groups, batches = shifted(rng, uneven(rng))
    model = StableCoUFC(n_landmarks=landmarks, random_state=0).fit(views, batch=batches)
    assert recovery(groups, model.labels_) > 0.97
    assert model.confounded_batches_ == []
    assert recovery(groups, StableCoUFC(4, random_state=0).fit_predict(views)) < 0.5


@pytest.mark.parametrize("name", [2, 2.0, "new", None])
def test_new_samples_of_a_known_or_a_new_batch_find_their_groups(name):
    rng = np.random.default_rng(1)
    views, groups, batches = shifted(rng, uneven(rng))
    new = (batches == 2) & (np.arange(800) % 4 == 0) if name == 2 else batches == 2
    model = StableCoUFC(4, random_state=0).fit([v[~new] for v in views], batch=batches[~new])
    later = [view[new] for view in views], None if name is None else [name] * new.sum()
    labels = np.r_[model.labels_, model.predict(*later)]
    assert recovery(np.r_[groups[~new], groups[new]], labels) > 0.95
    assert model.is_novel(*later).mean() < 0.1


def test_a_view_of_weight_0_has_no_say_in_how_batches_are_taken_out():
    rng, batches = np.random.default_rng(0), np.arange(300) // 150
    view = blobs(300, 4, [20], noise=1.8)[0][0] + np.outer(batches, rng.normal(size=20))
    others = [rng.permutation(blobs(300, 3, [30], noise=0.3, seed=s)[0][0]) for s in (5, 6)]
    model = StableCoUFC(4, view_weights=[1, 0], random_state=0)
    assert recovery(*(model.fit_predict([view, other], batch=batches) for other in others)) > 0.99


def test_a_batch_that_is_one_group_is_named_and_kept():
    views, groups = plain(np.random.default_rng(0))
    batches = np.where(groups == 0, "sorted", np.resize(["a", "b"], len(groups)))
    with pytest.warns(UserWarning, match=r"1 batch.* \(sorted\)"):
        model = StableCoUFC(random_state=0).fit(views, batch=batches)
    assert model.confounded_batches_ == ["sorted"]
    assert recovery(groups, model.labels_) > 0.97


def test_batches_that_are_the_groups_are_all_named():
    views, groups = plain(np.random.default_rng(0))
    with pytest.warns(UserWarning, match="4 batch"):
        assert StableCoUFC(4, random_state=0).fit(views, batch=groups).structure_ == "none"


def test_a_series_is_matched_by_index():
    rng = np.random.default_rng(2)
    views, groups, batches = shifted(rng, uneven(rng))
    ids = [f"s{i}" for i in range(800)]
    frames = [pd.DataFrame(view, ids) for view in views]
    labels = StableCoUFC(4, random_state=0).fit_predict(frames, batch=pd.Series(batches, ids)[::-1])
    assert recovery(groups, labels) > 0.97


@pytest.mark.parametrize(
    ("method", "batch", "message"),
    [
        (StableCoUFC, ["a"] * 399, "399 values"),
        (StableCoUFC, ["a"] * 399 + [None], "no batch, the first being '400'"),
        (StableCoUFC, "plate", "a value for each sample"),
        (StableCoUFC, list(range(400)), "400 batches for 400 samples"),
        (CoUFC, ["a", "b"] * 200, "CoUFC cannot take batches out"),
    ],
)
def test_bad_batches_are_refused(method, batch, message):
    with pytest.raises(InputError, match=message):
        method(2).fit(plain(np.random.default_rng(0))[0], batch=batch)

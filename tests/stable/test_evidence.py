"""What the model says of its own answer, where the truth is known."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import confusion_matrix

from coufc import StableCoUFC
from tests.stable.cases import count, draw_groups, measure, plain, recovery


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def fit(views, k="auto"):
    return StableCoUFC(k, random_state=0).fit(views)


NOISE = {
    "normal": lambda rng: rng.normal(size=(500, 25)),
    "tall": lambda rng: rng.normal(size=(3000, 25)),
    "wide": lambda rng: rng.normal(size=(60, 2000)),
    "narrow": lambda rng: rng.random((800, 2)),
    "skewed": lambda rng: rng.lognormal(size=(300, 40)),
    "yes or no": lambda rng: rng.random((400, 6)) < 0.4,
    "few reads": lambda rng: count(rng, np.zeros(800, int), 10, 40),
    "reads": lambda rng: count(rng, np.zeros(300, int), 400, 2000),
}


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_one_cluster_unless_a_number_is_given(name, rng):
    views = [NOISE[name](rng), NOISE[name](rng)]
    free, forced = fit(views), fit(views, 3)
    assert (free.structure_, free.n_clusters_, list(free.levels_)) == ("none", 1, [1])
    assert (forced.structure_, forced.n_clusters_) == ("none", 3)


@pytest.mark.parametrize("dimensions", [1, 2, 4])
def test_a_filled_box_is_a_gradient(dimensions, rng):
    places = rng.uniform(-3, 3, (700, dimensions))
    views = [rng.normal(places @ rng.normal(size=(dimensions, width))) for width in (15, 40)]
    assert fit(views).structure_ == "gradient"


def test_families_and_their_kinds_are_both_offered(rng):
    kinds = draw_groups(rng, (60,) * 10)
    views = [measure(rng, kinds // 5, 30, 4) + measure(rng, kinds, 30, 1.5) for _ in range(2)]
    model = fit(views)
    assert len(model.levels_) <= 5
    assert list(model.levels_) == sorted(model.levels_)
    assert model.levels_[model.n_clusters_] is model.labels_
    assert recovery(kinds // 5, model.levels_[2]) == 1
    assert recovery(kinds, model.levels_[10]) > 0.97


def test_an_arbitrary_split_is_less_stable_than_a_group(rng):
    assert fit(plain(rng, (500,))[0], 2).stability_.max() < 0.7
    views, groups = plain(rng, (500, 100, 40), apart=2)
    assert fit(views, 3).stability_.min() > 0.95
    model = fit(views, 4)
    whole = [model.stability_[model.labels_[groups == g][0]] for g in (1, 2)]
    assert min(whole) > 0.95 > 0.7 > model.stability_.min()


@pytest.mark.parametrize(("size", "apart"), [(400, 0.4), (400, 0.5), (100, 0.5)])
def test_as_many_samples_are_right_as_confidence_says(size, apart, rng):
    views, groups = plain(rng, (size,) * 5, apart=apart)
    model = fit(views, 5)
    right = (
        linear_sum_assignment(-confusion_matrix(groups, model.labels_))[1][groups] == model.labels_
    )
    for part in np.array_split(np.argsort(model.confidence_), 3):
        assert model.confidence_[part].mean() == pytest.approx(right[part].mean(), abs=0.1)


def test_failed_samples_are_outliers_of_low_confidence(rng):
    views, _ = plain(rng)
    views[0][0] = views[1][0] = 0
    views[0][1], views[1][2] = -999, views[1][2] * 100
    model = fit(views, 4)
    assert np.flatnonzero(model.outliers_).tolist() == [0, 1, 2]
    assert model.confidence_[:3].max() <= 0.5


def test_an_unseen_group_and_other_units_are_novel(rng):
    views, groups = plain(rng, (200,) * 4, apart=1.5)
    old = (groups > 0) & (np.arange(800) < 600)
    model = fit([view[old] for view in views], 3)
    novel = model.is_novel([view[600:] for view in views])
    assert novel[groups[600:] == 0].all()
    assert novel[groups[600:] > 0].mean() <= 0.03
    assert model.is_novel([views[0][600:] * 50, views[1][600:]]).all()


def test_a_scrambled_view_is_named_and_shares_nothing(rng):
    (a, b, c), _ = plain(rng, widths=(30, 30, 30))
    model = fit({"a": a, "b": b, "c": rng.permutation(c)}, 4)
    assert model.lone_views_ == ["c"]
    assert model.variance_[2, 0] == 0
    assert model.view_support_[2] < 0.1 < 0.8 < model.view_support_[:2].min()
    np.testing.assert_allclose(model.variance_.sum(axis=1), 1)


def test_the_shared_share_is_that_of_the_groups(rng):
    views, groups = plain(rng, (400,) * 4)
    standard = (views[0] - views[0].mean(axis=0)) / views[0].std(axis=0)
    within = np.mean([standard[groups == g].var(axis=0) for g in range(4)])
    assert fit(views, 4).variance_[0, 0] == pytest.approx(1 - within, abs=0.06)


def test_the_clusters_change_only_without_the_view_that_holds_them(rng):
    groups = draw_groups(rng, (100,) * 3)
    influence = fit([measure(rng, groups, 30), measure(rng, groups, 30, 0.1)], 3).view_influence_
    assert influence[0] > 0.8 > 0.05 > influence[1]

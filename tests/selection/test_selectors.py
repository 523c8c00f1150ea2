import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, issparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from coufc import InputError
from coufc.core.arrays import as_dataset
from coufc.normalise.learn import normalise_dataset
from coufc.selection import AMFS, AUMFS, CGMVUFS, AlignmentSelector
from coufc.selection.alignment import Alignment, greedy_order
from coufc.selection.amfs import local_laplacian
from coufc.selection.columns import Columns
from coufc.selection.evaluation import selections
from tests.planted import topics

PUBLISHED = [CGMVUFS, AMFS, AUMFS]
every_selector = pytest.mark.parametrize("selector", [*PUBLISHED, AlignmentSelector])


def planted(seed=0):
    """Three views, each with 10 informative features and then 40 of noise."""
    rng = np.random.default_rng(seed)
    indicators = np.arange(150)[:, None] % 3 == np.arange(10) % 3
    return [
        np.hstack([indicators + 0.5 * rng.random((150, 10)), rng.random((150, 40))])
        for _ in range(3)
    ]


def mixed(seed=0):
    """A dense view and a mostly zero one."""
    rng = np.random.default_rng(seed)
    return [planted(seed)[0][:90, 5:25], rng.random((90, 70)) * (rng.random((90, 70)) < 0.1)]


def centred(views):
    return np.nan_to_num(np.hstack([view - np.nanmean(view, axis=0) for view in views]))


@every_selector
@pytest.mark.parametrize("seed", range(3))
def test_the_planted_features_are_recovered(selector, seed):
    support = selector(3, 30, random_state=seed).fit(planted(seed)).get_support()

    assert [np.flatnonzero(mask).tolist() for mask in support] == [list(range(10))] * 3


@pytest.mark.parametrize("selector", PUBLISHED)
@pytest.mark.parametrize("make", [planted, mixed])
@pytest.mark.parametrize("seed", range(2))
def test_the_published_objectives_descend(selector, make, seed):
    values = selector(3, 0.4, random_state=seed).fit(make(seed)).objective_

    assert (values[1:] <= values[:-1] * (1 + 1e-9)).all()
    assert selector is AMFS or values[-1] < values[0]


@every_selector
def test_sparse_storage_changes_no_rank(selector):
    views = mixed()
    dense, sparse = (
        selector(3, 20, random_state=0).fit(given) for given in (views, list(map(csr_array, views)))
    )
    assert all(map(np.array_equal, dense.ranking_, sparse.ranking_))


@every_selector
def test_constant_features_come_last_and_empty_cells_are_filled(selector):
    views = mixed()
    views[0][:, 7] = 3
    views[0][4, 2] = views[0][5, 7] = np.nan
    views[1][:, 0], views[1][:, 1] = 0, 2  # unit rows would make the second one vary
    before = [view.copy() for view in views]

    model = selector(3, 1.0, random_state=0).fit(views)

    ranks, scores = np.concatenate(model.ranking_), np.concatenate(model.scores_)
    assert sorted(ranks) == list(range(1, 91))
    assert ranks[[7, 20, 21]].tolist() == [88, 89, 90]
    assert np.flatnonzero(~np.isfinite(scores)).tolist() == [7, 20, 21]
    assert all(np.array_equal(a, b, equal_nan=True) for a, b in zip(views, before, strict=True))


@every_selector
def test_selectors_clone_and_pickle_and_choose_a_cluster_count(selector):
    model = clone(selector(n_features=0.2, random_state=0))
    with pytest.raises(NotFittedError):
        model.get_support()

    copy = pickle.loads(pickle.dumps(model.fit(planted())))

    assert [mask[:10].sum() for mask in copy.get_support()] == [10, 10, 10]


@every_selector
def test_many_sparse_features_take_no_dense_matrix(selector):
    views, _ = topics(1500, 3, (20_000,), words=20)
    model = selector(3, 50, random_state=0)
    model.set_params(**{} if selector is AlignmentSelector else {"max_iter": 2}).fit(mixed())
    tracemalloc.start()
    model.fit(views)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 1500 * 20_000 * 4 / 3


def test_only_the_alignment_selector_takes_samples_that_lack_views():
    views = planted()
    views[0][:40] = views[1][40:70] = np.nan

    support = AlignmentSelector(3, 30, random_state=0).fit(views).get_support()

    assert [mask[:10].sum() for mask in support] == [10, 10, 10]
    for selector in PUBLISHED:
        with pytest.raises(InputError, match="Use AlignmentSelector"):
            selector(3).fit(views)


def test_columns_multiply_like_the_centred_matrix():
    views = mixed()
    views[0][:9] = views[1][80:] = np.nan
    columns = Columns(normalise_dataset(as_dataset(views), None, "float64")[0])
    matrix, rng = centred(views), np.random.default_rng(0)
    vectors, weights = rng.random((90, 3)), rng.random(90)

    np.testing.assert_allclose(columns.products(vectors), matrix.T @ vectors, atol=1e-10)
    np.testing.assert_allclose(columns.combine(vectors), matrix @ vectors, atol=1e-10)
    np.testing.assert_allclose(columns.combine(csr_array(vectors)), matrix @ vectors, atol=1e-10)
    np.testing.assert_allclose(columns.weighted_variation(weights), weights @ matrix**2)
    np.testing.assert_allclose(columns.variation, np.sum(matrix**2, axis=0))


def alignment_by_gram_matrix(matrix, labels):
    gram, same = matrix @ matrix.T, labels[:, None] == labels
    target = same / same.sum(axis=1) - 1 / len(labels)
    unevenness = 0.02 * len(labels) ** 2 * gram.diagonal().var()
    return np.vdot(gram, target) / np.sqrt(np.sum(gram**2) + unevenness) / np.linalg.norm(target)


def test_the_greedy_search_matches_one_on_whole_gram_matrices():
    views, labels = mixed(), np.arange(90) % 4  # no feature is clear, so none has to wait
    data, matrix = normalise_dataset(as_dataset(views), None, "float64")[0], centred(views)
    chosen = []
    for _ in range(12):
        others = (j for j in range(90) if j not in chosen)
        chosen += [
            max(others, key=lambda j: alignment_by_gram_matrix(matrix[:, [*chosen, j]], labels))
        ]

    order, values = greedy_order(Alignment(data, labels, 0), 90, np.zeros(90, bool))

    assert order[:12].tolist() == chosen
    for count in (1, 12, 90):
        expected = alignment_by_gram_matrix(matrix[:, order[:count]], labels)
        assert values[count - 1] == pytest.approx(expected)


def test_folded_batches_keep_the_alignment_close():
    views, labels = topics(200, 4, (3000,), words=150)
    data = normalise_dataset(as_dataset(views), "auto")[0]

    order, values = greedy_order(Alignment(data, labels, 0), 3000, np.zeros(3000, bool))

    assert sorted(order) == list(range(3000))
    expected = alignment_by_gram_matrix(centred([data.views[0].toarray()]), labels)
    assert values[-1] == pytest.approx(expected, rel=0.03)


def test_a_copy_loses_to_a_feature_that_adds_something():
    rng = np.random.default_rng(0)
    labels = np.arange(120) % 3
    first, second = ((labels == c) + spread * rng.random(120) for c, spread in ((0, 0.1), (1, 0.3)))
    model = AlignmentSelector(3, 2, random_state=0)

    model.fit([np.column_stack([first, first, first, second])])

    assert [feature.name for feature in model.selected_features()] == ["1", "4"]


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_the_local_laplacian_gives_the_loss_of_local_ridge_regressions(store):
    rng = np.random.default_rng(0)
    view, target, loss = rng.random((25, 7)), rng.random(25), 0
    for row in view:
        near = np.argsort(np.linalg.norm(view - row, axis=1))[:4]
        z, y = view[near] - view[near].mean(axis=0), target[near] - target[near].mean()
        slopes = np.linalg.solve(z.T @ z + 0.5 * np.eye(7), z.T @ y)
        loss += np.sum((z @ slopes - y) ** 2) + 0.5 * slopes @ slopes

    assert target @ local_laplacian(store(view), 3, 0.5) @ target == pytest.approx(loss)


@every_selector
def test_several_counts_at_once_equal_one_fit_each(selector):
    views, counts = mixed(), [5, 41, 60]

    together = selections(selector(3, random_state=0), views, counts)

    for count, kept in zip(counts, together, strict=True):
        alone = np.concatenate(selector(3, count, random_state=0).fit(views).get_support())
        assert sorted(kept) == np.flatnonzero(alone).tolist()


def test_transform_keeps_values_names_and_containers():
    views = planted()
    frames = {
        name: pd.DataFrame(view).add_prefix(name) for name, view in zip("abc", views, strict=True)
    }
    model = AMFS(3, 30).fit(frames)

    shuffled = model.transform({"b": frames["b"].iloc[:, ::-1]})
    listed = model.transform([views[0], csr_array(views[1]), frames["c"]])

    pd.testing.assert_frame_equal(shuffled["b"], frames["b"].iloc[:, :10])
    assert np.array_equal(listed[0], views[0][:, :10])
    assert issparse(listed[1]) and np.array_equal(listed[1].toarray(), views[1][:, :10])
    assert {(f.view, f.name) for f in model.selected_features()} == {
        (name, f"{name}{j}") for name in "abc" for j in range(10)
    }
    for bad, message in (
        ({"b": frames["b"].iloc[:, 1:]}, "lacks 1 of the model's features, the first being 'b0'"),
        ({"d": views[0]}, "No view 'd'"),
        ([view[:, :20] for view in views], "fitted on 50"),
        (views[:2], "of the views"),
    ):
        with pytest.raises(InputError, match=message):
            model.transform(bad)


@pytest.mark.parametrize(
    ("amount", "count"), [(1, 1), (1.0, 150), (0.1, 15), (1e-9, 1), (150, 150)]
)
def test_a_whole_number_is_a_count_and_a_float_a_fraction(amount, count):
    assert sum(mask.sum() for mask in AMFS(3, amount).fit(planted()).get_support()) == count


@pytest.mark.parametrize(
    ("model", "message"),
    [
        *((AMFS(3, amount), "Cannot keep") for amount in (0, 151, 1.5, -0.2, np.nan, "5", True)),
        (CGMVUFS(3, r=1), "above 1"),
        (CGMVUFS(3, ranking="best"), "is unknown"),
        (AUMFS(3, rho=-1), "rho=-1"),
        (AMFS(3, mu=0), "above 0"),
        (AlignmentSelector(1), "at least 2"),
        (AlignmentSelector(200), "at least 200 samples"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(planted())


def test_the_user_is_told_when_there_are_no_clusters_to_select_for():
    noise = list(np.random.default_rng(0).normal(size=(2, 200, 30)))
    with pytest.warns(UserWarning, match="no clusters"):
        model = AlignmentSelector(random_state=0).fit(noise)
    assert set(model.labels_) == {0, 1}


def test_data_with_nothing_to_choose_from_are_refused():
    with pytest.raises(InputError, match="Every feature is constant"):
        AlignmentSelector(2).fit([np.ones((9, 4))])

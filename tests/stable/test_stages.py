"""Each stage alone, against a naive route."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csgraph, csr_array

from coufc import StableCoUFC
from coufc.core.arrays import as_dataset
from coufc.core.matrices import to_dense
from coufc.graph.knn import knn_graph
from coufc.stable.factorise import Objective, factorise
from coufc.stable.landmarks import find_distinct, prepare_landmarks
from coufc.stable.link import Likeness, link
from coufc.stable.prepare import prepare
from coufc.stable.reduce import fit_reduction
from coufc.stable.relate import relate
from tests.stable.cases import count, draw_groups, plain, sparse_reads


def related(views, k):
    data = as_dataset(views)
    everyone = np.arange(data.n_samples)
    landmarks = prepare_landmarks(data, find_distinct(data), everyone, None, "auto", 0)
    return relate(landmarks, k, np.ones(len(views)), None, 0)


def test_copies_are_known_however_they_are_stored():
    view = np.random.default_rng(0).integers(3, size=(2000, 6))
    _, inverse, copies = np.unique(view, axis=0, return_inverse=True, return_counts=True)
    forms = view, view.astype("f4"), csr_array(view), np.where(view, view, -0.0)
    found = [find_distinct(as_dataset([form])) for form in forms]
    np.testing.assert_array_equal(found[0].copies[found[0].of_sample], copies[inverse])
    assert all(np.array_equal(each.keys, found[0].keys) for each in found)


@pytest.mark.parametrize("width", [40, 700])
def test_a_reduction_is_the_svd_and_applies_to_other_rows(width):
    data = as_dataset(plain(np.random.default_rng(0), widths=[width])[0])
    (preparation,), (rows,) = prepare(data, np.arange(300), "auto", 0)
    reduction = fit_reduction(rows, 3, None, 0)
    others = preparation.apply(data.views[0][300:], np.ones(100, bool))

    centre = rows.values.mean(axis=0)
    _, values, right = np.linalg.svd(rows.values - centre, full_matrices=False)
    scores, reduced = (others.values - centre) @ right[:3].T, reduction.apply(others)
    np.testing.assert_allclose(reduction.spreads, values[:3] / np.sqrt(300), rtol=1e-3)
    np.testing.assert_allclose(np.abs(reduced.scores), np.abs(scores), atol=5e-3)
    left = np.square(others.values - centre).sum(axis=1) - np.square(scores).sum(axis=1)
    np.testing.assert_allclose(reduced.rest, left, atol=5e-3)


def test_no_component_of_one_group_follows_its_depth():
    rng = np.random.default_rng(0)
    reads = count(rng, np.zeros(500, int), 800, 400)
    scores = related([reads], 2).views[0].scores
    spreads = np.linalg.svd(scores, compute_uv=False)
    assert spreads[0] < 1.3 * spreads[4]


def test_levelling_gives_a_strong_nuisance_no_more_than_the_groups():
    rng = np.random.default_rng(0)
    (view,), _ = plain(rng, widths=[60])
    relations = related([view + rng.normal(0, 4, (400, 1)) * rng.normal(size=60)], 4)
    scores = relations.views[0].scores
    before, after = scores.std(axis=0), (scores @ relations.levellings[0].axes).std(axis=0)
    assert before[0] > 3 * before[3]
    assert after[0] < 1.5 * after[3]


def test_links_fall_linearly_over_the_weighted_sum_of_likenesses():
    a, b = np.random.default_rng(0).normal(size=(2, 700, 5)).astype("f4")
    (graph,) = link([Likeness(a, a), Likeness(b, b)], [np.array([3.0, 1.0])], 6)
    likeness = 3 * a @ a.T + b @ b.T - 1e6 * np.eye(700)
    expected = np.maximum(likeness - np.sort(likeness)[:, [-7]], 0)
    np.testing.assert_allclose(
        graph.toarray(), expected / expected.sum(1, keepdims=True), atol=1e-3
    )


def test_the_graph_is_symmetric_sparse_and_links_every_sample():
    views, groups = sparse_reads(np.random.default_rng(0))
    graph = StableCoUFC(4, n_landmarks=200, random_state=0).fit(views).graph_
    assert abs(graph - graph.T).max() < 1e-7
    assert graph.sum(axis=1).min() > 0
    assert (to_dense(graph) * (groups == groups[:, None])).sum() > 0.8 * graph.sum()


@pytest.mark.parametrize("alpha", [0, 3, 300])
@pytest.mark.parametrize("beta", [0, 0.3])
@pytest.mark.parametrize("missing", [False, True])
def test_the_objective_is_the_stated_one_and_never_rises(alpha, beta, missing):
    rng = np.random.default_rng(0)
    views = [rng.random((80, width)) for width in (9, 14)]
    views[1][: 25 * missing] = np.nan
    relations, graph = related(views, 3), knn_graph(views[0].astype("f4"), 4) / 6
    objective = Objective([2, 1], alpha, beta, 0.7, max_iter=60, tol=0)

    fitted, codes, solution = factorise(relations, graph, np.arange(80) % 3, objective, 0)

    factors = fitted.factors(codes, np.float64)
    V, U = factors.shared, np.vstack(factors.shared_bases)
    expected = alpha * np.sum(U**2, axis=0) @ np.diag(V.T @ (csgraph.laplacian(graph) @ V))
    expected += (
        beta * np.sqrt(80 / 23) * np.linalg.norm(U * np.linalg.norm(V, axis=0), axis=1).sum()
    )
    for v, (view, reduction) in enumerate(zip(relations.views, relations.reductions, strict=True)):
        own = factors.specific[v] @ factors.specific_bases[v].T
        data = reduction.trend + view.scores @ reduction.directions.T
        residual = data - V @ factors.shared_bases[v].T - own
        expected += np.sum(residual[view.usable] ** 2) + 0.7 * np.sum(own**2)
    assert solution.objective[-1] == pytest.approx(expected, rel=1e-3)
    assert (np.diff(solution.objective) <= 1e-3 * solution.objective[0]).all()


@pytest.mark.parametrize("landmarks", [None, 400])
def test_graded_programmes_come_back_as_shared_and_specific_factors(landmarks):
    rng = np.random.default_rng(0)
    shared, *own = np.split(rng.exponential(size=(1000, 8)) ** 1.3, [4, 6], axis=1)
    loadings = [rng.exponential(size=(6, width)) ** 2 for width in (150, 200)]
    views = [
        np.abs(rng.normal(np.c_[shared, s] @ u, 1)) for s, u in zip(own, loadings, strict=True)
    ]
    model = StableCoUFC(4, n_landmarks=landmarks, random_state=0).fit(views)
    for true, found in zip([shared, *own], [model.shared_, *model.specific_], strict=True):
        table = np.corrcoef(true.T, found.T)[: true.shape[1], true.shape[1] :]
        assert table[linear_sum_assignment(-table)].mean() > 0.9


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_mix_of_views_gives_finite_results_that_predict_repeats(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([4, 7, 30, 90])
    kinds = (
        lambda width: count(rng, draw_groups(rng, [n]), width, 30),
        lambda width: csr_array(rng.random((n, width)) < 0.05),
        lambda width: np.where(
            rng.random((n, width)) < 0.4, np.nan, rng.integers(3, size=(n, width))
        ),
        lambda width: np.zeros((n, width)),
    )
    views = [rng.normal(size=(n, rng.choice([1, 3, 40])))]
    views += [kinds[kind](rng.choice([2, 9, 150])) for kind in rng.integers(4, size=2)]
    model = StableCoUFC(["auto", 1, 2, 4][seed % 4], n_landmarks=10, random_state=0).fit(views)
    np.testing.assert_array_equal(model.predict(views), model.labels_)
    assert len(set(model.labels_)) == model.n_clusters_ == len(model.stability_)
    new = model.assign([view * 1.5 for view in views])[1]
    for result in new, model.confidence_, model.shared_, model.variance_, model.coordinates_:
        assert np.isfinite(result).all()

from dataclasses import astuple

import numpy as np
import pytest
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from coufc.factorise.multiplicative import solve_coufc
from coufc.factorise.solution import random_factors
from coufc.graph.knn import knn_graph


def printed_sweeps(X, W, present, start, alpha, beta, count):
    """The paper's equations with every residual formed; a mask takes out the absent samples."""
    V, S, U, B = astuple(start)
    views, W, masks = range(len(X)), sum(W), present[:, :, None]
    D, history = W.sum(axis=1)[:, None], []

    def fit(v):
        return masks[v] * (V @ U[v].T + S[v] @ B[v].T)

    def lengths(A):
        return np.linalg.norm(A, axis=1, keepdims=True)

    for _ in range(count):
        top = sum(X[v] @ U[v] for v in views) + alpha * W @ V
        V = V * top / (sum(fit(v) @ U[v] for v in views) + alpha * D * V)
        for v in views:
            S[v] = S[v] * (X[v] @ B[v]) / np.maximum(fit(v) @ B[v], 1e-300)
            U[v] = U[v] * (X[v].T @ V) / (fit(v).T @ V + beta / 2 * U[v] / lengths(U[v]))
            B[v] = B[v] * (X[v].T @ S[v]) / (fit(v).T @ S[v] + beta / 2 * B[v] / lengths(B[v]))
        history.append(
            sum(np.sum((X[v] - fit(v)) ** 2) for v in views)
            + alpha * np.sum(V * (D * V - W @ V))
            + beta * sum(lengths(A).sum() for A in U + B)
        )
    return history, [V, *S, *U, *B]


def problem(n, m, absent=False):
    rng = np.random.default_rng(0)
    present = np.ones((4, n), bool)
    present[1:3, ::3] = not absent
    views = [
        rng.random((n, d)) * mask[:, None] for d, mask in zip((12, 7, 20, 5), present, strict=True)
    ]
    graphs = [knn_graph(rng.random((n, 3)), 5, "heat") for _ in views]
    return views, graphs, present, random_factors(views, 4, m, rng)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-8), ("float32", 1e-3)])
@pytest.mark.parametrize(
    ("n", "m", "alpha", "beta", "absent", "form"),
    [
        (60, [2] * 4, 1, 0.1, False, np.asarray),
        (60, [0] * 4, 0, 0, False, np.asarray),
        (60, [3, 0, 1, 2], 100, 5, False, csr_array),
        (60, [2] * 4, 1, 0.1, True, csr_array),
        (2500, [1] * 4, 10, 1, True, np.asarray),
    ],
)
def test_sweeps_agree_with_the_printed_equations(dtype, tolerance, n, m, alpha, beta, absent, form):
    views, graphs, present, start = problem(n, m, absent)
    history, expected = printed_sweeps(views, graphs, present, start, alpha, beta, 25)

    views = [form(view.astype(dtype)) for view in views]
    solution = solve_coufc(
        views, graphs, start, alpha=alpha, beta=beta, max_iter=25, tol=0, present=present
    )

    np.testing.assert_allclose(solution.objective, history, rtol=tolerance)
    V, S, U, B = astuple(solution.factors)
    for ours, theirs in zip([V, *S, *U, *B], expected, strict=True):
        assert ours.dtype == dtype
        assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs)


@pytest.mark.parametrize("n", [300, 4500], ids=["by view", "by block"])
def test_the_number_of_threads_changes_nothing(n, monkeypatch):
    monkeypatch.setattr("coufc.factorise.state._THREADS_FROM", 0)
    views, graphs, _, start = problem(n, [2] * 4)
    views = [view.astype(np.float32) for view in views]
    results = []
    for count in (1, 3):
        with threadpool_limits(count):
            results.append(solve_coufc(views, graphs, start, alpha=1, beta=1, max_iter=9, tol=0))
    assert np.array_equal(results[0].embedding, results[1].embedding)
    assert np.array_equal(results[0].objective, results[1].objective)

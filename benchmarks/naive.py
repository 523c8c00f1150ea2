"""CoUFC's equations as printed, in float64 NumPy: slow, and easy to check by eye."""

import numpy as np


def row_lengths(matrix):
    return np.linalg.norm(matrix, axis=1, keepdims=True)


def step(factor, numerator, denominator):
    return factor * numerator / np.maximum(denominator, 1e-300)


def unit(matrix):
    return matrix / np.maximum(row_lengths(matrix), 1e-10)


def sweep(X, W, factors, alpha, beta):
    V, S, U, B = factors["shared"], *(list(factors[key]) for key in KEYS[1:])
    views = range(len(X))
    D = [np.asarray(w.sum(axis=1)).reshape(-1, 1) for w in W]
    V = step(
        V,
        sum(X[v] @ U[v] + alpha * (W[v] @ V) for v in views),
        sum(V @ (U[v].T @ U[v]) + S[v] @ (B[v].T @ U[v]) + alpha * D[v] * V for v in views),
    )
    for v in views:
        S[v] = step(S[v], X[v] @ B[v], S[v] @ (B[v].T @ B[v]) + V @ (U[v].T @ B[v]))
        U[v] = step(
            U[v], X[v].T @ V, U[v] @ (V.T @ V) + B[v] @ (S[v].T @ V) + beta / 2 * unit(U[v])
        )
        B[v] = step(
            B[v],
            X[v].T @ S[v],
            B[v] @ (S[v].T @ S[v]) + U[v] @ (V.T @ S[v]) + beta / 2 * unit(B[v]),
        )
    return dict(zip(KEYS, (V, S, U, B), strict=True))


def objective(X, W, factors, alpha, beta):
    V, S, U, B = (factors[key] for key in KEYS)
    total = 0.0
    for v in range(len(X)):
        degree = np.asarray(W[v].sum(axis=1)).reshape(-1, 1)
        total += np.sum((X[v] - V @ U[v].T - S[v] @ B[v].T) ** 2)
        total += alpha * np.sum(V * (degree * V - W[v] @ V))
        total += beta * (row_lengths(U[v]).sum() + row_lengths(B[v]).sum())
    return total


KEYS = ("shared", "specific", "shared_bases", "specific_bases")


def random_start(X, k, m, rng):
    n = X[0].shape[0]
    return {
        "shared": rng.random((n, k)),
        "specific": [rng.random((n, m)) for _ in X],
        "shared_bases": [rng.random((x.shape[1], k)) for x in X],
        "specific_bases": [rng.random((x.shape[1], m)) for x in X],
    }

"""The baselines' formulas, written out literally in float64.

Every function takes dense views and dense graphs, draws its start as the package does, and
yields the objective and the embedding after each sweep.
"""

import numpy as np


def squared(matrix):
    return np.sum(matrix**2)


def step(factor, top, bottom):
    return factor * top / np.maximum(bottom, 1e-30)


def degrees(graph):
    return graph.sum(axis=1)[:, None]


def roughness(factor, graph):
    return np.trace(factor.T @ (degrees(graph) * factor - graph @ factor))


def best_weights(losses, exponent):
    weights = np.asarray(losses) ** (-1 / (exponent - 1))
    return weights / weights.sum()


def joint(views, graphs, k, seed, lam=0.0):
    rng = np.random.default_rng(seed)
    v = 1 - rng.random((len(views[0]), k))
    u = np.vstack([1 - rng.random((x.shape[1], k)) for x in views])
    x, w = np.hstack(views), sum(graphs)
    norms = np.linalg.norm(u, axis=0)
    u, v = u / norms, v * norms
    while True:
        pull, push = (lam * w @ v, lam * degrees(w) * v) if lam else (0, 0)
        v = step(v, x @ u + pull, v @ (u.T @ u) + push)
        u = step(u, x.T @ v, u @ (v.T @ v))
        value = squared(x - v @ u.T) + (lam * roughness(v, w) if lam else 0)
        yield value, v * np.linalg.norm(u, axis=0)


def view_steps(x, v, u, c, target, steps):
    for _ in range(steps):
        v = step(v, x @ u + c * target, v @ (u.T @ u) + c * v)
        top = x.T @ v + c * (v * target).sum(axis=0)
        u = step(u, top, u @ (v.T @ v) + c * u.sum(axis=0) * (v * v).sum(axis=0))
        u, v = u / u.sum(axis=0), v * u.sum(axis=0)
    return v, u


def consensus(views, graphs, k, seed, pull, common=None, eta=None, exponent=2.0):
    rng = np.random.default_rng(seed)
    xs, count, common = [x / x.sum() for x in views], len(views), common or k
    v = 1 - rng.random((len(xs[0]), k))
    v, fits = v / v.sum(), {}
    for h in [*range(count)] * 2:
        u = 1 - rng.random((xs[h].shape[1], k))
        v, _ = fits[h] = view_steps(xs[h], v + 0.01 * v.mean(), u / u.sum(axis=0), 0, 0, 50)
    c, a = pull * (np.arange(k) < common), np.full(count, 1 / count)
    star = np.mean([v for v, _ in fits.values()], axis=0)
    while True:
        fits = {h: view_steps(xs[h], *fits[h], c, star, 10) for h in fits}
        total, value = sum(v for v, _ in fits.values()), 0
        if eta is None:
            star = total / count
        else:
            w = eta * sum(share**exponent * graph for share, graph in zip(a, graphs, strict=True))
            for _ in range(10):
                star = step(star, pull * total + w @ star, (pull * count + degrees(w)) * star)
            t = [roughness(star, graph) for graph in graphs]
            a = best_weights(t, exponent)
            value = eta * a**exponent @ t
        for h, (v, u) in fits.items():
            value += squared(xs[h] - v @ u.T) + np.sum(c * (v - star) ** 2)
        yield value, np.hstack([star[:, :common], *(v[:, common:] for v, _ in fits.values())])


def split(views, k, seed, m=2):
    rng = np.random.default_rng(seed)
    n, every = len(views[0]), range(len(views))
    v, s = 1 - rng.random((n, k)), [1 - rng.random((n, m)) for _ in views]
    u, b = ([1 - rng.random((x.shape[1], width)) for x in views] for width in (k, m))

    def fit(h):
        return v @ u[h].T + s[h] @ b[h].T

    for _ in range(30):
        v = step(v, sum(views[h] @ u[h] for h in every), sum(fit(h) @ u[h] for h in every))
        for h, x in enumerate(views):
            s[h] = step(s[h], x @ b[h], fit(h) @ b[h])
            u[h] = step(u[h], x.T @ v, fit(h).T @ v)
            b[h] = step(b[h], x.T @ s[h], fit(h).T @ s[h])
    ys = [step(views[h], v @ u[h].T, fit(h)) for h in every]
    return ys, v, [each / np.linalg.norm(each, axis=0) for each in u]


def projection(views, graphs, k, seed, lam, beta=0.0, eta=0.0, l12=0.0, gamma=None, links=None):
    ys, v, us = split(views, k, seed)
    w = np.ones(len(views))
    while True:
        top, bottom = 0, l12 * v.sum(axis=1, keepdims=True)
        for weight, y, u, graph in zip(w, ys, us, graphs, strict=True):
            top = top + weight * (2 * y @ u + lam * (graph @ v))
            bottom = bottom + weight * (v + v @ (u.T @ u) + lam * degrees(graph) * v)
        v, t = step(v, top, bottom), []
        for h, (y, u) in enumerate(zip(ys, us, strict=True)):
            pull, push = (eta * (links[h] @ u), eta * degrees(links[h]) * u) if eta else (0, 0)
            sparsity = beta / 2 * u / np.sqrt(np.sum(u**2, axis=1, keepdims=True) + 1e-20)
            u = us[h] = step(u, 2 * y.T @ v + pull, y.T @ (y @ u) + u @ (v.T @ v) + push + sparsity)
            t.append(squared(y @ u - v) + squared(y - v @ u.T) + lam * roughness(v, graphs[h]))
            t[h] += beta * np.sqrt(np.sum(u**2, axis=1) + 1e-20).sum()
            t[h] += eta * roughness(u, links[h]) if eta else 0
        if gamma:
            w = (len(views) * best_weights(t, gamma)) ** gamma
        yield w @ t + l12 * squared(v.sum(axis=1)), v


def feature_graph(view):
    columns = (view / np.maximum(np.linalg.norm(view, axis=0), 1e-30)).T
    lengths = np.sum(columns**2, axis=1)
    distances = lengths[:, None] + lengths - 2 * columns @ columns.T
    np.fill_diagonal(distances, np.inf)
    graph = np.zeros_like(distances)
    np.put_along_axis(graph, np.argsort(distances, axis=1)[:, : min(5, len(graph) - 1)], 1, axis=1)
    return np.maximum(graph, graph.T)


def sweeps(method, views, graphs, k, seed):
    """A method at its default settings."""
    given = views, graphs, k, seed
    if method == "admfl":
        links = [feature_graph(view) for view in views]
        return projection(*given, lam=50, eta=50, l12=1.2, gamma=1.3, links=links)
    return {
        "bsnmf": joint(views[:1], graphs, k, seed),
        "concatnmf": joint(*given),
        "multignmf": joint(*given, lam=100),
        "multinmf": consensus(*given, pull=0.01),
        "clfl": consensus(*given, pull=0.005, common=max(1, int(0.7 * k + 0.5))),
        "mmnmf": consensus(*given, pull=1, eta=1),
        "umcfl": projection(*given, lam=1, beta=0.01),
    }[method]

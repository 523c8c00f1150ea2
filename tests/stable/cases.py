"""Data whose groups are beyond doubt. A case takes a generator, and returns views and groups."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, confusion_matrix

CASES = {}


def case(make):
    CASES[make.__name__] = make
    return make


def recovery(groups, labels):
    """The ARI, or the worst group's overlap with its best cluster if that is lower."""
    table = confusion_matrix(groups, labels)[: groups.max() + 1]
    unions = np.add.outer(table.sum(axis=1), table.sum(axis=0)) - table
    return min(adjusted_rand_score(groups, labels), (table / unions).max(axis=1).min())


def draw_groups(rng, sizes):
    return rng.permutation(np.arange(len(sizes)).repeat(sizes))


def measure(rng, groups, width, apart=1.2):
    centres = apart * rng.standard_normal((groups.max() + 1, width))
    return centres[groups] + rng.standard_normal((len(groups), width))


def count(rng, groups, width, reads, depth=None, changed=0.15):
    """Over-dispersed reads, at depths that span about tenfold."""
    effects = rng.standard_normal((groups.max() + 1, width))
    shares = np.exp(rng.normal(0, 1.3, width) + effects * (rng.random(effects.shape) < changed))
    depth = rng.lognormal(0, 0.6, len(groups)) if depth is None else depth
    means = reads * depth[:, None] * (shares / shares.sum(axis=1, keepdims=True))[groups]
    return rng.negative_binomial(8, 8 / (8 + means))


@case
def plain(rng, sizes=(120, 100, 80, 100), widths=(25, 35), apart=1.2):
    groups = draw_groups(rng, sizes)
    return [measure(rng, groups, width, apart) for width in widths], groups


@case
def two_groups(rng):
    return plain(rng, (200, 150))


@case
def many_groups(rng):
    return plain(rng, (25,) * 40, (40, 40))


@case
def few_samples(rng):
    return plain(rng, (10, 10, 10), (300, 80), 1)


@case
def one_column(rng):
    groups = draw_groups(rng, (200, 200, 200))
    return [8.0 * groups[:, None] + rng.standard_normal((600, 1))], groups


@case
def unequal_sizes(rng):
    return plain(rng, (1000, 200, 40, 12), apart=2)


@case
def unequal_spreads(rng):
    groups = draw_groups(rng, (200,) * 3)
    spread = np.array([0.3, 1, 2.5])[groups, None]
    return [rng.normal(0, 2, (3, 20))[groups] + spread * rng.normal(size=(600, 20))], groups


@case
def rare_among_many(rng):
    return plain(rng, (9000, 8000, 7000, 24), apart=2)


@case
def rare_cells(rng):
    groups = draw_groups(rng, (4000, 3000, 2000, 30))
    return [csr_array(count(rng, groups, 800, 800))], groups


@case
def rings(rng):
    points, groups = make_circles(800, noise=0.04, factor=0.4, random_state=rng.integers(99))
    return [points, points @ rng.normal(size=(2, 10)) + rng.normal(0, 0.1, (800, 10))], groups


@case
def moons(rng, n=600):
    points, groups = make_moons(n, noise=0.06, random_state=rng.integers(99))
    return [points], groups


@case
def moons_in_many_columns(rng, n=8000):
    (points,), groups = moons(rng, n)
    return [points @ rng.normal(size=(2, w)) + rng.normal(0, 0.1, (n, w)) for w in (20, 12)], groups


@case
def deep_reads(rng):
    groups = draw_groups(rng, (60,) * 4)
    return [count(rng, groups, width, 100 * width) for width in (1500, 100)], groups


@case
def sparse_reads(rng):
    groups = draw_groups(rng, (200, 150, 100, 50))
    return [csr_array(count(rng, groups, 5000, 700)), count(rng, groups, 15, 400)], groups


@case
def groups_that_differ_in_depth(rng):
    groups = draw_groups(rng, (150, 150))
    depth = rng.lognormal(2.0 * groups, 0.3)
    return [count(rng, groups, 1000, 500, depth)], groups


@case
def microbes(rng):
    groups = draw_groups(rng, (60,) * 3)
    table = count(rng, groups, 300, 3000, changed=0.5)
    return [table * (rng.random(table.shape) < 0.6)], groups


@case
def peaks(rng):
    groups = draw_groups(rng, (150,) * 4)
    return [csr_array(count(rng, groups, 8000, 500) > 0)], groups


@case
def one_marker_each(rng):
    groups = draw_groups(rng, (40,) * 3)
    return [6 * np.eye(3, 12)[groups] + rng.normal(size=(120, 12))], groups


@case
def mixed_units(rng):
    views, groups = plain(rng)
    return [(view + 10) * 10.0 ** rng.uniform(-4, 5, view.shape[1]) for view in views], groups


@case
def skewed_intensities(rng):
    views, groups = plain(rng)
    return [np.exp(1.2 * view) for view in views], groups


@case
def yes_or_no(rng):
    views, groups = plain(rng, widths=(40, 30))
    return [view > 0.5 for view in views], groups


@case
def idle_yes_or_no_columns(rng):
    (view,), groups = plain(rng, widths=(30,))
    return [np.c_[view, rng.integers(2, size=(len(view), 3))]], groups


@case
def components(rng, kept=100):
    (view,), groups = plain(rng, widths=(600,), apart=0.3)
    left, values, _ = np.linalg.svd(view - view.mean(axis=0), full_matrices=False)
    return [(left * values)[:, :kept]], groups


@case
def adjacency(rng):
    groups = draw_groups(rng, (200,) * 4)
    links = np.triu(rng.random((800, 800)) < np.where(groups == groups[:, None], 0.06, 0.003), 1)
    return [csr_array(links | links.T), measure(rng, groups, 20, 0.3)], groups


@case
def view_of_noise(rng):
    (view,), groups = plain(rng, widths=(20,))
    return [view, *(rng.normal(size=(len(view), width)) for width in (200, 15))], groups


@case
def mismatched_view(rng):
    (*views, last), groups = plain(rng, widths=(30, 30, 50))
    return [*views, rng.permutation(last)], groups


@case
def sex_and_age(rng):
    (view,), groups = plain(rng, widths=(40,))
    return [view, np.c_[rng.integers(2, size=len(view)), rng.normal(50, 12, len(view))]], groups


@case
def views_that_complete_each_other(rng):
    groups = draw_groups(rng, (100,) * 4)
    return [measure(rng, groups // 2, 20), measure(rng, groups % 2, 20)], groups


@case
def strong_nuisance(rng):
    views, groups = plain(rng)
    brightness = rng.normal(0, 5, (len(groups), 1))
    return [view + brightness * rng.normal(size=view.shape[1]) for view in views], groups


@case
def own_groups(rng, strength=3, own=None):
    groups, *drawn = rng.integers(4, size=(4, 1000))
    if own is not None:
        own += drawn
    return [
        measure(rng, groups, 50, 1) + strength * rng.normal(size=(4, 50))[g] for g in drawn
    ], groups


@case
def failed_samples(rng):
    (first, second), groups = plain(rng)
    first += 30
    first[:3] *= 1000
    first[3], first[4], second[5] = 0, -999, 1e9
    return [first, second], groups


@case
def coded_gaps(rng):
    (first, second), groups = plain(rng)
    first[rng.random(first.shape) < 0.1], second[rng.random(second.shape) < 0.03] = -99, 9999
    return [first, second], groups


@case
def gaps_in_blocks(rng):
    views, groups = plain(rng, apart=2)
    for view in views:
        view[::3, ::2] = np.nan
    return views, groups


@case
def missing_views(rng):
    views, groups = plain(rng, widths=(25, 25, 25))
    kept = rng.integers(3, size=len(groups))
    for v, view in enumerate(views):
        view[(rng.random(len(view)) < 0.6) & (kept != v)] = np.nan
    return views, groups


@case
def answers(rng):
    groups = draw_groups(rng, (1200, 1000, 800))
    usual = np.array([[1, 1, 4, 4, 1], [4, 4, 1, 1, 1], [1, 4, 4, 1, 4]])[groups]
    return [np.round(usual + rng.normal(0, 0.6, usual.shape)).clip(1, 4)], groups


@case
def copies(rng):
    views, groups = plain(rng, (25,) * 4)
    rows = rng.permutation(np.arange(100).repeat(rng.integers(1, 40, 100)))
    return [view[rows] for view in views], groups[rows]

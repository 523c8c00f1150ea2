"""The public benchmark sets, and planted data of any size."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Dataset
from coufc.read.files import read_dataset

ROOT = Path(__file__).parents[1]
_CONTAINERS = {
    "sensit": "sensIT300.mat",
    "aloi10": "ALOI10.mat",
    "bbcsport": "BBCSport.mat",
    "msrc": "MSRC_v1.mat",
    "100leaves": "100leaves.mat",
    "webkb": "WebKB.mat",
    "prokaryotic": "prokaryotic.mat",
    "citeseer": "CiteSeer.mat",
}
PUBLIC = ("mfeat", "3sources", *_CONTAINERS)


def public_set(name: str, complete: bool = True) -> Dataset:
    """One of ``PUBLIC``, with labels. All but mfeat need ``COUFC_TEST_DATA``."""
    if name == "mfeat":
        folder = ROOT / "data" / "mfeat"
        files = {view: folder / f"{view}.csv.gz" for view in ("pix", "fac", "fou", "kar", "zer")}
        return read_dataset(files, labels=folder / "labels.csv")
    folder = Path(os.environ["COUFC_TEST_DATA"]) / "benchmark"
    if name == "3sources":
        files = sorted((folder / name).glob("*.mtx"))
        labels = folder / name / "3sources.disjoint.clist"
        return read_dataset(files, labels=labels, complete=complete)
    select = ["X[1]", "X[2]"] if name == "aloi10" else None
    return read_dataset([folder / _CONTAINERS[name]], select=select)


def public_sets(names: Iterable[str] = PUBLIC) -> Iterator[tuple[str, Dataset, int]]:
    """Each available set's name, data and number of classes."""
    for name in names:
        if name == "mfeat" or "COUFC_TEST_DATA" in os.environ:
            dataset = public_set(name)
            yield name, dataset, len(np.unique(dataset.labels))
        else:
            print(f"| {name} | skipped | | COUFC_TEST_DATA is not set |")


def blobs(
    n: int, k: int = 20, widths: Iterable[int] = (64, 64, 64), noise: float = 3.0, seed: int = 0
) -> tuple[list[Array], Array]:
    """Overlapping Gaussian clusters in float32: unit-variance centres plus ``noise``."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(k, size=n)
    views = []
    for width in widths:
        view = rng.standard_normal((n, width), dtype=np.float32)
        view *= noise
        view += rng.standard_normal((k, width), dtype=np.float32)[labels]
        views.append(view)
    return views, labels


def topics(
    n: int, k: int = 10, widths: Iterable[int] = (20_000, 20_000), words: int = 100, seed: int = 0
) -> tuple[list[csr_array], Array]:
    """Sparse counts: a row draws ``words``, a quarter of them from its cluster's own 2%."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(k, size=n)
    views = []
    for width in widths:
        own = rng.integers(width, size=(k, width // 50), dtype=np.int32)
        columns = rng.integers(width, size=(n, words), dtype=np.int32)
        picks = rng.integers(own.shape[1], size=(n, words // 4))
        columns[:, : words // 4] = own[labels[:, None], picks]
        starts = np.arange(0, n * words + 1, words, dtype=np.int32)
        view = csr_array((np.ones(n * words, np.float32), columns.ravel(), starts), (n, width))
        view.sum_duplicates()
        views.append(view)
    return views, labels


def rival_groups(strength: float, seed: int = 0) -> tuple[list[Array], Array, list[Array]]:
    """Three views of 4 shared groups, each with 4 own groups ``strength`` times as strong."""
    rng = np.random.default_rng(seed)
    shared, *own = rng.integers(4, size=(4, 1200))
    views = [
        rng.random((4, 60))[shared]
        + strength * rng.random((4, 60))[groups]
        + rng.random((1200, 60))
        for groups in own
    ]
    return views, shared, own


def drop_views(views: list[Array], chance: float, seed: int = 0) -> list[Array]:
    """Blank each view of each sample with some chance; a sample left with none gets one back."""
    rng = np.random.default_rng(seed)
    n = len(views[0])
    dropped = rng.random((len(views), n)) < chance
    dropped[rng.integers(len(views), size=n), np.arange(n)] &= ~dropped.all(axis=0)
    return [np.where(rows[:, None], np.nan, x) for x, rows in zip(views, dropped, strict=True)]

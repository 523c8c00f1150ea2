"""The public benchmark and omics sets, and planted data of any size."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset
from coufc.core.parallel import row_blocks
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
    "bbc4view": "BBC.mat",
    "ngs": "NGs.mat",
    "orl": "ORL.mat",
    "wikipedia": "WikipediaArticles.mat",
    "scene15": "Scene_15.mat",
    "pie": "PIE_face_10.mat",
    "movies": "Movies.mat",
    "landuse": "LandUse_21.mat",
    "cub": "cub_googlenet_doc2vec_c10.mat",
}
_FOLDERS = {"3sources": "3sources.disjoint.clist", "reuters1200": "reutersEN_act.txt"}  # labels
BENCHMARK = ("mfeat", "3sources", *_CONTAINERS, "reuters1200")
PUBLIC = BENCHMARK[:10]  # for the topics that fit each set many times
OMICS = (
    *("tcga_brca", "tcga_kirc", "nci60", "scgem", "patchseq", "cite_pbmc10k", "asap_pbmc"),
    *("bmmc_cite", "bmmc_multiome", "snare_cortex", "scicar_a549"),
)
# The half on which StableCoUFC's constants were chosen.
DEV = (
    *("3sources", "bbc4view", "citeseer", "landuse", "mfeat", "msrc", "orl", "prokaryotic"),
    *("scene15", "webkb", "asap_pbmc", "bmmc_multiome", "nci60", "scgem", "snare_cortex"),
    "tcga_kirc",
)


def data_folder(name: str) -> Path:
    return Path(os.environ["COUFC_TEST_DATA"]) / name


def public_set(name: str, complete: bool = True) -> Dataset:
    """One of ``BENCHMARK`` or ``OMICS``, with labels. All but mfeat need ``COUFC_TEST_DATA``."""
    if name == "mfeat":
        folder = ROOT / "data" / "mfeat"
        files = {view: folder / f"{view}.csv.gz" for view in ("pix", "fac", "fou", "kar", "zer")}
        return read_dataset(files, labels=folder / "labels.csv")
    if name in OMICS:
        with np.load(data_folder("omics") / f"{name}.npz") as stored:
            views = {str(view): stored[view].astype(np.float32) for view in stored["views"]}
            return replace(as_dataset(views), labels=stored["labels"])
    folder = data_folder("benchmark")
    if name in _FOLDERS:
        files = sorted((folder / name).glob("*.mtx"))
        return read_dataset(files, labels=folder / name / _FOLDERS[name], complete=complete)
    select = ["X[1]", "X[2]"] if name == "aloi10" else None
    return read_dataset([folder / _CONTAINERS[name]], select=select)


def omics_batches(name: str) -> Array:
    with np.load(data_folder("omics") / f"{name}.npz") as stored:
        return stored["batch"]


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
        centres = rng.standard_normal((k, width), dtype=np.float32)
        for rows in row_blocks(n, 2**14):
            view[rows] += centres[labels[rows]]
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


def cells(n: int, k: int = 15, seed: int = 0) -> tuple[list[csr_array], Array]:
    """Counts of 20,000 genes and 150 antibodies, at unequal depths, in types of unequal size."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(1, k + 1)
    labels, depths = rng.choice(k, n, p=shares / shares.sum()), rng.lognormal(0, 0.5, n)
    views = []
    for width, usual in (20_000, 0.02), (150, 3.0):
        folds = np.where(rng.random((k, width)) < 0.1, rng.lognormal(size=(k, width)), 1)
        rates = usual * rng.lognormal(0, 1.5, width) * folds
        views.append(_deal_reads(rates, labels, rng.poisson(rates.sum(1)[labels] * depths), rng))
    return views, labels


def _deal_reads(rates: Array, labels: Array, totals: Array, rng: np.random.Generator) -> csr_array:
    """Deal each row's reads to columns, in place and in blocks, since peak memory is measured."""
    n, width, size = len(labels), rates.shape[1], 2**18
    ticks = (np.arange(size) + 0.5) / size
    urns = np.concatenate([np.searchsorted(r.cumsum() / r.sum(), ticks) for r in rates], dtype="i4")
    most = np.minimum(totals, width).sum()
    values, columns, starts = np.empty(most, "f4"), np.empty(most, "i4"), np.zeros(n + 1, "i4")
    for rows in row_blocks(n, 200):
        offsets = np.arange(rows.stop - rows.start + 1, dtype="i4") * width
        picks = np.repeat(labels[rows].astype("i4") * size, totals[rows])
        picks += rng.integers(size, size=len(picks), dtype="i4")
        hits = urns[picks] + np.repeat(offsets[:-1], totals[rows])
        places, counts = np.unique(hits, return_counts=True)
        starts[rows.start : rows.stop + 1] = starts[rows.start] + np.searchsorted(places, offsets)
        stored = slice(starts[rows.start], starts[rows.stop])
        values[stored], columns[stored] = counts, places % width
    return csr_array((values[: starts[-1]], columns[: starts[-1]], starts), (n, width))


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

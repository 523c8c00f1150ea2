"""From an .h5ad of cells to clusters, markers and a map: `coufc cluster` against scanpy.

Each is a new process that reads the file and writes its results. Neither is told the number of
clusters. scanpy takes its fastest usual options: igraph's Leiden, exact neighbours, which spare
it a compilation, and the t-test for markers. Only `coufc cluster` draws figures and a report.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import Row, best_times, sized
from coufc.core.dataset import Array

SCANPY = """
import scanpy as sc

cells = sc.read_h5ad("cells.h5ad")
sc.pp.normalize_total(cells)
sc.pp.log1p(cells)
sc.pp.highly_variable_genes(cells, n_top_genes=2000)
sc.pp.pca(cells, 30)
sc.pp.neighbors(cells, transformer="sklearn")
sc.tl.leiden(cells, flavor="igraph", n_iterations=2, key_added="cluster")
sc.tl.rank_genes_groups(cells, "cluster", method="t-test", n_genes=60)
sc.tl.umap(cells)
cells.obs.join(cells.obsm.to_df().filter(like="umap")).to_csv("scanpy.csv")
sc.get.rank_genes_groups_df(cells, None).to_csv("scanpy-markers.csv")
"""
OURS = ("-m", "coufc", "cluster", "cells.h5ad", "-o", "coufc", "--force")


def run() -> Iterator[Row]:
    if find_spec("scanpy") is None:
        print("| scanpy | skipped | | not installed; see docs/benchmarks.md |")
        return
    n_cells = sized(50_000, 5000)
    with TemporaryDirectory() as name:
        folder = Path(name)
        ours, theirs = (partial(_python, folder, *words) for words in (OURS, ("-c", SCANPY)))
        _write_cells(folder, 1000)
        ours(), theirs()  # both fill their caches of compiled code
        kinds = _write_cells(folder, n_cells)
        our_time, their_time = best_times(ours, theirs, repeats=1)
        our_ari, their_ari = (
            adjusted_rand_score(kinds, pd.read_csv(folder / file)["cluster"])
            for file in ("coufc/clusters.csv", "scanpy.csv")
        )
    yield Row(
        f"scanpy over `coufc cluster`, {n_cells:,} cells of 20,000 genes",
        their_time / our_time,
        at_least=1,
        detail=f"{their_time:.3g} s at ARI {their_ari:.3f} / {our_time:.3g} s at ARI {our_ari:.3f}",
    )


def _python(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _write_cells(folder: Path, n_cells: int, n_genes: int = 20_000, n_kinds: int = 12) -> Array:
    """Draw about 1,500 reads a cell, from profiles that differ in a tenth of the genes."""
    from anndata import AnnData

    rng = np.random.default_rng(0)
    kinds = np.sort(rng.choice(n_kinds, n_cells, p=rng.dirichlet([2] * n_kinds)))
    usual, blocks = rng.lognormal(0, 1.5, n_genes), []
    for size in np.bincount(kinds):
        profile = usual * np.where(rng.random(n_genes) < 0.1, rng.lognormal(0, 1, n_genes), 1)
        cells = np.repeat(np.arange(size), rng.lognormal(7.2, 0.5, size).astype(int))
        genes = rng.choice(n_genes, len(cells), p=profile / profile.sum())
        reads = np.ones(len(cells), np.float32)
        blocks.append(sparse.csr_matrix((reads, (cells, genes)), (size, n_genes)))
    order = rng.permutation(n_cells)
    AnnData(sparse.vstack(blocks, "csr")[order]).write(folder / "cells.h5ad")
    return kinds[order]

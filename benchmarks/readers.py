"""Each reader against the bare call of its library, and the command line against the library."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import anndata
import numpy as np
import pandas as pd
from scipy import io, sparse

from benchmarks.harness import Row, best_times, ratio, sized
from benchmarks.inputs import ROOT, blobs, topics
from coufc.read.files import read_dataset

_ROWS = sized(100_000, 20_000)
_LIBRARY_SCRIPT = """
import sys, pandas
from coufc import StableCoUFC
views = [pandas.read_csv(file, index_col=0) for file in sys.argv[2:]]
StableCoUFC(int(sys.argv[1]), random_state=0).fit(views)
"""


def run() -> Iterator[Row]:
    (seconds,) = best_times(partial(_python, "-m", "coufc", "cluster", "--help"))
    yield Row("`coufc cluster --help`", seconds, "s", at_most=0.5)
    with TemporaryDirectory() as name:
        folder = Path(name)
        table = _table(_ROWS, 200)
        yield from _readers(table, folder)
        yield _command(f"{_ROWS:,} x 200", [folder / "a.csv"], 20, folder, repeats=1, at_most=1.5)
        bundled = sorted((ROOT / "data" / "mfeat").glob("*.csv.gz"))
        yield _command("mfeat", bundled, 10, folder, repeats=sized(3, 1), at_most=1.5)


def _table(n: int, width: int) -> pd.DataFrame:
    """Planted clusters, under ids that are not in order."""
    ids = pd.Index([f"s{i}" for i in np.random.default_rng(0).permutation(n)], name="sample")
    return pd.DataFrame(blobs(n, widths=[width])[0][0].astype(float).round(4), ids).add_prefix("f")


def _readers(table: pd.DataFrame, folder: Path) -> Iterator[Row]:
    def compare(what: str, file: str, save: Callable, bare: Callable, **target: float) -> Row:
        path = folder / file
        save(path)
        times = best_times(partial(read_dataset, [path]), partial(bare, path), repeats=sized(3, 2))
        return ratio(f"Reading {what} / the bare library call", *times, **target)

    def csv(what: str, frame: pd.DataFrame, file: str = "b.csv") -> Row:
        size = "{:,} x {:,}".format(*frame.shape)
        return compare(f"CSV, {size}{what}", file, frame.to_csv, pd.read_csv, at_most=1.5)

    gaps = np.random.default_rng(0).random(table.shape) < 0.01
    values, counts = table.to_numpy(), topics(_ROWS // 2, widths=[20_000])[0][0]
    wide = _table(sized(200, 100), 20_000)
    yield csv("", table, "a.csv")
    yield csv(", 1% empty cells", table.mask(gaps))
    yield csv("", wide)
    yield csv(", genes in rows", wide.T.rename_axis("gene"))
    yield compare(".xlsx, 500 x 200", "a.xlsx", table[:500].to_excel, pd.read_excel)
    yield compare(f"Parquet, {_ROWS:,} x 200", "a.parquet", table.to_parquet, pd.read_parquet)
    yield compare(".npy, the same", "a.npy", partial(np.save, arr=values), np.load)
    yield compare(".mat, the same", "a.mat", partial(io.savemat, mdict={"X": values}), io.loadmat)
    cells = anndata.AnnData(sparse.csr_matrix(counts))
    yield compare(f"sparse .h5ad, {len(cells):,} cells", "a.h5ad", cells.write, anndata.read_h5ad)
    yield compare(
        ".mtx, the same",
        "a.mtx",
        partial(io.mmwrite, a=counts),
        lambda path: sparse.csr_array(io.mmread(path)),
    )


def _command(
    what: str, files: list[Path], k: int, folder: Path, repeats: int, **target: float
) -> Row:
    """Both run in a new process, so both pay for their imports."""
    command = ["-m", "coufc", "cluster", *files, "-k", k, "-o", folder / "results", "--force"]
    times = best_times(
        partial(_python, *command),
        partial(_python, "-c", _LIBRARY_SCRIPT, k, *files),
        repeats=repeats,
    )
    return ratio(f"`coufc cluster` / `read_csv` and the library's fit, {what}", *times, **target)


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)

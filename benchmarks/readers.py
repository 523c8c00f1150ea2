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

from benchmarks.harness import Row, best_times, ratio
from benchmarks.inputs import ROOT, blobs, topics
from coufc.read.files import read_dataset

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
        table = _table(100_000, 200)
        yield from _readers(table, folder)
        yield _command("100,000 x 200", [folder / "a.csv"], 20, folder, repeats=1, at_most=1.5)
        bundled = sorted((ROOT / "data" / "mfeat").glob("*.csv.gz"))
        yield _command("mfeat", bundled, 10, folder, repeats=3, at_most=1.5)


def _table(n: int, width: int) -> pd.DataFrame:
    """Planted clusters, under ids that are not in order."""
    ids = pd.Index([f"s{i}" for i in np.random.default_rng(0).permutation(n)], name="sample")
    return pd.DataFrame(blobs(n, widths=[width])[0][0].astype(float).round(4), ids).add_prefix("f")


def _readers(table: pd.DataFrame, folder: Path) -> Iterator[Row]:
    def compare(what: str, file: str, save: Callable, bare: Callable, **target: float) -> Row:
        path = folder / file
        save(path)
        times = best_times(partial(read_dataset, [path]), partial(bare, path), repeats=3)
        return ratio(f"Reading {what} / the bare library call", *times, **target)

    gappy = table.mask(np.random.default_rng(0).random(table.shape) < 0.01)
    values, counts = table.to_numpy(), topics(50_000, widths=[20_000])[0][0]
    yield compare("CSV, 100,000 x 200", "a.csv", table.to_csv, pd.read_csv, at_most=1.5)
    yield compare("CSV with 1% empty cells", "b.csv", gappy.to_csv, pd.read_csv, at_most=1.5)
    yield compare("CSV, 200 x 20,000", "c.csv", _table(200, 20_000).to_csv, pd.read_csv)
    yield compare(".xlsx, 1,000 x 200", "a.xlsx", table[:1000].to_excel, pd.read_excel)
    yield compare("Parquet, 100,000 x 200", "a.parquet", table.to_parquet, pd.read_parquet)
    yield compare(".npy, the same", "a.npy", partial(np.save, arr=values), np.load)
    yield compare(".mat, the same", "a.mat", partial(io.savemat, mdict={"X": values}), io.loadmat)
    yield compare(".h5ad, the same", "a.h5ad", anndata.AnnData(table).write_h5ad, anndata.read_h5ad)
    yield compare(
        ".mtx, 5 million entries",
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

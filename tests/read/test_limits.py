"""What is not read, and what is too large, is refused by its cause."""

import gzip
import lzma
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest

from coufc import InputError
from coufc.read.files import read_dataset

pytestmark = pytest.mark.usefixtures("here")

BANNER = "%%MatrixMarket matrix coordinate real general\n"
UNDER_A_CAP = """
import resource, sys
from coufc import InputError
from coufc.read.files import read_dataset
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for file in sys.argv[1:]:
    try:
        read_dataset([file])
    except InputError as error:
        print(error)
"""


@pytest.mark.parametrize(
    "file, content, message",
    [
        ("cells.zarr/X/0", "", "Zarr.*write_h5ad"),
        ("cells/zarr.json", "", "Zarr"),
        ("rna/year=2020/part-0.parquet", "", "partitioned Parquet.*to_parquet"),
        ("rna.parquet/part-0.snappy.parquet", "", "partitioned Parquet"),
        ("seurat.rds", "", "RDS.*write.csv"),
        ("seurat.RDS.gz", "", "RDS"),
        ("a.loom", "", "Loom"),
        ("a.txt", "% made by Weka\n@RELATION a\n@attribute x numeric\n@data\n1\n", "ARFF"),
        ("a.txt", "+1 3:0.5 7:1\n-1 2:1 9:4\n", "LIBSVM"),
        ("a.txt", "Hugo_Symbol\tVariant_Classification\tt_depth\nTP53\tSilent\t9\n", "MAF"),
        ("a.csv", "<!DOCTYPE html>\n<html>", "web page"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
    ],
)
def test_a_format_that_is_not_read_is_named(file, content, message):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(content)

    with pytest.raises(InputError, match=message):
        read_dataset([Path(file).parts[0]])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_sizes_that_lie_and_archives_that_expand_are_refused_under_a_cap():
    zeros = b"0,0,0,0\n" * 2**20
    Path("a.csv.gz").write_bytes(gzip.compress(zeros) * 1000)
    Path("b.csv.xz").write_bytes(lzma.compress(zeros, preset=0) * 1000)
    Path("c.mtx.gz").write_bytes(gzip.compress(BANNER.encode()) + gzip.compress(zeros) * 1000)
    Path("d.mtx").write_text(BANNER + "9 9 90000000000\n1 1 1\n")
    Path("e.mtx").write_text(BANNER + "90000000000 9 1\n1 1 1\n")
    Path("f.mtx").write_text(BANNER.replace("coordinate", "array") + "900000 900000\n1\n")
    with Path("g.npy").open("wb") as stream:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(stream, header)
    with zipfile.ZipFile("h.npz", "w") as archive:
        archive.write("g.npy")
        archive.infolist()[0].file_size = 8 * 10**12
    np.savez("i.npz", format="coo", shape=[10**11, 9], data=[1], row=[0], col=[0])
    with h5py.File("j.h5", "w") as file:
        for part in ("barcodes", "data", "indices", "indptr", "shape"):
            file.create_dataset(f"matrix/{part}", (10**12,), "i4", chunks=(1000,))
    files = sorted(path.name for path in Path().iterdir())

    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *files], capture_output=True, text=True, check=True
    )

    for file, message in zip(files, done.stdout.splitlines(), strict=True):
        assert message.startswith((f"{file} is too large for memory", f"{file} declares"))

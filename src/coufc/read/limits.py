"""Refuse what cannot fit in memory, before any of it is allocated."""

import bz2
import gzip
import lzma
import math
import zipfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import psutil

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TEXT_COPIES = 4  # text is held as bytes, and as numbers twice over


def memory() -> int:
    """The machine's memory, or this process's cap if that is less."""
    cap = psutil.Process().rlimit(psutil.RLIMIT_AS)[0] if psutil.LINUX else -1
    return min(size for size in (psutil.virtual_memory().total, cap) if size > 0)


def need(size: float, cause: str) -> None:
    if size > memory():
        raise MemoryError(
            f"{cause}, which would take {size / 2**30:,.0f} GB of {memory() / 2**30:,.0f} GB"
        )


def need_cells(*shape: int, each: int = 8) -> None:
    sizes = " x ".join(f"{size:,}" for size in shape)
    need(each * math.prod(map(int, shape)), f"it declares or holds {sizes} values")


def need_axes(*shape: int) -> None:
    """However sparse a matrix is, each row and column gets a name and a place."""
    need(128 * int(max(shape)), f"it declares {max(shape):,} rows or columns")


def need_archive(path: Path, copies: int = 1) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    need(copies * size, f"it unpacks to {size / 2**30:,.1f} GB")


def unpacked(path: Path) -> bytes:
    """A text file's bytes. What has been unpacked so far tells the size of the whole."""
    size = path.stat().st_size
    need(_TEXT_COPIES * size, f"it has {size / 2**30:,.1f} GB of text")
    if path.suffix.lower() not in OPENERS:
        return path.read_bytes()
    with path.open("rb") as packed, BytesIO() as text:
        stream = OPENERS[path.suffix.lower()](packed)
        while text.write(stream.read(2**26)):
            whole = text.tell() * size / packed.tell()
            need(_TEXT_COPIES * whole, f"it unpacks to about {whole / 2**30:,.1f} GB of text")
        return text.getvalue()


def need_nodes(node: Any) -> None:
    """For an HDF5 array, or a group of them, which may be packed or never written at all."""
    if hasattr(node, "visititems"):
        node.visititems(lambda _, own: None if hasattr(own, "visititems") else need_nodes(own))
    else:
        need_cells(*node.shape or (), each=node.dtype.itemsize)

"""The one place that knows the HDF5 layout, which docs/formats.md describes."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from coufc.core.atomic import atomic_path
from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.core.version import __version__

FORMAT_VERSION = 2


def write(
    path: str | os.PathLike[str],
    kind: str,
    content: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
) -> None:
    """Store dicts, lists, matrices, data sets and plain values, whole or not at all."""
    # Built in memory, because HDF5 can crash when the disk fills under an open file.
    image = BytesIO()
    with h5py.File(image, "w") as file:
        file.attrs.update(
            kind=kind,
            format_version=FORMAT_VERSION,
            coufc_version=__version__,
            settings=json.dumps(settings or {}, sort_keys=True, default=_plain),
        )
        for name, value in content.items():
            _put(file, name, value)
    with atomic_path(path) as scratch:
        scratch.write_bytes(image.getbuffer())


def read(
    path: str | os.PathLike[str], kind: str, keys: Iterable[str] | None = None
) -> dict[str, Any]:
    """Return what ``write`` stored, or only some of its keys. No lock is taken."""
    if not Path(path).is_file():
        raise InputError(f"'{path}' does not exist. Check the path.")
    try:
        with h5py.File(path, "r", locking=False) as file:
            _check_header(path, file.attrs, kind)
            return {name: _get(file[name]) for name in (file if keys is None else keys)}
    except PermissionError as error:
        raise InputError(f"'{path}' may not be read. Change its permissions.") from error
    except (OSError, KeyError, RuntimeError) as error:
        raise InputError(
            f"'{path}' is cut short, damaged or not a coufc {kind} file ({error}). If coufc "
            "wrote it, delete it and run the command that made it again."
        ) from error


def _check_header(path: str | os.PathLike[str], header: Mapping[str, Any], kind: str) -> None:
    if header.get("format_version", 0) > FORMAT_VERSION:
        raise InputError(
            f"'{path}' has format version {header['format_version']}, from coufc "
            f"{header.get('coufc_version')}, but coufc {__version__} reads up to version "
            f"{FORMAT_VERSION}. Upgrade coufc."
        )
    if header.get("kind") != kind:
        found = f"a coufc {header['kind']} file" if "kind" in header else "not from coufc"
        raise InputError(f"'{path}' is {found}. Give a coufc {kind} file.")


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _put(parent: h5py.Group, name: str, value: Any) -> None:
    members: Mapping[str, Any]
    if isinstance(value, np.ndarray):
        is_text = value.dtype.kind in "OUT"
        data = value.astype(str).astype(object) if is_text else value
        dtype = h5py.string_dtype() if is_text else None
        # A checksum turns a damaged array into an error instead of a wrong result.
        parent.create_dataset(name, data=data, dtype=dtype, fletcher32=not is_text and _big(data))
        return
    if value is None or isinstance(value, str | int | float | np.generic):
        parent[name] = json.dumps(value, default=_plain)
        parent[name].attrs["type"] = "json"
        return
    if isinstance(value, Dataset):
        kind, members = "dataset", {f.name: getattr(value, f.name) for f in fields(value)}
    elif isinstance(value, Mapping):
        kind, members = "dict", {str(i): item for i, item in enumerate(value.values())}
    elif isinstance(value, list | tuple):
        kind, members = "list", {str(i): item for i, item in enumerate(value)}
    else:
        kind, matrix = "csr", value.tocsr()
        members = {part: np.asarray(getattr(matrix, part)) for part in _CSR_PARTS}
    group = parent.create_group(name)
    group.attrs["type"] = kind
    if kind == "dict":  # keys may be users' text, which HDF5 would read as paths
        group.attrs["keys"] = json.dumps(list(value), default=_plain)
    for key, member in members.items():
        _put(group, key, member)


_CSR_PARTS = ("data", "indices", "indptr", "shape")


def _big(array: np.ndarray) -> bool:
    return array.size >= 1024


def _get(node: Any) -> Any:
    kind = node.attrs.get("type")
    if kind == "json":
        return json.loads(node[()])
    if isinstance(node, h5py.Dataset):
        return node.asstr()[()].astype(str) if node.dtype == object else node[()]
    if kind == "dataset":
        return Dataset(**{name: _get(member) for name, member in node.items()})
    if kind == "csr":
        from scipy.sparse import csr_array  # jobs that read no sparse matrix skip the import

        data, indices, indptr, shape = (node[part][()] for part in _CSR_PARTS)
        matrix = csr_array((data, indices, indptr), tuple(shape))
        matrix.check_format()
        return matrix
    items = [_get(node[str(i)]) for i in range(len(node))]
    return (
        dict(zip(json.loads(node.attrs["keys"]), items, strict=True)) if kind == "dict" else items
    )

"""Load the variables of a MATLAB file, version 4 to 7.3."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse
from scipy.io import matlab

from coufc.read.cells import as_text
from coufc.read.limits import need_nodes
from coufc.read.variables import Variables

_DEEPEST = 8  # HDF5 references can form a loop


def load_matlab(path: Path) -> Variables:
    with path.open("rb") as stream:
        is_hdf5 = matlab.matfile_version(stream)[0] == 2
    if is_hdf5:
        with h5py.File(path, "r", locking=False) as file:
            need_nodes(file)
            tree = {name: _from_hdf5(file[name], 0) for name in file if not name.startswith("#")}
    else:
        loaded = matlab.loadmat(path)
        tree = {name: _from_v5(loaded[name]) for name in loaded if not name.startswith("__")}
    return {name: leaf for top, value in tree.items() for name, leaf in _flatten(top, value)}


def _flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Name the arrays inside cell arrays (lists) and structs (dicts)."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _flatten(f"{name}.{key}", member)
    elif isinstance(value, list):
        if all(isinstance(cell, np.ndarray) and cell.size <= 1 for cell in value):
            yield name, as_text([cell.item() if cell.size else "" for cell in value])
            return
        for number, cell in enumerate(value, 1):
            yield from _flatten(f"{name}[{number}]", cell)
    elif value is not None:
        yield name, value


def _from_v5(value: Any) -> Any:
    if sparse.issparse(value):
        return sparse.csc_array(value)
    if type(value) is not np.ndarray:  # a function, a table or another class of object
        return None
    if value.dtype.names:
        records = [
            {key: _from_v5(record[key]) for key in value.dtype.names} for record in value.ravel("F")
        ]
        return records[0] if len(records) == 1 else records
    return [_from_v5(cell) for cell in value.ravel("F")] if value.dtype == object else value


def _from_hdf5(node: Any, depth: int) -> Any:
    """MATLAB stores each array transposed."""
    kind = node.attrs.get("MATLAB_class", b"")
    kind = kind.decode() if isinstance(kind, bytes) else kind
    if depth > _DEEPEST or "MATLAB_object_decode" in node.attrs:
        return None
    if "MATLAB_sparse" in node.attrs:
        starts = node["jc"][()]
        shape = (int(node.attrs["MATLAB_sparse"]), len(starts) - 1)
        if "data" not in node:
            return sparse.csc_array(shape)
        matrix = sparse.csc_array((node["data"][()], node["ir"][()], starts), shape=shape)
        matrix.check_format()
        return matrix
    if not hasattr(node, "dtype"):
        return {key: _from_hdf5(node[key], depth + 1) for key in node}
    if node.attrs.get("MATLAB_empty"):
        return np.empty((0, 0))
    if node.dtype == object:
        return [_from_hdf5(node.file[cell], depth + 1) for cell in node[()].ravel()]
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in node[()].T])
    return node[()].T

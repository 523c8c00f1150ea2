from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from coufc.core.matrices import to_dense
from coufc.read.files import read_dataset

LIBRARIES = {".xlsx": "openpyxl", ".parquet": "pyarrow", ".pq": "pyarrow", ".h5ad": "anndata"}
SAMPLES = [f"S{number:02}" for number in range(1, 25)]
GENES = [f"ENSG{number:011}" for number in range(40)]
KINDS = np.array(["liver", "lung", "skin"] * 8)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def needs_library(file):
    """A plain install has no extras."""
    if library := LIBRARIES.get(Path(file).suffix.lower()):
        pytest.importorskip(library)


def read_by_id(files, **options):
    dataset = read_dataset(files, **options)
    return dataset.take(dataset.id_order())


def read_texts(*texts, **options):
    """Save texts in the current folder as a.txt, b.txt and so on, and read them."""
    paths = [Path(f"{name}.txt") for name in "abc"[: len(texts)]]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_dataset(paths, **options)


def table(samples=SAMPLES, features=GENES, most=None, seed=0):
    """Samples by features: counts below `most`, or else measurements."""
    rng, shape = np.random.default_rng(seed), (len(samples), len(features))
    values = rng.integers(most, size=shape) if most else rng.gamma(2, 2, shape).round(2)
    return pd.DataFrame(values, list(samples), list(features))


def assert_holds(dataset, *frames):
    assert dataset.samples.tolist() == list(frames[0].index)
    assert len(dataset.views) == len(frames)
    for at, frame in enumerate(frames):
        assert dataset.features(at).tolist() == list(frame.columns)
        np.testing.assert_allclose(to_dense(dataset.views[at]), frame, rtol=1e-12)

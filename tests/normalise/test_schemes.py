import numpy as np
import pytest
from scipy.sparse import csr_array, issparse

from coufc.core.arrays import as_dataset
from coufc.core.matrices import to_dense
from coufc.normalise.learn import normalise_dataset
from coufc.normalise.schemes import SCHEMES

RNG = np.random.default_rng(0)
SIGNED = RNG.normal(size=(40, 6)) + np.arange(6) * 2
COUNTS = RNG.poisson(0.1, (40, 90)) + np.eye(40, 90)


def normalised(view, scheme):
    data, scalings = normalise_dataset(as_dataset([view]), scheme, "float64")
    return data.views[0], scalings[0]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def balanced(view):
    return view / np.sqrt(view.var(axis=0).sum())


def test_each_scheme_follows_its_formula():
    spanned = (SIGNED - SIGNED.min(axis=0)) / np.ptp(SIGNED, axis=0)
    rarity = (np.log(41 / (1 + (COUNTS > 0).sum(axis=0))) + 1) ** 0.25
    cases = {
        "range": (SIGNED, spanned),
        "sqrt-range": (SIGNED, balanced(np.sqrt(spanned))),
        "rows": (SIGNED, unit(SIGNED - np.minimum(SIGNED.min(axis=0), 0))),
        "counts": (COUNTS, balanced(unit(np.log1p(COUNTS) * rarity))),
        "none": (COUNTS, COUNTS),
    }
    for scheme, (view, expected) in cases.items():
        for form in np.asarray, csr_array:
            np.testing.assert_allclose(to_dense(normalised(form(view), scheme)[0]), expected)


def test_auto_reports_its_choice():
    assert normalised(COUNTS, "auto")[1].scheme == "counts"
    assert normalised(SIGNED, "auto")[1].scheme == "measurements"


@pytest.mark.parametrize("scheme", SCHEMES)
def test_sparse_stays_sparse(scheme):
    assert issparse(normalised(csr_array(COUNTS), scheme)[0])


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_empty_cells_get_the_column_mean_and_are_counted(form):
    view = COUNTS.copy()
    view[3, 5] = view[9, 5] = np.nan
    result, scaling = normalised(form(view), "none")
    assert scaling.filled_cells == 2
    assert result[3, 5] == pytest.approx(np.nanmean(view[:, 5]))


def test_an_offset_beyond_float32_keeps_its_detail():
    data = normalise_dataset(as_dataset([1e12 + np.arange(5.0)[:, None]]), "range")[0]
    np.testing.assert_allclose(data.views[0].ravel(), [0, 0.25, 0.5, 0.75, 1])

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.sparse import csr_array
from sklearn.decomposition import NMF

from coufc.factorise.coordinates import descend_columns
from coufc.factorise.nmf import nmf


def test_many_passes_reach_the_non_negative_least_squares_solution():
    rng = np.random.default_rng(0)
    bases, rows, codes = rng.normal(size=(30, 5)), rng.normal(size=(200, 30)), np.ones((200, 5))
    descend_columns(codes, rows @ bases, bases.T @ bases, passes=100)
    np.testing.assert_allclose(codes, [nnls(bases, row)[0] for row in rows], atol=1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_nmf_descends_to_scikit_learns_loss(mfeat, form):
    view = mfeat[0]["pix"][::4].astype(np.float32)
    fit = nmf(form(view), 8)
    loss = np.sum((view - fit.factors.shared @ fit.factors.shared_bases[0].T) ** 2)
    assert fit.objective[-1] == pytest.approx(loss, rel=1e-4)
    assert (np.diff(fit.objective) <= 0).all()
    assert loss <= 1.01 * NMF(8, random_state=0).fit(view).reconstruction_err_ ** 2

import pickle
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

import coufc
from coufc import InputError, baselines
from coufc.baselines import ADMFL, BSNMF, CLFL, MMNMFRC, ConcatNMF, MultiGNMF, MultiNMF
from coufc.cluster.scores import accuracy
from coufc.factorise import blocks
from coufc.factorise.balance import view_weights
from coufc.factorise.multinmf import ViewFit
from coufc.graph.knn import knn_graph
from coufc.methods import METHODS, build
from tests.baselines import naive

NAMES = [name for name, method in METHODS.items() if method.home.startswith("coufc.baselines")]
EXACT = {"normalise": None, "dtype": "float64", "tol": 0, "random_state": 3}
every_method = pytest.mark.parametrize("name", NAMES)


def planted(seed=0, n=60, widths=(12, 21, 4), density=1.0):
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % 3
    views = [
        ((np.arange(d) % 3 == labels[:, None]) + 0.4 * rng.random((n, d)))
        * (rng.random((n, d)) < density)
        for d in widths
    ]
    return views, labels


def start(shared, bases):
    empty = {"specific": [shared[:, :0]], "specific_bases": [bases[:, :0]]}
    return {"shared": shared, "shared_bases": [bases], **empty}


@pytest.fixture
def reference(test_data):
    folder = test_data.parent / "reference"
    if not folder.is_dir():
        pytest.skip("the authors' reference outputs are not beside COUFC_TEST_DATA")
    return folder


def test_the_package_exports_the_eight_and_says_which_are_reconstructed():
    assert len(NAMES) == len(baselines.__all__) == 8
    for name in NAMES:
        estimator = METHODS[name].estimator()
        assert getattr(baselines, estimator.__name__) is estimator
        assert ("Reconstructed" in estimator.__doc__) == METHODS[name].reconstructed


def test_a_fit_job_does_not_wait_for_heavy_imports():
    code = "import sys, coufc.baselines; print({'sklearn', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(("lam", "suffix"), [(100, ""), (0, "_nmf")])
def test_one_view_matches_the_gnmf_authors_program(reference, lam, suffix):
    known = np.load(reference / "gnmf.npz")
    model = MultiGNMF(3, lam=lam, max_iter=50, **EXACT)

    model.fit([known["X"]], graphs=[csr_array(known["W"])], init=start(known["V0"], known["U0"]))

    np.testing.assert_allclose(model.shared_, known["V" + suffix], rtol=1e-8)
    np.testing.assert_allclose(model.shared_bases_[0], known["U" + suffix], rtol=1e-8)
    np.testing.assert_allclose(model.objective_, known["objective" + suffix][1:], rtol=1e-8)


def test_the_view_step_matches_the_multinmf_authors_program(reference):
    known = np.load(reference / "multinmf_view_step.npz")
    fit, lam, target = ViewFit(known["X"]), known["lam"].item(), known["V_star"]
    fit.restart(known["V0"], known["U0"])

    values = [
        fit.advance(1, np.full(3, lam), target) + lam * np.sum((fit.codes - target) ** 2)
        for _ in range(50)
    ]

    np.testing.assert_allclose(fit.codes, known["V"], rtol=1e-8)
    np.testing.assert_allclose(fit.bases, known["U"], rtol=1e-8)
    np.testing.assert_allclose(values, known["objective"][1:], rtol=1e-8)


@pytest.mark.parametrize("estimator", [BSNMF, ConcatNMF])
def test_one_view_matches_scikit_learns_multiplicative_nmf(estimator):
    rng = np.random.default_rng(0)
    view, shared, bases = rng.random((40, 12)), rng.random((40, 3)), rng.random((12, 3))
    theirs = NMF(3, init="custom", solver="mu", max_iter=60, tol=0)
    codes = theirs.fit_transform(view, W=shared.copy(), H=bases.T.copy())

    ours = estimator(3, max_iter=60, **EXACT).fit([view], init=start(shared, bases))

    norms = np.linalg.norm(theirs.components_, axis=1)
    np.testing.assert_allclose(ours.shared_, codes * norms, rtol=1e-8)
    np.testing.assert_allclose(ours.shared_bases_[0], theirs.components_.T / norms, rtol=1e-8)


@every_method
@pytest.mark.parametrize(("density", "tolerance"), [(1.0, 1e-8), (0.12, 1e-6)])
def test_each_method_matches_its_formulas_written_out(name, density, tolerance, monkeypatch):
    # Sparse views drive some entries down to the floors, which the naive version lacks.
    monkeypatch.setattr(blocks, "_DENSE_ROWS", 70)
    monkeypatch.setattr(blocks, "_SPARSE_ROWS", 70)
    views, _ = planted(n=150, widths=(32, 41, 27), density=density)
    graphs = [knn_graph(view) for view in views]
    written_out = naive.sweeps(name, views, [g.toarray() for g in graphs], 4, 3)
    values, embeddings = zip(*islice(written_out, 4), strict=True)

    model = build(name, n_clusters=4, max_iter=4, **EXACT).factorise(views, graphs=graphs)

    np.testing.assert_allclose(model.objective_, values, rtol=tolerance)
    gap = np.linalg.norm(model.embedding_ - embeddings[-1])
    assert gap < 100 * tolerance * np.linalg.norm(embeddings[-1])


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_descends_with_zero_rows_and_columns(name, seed):
    views, _ = planted(seed, widths=(12, 21, 1 + seed), density=(1.0, 0.5, 0.13)[seed])
    views[0][5] = views[0][:, 2] = views[1][:, 0] = 0
    for view in views:
        view[7] = 0

    model = build(name, n_clusters=3, max_iter=40, **EXACT | {"normalise": "rows"}).fit(views)

    assert (model.objective_[1:] <= model.objective_[:-1] * (1 + 1e-9)).all()
    assert np.isfinite(model.embedding_).all() and (model.embedding_ >= 0).all()


@every_method
def test_float32_gives_the_clusters_of_float64_on_the_digits(name, mfeat):
    views = [mfeat[0][view][::5] for view in ("pix", "fou")]
    single, double = (
        build(name, n_clusters=10, dtype=dtype, max_iter=15, tol=0, random_state=0).fit(views)
        for dtype in ("float32", "float64")
    )

    assert single.embedding_.dtype == np.float32
    np.testing.assert_allclose(single.objective_, double.objective_, rtol=1e-3)
    assert accuracy(double.labels_, single.labels_) > 0.97


@every_method
def test_each_method_finds_planted_clusters_and_survives_saving(name, tmp_path):
    views, labels = planted()
    before = [view.copy() for view in views]

    model = clone(build(name, n_clusters=3, random_state=0)).fit(views)
    model.save(tmp_path / "model.h5")

    assert accuracy(labels, model.labels_) == 1
    assert all(map(np.array_equal, views, before))
    assert all(model.top_features(2)) and all(map(len, model.top_factor_features(2)))
    for copy in (coufc.load(tmp_path / "model.h5"), pickle.loads(pickle.dumps(model))):
        assert type(copy) is type(model)
        assert np.array_equal(copy.predict(views), model.labels_)


@pytest.mark.parametrize("name", ["mmnmf", "admfl"])
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    monkeypatch.setattr(blocks, "_DENSE_ROWS", 25)
    results = []
    for count in (1, 2):
        with threadpool_limits(count):
            model = build(name, n_clusters=3, max_iter=3, random_state=0)
            results.append(model.factorise(planted()[0]).embedding_)
    assert np.array_equal(*results)


@pytest.mark.parametrize(
    ("special", "general"),
    [
        (MultiGNMF(3, lam=0, max_iter=9, **EXACT), ConcatNMF(3, max_iter=9, **EXACT)),
        (CLFL(3, beta=1, gamma=0.01, max_iter=9, **EXACT), MultiNMF(3, max_iter=9, **EXACT)),
    ],
)
def test_special_cases_coincide(special, general):
    views, _ = planted()
    assert np.array_equal(special.fit_transform(views), general.fit_transform(views))


def test_bsnmf_fits_only_its_view():
    views, _ = planted()
    views[0][:5] = np.nan
    alone = ConcatNMF(3, random_state=0).fit_transform(views[1:2])

    assert np.array_equal(BSNMF(3, view=1, random_state=0).fit_transform(views), alone)
    with pytest.raises(InputError, match="lacks the view 'view1'"):
        BSNMF(3).fit(views)


def test_samples_may_lack_views_only_where_the_method_allows():
    views, labels = planted()
    views[0][:10] = views[1][10:20] = np.nan

    assert accuracy(labels, ConcatNMF(3, random_state=0).fit_predict(views)) == 1
    with pytest.raises(InputError, match="needs every view"):
        MultiNMF(3).fit(views)


@pytest.mark.parametrize("exponent", [1.3, 2, 5])
def test_no_other_view_weights_do_better(exponent):
    rng = np.random.default_rng(0)
    losses = rng.random(4)
    best = view_weights(losses, exponent)

    assert best.sum() == pytest.approx(1)
    assert (rng.dirichlet(np.ones(4), 500) ** exponent @ losses >= best**exponent @ losses).all()


@every_method
def test_an_all_zero_view_is_refused(name):
    with pytest.raises(InputError, match="'blank' is all zero"):
        build(name, n_clusters=3).fit({"blank": np.zeros((60, 4)), "full": planted()[0][0]})


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (BSNMF(3, view=3), "Give 0 to 2"),
        (BSNMF(3, view=-1), "view=-1"),
        (MultiNMF(3, lam=-1), "lam=-1"),
        (CLFL(3, beta=1.5), "share from 0 to 1"),
        (MMNMFRC(3, beta=1), "above 1"),
        (MMNMFRC(3, gamma=0), "above 0"),
        (ADMFL(3, gamma=float("nan")), "above 1"),
        (ADMFL(3, max_iter=0), "max_iter=0"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(planted()[0])

import re
from copy import deepcopy
from itertools import product

import numpy as np
import pytest
import yaml
from snakemake.utils import update_config

from coufc import store
from coufc.core.errors import InputError
from coufc.methods import METHODS
from coufc.pipeline import paths, resources
from coufc.pipeline.plan import Plan
from tests.project import ROOT, SMALL, write_toy_data


@pytest.fixture
def make_plan(tmp_path, monkeypatch):
    """Plan the default config with some keys replaced, in a folder that has the toy data."""
    write_toy_data(tmp_path / "entrée")
    monkeypatch.chdir(tmp_path)

    def make(**changes):
        config = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())
        update_config(config, deepcopy(SMALL))
        update_config(config, changes)
        return Plan(config, ROOT)

    return make


def fits(plan):
    return {part.output: part.settings for job in plan.jobs.values() for part in job.parts}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sedes": 3}, "Unknown key 'sedes'. Did you mean 'seeds'?"),
        ({"graph": {"n_neighbours": 3}}, "graph: Unknown key 'n_neighbours'. Did you mean"),
        ({"seeds": 0}, "seeds: Found 0, which must be a whole number"),
        ({"seeds": 2.5}, "seeds: Found 2.5"),
        ({"seeds": 10**9}, "seeds: Found 1000000000"),
        ({"seeds": None}, "'seeds' is a required"),
        ({"grid": {"alpha": [1, -1]}}, "grid.alpha: Found -1"),
        ({"grid": {"alpha": ["ten"]}}, "grid.alpha: Found 'ten'"),
        ({"grid": {"alpha": [float("nan")]}}, "grid.alpha: Found 'nan'"),
        ({"grid": {"beta": []}}, "grid.beta: Found []"),
        ({"grid": {"beta": None}}, "grid: 'beta' is a required"),
        ({"methods": ["CoUFC"]}, "methods: Unknown method 'CoUFC'. Did you mean 'coufc'?"),
        ({"run": ["mfaet"]}, "run: Unknown data set 'mfaet'. Did you mean 'mfeat'?"),
        ({"normalise": "row"}, "normalise: Unknown scheme 'row'"),
        ({"figures": {"colours": "plaid"}}, "figures.colours: Found 'plaid'"),
        ({"parameters": {"coufc": {"n_specifc": 1}}}, "Did you mean 'n_specific'?"),
        ({"parameters": {"coufc": {"tol": "small"}}}, "parameters.coufc.tol: Found 'small'"),
        ({"parameters": {"coufc": {"n_neighbors": 9}}}, "Unknown parameter 'n_neighbors'"),
        ({"variants": {"coufc": {"method": "coufc", "parameters": {}}}}, "the name of a method"),
        ({"datasets": {"toy": {"n_clusters": 1}}}, "datasets.toy.n_clusters: Found 1"),
        ({"datasets": {"toy": {"file": "x.mat"}}}, "datasets.toy: Give either"),
        ({"datasets": {"toy": {"views": {"b": "no.csv"}}}}, "views.b: The file 'no.csv'"),
        ({"run": ["paper"], "datasets": {"paper": {"file": "x"}}}, "kept for results/paper"),
        ({"seeds": 10_000, "seeds_per_job": 1, "grid": {"beta": [1, 2, 3, 4, 5]}}, "the limit"),
        ({"datasets": {"toy": {"samples": "no.csv"}}}, "toy.samples: The file 'no.csv'"),
        ({"datasets": {"toy": {"survival": "months"}}}, "toy.survival: Found ['months']"),
        ({"datasets": {"toy": {"weights": {"a": -1}}}}, "toy.weights.a: Found -1"),
        ({"datasets": {"toy": {"batch": "site"}}}, "toy.batch: Only the method 'stable'"),
        ({"selection": {"methods": ["amsf"]}}, "Did you mean 'amfs'"),
        ({"selection": {"fractions": [20]}}, "selection.fractions"),
        ({"selection": {"normalise": "z"}}, "Unknown scheme"),
        ({"selection": {"parameters": {"amfs": {"nu": 1}}}}, "Unknown parameter 'nu'"),
    ],
)
def test_a_bad_config_gets_a_message_that_names_the_place(make_plan, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make_plan(**changes)


@pytest.mark.parametrize(
    "name", ["../up", "/root", "..", "a/b", "a b", "$(id)", "-x", "a\n", "{x}"]
)
def test_a_data_set_name_that_is_not_a_plain_folder_name_is_refused(make_plan, name):
    with pytest.raises(InputError, match="must be a name"):
        make_plan(run=[name], datasets={name: {"file": "entrée/b.csv"}})


def test_names_may_have_accents_or_be_numbers(make_plan):
    entry = {"file": "entrée/b.csv"}

    assert list(make_plan(run=["été", 2024], datasets={"été": entry, 2024: entry}).studies) == [
        "été",
        "2024",
    ]


def test_a_number_is_one_grid_point_however_it_is_spelt(make_plan):
    plain = make_plan(grid={"alpha": [0.001, 1, 100000]})
    mixed = make_plan(grid={"alpha": ["1e5", 1.0, "1e-3", 1, "1"], "beta": "0.01"}, seeds="3")

    assert repr(fits(mixed)) == repr(fits(plain))


def test_points_that_differ_in_the_last_digit_have_their_own_names():
    values = [0, 1e-7, 0.1 + 0.2, 0.3, 1234567.5, 10**15]

    assert [float(paths.point_name({"alpha": value})[6:]) for value in values] == values


@pytest.mark.parametrize("per_job", [1, 3, 7, 50])
def test_each_point_and_seed_is_in_one_job(make_plan, per_job):
    grid = {"alpha": [1, 2, 3], "beta": [1, 2]}
    plan = make_plan(seeds=7, seeds_per_job=per_job, grid=grid, methods=["coufc"])

    parts = [part.settings for job in plan.jobs.values() for part in job.parts]
    points = [(part["recipe"]["settings"], part["seeds"]) for part in parts]
    runs = sorted((at["alpha"], at["beta"], seed) for at, seeds in points for seed in seeds)
    assert runs == list(product(*grid.values(), range(7)))


def test_a_few_fits_share_a_job_and_a_full_sweep_has_one_for_each_alpha(make_plan):
    def count(**changes):
        return sum(bool(job.parts) for job in make_plan(**changes).jobs.values())

    assert count(methods=list(METHODS), seeds=1) == 1
    assert count(methods=["coufc"], seeds=20, grid={"alpha": [1, 2, 3], "beta": [1, 2]}) == 3


@pytest.mark.parametrize("parameters", [None, {"coufc": {"tol": 0}}, {"stable": {}}])
def test_coufc_starts_as_in_the_paper_whatever_else_is_set(make_plan, parameters):
    settings = make_plan(parameters=parameters).studies["toy"].sweeps["coufc"].settings

    assert (settings["start"], settings["normalise"]) == ("random", "rows")


def test_a_sheet_reaches_no_fit_but_those_that_take_its_batches(make_plan):
    def readers(**entry):
        entry = {"toy": {"samples": "entrée/sheet.csv"} | entry}
        plan = make_plan(methods=["coufc", "stable"], datasets=entry)
        jobs = (part for job in plan.jobs.values() for part in job.parts or [job])
        return {job.output[12:] for job in jobs if "entrée/sheet.csv" in job.files}

    assert readers(survival=["months", "died"]) == {"report.html", "provenance.json"}
    assert readers(batch="site") - readers() == {"model.h5", "fits/stable/all/seeds-0-2.h5"}


def test_a_module_needs_only_its_own_data_set_whose_files_may_be_yet_to_come():
    entry = {"views": ["out/a.csv"], "labels": "cell.type"}

    plan = Plan({"datasets": {"mine": entry}}, ROOT, module=True, place="sub/".__add__)

    assert "sub/results/mine/report.html" in plan.targets
    assert plan.jobs["sub/results/mine/dataset.h5"].files == ["out/a.csv"]


def test_a_data_set_overrides_only_the_settings_that_it_names(make_plan):
    plan = make_plan(
        run=["toy", "mfeat"], datasets={"mfeat": {"grid": {"alpha": [5]}, "sweeps": 9}}
    )
    toy, mfeat = (study.sweeps["coufc"] for study in plan.studies.values())

    assert mfeat.points == [{"alpha": 5, "beta": 0.01}]
    assert (mfeat.settings["max_iter"], toy.settings["max_iter"], len(toy.points)) == (9, 30, 2)


def test_own_files_under_a_registered_name_replace_its_entry(make_plan):
    plan = make_plan(run=["sensit"], datasets={"sensit": {"file": "entrée/b.csv"}})

    assert plan.studies["sensit"].source.files == ["entrée/b.csv"]
    assert "results/sensit/source" not in plan.jobs


def test_the_name_lists_beside_a_matrix_market_file_are_inputs(make_plan, tmp_path):
    for name in ("v.mtx", "v.docs", "v.terms", "unrelated.txt"):
        (tmp_path / name).write_text("x\n")

    plan = make_plan(run=["text"], datasets={"text": {"views": ["v.mtx"]}})

    assert plan.studies["text"].source.files == ["v.docs", "v.mtx", "v.terms"]


def test_the_paper_config_plans_every_method_and_the_papers_points(make_plan):
    plan = make_plan(**yaml.safe_load((ROOT / "config" / "paper.yaml").read_text()))

    for name, published in plan.config["published"].items():
        sweeps = plan.studies[name].sweeps
        assert set(published["scores"]) <= set(METHODS) <= set(sweeps)
        assert published["point"] in sweeps["coufc"].points
        assert sweeps["coufc-no-graph"].points == [{"beta": 0.01}]
        assert sweeps["clfl"].title == "CLFL (reconstructed)"


def test_resources_follow_the_input_and_double_on_retry(tmp_path):
    small, large = tmp_path / "small", tmp_path / "folder" / "large"
    small.write_bytes(b"0")
    large.parent.mkdir()
    with large.open("wb") as file:
        file.truncate(4_000_000_000)

    for request in (resources.memory(10), resources.minutes(0.05)):
        assert request(None, [large.parent], 1) > 10 * request(None, [small], 1)
        assert request(None, [large], 3) == 4 * request(None, [large], 1)
    threads = resources.threads_by_size(5)
    assert (threads(None, [small]), threads(None, [large])) == (1, resources.MOST_THREADS)


def test_a_sweeps_requests_follow_its_seeds_and_clusters(make_plan):
    def asked(seeds, n_clusters):
        plan = make_plan(
            seeds=seeds, methods=["coufc"], datasets={"toy": {"n_clusters": n_clusters}}
        )
        job = next(job for job in plan.jobs.values() if job.parts)
        store.write(job.inputs["views"], "dataset", {"n_samples": 10**6, "n_classes": 3})
        requests = resources.memory(0, lambda _: job), resources.minutes(1e3, lambda _: job)
        return np.array([request(None, [job.inputs["views"]], 1) for request in requests])

    embeddings = 20 * 10**6 * 100 * 4 / 1e6
    assert 2 * embeddings < asked(20, 100)[0] < 4 * embeddings
    assert (asked(20, 100) > asked(20, 10)).all() and (asked(20, 10) > asked(12, 10)).all()

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from coufc.core.errors import InputError
from coufc.methods import METHODS
from coufc.pipeline import paths, resources
from coufc.pipeline.fingerprint import SOURCE_ROOT, source_files
from coufc.pipeline.outline import outline, settings_of

HOME = Path(__file__).parents[2]
TOY = SimpleNamespace(dataset="toy")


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

    assert mixed.label_files(TOY) == plain.label_files(TOY)
    assert repr(mixed.studies) == repr(plain.studies)


@pytest.mark.parametrize("value", [0, 1e-7, 0.1 + 0.2, 0.3, 1234567.5, 10**15])
def test_a_point_is_read_back_from_its_name_exactly(value):
    point = {"alpha": value, "beta": 1}

    assert paths.parse_point(paths.point_name(point)) == point


@pytest.mark.parametrize("per_job", [1, 3, 7, 50])
def test_the_blocks_hold_each_seed_once(per_job):
    blocks = paths.seed_blocks(7, per_job)

    assert [seed for block in blocks for seed in paths.parse_seeds(block)] == list(range(7))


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
    assert not plan.studies["sensit"].source.downloads


def test_the_name_lists_beside_a_matrix_market_file_are_inputs(make_plan, tmp_path):
    for name in ("v.mtx", "v.docs", "v.terms", "unrelated.txt"):
        (tmp_path / name).write_text("x\n")

    plan = make_plan(run=["text"], datasets={"text": {"views": ["v.mtx"]}})

    assert plan.studies["text"].source.files == ["v.docs", "v.mtx", "v.terms"]


def test_the_paper_config_plans_every_method_and_the_papers_points(make_plan):
    plan = make_plan(**yaml.safe_load((HOME / "config" / "paper.yaml").read_text()))

    for name, published in plan.published.items():
        sweeps = plan.studies[name].sweeps
        assert set(published["scores"]) <= set(METHODS) <= set(sweeps)
        assert published["point"] in sweeps["coufc"].points
        assert sweeps["coufc-no-graph"].points == [{"beta": 0.01}]
        assert sweeps["clfl"].title == "CLFL (reconstructed)"


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_outline_of_an_estimator_agrees_with_the_class(method):
    real, read = method.estimator(), outline(method.home)

    assert settings_of(read) == real().get_params()
    assert (read.uses_graphs, read.labels_itself) == (real.uses_graphs, real.labels_itself)


def test_resources_follow_the_input_and_double_on_retry(tmp_path):
    small, large, job = tmp_path / "small", tmp_path / "large", SimpleNamespace(seeds="0-19")
    small.write_bytes(b"0")
    with large.open("wb") as file:
        file.truncate(400_000_000)

    for request in (resources.memory(10, per_seed=2), resources.minutes(0, per_seed=0.05)):
        assert request(job, [large], 1) > 10 * request(job, [small], 1)
        assert request(job, [large], 3) == 4 * request(job, [large], 1)
    for threads in (resources.threads_by_size, resources.threads_by_embeddings):
        assert threads(job, [small]) == 1 < threads(job, [large])


def test_a_stage_depends_on_modules_that_it_imports_late_or_by_name_and_on_no_later_stage():
    files = source_files([HOME / "workflow" / "scripts" / "read.py"])
    modules = {f.relative_to(SOURCE_ROOT / "coufc") for f in files if SOURCE_ROOT in f.parents}

    assert {Path("read/matlab.py"), Path("read/market.py"), Path("store.py")} <= modules
    assert not {module.parts[0] for module in modules} & {"models", "figures", "factorise"}

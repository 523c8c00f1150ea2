"""Each test follows one project through several edits, since every run takes seconds."""

import os

import pytest

from coufc.cluster.scores import score
from coufc.methods import build
from coufc.read.files import read_dataset

AFTER_SCORING = {"score", "provenance", "model", "draw_report", "draw"}


def test_a_changed_setting_reruns_only_what_depends_on_it(project):
    printed = project.run()
    first = project.products()
    assert "picked with labels" in printed
    assert "results/toy/figures/convergence.png" in printed
    assert "Threads: 1" in next((project / "logs/toy/factorise").rglob("*.log")).read_text()
    assert not project.jobs()

    dataset = read_dataset(
        [project / "entrée/a {1}.csv", project / "entrée/b.csv"], labels=project / "entrée/y.csv"
    )
    for run in project.table("toy/scores.tsv").itertuples():
        point = {"alpha": run.alpha, "beta": run.beta, "max_iter": 30}
        settings = point | {"start": "random", "normalise": "rows"} if run.method == "coufc" else {}
        model = build(run.method, n_clusters=3, random_state=run.seed, **settings)
        expected = score(dataset.labels, model.fit_predict(dataset))
        assert [run.nmi, run.purity, run.acc] == pytest.approx(list(expected.values()), abs=1e-6)
        assert run.objective == pytest.approx(model.objective_[-1], rel=1e-9)

    project.config["grid"]["alpha"] = ["1e1", 1.0, 1e6]
    jobs = project.jobs()
    assert (jobs["factorise"], jobs["kmeans"], jobs["graph"]) == (1, 1, 0)
    assert 1e6 in set(project.table("toy/summary.tsv")["alpha"])
    assert (
        project.products()["results/toy/figures/grid.png"] != first["results/toy/figures/grid.png"]
    )

    project.config["grid"]["alpha"] = [1, 10]
    assert set(project.jobs()) == AFTER_SCORING
    assert project.products() == first

    project.config["figures"]["colours"] = "magma"
    assert project.jobs() == {"draw": 1}

    project.config["graph"] = {"n_neighbors": 7}
    jobs = project.jobs("--dry-run")
    assert (jobs["graph"], jobs["factorise"], jobs["normalise"]) == (1, 2, 0)


def test_edited_code_or_data_reruns_its_stage_and_what_follows(project):
    project.run()
    package = project.source / "coufc"
    for path, expected in {
        package / "figures/grid.py": {"draw": 1, "model": 0, "trace": 0, "score": 0},
        package / "baselines/joint.py": {"factorise": 1, "kmeans": 1, "score": 1, "graph": 0},
        package / "pipeline/label.py": {"factorise": 0, "kmeans": 3, "score": 1},
        package / "graph/exact.py": {"normalise": 0, "graph": 1, "factorise": 2},
        package / "methods.py": {"factorise": 0, "kmeans": 0},
        project / "entrée/b.csv": {"read": 1, "factorise": 3},
    }.items():
        original, status = path.read_bytes(), path.stat()
        path.write_bytes(original + b"\n")
        # With its old date, as when a backup is restored: the content alone must decide.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        try:
            jobs = project.jobs("--dry-run")
        finally:
            path.write_bytes(original)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

        assert {rule: jobs[rule] for rule in expected} == expected, path


def test_results_are_the_same_bytes_however_the_work_is_cut_and_when_redrawn(make_project):
    one, other = make_project("one"), make_project("other")
    one.config["methods"] = other.config["methods"] = ["coufc"]
    other.config["seeds_per_job"] = 2
    one.run("--cores", "1")
    other.run("--cores", "3", "--set-threads", "kmeans=2")
    assert one.products() == other.products()

    (other / "results/toy/figures/grid.pdf").unlink()
    other.config["graph"] = {"n_neighbors": 7}  # would rerun the fits, were they allowed
    assert other.jobs("--profile", "profiles/redraw") == {"draw": 1, "draw_report": 1}
    assert one.products() == other.products()

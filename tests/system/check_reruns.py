"""A run redoes what is out of date and nothing else, and reports only what is current."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.project import ROOT, Study, call, write_toy_data
from tests.system.harness import killed_at

AFTER_FITS = {"score", "trace", "model", "draw_report", "draw", "provenance"}
RELEASE = "850296e"  # version 0.1.0


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def package(study, tmp_path):
    """A copy of the package, with its compiled kernels, that the study runs and a test may edit."""
    source = shutil.copytree(Path(study.env["PYTHONPATH"], "coufc"), tmp_path / "source/coufc")
    study.env["PYTHONPATH"] = str(source.parent)
    return source


def rewrite(file, data):
    """With the old date, as when a backup is restored: the content alone must decide."""
    status = file.stat()
    file.write_bytes(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def refitted(study, *arguments):
    before = study.fits()
    study.run(*arguments)
    return {file.rpartition("/")[0] for file, _ in study.fits().items() - before.items()}


def test_a_changed_setting_refits_only_what_depends_on_it(study):
    study.run()
    first = study.products()
    assert not study.jobs()

    study.config["grid"] = {"alpha": ["1e1", 1.0], "beta": [0.01, 1]}
    assert refitted(study) == {"coufc/alpha=1_beta=1", "coufc/alpha=10_beta=1"}
    assert set(study.table("toy/summary.tsv")["beta"].dropna()) == {0.01, 1}

    study.config["grid"]["beta"] = [0.01]
    assert not refitted(study)
    assert study.products() == first

    study.config["figures"]["colours"] = "magma"
    assert study.jobs() == {"draw": 1, "provenance": 1}

    study.config["graph"] = {"n_neighbors": 7}
    assert refitted(study) == {"coufc/alpha=1_beta=0.01", "coufc/alpha=10_beta=0.01"}
    assert len(refitted(study, "--forcerun", "factorise")) == 3


def test_edited_code_or_data_reruns_its_stage_and_what_follows(study, package):
    study.run()
    for path, expected in {
        package / "figures/grid.py": {"draw", "provenance"},
        package / "report/templates/report.css": {"draw_report", "provenance"},
        package / "cli/cluster.py": set(),
        package / "baselines/joint.py": {"factorise", *AFTER_FITS},
        study / "workflow/scripts/graph.py": {"graph", "factorise", *AFTER_FITS},
        study / "entrée/a {1}.csv": {"read", "normalise", "graph", "factorise", *AFTER_FITS},
    }.items():
        original = path.read_bytes()
        rewrite(path, original + b"\n")
        assert set(study.jobs("--dry-run")) == expected, path
        rewrite(path, original)
    assert not study.jobs()


def test_results_are_the_same_bytes_however_the_work_is_cut_and_when_redrawn(tmp_path):
    one, other = Study(tmp_path, name="one"), Study(tmp_path, name="other")
    other.config["seeds_per_job"] = 2
    one.env["OMP_NUM_THREADS"] = "7"
    one.run("--cores", "1")
    other.run("--cores", "3", "--set-threads", "factorise=2")
    assert one.products() == other.products()
    assert "Threads: 1\n" in next((one / "logs/toy/factorise").rglob("*.log")).read_text()

    (other / "results/toy/figures/grid.pdf").unlink()
    other.config["graph"] = {"n_neighbors": 7}  # would rerun the fits, were they allowed
    assert other.jobs("--profile", "profiles/redraw") == {"draw": 1, "draw_report": 1}
    assert one.products() == other.products()


def test_provenance_gives_each_result_the_versions_that_made_it(study, tmp_path):
    study.run()
    upgrade = tmp_path / "upgrade/numpy-99.dist-info"
    upgrade.mkdir(parents=True)
    (upgrade / "METADATA").write_text("Name: numpy\nVersion: 99\n")
    study.env["PYTHONPATH"] += f"{os.pathsep}{upgrade.parent}"
    assert not study.jobs()

    study.config["grid"]["alpha"].append(100)
    study.run()

    groups = json.loads((study / "results/toy/provenance.json").read_text())["made_with"]
    numpy = {file: group["versions"]["numpy"] for group in groups for file in group["results"]}
    assert numpy["dataset.h5"] == numpy["fits/coufc/alpha=1_beta=0.01"] == np.__version__
    assert numpy["scores.tsv"] == numpy["fits/coufc/alpha=100_beta=0.01"] == "99"


def test_after_a_job_is_killed_the_earlier_scores_are_not_shown(study):
    assert "picked with labels" in study.run()
    study.config["sweeps"] = 5

    printed = killed_at(study, r"os.rename fits/coufc.*h5$", whole_run=False).stderr

    assert "The results in results/toy are not up to date" in printed
    assert "picked with labels" not in printed


class Mischief:
    """Things that happen to a study between runs, and during them."""

    def __init__(self, study, package, seed):
        self.study, self.package, self.random = study, package, random.Random(seed)

    def edit_config(self):
        config, toy = self.study.config, self.study.toy
        place, key, values = self.random.choice(
            [
                (toy, "n_clusters", [2, 3, 4]),
                (toy, "survival", [None, ["months", "died"]]),
                (config["grid"], "alpha", [[1], [1, 10], [10, 100]]),
                (config["grid"], "beta", [[0.01], [0.01, 1]]),
                (config, "methods", [["coufc"], ["coufc", "concatnmf"], ["coufc", "stable"]]),
                (config, "seeds", [2, 3]),
                (config, "seeds_per_job", [2, 20]),
                (config, "normalise", ["rows", "range"]),
                (config, "graph", [{"n_neighbors": 5}, {"n_neighbors": 7}]),
            ]
        )
        place[key] = self.random.choice([value for value in values if value != place.get(key)])

    def edit_data(self):
        fresh = self.package.parent / "data"
        write_toy_data(fresh, self.random.randrange(1000))
        file = self.random.choice(sorted(fresh.iterdir()))
        rewrite(self.study / "entrée" / file.name, file.read_bytes())

    def edit_code(self):
        file = self.package / "cluster/agreement.py"
        halve = b"\nagreement = lambda *given, whole=agreement: whole(*given) / 2\n"
        rewrite(file, file.read_bytes() + halve)

    def move(self):
        old, study = self.study.folder, self.study
        bare = {"ignore": shutil.ignore_patterns(".snakemake"), "copy_function": shutil.copyfile}
        study.folder = shutil.copytree(old, old.with_name(f"{old.name}+"), **bare)
        shutil.rmtree(old)

    def delete(self):
        for _ in range(3):
            if found := sorted((self.study / "results/toy").rglob("*")):
                path = self.random.choice(found)
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def kill(self):
        files = (
            "dataset",
            "fits/.*h5$",
            r"fits/.*\.record",
            "labels/",
            "tsv",
            "model",
            "csv",
            "pdf",
        )
        whole_run = self.random.random() < 0.5
        killed_at(self.study, f"os.rename {self.random.choice(files)}", whole_run)
        self.study.run("--unlock")

    def run(self):
        self.study.run()


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_moves_deletions_and_kills_the_results_are_a_clean_runs(
    study, package, seed
):
    study.toy["samples"] = "entrée/sheet.csv"
    mischief = Mischief(study, package, seed)
    steps = 3 * ["edit_config", "kill"] + 2 * ["edit_config", "delete", "move", "run"]
    steps += ["edit_data", "edit_code"]
    mischief.random.shuffle(steps)

    for step in ("run", *steps, "run"):
        print(step)
        getattr(mischief, step)()

    assert not study.jobs("--dry-run")
    products = study.products()
    shutil.rmtree(study / "results")
    study.run()
    assert products == study.products()


def test_a_plain_run_brings_the_last_releases_folder_up_to_date(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this clone lacks commit {RELEASE}")
    (tmp_path / "release").mkdir()
    subprocess.run(["tar", "-xC", tmp_path / "release"], input=archive.stdout, check=True)
    study = Study(tmp_path)
    init = [study.tools / "coufc", "init", "--force", study.folder]
    today, study.env = study.env, study.env | {"PYTHONPATH": str(tmp_path / "release/src")}
    study.config["methods"] = ["coufc"]
    call(*init, env=study.env)
    study.run()
    before = study.table("toy/scores.tsv")

    study.env = today
    call(*init, env=study.env)
    study.run()

    after = study.table("toy/scores.tsv")
    assert after[before.columns].drop(columns="objective").equals(before.drop(columns="objective"))
    assert after["objective"].tolist() == pytest.approx(before["objective"].tolist(), rel=1e-5)
    assert (study / "results/toy/markers.csv").exists()
    assert not study.jobs()

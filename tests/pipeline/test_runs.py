"""Whole runs take seconds each, so these are few. tests/system has the rest."""

import json
import re
import shutil

import numpy as np
import pytest

import coufc
from coufc.cluster.scores import score
from coufc.download.checksums import checksum
from coufc.methods import build
from coufc.read.files import read_dataset
from tests.project import ROOT, Study, call, started, write_toy_data


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


def test_scores_are_the_estimators_and_a_bare_copy_follows_its_config(study, tmp_path):
    study.config["parameters"] = {"coufc": {"n_specific": 1}}
    printed = study.run()

    assert "picked with labels" in printed
    assert "results/toy/figures/convergence.png" in printed
    files = {name: study / file for name, file in study.toy["views"].items()}
    dataset = read_dataset(files, labels=study / "entrée/y.csv")
    paper = {"start": "random", "normalise": "rows", "max_iter": 30, "n_specific": 1}
    for run in study.table("toy/scores.tsv").itertuples():
        settings = paper | {"alpha": run.alpha, "beta": run.beta} if run.method == "coufc" else {}
        model = build(run.method, n_clusters=3, random_state=run.seed, **settings)
        for name, expected in score(dataset.labels, model.fit_predict(dataset)).items():
            assert getattr(run, name) == pytest.approx(expected, abs=1e-6)
        assert run.objective == pytest.approx(model.objective_[-1], rel=1e-9)
    provenance = json.loads((study / "results/toy/provenance.json").read_text())
    assert provenance["inputs"]["entrée/b.csv"] == checksum(files["b"])
    assert (provenance["seeds"], provenance["versions"]["numpy"]) == ([0, 1, 2], np.__version__)

    bare = {"ignore": shutil.ignore_patterns(".snakemake"), "copy_function": shutil.copyfile}
    study.folder = shutil.copytree(study.folder, tmp_path / "copy", **bare)
    (study / "entrée/b.csv").touch()
    assert not study.jobs()

    study.toy["n_clusters"] = 2
    assert not study.jobs().keys() & {"read", "normalise", "graph"}
    assert study.table("toy/clusters.csv")["cluster"].nunique() == 2
    assert set(study.table("toy/scores.tsv")["n_clusters"]) == {2}


def test_an_entry_gives_the_files_and_the_verdict_of_the_command(study):
    write_toy_data(study / "entrée", apart=3)
    del study.toy["labels"]
    study.toy.update(samples="entrée/sheet.csv", survival=["months", "died"])
    study.toy.update(batch="site", weights={"a": 2})
    study.config |= {"methods": ["stable"], "seeds": 1}
    views = [f"{name}={file}" for name, file in study.toy["views"].items()]
    options = ["--samples", "entrée/sheet.csv", "--survival", "months,died"]
    options += ["--batch", "site", "--weight", "a=2"]

    closing = study.run()
    command = [study.tools / "coufc", "cluster", *views, *options, "-o", "out"]
    verdict = call(*command, cwd=study.folder, env=study.env).rpartition("\n\n")[2]

    assert verdict.strip() and verdict in closing
    files = {file.name: file.read_bytes() for file in (study / "out").iterdir()}
    assert {"survival.pdf", "associations.csv", "model.h5"} <= files.keys()
    del files["model.h5"]
    assert [n for n in files if (study / "results/toy" / n).read_bytes() != files[n]] == []
    count = coufc.load(study / "results/toy/model.h5").n_clusters_
    assert set(study.table("toy/scores.tsv")["n_clusters"]) == {count} == {3}


def test_the_documented_module_runs_in_another_directory(tmp_path):
    (tmp_path / "modules").mkdir()
    study = Study(tmp_path / "modules", name="coufc")
    page = (ROOT / "docs/workflow.md").read_text()
    (tmp_path / "Snakefile").write_text(re.search(r"```snakemake\n(.*?)```", page, re.S)[1])
    work = tmp_path / "work"
    (work / "raw").mkdir(parents=True)
    shutil.copy(study / "entrée/a {1}.csv", work / "raw/rna.csv")
    shutil.copy(study / "entrée/b.csv", work / "raw/protein.csv")
    command = [study.tools / "snakemake", "--cores", "2", "--directory", work]

    jobs = started(call(*command, cwd=tmp_path, env=study.env))

    assert jobs.keys() == {"prepare", "coufc_read", "coufc_model", "coufc_draw_report"}
    clusters = (work / "coufc/results/mine/clusters.csv").read_text()
    assert len(clusters.splitlines()) == 91
    (work / "prepared/rna.csv").unlink()
    (work / "raw/rna.csv").touch()
    again = call(*command, "--dry-run", "--forcerun", "prepare", cwd=tmp_path, env=study.env)
    assert started(again) == jobs


def test_a_mistyped_key_stops_the_run_before_any_job(study):
    printed = study.run("--config", "seeds_per_jobs=2", succeeds=False)

    assert "Did you mean 'seeds_per_job'?" in printed
    assert not (study / "results").exists()

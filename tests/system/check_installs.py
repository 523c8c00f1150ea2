"""Each way to install, in a clean environment outside the checkout."""

import json
import shutil
import sys
import tomllib

import pandas as pd
import pytest
import yaml
from packaging.requirements import Requirement

from tests.project import ROOT, Study, call
from tests.system.harness import read_only, uv_environment


def pip_environment(folder, requirement):
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/pip", "install", "--quiet", requirement)
    return folder / "bin"


def versions(study):
    return json.loads((study / "results/toy/provenance.json").read_text())["versions"]


def assert_clustered(study):
    assert len(study.products()) >= 9
    scores = pd.read_csv(study / "results/toy/scores.tsv", sep="\t")
    assert len(scores) == 9
    assert scores["acc"].mean() > 0.5  # chance is 1/3


def test_a_wheel_runs_the_default_job(tmp_path):
    call(sys.executable, "-m", "uv", "build", "--out-dir", tmp_path, ROOT)  # by way of an sdist
    study = Study(tmp_path, pip_environment(tmp_path / "env", next(tmp_path.glob("*.whl"))))

    call("snakemake", "--cores", "8", cwd=study.folder, env=study.env)

    summary = pd.read_csv(study / "results/mfeat/summary.tsv", sep="\t")
    assert summary.groupby("method")["nmi_mean"].max()[["coufc", "stable"]].min() > 0.75
    assert len(study.products()) >= 9


def test_a_read_only_install_from_git_compiles_its_kernels_in_many_jobs_at_once(tmp_path):
    environment = tmp_path / "mon env"
    study = Study(tmp_path, pip_environment(environment, f"git+{ROOT.as_uri()}"))
    study.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    study.run("--cores", "8", within=read_only(environment))

    assert_clustered(study)
    first, kernels = study.products(), set((tmp_path / "cache").rglob("*.nbc"))
    assert kernels
    study.run("--cores", "8", "--forceall", within=read_only(environment))
    assert study.products() == first


def test_the_lowest_declared_versions_run_the_workflow_and_read_every_format(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [project["optional-dependencies"][name] for name in ("excel", "parquet", "anndata")]
    lowest = [line.replace(">=", "==") for line in sum(extras, project["dependencies"])]
    tools = uv_environment(tmp_path / "env", f"{ROOT}[test]", *lowest)
    study = Study(tmp_path, tools)
    study.config["methods"] += ["stable", "spectral"]

    study.run("--cores", "8")

    pins = {pin.name: pin.specifier for pin in map(Requirement, lowest)}
    assert all(versions(study)[name] in pins[name] for name in ("numpy", "numba", "snakemake"))
    assert len(study.products()) >= 9
    call(tools / "pytest", "-q", "-p", "no:cacheprovider", "tests/read", cwd=ROOT, env=study.env)


def test_snakemake_builds_the_conda_environment_and_runs_the_jobs_in_it(tmp_path):
    if not shutil.which("conda"):
        pytest.skip("conda is not on PATH")
    study = Study(tmp_path)

    # Conda cannot put an environment on a path with a space.
    options = ["--software-deployment-method", "conda", "--conda-prefix", tmp_path / "envs"]
    study.run("--cores", "2", *options)

    assert_clustered(study)
    listed = yaml.safe_load((ROOT / "envs/coufc.yaml").read_text())["dependencies"]
    pins = dict(line.split("=") for line in listed[:-1])
    for name in ("python", "h5py", "numba", "numpy", "pandas", "scipy"):
        assert versions(study)[name] == pins[name]

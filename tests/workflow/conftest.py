import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import coufc
from coufc.cli.project import init_project

SMALL = {
    "run": ["toy"],
    "datasets": {
        "toy": {"views": {"a": "entrée/a {1}.csv", "b": "entrée/b.csv"}, "labels": "entrée/y.csv"}
    },
    "methods": ["coufc", "concatnmf"],
    "seeds": 3,
    "grid": {"alpha": [1, 10], "beta": [0.01]},
    "convergence": {"sweeps": 40, "seeds": 2},
    "figures": {"dpi": 40},
}


class Project:
    """A project folder with toy data, which runs the package in the folder `source`."""

    def __init__(self, folder, source):
        self.folder, self.source = folder, source
        self.config = yaml.safe_load(yaml.safe_dump(SMALL))
        init_project(folder)
        write_toy_data(folder / "entrée")

    def __truediv__(self, path):
        return self.folder / path

    def run(self, *arguments, succeeds=True):
        """Run Snakemake with `self.config`, and return all that it printed."""
        (self / "mine.yaml").write_text(yaml.safe_dump(self.config))
        options = ["--cores", "2", *arguments, "--configfile", "mine.yaml"]
        done = subprocess.run(
            [sys.executable, "-m", "snakemake", *options],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.source), "OMP_NUM_THREADS": "7"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def jobs(self, *arguments):
        """How many jobs of each rule a run starts."""
        started = re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", self.run(*arguments), re.M)
        return Counter(rule for rule in started if rule != "all")

    def table(self, path):
        return pd.read_csv(self / "results" / path, sep="\t")

    def products(self):
        """The bytes of each result that is meant for people."""
        files = (f for f in (self / "results").rglob("*") if f.suffix not in (".h5", ".seal"))
        return {str(f.relative_to(self.folder)): f.read_bytes() for f in files if f.is_file()}


def write_toy_data(folder):
    rng = np.random.default_rng(0)
    folder.mkdir()
    classes = np.arange(90) % 3
    ids = pd.Index([f"s{number:02}" for number in range(90)], name="sample")
    for name, width in (("a {1}", 12), ("b", 7)):
        values = rng.normal(size=(3, width))[classes] + 1.5 * rng.normal(size=(90, width))
        pd.DataFrame(values, ids).add_prefix("x").to_csv(folder / f"{name}.csv")
    pd.DataFrame({"kind": np.array(["u", "v", "w"])[classes]}, ids).to_csv(folder / "y.csv")


@pytest.fixture(scope="session")
def private_source(tmp_path_factory):
    """A copy of the package, which a test may edit if it puts it right again."""
    folder = tmp_path_factory.mktemp("source")
    # The compiled kernels come along.
    shutil.copytree(Path(coufc.__file__).parent, folder / "coufc")
    return folder


@pytest.fixture
def make_project(tmp_path, private_source):
    return lambda name="mon café": Project(tmp_path / name, private_source)


@pytest.fixture
def project(make_project):
    return make_project()


@pytest.fixture
def make_plan(tmp_path, monkeypatch):
    """Plan the default config with some keys replaced, in a folder that has the toy data."""
    from snakemake.utils import update_config

    from coufc.pipeline.plan import Plan

    home = Path(__file__).parents[2]
    write_toy_data(tmp_path / "entrée")
    monkeypatch.chdir(tmp_path)

    def make(**changes):
        config = yaml.safe_load((home / "config" / "config.yaml").read_text())
        update_config(config, SMALL)
        update_config(config, changes)
        return Plan(config, home)

    return make

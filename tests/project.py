"""A project folder with toy data, for the tests and system checks that run Snakemake."""

import os
import re
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import coufc

ROOT = Path(__file__).parents[1]
CHECKOUT = Path(sys.executable).parent  # the programs of the environment that runs the tests
NO_HANG = 1800  # seconds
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


def call(*command, succeeds=True, **options):
    """Run a command, and return all that it printed. `succeeds=None` allows either outcome."""
    done = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=NO_HANG,
        check=False,
        **options,
    )
    assert succeeds in (None, done.returncode == 0), done.stdout
    return done.stdout


def write_toy_data(folder, seed=0, apart=1.0):
    """Two views, labels and a sample sheet, for 90 samples in no order."""
    rng = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    classes = np.arange(90) % 3
    ids = pd.Index([f"s{number:02}" for number in rng.permutation(90)], name="sample")
    for name, width in (("a {1}", 12), ("b", 7)):
        values = apart * rng.normal(size=(3, width))[classes] + 1.5 * rng.normal(size=(90, width))
        pd.DataFrame(values, ids).add_prefix("x").to_csv(folder / f"{name}.csv")
    pd.DataFrame({"kind": np.array(["u", "v", "w"])[classes]}, ids).to_csv(folder / "y.csv")
    sheet = {"site": rng.choice(["north", "south"], 90), "months": rng.integers(1, 60, 90)}
    pd.DataFrame(sheet | {"died": rng.integers(0, 2, 90)}, ids).to_csv(folder / "sheet.csv")


class Study:
    """A folder made by `coufc init`, run by the programs in the folder `tools`."""

    def __init__(self, parent, tools=CHECKOUT, name="mon café"):
        self.folder, self.tools = parent / name, tools
        self.config = deepcopy(SMALL)
        self.env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
        for variable in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(variable, None)
        if tools == CHECKOUT:
            self.env["PYTHONPATH"] = str(Path(coufc.__file__).parents[1])
        call(tools / "coufc", "init", self.folder, cwd=parent, env=self.env)
        write_toy_data(self / "entrée")

    def __truediv__(self, path):
        return self.folder / path

    @property
    def toy(self):
        return self.config["datasets"]["toy"]

    def command(self, *arguments):
        (self / "mine.yaml").write_text(yaml.safe_dump(self.config))
        cores = [] if {"--cores", "--profile"} & set(arguments) else ["--cores", "2"]
        return [self.tools / "snakemake", *arguments, *cores, "--configfile", self / "mine.yaml"]

    def run(self, *arguments, within=(), succeeds=True):
        command = self.command(*arguments)
        printed = call(*within, *command, cwd=self.folder, env=self.env, succeeds=succeeds)
        assert "Traceback" not in printed, printed
        return printed

    def jobs(self, *arguments):
        """How many jobs of each rule a run starts."""
        return started(self.run(*arguments))

    def table(self, path):
        return pd.read_csv(self / "results" / path, sep="\t" if path.endswith("tsv") else ",")

    def products(self):
        """The bytes of each result that is meant for people."""
        kinds = (".tsv", ".csv", ".png", ".pdf", ".html", ".json", ".md", ".tex")
        files = (file for file in (self / "results").rglob("*") if file.suffix in kinds)
        return {str(file.relative_to(self.folder)): file.read_bytes() for file in files}

    def fits(self):
        """When each file of fits was written."""
        folder = self / "results/toy/fits"
        files = folder.rglob("[!.]*.h5")
        return {str(file.relative_to(folder)): file.stat().st_mtime_ns for file in files}


def started(printed):
    rules = re.findall(r"^(?:local)?rule (\w+):", printed, re.M)
    return Counter(rule for rule in rules if rule != "all")

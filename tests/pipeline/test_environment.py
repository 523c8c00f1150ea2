import re
import tomllib

import yaml
from packaging.requirements import Requirement

from tests.project import ROOT

CONDA_NAMES = {"matplotlib": "matplotlib-base"}


def test_the_conda_environment_satisfies_every_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = yaml.safe_load((ROOT / "envs/coufc.yaml").read_text())["dependencies"]
    pins = dict(re.split("=+", line) for line in [*listed[:-1], *listed[-1]["pip"]])
    needed = {
        CONDA_NAMES.get(need.name, need.name): need.specifier
        for need in map(
            Requirement, [f"python{project['requires-python']}", *project["dependencies"]]
        )
    }
    del needed["snakemake"]  # it is not on conda-forge, and it starts the jobs from outside

    assert pins.keys() - {"pip"} == needed.keys()
    assert {name: pins[name] for name in needed if pins[name] not in needed[name]} == {}

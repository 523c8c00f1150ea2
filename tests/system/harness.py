"""Project folders and Python environments for the system checks."""

import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import yaml

from tests.workflow.conftest import SMALL, write_toy_data

ROOT = Path(__file__).parents[2]
CHECKOUT = Path(sys.executable).parent  # the programs of the environment that runs the checks
NO_HANG = 1800  # seconds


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


def uv_environment(folder, *requirements):
    """Install into a new environment, and return the folder of its programs."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    call(*uv, "venv", "--python", sys.executable, folder)
    call(*uv, "pip", "install", "--python", folder / "bin/python", *requirements)
    return folder / "bin"


def mounted(script, *arguments):
    """A prefix for a command, which then sees the mounts that the shell script makes."""
    rest = f'{script} && shift {len(arguments)} && exec "$@"'
    return ["unshare", "--mount", "sh", "-c", rest, "sh", *arguments]


def read_only(*folders):
    return [word for f in folders for word in mounted('mount --bind -o ro "$1" "$1"', f)]


class Study:
    """A folder made by `coufc init`, with toy data, run by the programs in the folder `tools`."""

    def __init__(self, parent, tools=CHECKOUT, name="mon café"):
        self.folder, self.tools = parent / name, tools
        self.config = deepcopy(SMALL)
        self.env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
        for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(name, None)
        call(tools / "coufc", "init", self.folder, cwd=parent, env=self.env)
        write_toy_data(self / "entrée")

    def __truediv__(self, path):
        return self.folder / path

    def command(self, *arguments):
        (self / "mine.yaml").write_text(yaml.safe_dump(self.config))
        return [self.tools / "snakemake", *arguments, "--configfile", "mine.yaml"]

    def run(self, *arguments, within=(), succeeds=True):
        command = self.command(*(arguments or ("--cores", "2")))
        printed = call(*within, *command, cwd=self.folder, env=self.env, succeeds=succeeds)
        assert "Traceback" not in printed, printed
        return printed

    def products(self):
        """The bytes of each result that is meant for people."""
        kinds = (".tsv", ".csv", ".png", ".pdf", ".html", ".json")
        files = (file for file in (self / "results").rglob("*") if file.suffix in kinds)
        return {str(file.relative_to(self.folder)): file.read_bytes() for file in files}

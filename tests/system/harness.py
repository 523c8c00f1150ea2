"""Python environments, kills and mounts for the system checks."""

import os
import subprocess
import sys
from pathlib import Path

from tests.project import NO_HANG, call


def uv_environment(folder, *requirements):
    """Install into a new environment, and return the folder of its programs."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    call(*uv, "venv", "--python", sys.executable, folder)
    call(*uv, "pip", "install", "--python", folder / "bin/python", *requirements)
    return folder / "bin"


def killed_at(study, moment, whole_run=True):
    """Run until that moment, and then kill the run or only the job. See killer/."""
    path = os.pathsep.join([str(Path(__file__).with_name("killer")), study.env["PYTHONPATH"]])
    killer = {"KILL_AT": moment, "KILL_ALL": "yes" * whole_run, "PYTHONPATH": path}
    return subprocess.run(
        study.command(),
        cwd=study.folder,
        env=study.env | killer,
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=NO_HANG,
        check=False,
    )


def mounted(script, *arguments):
    """A prefix for a command, which then sees the mounts that the shell script makes."""
    rest = f'{script} && shift {len(arguments)} && exec "$@"'
    return ["unshare", "--mount", "sh", "-c", rest, "sh", *arguments]


def read_only(*folders):
    return [word for f in folders for word in mounted('mount --bind -o ro "$1" "$1"', f)]

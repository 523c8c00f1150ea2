"""Run the tutorial as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from coufc.cluster.scores import accuracy

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text()


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.S))


def test_the_tutorials_commands_work(tmp_path, mfeat):
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": search, "MPLBACKEND": "agg"}
    folder = tmp_path / "digits"

    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", blocks("sh")], cwd=tmp_path, env=env, check=True
    )
    subprocess.run([sys.executable, "-c", blocks("python")], cwd=folder, env=env, check=True)

    ten, assigned = (pd.read_csv(folder / name / "clusters.csv") for name in ("ten", "assigned"))
    assert accuracy(mfeat[1], ten["cluster"].to_numpy()) > 0.9
    assert assigned["cluster"].tolist() == ten["cluster"][:100].tolist()
    assert (folder / "found/report.html").is_file()
    assert (folder / "overview.png").is_file()

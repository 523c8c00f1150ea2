"""Run the tutorial, and the examples of the command's page, as a reader would."""

import re
import shlex
from pathlib import Path

import matplotlib
import pandas as pd

from coufc.cli import main
from coufc.cluster.scores import accuracy

DOCS = Path(__file__).parents[2] / "docs"


def follow(page, capsys):
    """Run each block in turn. Returns the names that the Python blocks made."""
    names, printed = {}, []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.S):
        if language == "python":
            exec(block, names)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                program, *arguments = shlex.split(line)
                assert (program, main(arguments)) == ("coufc", 0)
            printed = capsys.readouterr().out.splitlines()
        else:
            assert set(block.splitlines()) <= set(printed)
    return names


def test_the_tutorial_finds_what_it_planted(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")

    names = follow("tutorial.md", capsys)

    found = pd.concat(pd.read_csv(f"{folder}/clusters.csv") for folder in ("study", "later"))
    assert found["sample"].tolist() == names["patients"].tolist()
    assert accuracy(names["subtype"], found["cluster"]) > 0.97
    assert accuracy(names["subtype"][:400] // 2, names["cohort"].obs["family"]) > 0.97
    tests = pd.read_csv("study/associations.csv", index_col="variable")
    assert set(tests.index[tests["p_adjusted"] < 0.01]) == {"stage", "survival"}
    assert Path("overview.png").is_file()
    follow("command-line.md", capsys)

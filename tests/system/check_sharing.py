"""Many processes on one file, and names that try to leave their folder."""

import fcntl
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from coufc import store
from tests.project import Study, call
from tests.system.harness import read_only

READ = """
import sys
from coufc import store
print({int(store.read(sys.argv[1], "runs")["values"].sum()) for _ in range(50)})
"""


def test_many_processes_read_one_file_that_another_has_locked(tmp_path):
    file = tmp_path / "shared.h5"
    store.write(file, "runs", {"values": np.arange(100_000)})
    command = [*read_only(tmp_path), sys.executable, "-c", READ, file]

    with file.open("rb+") as held, ThreadPoolExecutor(16) as pool:
        fcntl.flock(held, fcntl.LOCK_EX)  # the lock that HDF5 would wait for
        sums = list(pool.map(lambda _: call(*command), range(16)))

    assert sums == ["{4999950000}\n"] * 16


@pytest.mark.parametrize("key", ["datasets", "variants"])
def test_hostile_names_are_refused_before_any_job(tmp_path, key):
    study = Study(tmp_path)
    names = ["../out", "/out", "..", "a/../../out", "a;touch out", "$(touch out)", "`touch out`"]
    names += ["a'b", 'a"b', "a b", "a\n", "{dataset}", "-a", "a*", "a,b=c", "%j", "a" * 300]
    entry = study.config["datasets"]["toy"] if key == "datasets" else {"method": "coufc"}
    study.config[key] = dict.fromkeys(names, entry)
    study.config["run" if key == "datasets" else "methods"] = names

    printed = study.run(succeeds=False)

    assert [name for name in names if repr(name) not in printed] == []
    assert not (study / "results").exists()
    assert not list(tmp_path.rglob("out"))


def test_paths_and_titles_stay_text(tmp_path):
    study = Study(tmp_path, name="l'été $(touch out) [1]")
    hostile = 'entrée/b "; touch out; $(touch out) `touch out` *.csv'
    (study / "entrée/b.csv").rename(study / hostile)
    entry = study.config["datasets"].pop("toy") | {"title": "$(touch out) {x} \\frac $"}
    entry["views"]["b"] = hostile
    study.config |= {"run": ["données"], "datasets": {"données": entry}, "methods": ["coufc"]}

    study.run()

    assert "results/données/figures/grid.png" in study.products()
    assert not list(tmp_path.rglob("out"))

"""The kernel cache, seen from new processes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

PROGRAM = """
import sys
import numpy as np
from numba.core.event import install_recorder
from coufc.core.compiled import kernel
from inner import factor

@kernel
def total(values):
    return factor() * (values[0] + values[1])

for dtype in sys.argv[1:]:
    with install_recorder("numba:compile") as compiled:
        print(int(total(np.ones(2, dtype))), "compiled" if compiled.buffer else "loaded")
"""
INNER = "from coufc.core.compiled import kernel\n@kernel\ndef factor():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "inner.py").write_text(INNER.format(1))

    def run(*dtypes):
        env = os.environ | {"XDG_CACHE_HOME": os.devnull, "NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-B", tmp_path / "program.py", *dtypes]
        return subprocess.check_output(command, env=env, text=True).splitlines()

    return run


def test_jobs_share_entries_until_they_are_damaged_or_their_code_changes(run, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, ["float32", "float64"])) == [["2 compiled"]] * 2
    entries = list((tmp_path / "__pycache__").glob("*.nbc"))
    # No name has a second number, for which two jobs could compete.
    assert [entry.suffixes[-2] for entry in entries] == [".1", ".1"]

    entries[0].write_bytes(entries[0].read_bytes()[:100])
    assert sorted(run("float64", "float32")) == ["2 compiled", "2 loaded"]
    assert run("float32", "float64") == ["2 loaded"] * 2

    (tmp_path / "inner.py").write_text(INNER.format(2))
    assert run("float32") == ["4 compiled"]


def test_kernels_run_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "__pycache__").touch()

    assert run("float32") == ["2 compiled"]

"""The kernel cache, seen from new processes."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
import numpy as np
from coufc.core.compiled import kernel
from inner import factor

@kernel
def total(values):
    return factor() * values.sum()

results = [total(np.ones(4, dtype)) for dtype in sys.argv[1:]]
print(*map(int, results), "loaded", sum(total.stats.cache_hits.values()))
"""
INNER = "from coufc.core.compiled import kernel\n@kernel\ndef factor():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "inner.py").write_text(INNER.format(1))

    def run(*dtypes):
        env = os.environ | {"XDG_CACHE_HOME": os.devnull, "NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-B", tmp_path / "program.py", *dtypes]
        return subprocess.check_output(command, env=env, text=True).strip()

    return run


def test_entries_are_reused_until_they_are_damaged_or_their_code_changes(run, tmp_path):
    assert run("float32", "float64") == "4 4 loaded 0"
    entry = next((tmp_path / "__pycache__").glob("program.*"))
    entry.write_bytes(entry.read_bytes()[:100])
    assert run("float64", "float32") == "4 4 loaded 1"

    (tmp_path / "inner.py").write_text(INNER.format(2))
    assert run("float32") == "8 loaded 0"


def test_kernels_run_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "__pycache__").touch()

    assert run("float32") == "4 loaded 0"

"""The readers on the libraries that a plain install resolves, which the extras would hold back."""

import os

from tests.project import ROOT, call
from tests.system.harness import uv_environment


def test_the_readers_pass_their_tests_without_the_extras(tmp_path):
    tools = uv_environment(tmp_path / "env", ROOT, "pytest")
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    call(tools / "python", "-c", "import pandas; assert int(pandas.__version__[0]) > 2", env=env)
    call(tools / "pytest", "-q", "-p", "no:cacheprovider", "tests/read", cwd=ROOT, env=env)

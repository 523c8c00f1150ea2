import os
from pathlib import Path

import pandas as pd
import pytest

pytest.register_assert_rewrite("tests.project")

BUNDLED = Path(__file__).parents[1] / "data" / "mfeat"


@pytest.fixture(scope="session")
def test_data():
    folder = os.environ.get("COUFC_TEST_DATA")
    if not folder:
        pytest.skip("COUFC_TEST_DATA does not name the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def mfeat():
    """The bundled Multiple Features: its views by name, and the digits."""
    views = {
        name: pd.read_csv(BUNDLED / f"{name}.csv.gz", index_col=0).to_numpy()
        for name in ("pix", "fac", "fou", "kar", "zer")
    }
    return views, pd.read_csv(BUNDLED / "labels.csv")["digit"].to_numpy()

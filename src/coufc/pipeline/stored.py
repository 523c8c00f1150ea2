"""Read a stored summary back."""

import pandas as pd

from coufc import store


def read_summary(path: str) -> pd.DataFrame:
    return pd.DataFrame(store.read(path, "summary", ["table"])["table"])

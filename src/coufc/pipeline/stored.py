"""Read stored scores and traces back, for tables and figures."""

from pathlib import Path
from typing import Any

import pandas as pd

from coufc import store
from coufc.pipeline.paths import point_name


def read_summary(file: str) -> pd.DataFrame:
    return pd.DataFrame(store.read(file, "summary", ["table"])["table"])


def read_trace(folder: str, summary_file: str) -> dict[str, Any]:
    """The trace at the point that the summary chose."""
    chosen = store.read(summary_file, "summary", ["chosen"])["chosen"]
    files = (Path(folder, method, f"{point_name(point)}.h5") for method, point in chosen.items())
    return store.read(next(filter(Path.exists, files), folder), "trace")

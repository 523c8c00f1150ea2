"""One small table, to be saved in many ways."""

import numpy as np
import pandas as pd

IDS = [f"s{number}" for number in range(1, 41)]
TABLE = pd.DataFrame(
    np.random.default_rng(0).normal(size=(40, 5)).round(3),
    index=pd.Index(IDS, name="sample"),
    columns=["alpha", "beta", "gamma", "delta", "epsilon"],
)
SHUFFLED = TABLE.sample(frac=1, random_state=0)

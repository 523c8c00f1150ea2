"""Two planted views, and running the command on them."""

import numpy as np
import pandas as pd

from coufc.cli import main

IDS = pd.Index([f"s{number}" for number in range(90)], name="sample")
TRUTH = np.arange(90) % 3


def planted(seed, width=6):
    rng = np.random.default_rng(seed)
    values = 4 * np.eye(width)[TRUTH + seed] + rng.random((90, width))
    return pd.DataFrame(values.round(4), IDS).add_prefix(f"f{seed}_")


RNA, PROTEIN = planted(0), planted(1)


def run(command):
    return main(command.split())


def clusters(folder):
    return pd.read_csv(f"{folder}/clusters.csv", index_col="sample")["cluster"]

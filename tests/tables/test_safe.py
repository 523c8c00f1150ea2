"""Users' text stays text in a spreadsheet."""

import numpy as np
import pandas as pd

from coufc.tables.safe import write_numbers, write_table


def test_a_table_holds_no_formula(tmp_path):
    frame = pd.DataFrame({"=name": [" =1", "a\r=1", "-2.5", "-x"], "value": [-1, 2, 3, 4]})

    write_table(frame, tmp_path / "table.tsv")

    expected = "'=name\tvalue\n' =1\t-1\n\"a\n=1\"\t2\n-2.5\t3\n'-x\t4\n"
    assert (tmp_path / "table.tsv").read_bytes().decode() == expected
    assert frame["=name"][0] == " =1"


def test_the_fast_writer_gives_the_same_bytes(tmp_path):
    names = {"id": np.resize(["=1", 'a "b"', "c,d", "e\r=1", "%s", "腫瘍"], 5000)}
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 2)), columns=["@x", "y,z"])

    write_numbers(names, numbers, tmp_path / "fast.csv")
    write_table(pd.DataFrame(names).join(numbers), tmp_path / "plain.csv", "%.6g")

    assert (tmp_path / "fast.csv").read_bytes() == (tmp_path / "plain.csv").read_bytes()

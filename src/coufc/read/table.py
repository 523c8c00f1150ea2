"""A table of cells, before its columns are told apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coufc.read import names
from coufc.read.cells import as_numbers


@dataclass
class Table:
    """Cells under numbered columns. `place` turns a row's position into words for a message."""

    source: str
    frame: pd.DataFrame
    header: list[str] | None
    place: Callable[[int], str]
    decimal: str = "."

    def name(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def title(self, column: int) -> str:
        name = self.name(column)
        is_clear = name and self.header and self.header.count(name) == 1
        return f"column '{name}'" if is_clear else f"column {column + 1}"

    def is_text(self, column: int) -> bool:
        numbers, text = as_numbers(self.frame[column][:1000], self.decimal)
        return len(text) > np.isfinite(numbers).sum()

    def holds_fractions(self, column: int) -> bool:
        numbers, _ = as_numbers(self.frame[column][:1000], self.decimal)
        return not self.is_text(column) and bool((numbers[np.isfinite(numbers)] % 1).any())

    def holds_remarks(self, column: int) -> bool:
        return names.names_remarks(self.name(column)) and self.is_text(column)

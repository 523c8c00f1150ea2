"""Tell numbers, gaps and text apart."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.read.limits import need

GAPS = frozenset(
    ["", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "-nan", "<NA>", "NULL", "null", "None"]
) | {
    *("?", ".", "#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#NV", "'--", "Filtered"),
    *("[Not Available]", "[Not Applicable]", "[Not Evaluated]", "[Unknown]", "[Discrepancy]"),
}
R_INTEGER_NA = -(2**31)
_NINES = [-(10**digits - step) for digits in range(2, 10) for step in (1, 0.1, 0.01)]
GAP_CODES = (R_INTEGER_NA, -32768, -999.25, -666, *_NINES)

_SPACERS = " '’\xa0\u2009\u202f"  # noqa: RUF001
_NUMBER = re.compile(
    rf"[+\-−]?((\d{{1,3}}([.,{_SPACERS}]\d{{3}})+|\d+)([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?"
    r"|[+-]?inf(inity)?|true|false",
    re.I | re.A,
)
_WITH_POINT = re.compile(
    rf"[+-]?(([1-9]\d{{0,2}}([,{_SPACERS}]\d{{3}})+|\d+)(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.I | re.A
)
_SWAP = str.maketrans(",.", ".,")
_UNGROUP = str.maketrans("", "", "," + _SPACERS)
_FLOAT = re.compile(r"-?(0|[1-9]\d{0,14})(\.0|\.\d+e[+-]\d+)?")
_GUARD = re.compile(r"^'(?=[=+\-@])")
_WHOLE = re.compile(r"[+-]?\d{1,99}", re.A)


@dataclass(frozen=True)
class Style:
    """How a table writes its numbers."""

    decimal: str = "."
    is_grouped: bool = False  # whether the other mark, as in 1,234, is known to mark thousands
    missing: Collection[str] = ()

    def is_gap(self, cell: str) -> bool:
        return cell in GAPS or cell in self.missing

    def read(self, cell: str) -> float:
        """NaN, unless the cell is a number in this style."""
        cell = (cell if self.decimal == "." else cell.translate(_SWAP)).replace("−", "-")
        if not _WITH_POINT.fullmatch(cell):
            return {"true": 1.0, "false": 0.0}.get(cell.lower(), np.nan)
        in_doubt = cell.count(",") == 1 and "." not in cell and not self.is_grouped
        return np.nan if in_doubt else float(cell.translate(_UNGROUP))


def is_number(cell: str) -> bool:
    """In any style."""
    return bool(_NUMBER.fullmatch(cell))


def is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(cell))


def is_text(cell: str) -> bool:
    return cell not in GAPS and not is_number(cell)


def spread(items: Any, most: int) -> Any:
    """A few items from all over a list, to judge it by."""
    return items[:: len(items) // most + 1]


def spelling(cell: Any) -> str:
    """Spell a name or a class as text: 3.0 becomes "3", and a missing value ""."""
    if isinstance(cell, str | bytes):
        return (cell if isinstance(cell, str) else cell.decode(errors="replace")).strip()
    if cell is None or cell is pd.NA or (np.ndim(cell) == 0 and cell != cell):
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def spellings(values: Any) -> Array:
    """As Python strings, so that one long cell does not widen them all."""
    cells = values if isinstance(values, list) else np.asarray(values).ravel().tolist()
    try:
        return np.fromiter(map(str.strip, cells), object, len(cells))
    except TypeError:
        return np.fromiter(map(spelling, cells), object, len(cells))


def as_text(values: Any) -> Array:
    cells = spellings(values)
    longest = max(map(len, cells), default=0)
    if longest > 1000:
        need(4 * len(cells) * longest, f"it has a name of {longest:,} characters")
    return cells.astype(f"U{max(longest, 1)}")


def as_names(values: Any) -> Array:
    """Take off the apostrophe that keeps a spreadsheet from running text such as =1+1."""
    text = as_text(values)
    for at in np.flatnonzero(np.strings.startswith(text, "'")):
        text[at] = _GUARD.sub("", text[at])
    return text


def as_classes(values: Any, missing: Collection[str] = ()) -> Array:
    """Spell classes as text, with "" for a sample that has none."""
    distinct, codes = np.unique(as_text(values), return_inverse=True)
    gaps = {*GAPS, *missing, str(R_INTEGER_NA)} - {"None", "Filtered"}
    classes = [" ".join(normalize("NFC", name).split()) for name in distinct.tolist()]
    classes = ["" if name in gaps else name for name in classes]
    if all(_FLOAT.fullmatch(name) for name in classes if name):  # pandas' 1.0, NumPy's 1.0e+00
        classes = [name and spelling(float(name)) for name in classes]
    return as_names(classes)[codes]


def as_numbers(values: Any, style: Style | None = None) -> tuple[Array, Array]:
    """Return cells as floats, and the positions of those that are neither numbers nor gaps."""
    style = style or Style()
    plain = cells = np.asarray(values, dtype=object)
    if style.decimal == ",":
        plain = np.array([c.translate(_SWAP) if isinstance(c, str) else c for c in cells], object)
    numbers = pd.Series(pd.to_numeric(plain, errors="coerce")).to_numpy(float, True, np.nan)
    left = np.flatnonzero(np.isnan(numbers))
    codes, distinct = pd.factorize(spellings(cells[left]))
    numbers[left] = np.array([style.read(cell) for cell in distinct])[codes]
    gaps = np.array([style.is_gap(cell) for cell in distinct], dtype=bool)[codes]
    return numbers, left[np.isnan(numbers[left]) & ~gaps]

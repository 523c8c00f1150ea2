"""Open bounds on settings."""

import math
from numbers import Real
from typing import Any

from coufc.core.errors import InputError


def require_above(name: str, value: Any, bound: float) -> None:
    """Refuse a setting that is not a finite number above ``bound``."""
    if isinstance(value, bool) or not (isinstance(value, Real) and bound < float(value) < math.inf):
        raise InputError(f"{name}={value!r} is not allowed. Give a number above {bound:g}.")

"""scikit-learn's conventions for settings, without the seconds that importing it takes."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from coufc.core.errors import InputError


@dataclass(eq=False, repr=False)
class Settings:
    """A dataclass whose fields are its settings, so that ``clone`` and searches work on it."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise InputError(
                    f"{type(self).__name__} has no setting '{name}'. It has {', '.join(known)}."
                )
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        kind = "clusterer" if hasattr(self, "fit_predict") else None
        tags = Tags(kind, TargetTags(required=False), TransformerTags(preserves_dtype=[]))
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _forget_fit(self) -> None:
        """Called first by ``fit``, so that a fit that fails leaves nothing of an earlier one."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _require_fitted(self, attribute: str) -> None:
        if not hasattr(self, attribute):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit first.")

    def _require_number(self, *names: str, least: float = 0, whole: bool = False) -> None:
        for name in names:
            require_number(name, getattr(self, name), least, whole)


def require_number(name: str, value: Any, least: float = 0, whole: bool = False) -> None:
    """Refuse a setting that is not a finite number of at least ``least``."""
    number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (number and math.isfinite(value) and value >= least):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{name}={value!r} is not allowed. Give {kind} of at least {least:g}.")


def require_above(name: str, value: Any, bound: float) -> None:
    """Refuse a setting that is not a finite number above ``bound``."""
    if isinstance(value, bool) or not (isinstance(value, Real) and bound < float(value) < math.inf):
        raise InputError(f"{name}={value!r} is not allowed. Give a number above {bound:g}.")


def draw_seed(random_state: Any) -> int:
    """One integer from an integer, None, a ``Generator`` or a ``RandomState``."""
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    require_number("random_state", random_state, whole=True)
    return int(random_state)


def float_type(dtype: Any) -> np.dtype[Any]:
    for allowed in map(np.dtype, ("float32", "float64")):
        if dtype is not None and any(
            dtype is x or str(dtype) == x for x in (allowed.type, allowed.name)
        ):
            return allowed
    raise InputError(f"dtype={dtype!r} is not allowed. Give 'float32' or 'float64'.")


def specific_counts(n_specific: Any, n_views: int) -> list[int]:
    """One count a view, from a single count or a list of them."""
    counts = list(n_specific) if np.ndim(n_specific) else [n_specific] * n_views
    if len(counts) != n_views:
        raise InputError(f"n_specific lists {len(counts)} counts. Give one, or {n_views}.")
    for count in counts:
        require_number("n_specific", count, whole=True)
    return counts

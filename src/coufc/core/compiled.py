"""Compile kernels with numba, and cache them in a way that many jobs can share.

Numba's own cache keeps an index and numbered files. Two processes that compile different types
at once can take the same number, and a kill between the two writes can revive old code. Here an
entry is one file, named by all that it depends on. A cache that fails only costs a compilation.
"""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numba.extending import is_jitted

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
}
_OWN_SOURCE = Path(__file__).read_bytes()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Any = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written
        compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Read now, so that an edit during a run cannot put old code under the new name.
        self.source = Path(inspect.getfile(function)).read_bytes()
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            entry = pickle.loads(self._path(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return self._impl.rebuild(context, entry)

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._impl.check_cachable(result):
            path = self._path(signature, result.codegen)
            with suppress(InputError), atomic_path(path) as partial:
                partial.write_bytes(dumps(self._impl.reduce(result)))

    def _path(self, signature: Any, codegen: Any) -> Path:
        # A kernel's code includes that of the kernels that it imports.
        called: list[Any] = [
            other for other in self.function.__globals__.values() if is_jitted(other)
        ]
        sources = {getattr(other._cache, "source", b"") for other in called}
        setting = (numba.__version__, codegen.magic_tuple(), str(signature), _OWN_SOURCE)
        digest = hashlib.sha256(repr((setting, sorted({self.source, *sources}))).encode())
        return Path(self.cache_path, f"{self._impl.filename_base}.{digest.hexdigest()[:20]}.nbc")

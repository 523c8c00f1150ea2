"""Compile kernels with numba, and cache them in a way that many jobs can share.

Numba keeps, under a function's name, an index and numbered files. Two processes that compile
different types at once can take the same number, and a kill between the two writes can revive
old code. So each compilation gets a function name of its own, made from all that it depends on:
whoever writes under that name writes the same code. A cache that fails only costs a compilation.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.extending import overload

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_OPTIONS: Any = {
    "nogil": True,
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_OWN_SOURCE = Path(__file__).read_bytes()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function of arrays and numbers on first use. Kernels may call each other."""
    by_kinds: dict[tuple[Any, ...], Callable[..., Any]] = {}

    @wraps(function)
    def call(*args: Any) -> Any:
        # Tells apart all that numba.typeof does, in a tenth of the time.
        kinds = tuple(
            [(a.dtype, a.ndim, a.flags.num) if isinstance(a, np.ndarray) else type(a) for a in args]
        )
        if kinds not in by_kinds:
            by_kinds[kinds] = _compile(call, tuple(map(numba.typeof, args)))
        return by_kinds[kinds](*args)

    # Read now, so that an edit during a run cannot put old code under the new name.
    vars(call)["kernel_source"] = Path(inspect.getfile(function)).read_bytes()
    overload(call, jit_options=_OPTIONS, strict=False)(lambda *args: function)
    return call


@cache
def _compile(call: Any, signature: tuple[Any, ...]) -> Callable[..., Any]:
    function = call.__wrapped__
    # A kernel's code includes that of the kernels that it imports.
    called = [other for other in function.__globals__.values() if inspect.isfunction(other)]
    sources = {getattr(other, "kernel_source", _OWN_SOURCE) for other in [call, _compile, *called]}
    machine = numba.__version__, get_host_cpu_name(), get_host_cpu_features().flatten()
    digest = hashlib.sha256(repr((sorted(sources), signature, machine)).encode()).hexdigest()
    renamed = FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{digest[:20]}"
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(renamed)
        try:
            compiled.compile(signature)
        except (EOFError, UnpicklingError):
            compiled.recompile()  # forgets the damaged entry
            compiled.compile(signature)
    except (OSError, RuntimeError):  # no folder can be written, or the disk is full
        return numba.njit(**_OPTIONS)(renamed)
    return compiled

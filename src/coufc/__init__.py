"""Cluster samples on what several views of them have in common."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coufc.core.version import __version__

if TYPE_CHECKING:
    from coufc.core.errors import InputError
    from coufc.models.coufc import CoUFC
    from coufc.models.saving import load
    from coufc.models.stable import StableCoUFC

__all__ = ["CoUFC", "InputError", "StableCoUFC", "__version__", "load"]

_HOMES = {
    "CoUFC": "coufc.models.coufc",
    "InputError": "coufc.core.errors",
    "StableCoUFC": "coufc.models.stable",
    "load": "coufc.models.saving",
}


def __getattr__(name: str) -> Any:
    # Importing on first use keeps `coufc --help` and the Snakefile quick.
    if name in ("plot", "tl"):
        return import_module(f"coufc.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'coufc' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

"""The registry of methods. A new method is one estimator and one line here."""

import os
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from coufc.core.errors import InputError

if TYPE_CHECKING:
    from coufc.models.base import Estimator


@dataclass(frozen=True)
class Method:
    home: str  # module:Class
    title: str
    reconstructed: bool = False  # the formulas are ours, not the authors'
    axes: tuple[str, ...] = ()  # the settings that the workflow sweeps

    @property
    def label(self) -> str:
        """The name to show to users."""
        return f"{self.title} (reconstructed)" if self.reconstructed else self.title

    def estimator(self) -> type["Estimator"]:
        module, name = self.home.split(":")
        return getattr(import_module(module), name)


METHODS = {
    "stable": Method("coufc.models.stable:StableCoUFC", "StableCoUFC"),
    "coufc": Method("coufc.models.coufc:CoUFC", "CoUFC", axes=("alpha", "beta")),
    "spectral": Method("coufc.models.spectral:Spectral", "Spectral"),
    "bsnmf": Method("coufc.baselines.joint:BSNMF", "BSNMF", axes=("view",)),
    "concatnmf": Method("coufc.baselines.joint:ConcatNMF", "ConcatNMF"),
    "multinmf": Method("coufc.baselines.consensus:MultiNMF", "MultiNMF"),
    "multignmf": Method("coufc.baselines.joint:MultiGNMF", "MultiGNMF"),
    "clfl": Method("coufc.baselines.consensus:CLFL", "CLFL", reconstructed=True),
    "mmnmf": Method("coufc.baselines.consensus:MMNMFRC", "MMNMF-R-C", reconstructed=True),
    "umcfl": Method("coufc.baselines.projection:UMCFL", "UMCFL", reconstructed=True),
    "admfl": Method("coufc.baselines.projection:ADMFL", "ADMFL", reconstructed=True),
}


def build(name: str, **settings: Any) -> "Estimator":
    """Make the estimator of a method."""
    return _method(name).estimator()(**settings)


def name_of(model: "Estimator") -> str:
    """The registry's name for an estimator."""
    homes = {method.home: name for name, method in METHODS.items()}
    lineage = (f"{cls.__module__}:{cls.__name__}" for cls in type(model).__mro__)
    return next(homes[home] for home in lineage if home in homes)


def load(path: str | os.PathLike[str]) -> "Estimator":
    """Read a model that ``save`` wrote. Nothing is unpickled."""
    from coufc.models.saving import load_model

    return load_model(path)


def _method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"The method '{name}' is unknown. Choose from {', '.join(METHODS)}.")
    return METHODS[name]

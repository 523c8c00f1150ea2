"""The registry of methods. A new method is one estimator and one line here."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from coufc.core.errors import InputError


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

    def estimator(self) -> Any:
        """The class, which is imported only now."""
        return resolve_name(self.home)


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


def build(name: str, **settings: Any) -> Any:
    """Make the estimator of a method."""
    if name not in METHODS:
        raise InputError(f"The method '{name}' is unknown. Choose from {', '.join(METHODS)}.")
    return METHODS[name].estimator()(**settings)


def name_of(model: Any) -> str | None:
    """The registry's name for an estimator's class, or for the nearest that it derives from."""
    homes = {method.home: name for name, method in METHODS.items()}
    lineage = (f"{cls.__module__}:{cls.__name__}" for cls in type(model).__mro__)
    return next((homes[home] for home in lineage if home in homes), None)

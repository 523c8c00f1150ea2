"""The registry of methods. A new method is one estimator and one line here."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

from coufc.core.errors import InputError


@dataclass(frozen=True)
class Method:
    home: str  # module:Class
    title: str
    reconstructed: bool = False  # the formulas are ours, not the authors'
    axes: tuple[str, ...] = ()  # the settings that the workflow sweeps
    # What the workflow hands it: normalised "views", those and their "graphs", or the "dataset".
    takes: str = "views"

    @property
    def label(self) -> str:
        """The name to show to users."""
        return f"{self.title} (reconstructed)" if self.reconstructed else self.title

    def estimator(self) -> Any:
        """The class, which is imported only now."""
        return resolve_name(self.home)


_reconstructed = partial(Method, reconstructed=True)

METHODS = {
    "stable": Method("coufc.models.stable:StableCoUFC", "StableCoUFC", takes="dataset"),
    "coufc": Method("coufc.models.coufc:CoUFC", "CoUFC", axes=("alpha", "beta"), takes="graphs"),
    "spectral": Method("coufc.models.spectral:Spectral", "Spectral", takes="dataset"),
    "bsnmf": Method("coufc.baselines.joint:BSNMF", "BSNMF", axes=("view",)),
    "concatnmf": Method("coufc.baselines.joint:ConcatNMF", "ConcatNMF"),
    "multinmf": Method("coufc.baselines.consensus:MultiNMF", "MultiNMF"),
    "multignmf": Method("coufc.baselines.joint:MultiGNMF", "MultiGNMF", takes="graphs"),
    "clfl": _reconstructed("coufc.baselines.consensus:CLFL", "CLFL"),
    "mmnmf": Method(
        "coufc.baselines.consensus:MMNMFRC", "MMNMF-R-C", reconstructed=True, takes="graphs"
    ),
    "umcfl": Method(
        "coufc.baselines.projection:UMCFL", "UMCFL", reconstructed=True, takes="graphs"
    ),
    "admfl": Method(
        "coufc.baselines.projection:ADMFL", "ADMFL", reconstructed=True, takes="graphs"
    ),
}


def build(name: str, **settings: Any) -> Any:
    """Make the estimator of a method."""
    if name not in METHODS:
        raise InputError(f"The method '{name}' is unknown. Choose from {', '.join(METHODS)}.")
    return METHODS[name].estimator()(**settings)


def name_of(model: Any) -> str:
    """The registry's name for an estimator's class, or for a parent with the same settings."""
    homes = {method.home: name for name, method in METHODS.items()}
    lineage = (f"{cls.__module__}:{cls.__name__}" for cls in type(model).__mro__)
    for name in (homes[home] for home in lineage if home in homes):
        if build(name).get_params().keys() == model.get_params().keys():
            return name
    raise InputError(
        f"{type(model).__name__} is not a registered method, so it cannot be saved or reported. "
        "Add it to coufc.methods.METHODS, or pickle it."
    )

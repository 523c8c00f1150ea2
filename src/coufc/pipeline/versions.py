"""The versions of what can change a result's last digits."""

import platform
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from coufc.core.version import __version__

LIBRARIES = (
    *("diptest", "h5py", "matplotlib", "numba", "numpy", "pandas", "plotly"),
    *("scikit-learn", "scipy", "snakemake", "statsmodels"),
)


@cache
def versions() -> dict[str, str | None]:
    return {
        "coufc": __version__,
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "faiss": _version("faiss") or _version("faiss-cpu"),  # conda's name, then PyPI's
    } | {library: _version(library) for library in LIBRARIES}


def _version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None

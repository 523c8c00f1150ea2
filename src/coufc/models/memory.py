"""Refuse a fit that clearly cannot be held in memory."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from coufc.core.errors import InputError

_CHECKED_FROM = 10**8  # bytes


def require_memory(views: Any, n_clusters: int, itemsize: int, copies: int = 2) -> None:
    """Compare a low estimate, made from the shapes alone, with all the memory there is."""
    views = getattr(views, "views", views)
    views = list(views.values()) if isinstance(views, Mapping) else views
    views = views if isinstance(views, list | tuple) else [views]
    # Arrays and frames give their cells as `size`, and sparse matrices their non-zeros.
    shaped = [view for view in views if len(getattr(view, "shape", ())) == 2]
    cells = sum(x.size * (x.sparse.density if hasattr(x, "sparse") else 1) for x in shaped)
    n_samples = max((view.shape[0] for view in shaped), default=0)
    n_features = sum(view.shape[1] for view in shaped)
    # The views and any normalised copy; the factors, their products and K-means' copy.
    needed = copies * itemsize * cells + 4 * itemsize * n_clusters * (n_samples + n_features)
    if needed > _CHECKED_FROM and needed > (available := _memory()):
        raise InputError(
            f"Fitting {n_samples:,} samples x {n_features:,} features needs about "
            f"{needed / 1e9:,.1f} GB of memory or more, but there are {available / 1e9:,.1f} GB. "
            "Store views that are mostly zero as sparse matrices, fit on some of the samples and "
            "predict the rest, or use a larger machine."
        )


def _memory() -> int:
    import psutil

    return min([psutil.virtual_memory().total, *cgroup_limits()])


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits of this process's control groups and of all their parents.

    Slurm puts a job's limit on a parent of the group that its tasks run in.
    """
    with suppress(OSError):  # not Linux
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            name = "memory.limit_in_bytes" if controllers else "memory.max"  # versions 1 and 2
            inner = Path(group.lstrip("/"))
            for folder in (inner, *inner.parents):
                with suppress(OSError, ValueError):  # hidden from a container, or "max"
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())

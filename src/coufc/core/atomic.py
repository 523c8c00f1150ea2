"""Write a file whole or not at all."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from coufc.core.errors import InputError


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it to ``path`` on success."""
    target = Path(path)
    scratch = target.with_name(f".partial-{uuid4().hex[:8]}-{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        if error.errno is None:  # raised by a library, not by the file system
            raise
        raise InputError(
            f"Cannot write '{target}': {os.strerror(error.errno)}. Check that its folder is "
            "writable and that the disk has room, then run again."
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def remove_scratch(target: Path) -> None:
    """Delete what killed writers of ``target`` left behind."""
    for scratch in target.parent.glob(f".partial-????????-{glob.escape(target.name)}"):
        scratch.unlink(missing_ok=True)

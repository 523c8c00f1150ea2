"""Checksums, written as `sha256:DIGITS` or `git-blob:DIGITS`."""

import hashlib
from pathlib import Path


def checksum(path: Path, kind: str = "sha256") -> str:
    """Hash a file. `git-blob` is the id that git gives it, for files known only by that."""
    blob = ("sha1", b"blob %d\0" % path.stat().st_size)
    start = hashlib.new(*(blob if kind == "git-blob" else (kind, b"")), usedforsecurity=False)
    with path.open("rb") as file:
        return f"{kind}:{hashlib.file_digest(file, lambda: start).hexdigest()}"


def matches(path: Path, expected: str) -> bool:
    return checksum(path, expected.partition(":")[0]) == expected

"""Notice a result that was cut short or edited after its job wrote it.

Snakemake takes any file that exists as done. So each job leaves the checksums of its outputs in
`results/<dataset>/.seals/`, and each run starts by checking them.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError
from coufc.download.checksums import checksum

_FOLDER, _SUFFIX = ".seals", ".seal"


def seal(output: Path) -> None:
    with atomic_path(_seal_path(output)) as partial:
        partial.write_bytes(_fingerprint(_files(output)))


def unseal(output: Path) -> None:
    _seal_path(output).unlink(missing_ok=True)


def check_seals(folders: Iterable[Path]) -> None:
    changed = [
        output
        for folder in folders
        for file in sorted((folder / _FOLDER).rglob(f"[!.]*{_SUFFIX}"))
        if _has_changed(output := folder / file.relative_to(folder / _FOLDER).with_suffix(""))
    ]
    if changed:
        raise InputError(
            "These results were cut short or edited after the workflow wrote them. Move away any "
            "that you want to keep, delete the others, and run again:\n"
            + "\n".join(f"  {output}" for output in changed)
        )


def _has_changed(output: Path) -> bool:
    """A seal takes the date of the file that passed, so that a large file is read only once."""
    file = _seal_path(output)
    if not output.exists():
        return False
    files, sealed = _files(output), file.read_bytes()
    date = max(path.stat().st_mtime_ns for path in files or [output])
    if file.stat().st_mtime_ns == date and sealed.startswith(_size(files)):
        return False
    if sealed != _fingerprint(files):
        return True
    with suppress(OSError):  # the results may be read-only
        os.utime(file, ns=(date, date))
    return False


def _seal_path(output: Path) -> Path:
    results, dataset, *rest = output.parts
    return Path(results, dataset, _FOLDER, *rest).with_name(output.name + _SUFFIX)


def _files(output: Path) -> list[Path]:
    return sorted(output.glob("[!.]*")) if output.is_dir() else [output]


def _size(files: list[Path]) -> bytes:
    return b"%d bytes\n" % sum(file.stat().st_size for file in files)


def _fingerprint(files: list[Path]) -> bytes:
    return _size(files) + "".join(f"{checksum(file)}\n" for file in files).encode()

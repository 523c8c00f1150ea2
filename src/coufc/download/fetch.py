"""Get one file from a mirror folder or from its address."""

import glob
import shutil
import time
from pathlib import Path

import requests

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError
from coufc.download.checksums import matches

ATTEMPTS = 3
TIMEOUT = 20  # seconds of silence, after which an attempt is given up
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


class _NotFetchedError(Exception):
    """Says why, in words that complete 'cannot get the file: ...'."""


def fetch_all(
    files: dict[str, dict[str, str]], folder: Path, mirror: Path | None = None, pause: float = 1.0
) -> None:
    """Make sure that `folder` holds each file, with the right checksum.

    Parameters
    ----------
    files : dict
        Maps a file name to its ``url`` and ``checksum``.
    mirror : Path, optional
        A folder to search by file name, subfolders included, in place of the network.
    pause : float
        Seconds to wait before the second attempt; the wait doubles from there.
    """
    for name, source in files.items():
        target = folder / name
        if target.exists():
            if not matches(target, source["checksum"]):
                raise InputError(
                    f"{target} is not the expected file: its checksum is not {source['checksum']}. "
                    f"Delete it, or replace it with a fresh copy of {source['url']}."
                )
            continue
        folder.mkdir(parents=True, exist_ok=True)
        try:
            if mirror is None:
                _download(source["url"], source["checksum"], target, pause)
            else:
                _copy_from_mirror(mirror, source["checksum"], target)
        except _NotFetchedError as reason:
            absent = [other for other in files if not (folder / other).exists()]
            by_hand = "".join(f"\n  {files[n]['url']}\n    as {folder / n}" for n in absent)
            raise InputError(
                f"Cannot get {name}: {reason}. Get it by hand and run again. Save{by_hand}"
            ) from None


def _copy_from_mirror(mirror: Path, expected: str, target: Path) -> None:
    if not mirror.is_dir():
        raise _NotFetchedError(f"the mirror {mirror} is not a folder")
    candidates = sorted(path for path in mirror.rglob(glob.escape(target.name)) if path.is_file())
    if not candidates:
        raise _NotFetchedError(f"the mirror {mirror} has no file of that name")
    source = next((path for path in candidates if matches(path, expected)), None)
    if source is None:
        raise _NotFetchedError(f"the mirror's copy, {candidates[0]}, has the wrong checksum")
    with atomic_path(target) as partial:
        shutil.copyfile(source, partial)


def _download(url: str, expected: str, target: Path, pause: float) -> None:
    for attempt in range(ATTEMPTS):
        if attempt:
            time.sleep(pause * 2 ** (attempt - 1))
        try:
            _download_once(url, expected, target)
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", None)
            reason = f"the server answered {status}"
            if status not in _WORTH_RETRYING:
                raise _NotFetchedError(reason) from None
        except requests.RequestException as error:
            reason = f"the connection failed ({type(error).__name__})"
        except _NotFetchedError as error:
            reason = str(error)
        else:
            return
    raise _NotFetchedError(f"{reason}, in the last of {ATTEMPTS} attempts")


def _download_once(url: str, expected: str, target: Path) -> None:
    with requests.get(url, stream=True, timeout=TIMEOUT) as response:
        response.raise_for_status()
        with atomic_path(target) as partial:
            with partial.open("wb") as file:
                file.writelines(response.iter_content(1 << 20))
            if not matches(partial, expected):
                raise _NotFetchedError("what the server sent has the wrong checksum")

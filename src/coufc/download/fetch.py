"""Get one file from a mirror folder or from its address."""

import glob
import gzip
import shutil
import zlib
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import HTTPError

from coufc.core.atomic import atomic_path
from coufc.core.errors import InputError
from coufc.download.checksums import matches

ATTEMPTS = 3
TIMEOUT = 20  # seconds of silence, after which an attempt is given up
LONGEST_WAIT = 300  # seconds, whatever a server's Retry-After asks
_AS_IT_IS = {"Accept-Encoding": "identity"}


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
        Scales the growing wait between attempts, where the server names none.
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
    """urllib3 retries until an answer begins, and this loop if the answer is then no good."""
    retry = Retry(
        ATTEMPTS - 1,
        status_forcelist=(408, 429, 500, 502, 503, 504),
        raise_on_status=False,
        backoff_factor=pause,
        retry_after_max=LONGEST_WAIT,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        for _ in range(ATTEMPTS):
            try:
                response = session.get(url, headers=_AS_IT_IS, stream=True, timeout=TIMEOUT)
            except requests.RequestException as error:
                raise _NotFetchedError(f"the connection failed ({type(error).__name__})") from None
            with response:
                if not response.ok:
                    raise _NotFetchedError(f"the server answered {response.status_code}")
                try:
                    return _save(response, expected, target)
                except HTTPError as error:
                    reason = f"the connection failed ({type(error).__name__})"
                except (_NotFetchedError, gzip.BadGzipFile, EOFError, zlib.error):
                    reason = "what the server sent has the wrong checksum"
    raise _NotFetchedError(f"{reason}, in the last of {ATTEMPTS} attempts")


def _save(response: requests.Response, expected: str, target: Path) -> None:
    """Servers say `Content-Encoding: gzip` of what they packed, but also of a stored .gz file."""
    with atomic_path(target) as partial:
        with partial.open("wb") as file:
            file.writelines(response.raw.stream(decode_content=False))
        if "gzip" in response.headers.get("Content-Encoding", "") and not matches(
            partial, expected
        ):
            with (
                atomic_path(partial) as plain,
                gzip.open(partial) as packed,
                plain.open("wb") as file,
            ):
                shutil.copyfileobj(packed, file)
        if not matches(partial, expected):
            raise _NotFetchedError

"""What a result records of its making, and whether that is still what the config asks for.

Beside each job's output lies a hidden record: its settings, the checksums of its inputs, of the
code that it loaded and of its outputs, and the libraries' versions. Dates play no part, and nor
does `.snakemake/`, so results may be copied, archived or moved.
"""

import hashlib
import json
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from os.path import relpath
from pathlib import Path
from typing import Any

from coufc.core.atomic import atomic_path, remove_scratch
from coufc.download.checksums import checksum
from coufc.pipeline.versions import versions

PACKAGE = Path(__file__).parents[1]
REMEMBERED = Path(".snakemake/checksums")
REMEMBERED_FROM = 1 << 20  # bytes

# Read before a job imports its code, so that an edit while it runs is not taken for what ran.
_CODE = {
    file.relative_to(PACKAGE).as_posix(): checksum(file)
    for file in PACKAGE.rglob("*.*")
    if file.is_file() and not {"__pycache__", "template"} & set(file.relative_to(PACKAGE).parts)
}


@dataclass(eq=False)
class Job:
    """One step of the plan, known by its first output."""

    script: Path
    output: str
    inputs: dict[str, Any]  # paths, or lists of them
    settings: dict[str, Any] = field(default_factory=dict)
    parts: list["Job"] = field(default_factory=list)  # it runs those that are out of date
    watched: list[str] = field(default_factory=list)  # inputs that are not named to Snakemake
    optional: list[str] = field(default_factory=list)  # outputs that not every data set has

    @property
    def files(self) -> list[str]:
        lists = ([given] if isinstance(given, str) else given for given in self.inputs.values())
        return [file for files in lists for file in files]

    @property
    def record_file(self) -> Path:
        return Path(self.output).with_name(f".{Path(self.output).name}.record")

    def record(self) -> dict[str, Any]:
        try:
            return json.loads(self.record_file.read_bytes())
        except (OSError, ValueError):
            return {}

    def is_current(self) -> bool:
        """Whether it would be given what it was given then, and its outputs are as it left them."""
        if not (record := self.record()):
            return False
        parts = zip(self.parts, record["parts"], strict=False)
        return (
            record["given"] == self.given()
            and record["code"].items() <= _CODE.items()
            and all(content(file) == made for file, made in self._outputs().items())
            and all(content(Path(part.output)) in (made, None) for part, made in parts)
        )

    def edited(self) -> list[Path]:
        """The outputs that are there, but not as the job left them."""
        return [file for file, made in self._outputs().items() if content(file) not in (made, None)]

    def given(self) -> dict[str, Any]:
        return {
            "script": _script_checksum(self.script),
            # As text, because the order of the views matters.
            "settings": json.dumps([self.settings, *(part.settings for part in self.parts)]),
            "inputs": [content(Path(file)) for file in (*self.files, *self.watched)],
        }

    def forget(self, outputs: Iterable[str] = ()) -> None:
        """Clear away the last run's record and files, and what a killed run left."""
        earlier = [file for file in self._outputs() if file.parent == self.record_file.parent]
        for file in (*filter(Path.is_file, earlier), self.record_file):
            file.unlink(missing_ok=True)
        for file in (self.record_file, *map(Path, outputs)):
            remove_scratch(file)

    def remember(self, given: dict[str, Any], outputs: Iterable[str], message: str = "") -> None:
        folder, code, made_with = self.record_file.parent, _loaded_code(), {}
        for part in self.parts:
            code |= (own := part.record())["code"]
            made_with[relpath(part.output, folder)] = own["versions"][Path(part.output).name]
        names = {relpath(file, folder): content(Path(file)) for file in outputs}
        record: dict[str, Any] = {
            "given": given,
            "code": code,
            "outputs": names,
            "message": message,
        }
        record["parts"] = [content(Path(part.output)) for part in self.parts]  # may be deleted
        record["versions"] = made_with or dict.fromkeys(names, versions())
        with atomic_path(self.record_file) as partial:
            partial.write_text(json.dumps(record, indent=1))

    def _outputs(self) -> dict[Path, str]:
        made = self.record().get("outputs", {})
        return {self.record_file.parent / name: made[name] for name in made}


def content(path: Path) -> str | None:
    """The checksum of a file, or of a folder's files; None if it is not there."""
    if path.is_dir():
        files = sorted(filter(Path.is_file, path.rglob("[!.]*")))
        return _digest([(relpath(file, path), content(file)) for file in files])
    if not path.exists():
        return None
    status = path.stat()
    if status.st_size < REMEMBERED_FROM:
        return checksum(path)
    # Every write moves ctime, and no program can set it back.
    state = (path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = REMEMBERED / _digest(state)
    with suppress(OSError):
        if (known := note.read_text()).endswith("\n"):
            return known.strip()
    settled = time.time() - status.st_ctime > 2  # else a write may follow within the clock's tick
    found = checksum(path)
    if settled:
        with suppress(OSError):
            REMEMBERED.mkdir(exist_ok=True)
            note.write_text(f"{found}\n")
    return found


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


_script_checksum = cache(checksum)


def _loaded_code() -> dict[str, str]:
    """This process's modules of the package, and the templates of their subpackages."""
    modules = (module for name, module in list(sys.modules.items()) if name.startswith("coufc."))
    loaded = {Path(relpath(str(module.__file__), PACKAGE)).as_posix() for module in modules}
    packages = {name.split("/")[0] for name in loaded}
    return {
        name: _CODE[name]
        for name in sorted(_CODE)
        if name in loaded or (not name.endswith(".py") and name.split("/")[0] in packages)
    }

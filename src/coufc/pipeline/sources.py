"""Which files a data set is read from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coufc.core.errors import InputError
from coufc.pipeline import paths

READER_OPTIONS = (
    "select",
    "layer",
    "complete",
    "id_column",
    "header",
    "drop",
    "features",
    "transpose",
)


@dataclass
class Source:
    arguments: dict[str, Any]  # of read_dataset
    files: list[str]  # all that the reader may open
    downloads: dict[str, dict[str, str]] = field(default_factory=dict)


def find_source(name: str, entry: dict[str, Any], home: Path) -> Source:
    """Turn a `datasets:` entry into paths, and refuse one that names no existing file."""
    if ("views" in entry) == ("file" in entry):
        raise InputError(f"datasets.{name}: Give either `views` or `file`.")
    downloads = entry.get("download", {})
    folder = paths.SOURCE.format(dataset=name)
    files = [f"{folder}/{file}" for file in downloads]

    def find(text: str) -> str | None:
        if text in downloads:
            return f"{folder}/{text}"
        path = None if downloads else locate(text, home)
        if path is None:
            return None
        files.extend(map(str, _files_behind(path)))
        return str(path)

    def require(key: str, text: str) -> str:
        if found := find(text):
            return found
        where = "is not listed under `download`" if downloads else f"is not in {Path.cwd()}"
        raise InputError(f"datasets.{name}.{key}: The file {text!r} {where}. Correct the path.")

    arguments = {option: entry[option] for option in READER_OPTIONS if option in entry}
    views = entry.get("views", [])
    if isinstance(views, dict):
        arguments["files"] = {view: require(f"views.{view}", file) for view, file in views.items()}
    else:
        key = "views" if views else "file"
        arguments["files"] = [require(key, file) for file in views or [entry["file"]]]
    if labels := entry.get("labels"):
        file, _, column = labels.rpartition(":")
        if found := find(labels):
            labels = found
        elif file and (found := find(file)):
            labels = f"{found}:{column}"
        arguments["labels"] = labels  # otherwise the name of a variable or column
    return Source(arguments, sorted(set(files)), downloads)


def locate(text: str, home: Path) -> Path | None:
    """Look in the working folder, then beside the Snakefile."""
    given = Path(text).expanduser()
    return next((path for path in (given, home / given) if path.exists()), None)


def _files_behind(path: Path) -> list[Path]:
    """A file itself, and for Matrix Market the lists of names that lie beside it."""
    if not path.is_dir() and ".mtx" not in path.suffixes:
        return [path]
    from coufc.read import market

    matrix = market.matrix_in_folder(path) if path.is_dir() else path
    return [matrix, *market.name_lists(matrix)]

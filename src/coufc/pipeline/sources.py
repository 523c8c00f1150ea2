"""Which files a data set is read from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coufc.core.errors import InputError

READER_OPTIONS = (
    *("select", "layer", "complete", "id_column", "header"),
    *("drop", "features", "transpose", "categories", "missing", "decimal"),
)


@dataclass
class Source:
    arguments: dict[str, Any]  # of read_dataset
    files: list[str]  # all that it may open
    design: dict[str, Any]  # the arguments of Design.read
    sheets: list[str]  # all that this may open


def find_source(name: str, entry: dict[str, Any], home: Path, fetched: str, module: bool) -> Source:
    """Turn a `datasets:` entry into paths. Downloads will be in the folder `fetched`."""
    if ("views" in entry) == ("file" in entry):
        raise InputError(f"datasets.{name}: Give either `views` or `file`.")
    downloads = entry.get("download", {})

    def find(text: str, is_path: bool) -> str | None:
        if text in downloads:
            return f"{fetched}/{text}"
        if path := locate(text, home):
            return str(path)
        return text if module and is_path else None  # another rule may have yet to make it

    def require(key: str, text: str) -> str:
        if found := find(text, True):
            return found
        where = "is not listed under `download`" if downloads else f"is not in {Path.cwd()}"
        raise InputError(f"datasets.{name}.{key}: The file {text!r} {where}. Correct the path.")

    def opened(files: list[str]) -> list[str]:
        behind = (str(other) for file in files for other in _files_behind(Path(file)))
        return sorted({fetched if file.startswith(f"{fetched}/") else file for file in behind})

    arguments = {option: entry[option] for option in READER_OPTIONS if option in entry}
    views = entry.get("views", [])
    if isinstance(views, dict):
        arguments["files"] = {view: require(f"views.{view}", file) for view, file in views.items()}
        files = list(arguments["files"].values())
    else:
        key = "views" if views else "file"
        files = arguments["files"] = [require(key, file) for file in views or [entry["file"]]]
    label_files = []
    if labels := entry.get("labels"):
        file, _, column = labels.rpartition(":")
        if found := find(labels, "/" in labels and not file):
            labels, label_files = found, [found]
        elif file and (found := find(file, "/" in file)):
            labels, label_files = f"{found}:{column}", [found]
        arguments["labels"] = labels  # otherwise the name of a variable or column
    design: dict[str, Any] = {key: entry[key] for key in ("batch", "survival") if key in entry}
    if "samples" in entry:
        design["samples"] = require("samples", entry["samples"])
        sheets = [design["samples"]]
    else:
        sheets = design["files"] = files  # one of them may hold a sheet
    return Source(arguments, opened(files + label_files), design, opened(sheets))


def locate(text: str, home: Path) -> Path | None:
    """Look in the working folder, then beside the Snakefile."""
    given = Path(text).expanduser()
    return next((path for path in (given, home / given) if path.exists()), None)


def _files_behind(path: Path) -> list[Path]:
    """A file itself, and for Matrix Market the lists of names that lie beside it."""
    if not (path.is_dir() or (".mtx" in path.suffixes and path.exists())):
        return [path]
    from coufc.read import market

    matrix = market.matrix_in_folder(path) if path.is_dir() else path
    return [matrix, *market.name_lists(matrix).values()]

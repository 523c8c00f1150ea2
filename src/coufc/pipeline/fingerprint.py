"""Fingerprints of source code and input files, by which a job knows that it is out of date."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from coufc.download.checksums import checksum

SOURCE_ROOT = Path(__file__).parents[2]
HASHED_UP_TO = 16 << 20  # bytes; the check is made at every start, so it must stay quick

# An import by a computed name may load any module of the package that it names.
_IMPORT_BY_NAME = re.compile(r'import_module\(f"(coufc[\w.]*)\.\{')


def source_files(roots: Iterable[Path], skip: Iterable[tuple[str, str]] = ()) -> set[Path]:
    """The given files, and every module of this package that they import, directly or not.

    `skip` holds pairs of a module and a package or module that it is known not to call here.
    """
    skipped = [(module_file(module), f"{other}.") for module, other in skip]
    found: set[Path] = set()
    waiting = list(roots)
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            unused = tuple(prefix for importer, prefix in skipped if importer == path)
            waiting += [file for name, file in _imports(path) if not f"{name}.".startswith(unused)]
    return found


def code_fingerprint(roots: Iterable[Path], skip: Iterable[tuple[str, str]] = ()) -> str:
    """Hash `source_files`, by content alone, so that moving the project reruns nothing."""
    digests = sorted(_digest(path) for path in source_files(roots, skip))
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


def file_stamp(path: Path) -> str:
    """Notice a changed input even if it carries an old date, which Snakemake alone would miss."""
    status = path.stat()
    if status.st_size <= HASHED_UP_TO:
        return checksum(path)
    return f"{status.st_size} bytes at {status.st_mtime_ns}"


@cache
def module_file(name: str) -> Path | None:
    """The source of a module of this package; None if the name is anything else."""
    if name.partition(".")[0] != "coufc":
        return None
    stem = SOURCE_ROOT.joinpath(*name.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@lru_cache(maxsize=8)  # keeping every tree would slow each garbage collection after it
def syntax_tree(path: Path) -> ast.Module:
    return ast.parse(path.read_bytes(), path)


@cache
def _digest(path: Path) -> str:
    return checksum(path)


@cache
def _imports(path: Path) -> list[tuple[str, Path]]:
    names = list(_imported_names(syntax_tree(path).body))
    for package in _IMPORT_BY_NAME.findall(path.read_text(encoding="utf-8")):
        modules = SOURCE_ROOT.joinpath(*package.split(".")).glob("*.py")
        names += [f"{package}.{module.stem}" for module in modules]
    return [(name, file) for name in names if (file := module_file(name))]


def _imported_names(statements: Iterable[ast.AST]) -> Iterator[str]:
    """Every module that the statements import at run time, inside functions too."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if module_file(submodule) else node.module
        elif not (isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"):
            for part in ("body", "orelse", "handlers", "finalbody", "cases"):
                yield from _imported_names(getattr(node, part, ()))

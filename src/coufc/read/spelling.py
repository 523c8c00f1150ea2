"""Recognise one sample under two spellings.

What a known program does to an id is undone. Ids that are merely alike stop the run.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read.parts import listing

_TCGA = re.compile(r"tcga[-._]\w\w[-._]\w{4}([-._].*)?", re.I)
_PATIENT, _SAMPLE = 12, 15  # the lengths of TCGA's barcodes
_FILE = re.compile(
    r"(.*[/\\])?(.+?)([._]?Aligned.*|[._]sorted|[._]dedup)?\.(bam|sam|cram|cel|raw|mzml)(\.gz)?",
    re.I,
)
_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_RETYPED = re.compile(rf"\d+-({_MONTH})(-\d+)?|({_MONTH})-\d+|\d[.,]\d+E\+\d+")
_SPELL_ALIKE = (
    "Spell its id the same way in every file, or give two samples ids that differ in more than "
    "case, punctuation and leading zeros"
)


def _plain(name: str) -> str:
    with suppress(UnicodeError):  # UTF-8 that a spreadsheet took for Windows-1252
        name = name.encode("cp1252").decode()
    name = re.sub("[\u200b-\u200f\u2060\ufeff\xad]", "", unicodedata.normalize("NFKC", name))
    name = re.sub("[\u2010-\u2015\u2212]", "-", " ".join(name.split()))
    return re.sub(r"^(\d+)\.0$", r"\1", name)


def _made_by_r(name: str) -> str:
    return re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}")


def _without_file(name: str) -> str:
    return match[2] if (match := _FILE.fullmatch(name)) else name


def _barcode(name: str, length: int) -> str:
    return re.sub("[._]", "-", name[:length].upper()) if _TCGA.fullmatch(name) else name


def _loose(name: str) -> str:
    """Without case, punctuation, accents or leading zeros."""
    name = re.sub(r"^x(?=\d)|[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", name):
        return name.rstrip("0")
    return " ".join(piece.lstrip("0") for piece in re.findall(r"[^\W\d_]+|\d+|\+|^-", name)) or name


def count_shared(first: Array | None, second: Array | None, exactly: bool = False) -> int:
    """How many ids two lists share, in any spelling if none agree exactly."""
    if first is None or second is None:
        return 0
    if np.array_equal(first, second):
        return len(first)
    exact = len(set(first.tolist()).intersection(second.tolist()) - {""})
    if exact or exactly:
        return exact
    return len(rough(first[:3000]) & rough(second[:3000]) - {""})


def rough(ids: Array | list[str]) -> set[str]:
    return {_loose(_barcode(_without_file(name), _PATIENT)) for name in map(str, ids)}


def respell(
    ids: Array, known: list[str], source: str, others: str, may_share: bool = False
) -> tuple[Array, list[str]]:
    """Spell `ids` as `known` does, with notes. If `may_share`, two may become one known id."""
    own = ids.tolist()
    notes: list[str] = []
    mine, theirs = _apart(own, known)
    if not mine or not theirs:
        return ids, notes
    length = min([_SAMPLE, *(len(name) for name in mine + theirs if _TCGA.fullmatch(name))])
    ways: dict[str, Callable[[str], str]] = {
        "spaces, invisible marks or encoding": _plain,
        "the length or punctuation of TCGA barcodes": partial(_barcode, length=length),
        "a file's folder and ending": _without_file,
        "what R's make.names changes": _made_by_r,
        "": _loose,
    }
    for way, key in ways.items():
        by_key = {key(name): name for name in theirs}
        pairs = {name: by_key[key(name)] for name in mine if key(name) in by_key}
        if key is _made_by_r:  # R changes a whole file, and one pair could be chance
            is_made = any(all(key(name) == name for name in side) for side in (own, known))
            pairs = pairs if is_made and len(pairs) > 1 else {}
        if not pairs:
            continue
        counts = Counter(map(key, set(known))), Counter(() if may_share else map(key, set(own)))
        for name, twin in pairs.items():
            if not way or max(count[key(name)] for count in counts) > 1:
                alike = listing(dict.fromkeys(n for n in own + known if key(n) == key(name)), 4)
                remedy = f"Keep one of {alike} in each file" if way else _SPELL_ALIKE
                raise InputError(
                    f"'{twin}' in {others} and '{name}' in {source} look like one sample. {remedy}."
                )
        notes.append(
            f"Matched {len(pairs)} id(s) of {source} with those of {others} that differ only in "
            f"{way}, such as '{name}' with '{twin}'."
        )
        own = [pairs.get(name, name) for name in own]
        mine, theirs = _apart(own, known)
    retyped = [next(filter(_RETYPED.fullmatch, side), "") for side in (mine, theirs)]
    if mine and theirs and any(retyped) and not all(retyped):
        raise InputError(
            f"Of {source} and {others}, one has the id '{max(retyped)}', which a spreadsheet may "
            f"have made a date or a number, and so one sample could become two. {_SPELL_ALIKE}."
        )
    return np.array(own), notes


def _apart(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    shared = set(first).intersection(second)
    return [name for name in first if name not in shared], [n for n in second if n not in shared]


def rows_by_id(
    cells: Array, candidates: list[Array], samples: Array, source: str
) -> tuple[int, Array, list[str]]:
    """Which candidate holds the ids, each sample's row (-1 for none), and notes."""

    def fit(at: int) -> tuple[int, ...]:
        ids = candidates[at]
        exact = len(set(ids.tolist()).intersection(samples.tolist()))
        return exact, count_shared(ids, samples), len(set(ids.tolist())), ids.itemsize

    best = max(range(len(candidates)), key=fit) if len(candidates) > 1 else 0
    ids = candidates[best]
    wanted, notes = respell(samples, ids.tolist(), "the views", source, may_share=True)
    index = pd.Index(ids)
    rows = np.flatnonzero(index.isin(wanted))
    if not len(rows):
        raise InputError(
            f"{source} and the views have no sample ids in common: it has {listing(ids, 3)} and "
            f"they have {listing(samples, 3)}. Spell each sample's id the same way in every file."
        )
    if not index[rows].is_unique:
        rows = rows[~pd.DataFrame(cells[rows]).assign(id=ids[rows]).duplicated().to_numpy()]
    if len(twice := ids[rows][index[rows].duplicated()]):
        raise InputError(f"{source}: duplicate id '{twice[0]}', in rows that differ. Keep one.")
    found = index[rows].get_indexer(wanted)
    return best, np.where(found < 0, -1, rows[found]), notes

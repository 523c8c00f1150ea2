"""Every decision about what a table's cells are. In each list, the first rule that holds decides.

A verdict of ASK stops the run with the rule's words, which name the option that settles it.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import is_text, is_whole, spread
from coufc.read.evidence import Axes, is_joined, is_series, is_wordy

Role = Enum("Role", "IDS LABELS FEATURE CATEGORIES SAMPLE OUT ASK")
IDS, LABELS, FEATURE, CATEGORIES, SAMPLE, OUT, ASK = Role
STRONG, TURN, ASK_AT = 3, 2, 1  # weights, for the question of where the samples are


class Rule(NamedTuple):
    verdict: Any
    holds: Callable[[Any], Any]
    words: str = ""  # for the user, with {shown} and {option} from the evidence


def decide(rules: list[Rule], evidence: Any) -> tuple[Any, str]:
    """The verdict, and a note for the user if the rule has one."""
    rule = next(rule for rule in rules if rule.holds(evidence))
    fields = {key: getattr(evidence, key) for key in ("shown", "option") if key in rule.words}
    note = rule.words and f"{evidence.source}: {rule.words.format(**fields)}"
    if rule.verdict is ASK:
        raise InputError(note)
    return rule.verdict, note


def _always(evidence: Any) -> bool:
    return True


# Is the first row a header? The evidence is a `Top`.
_NUMBERS = "took the first row of numbers as the header."
_ROW_OR_HEADER = (
    "the first row, {shown}, could be a header or data. Say which with --header yes or --header no."
)
HEADER = [
    Rule(True, lambda t: t.options.header),
    Rule(False, lambda t: t.options.header is False),
    Rule(True, lambda t: t.lacks_corner and (is_text(t.ids[0]) or is_series(t.first))),
    Rule(True, lambda t: is_wordy(t.first, t.body, without_numbers=True) or t.has_named_corner),
    Rule(False, lambda t: not t.body),
    Rule(True, lambda t: not t.corner and (t.has_row_names or t.counts_up()), _NUMBERS),
    Rule(True, lambda t: is_joined(t.head) and t.head[:-1] != t.rest[0][:-1], _NUMBERS),
    Rule(True, lambda t: t.is_spectrum(), _NUMBERS),
    Rule(True, lambda t: t.counts_up() and t.whole_share_below() < 0.5, _NUMBERS),
    Rule(False, lambda t: len(t.head) < 3 or not t.is_numbering),
    Rule(ASK, lambda t: like_samples(t.ids) == -STRONG and t.corner.islower(), _ROW_OR_HEADER),
    Rule(ASK, lambda t: t.counts_up(from_over=100), _ROW_OR_HEADER),
    Rule(ASK, lambda t: len(t.body) >= 10 and t.whole_share_below() < 0.05, _ROW_OR_HEADER),
    Rule(False, _always),
]

# Which is the decimal mark? The evidence is `Marks`.
_THOUSANDS = "took the mark in numbers such as {shown} to separate thousands."
_WHICH_MARK = (
    "the mark in numbers such as {shown} could begin a fraction or separate thousands. Say which "
    "is the decimal mark with --decimal point or --decimal comma. Save a sample sheet as .xlsx, or "
    "without thousands marks."
)
DECIMAL = [
    Rule(".", lambda m: m.options.decimal == "point"),
    Rule(",", lambda m: m.options.decimal == "comma"),
    Rule(",", lambda m: m.sure[","] > m.sure["."]),
    Rule(".", lambda m: m.sure["."]),
    Rule(".", lambda m: m.thousands[","] >= 5 and m.separator != ";", _THOUSANDS),
    Rule(",", lambda m: m.thousands["."] >= 5 and m.separator == ";", _THOUSANDS),
    Rule(ASK, lambda m: m.thousands.total() >= (1 if m.separator == ";" else 5), _WHICH_MARK),
    Rule(ASK, lambda m: m.separator == ";" and m.either["."], _WHICH_MARK),
    Rule(",", lambda m: m.separator == ";"),
    Rule(ASK, lambda m: m.either[","], _WHICH_MARK),
    Rule(".", _always),
]

# What is a column? The evidence is a `Column`. Of several with ids or labels, the best is used.
_NAMESAKE = "took {shown} as a feature, not as ids or labels."
_KEEP = " If it is a feature, add --features {option}."
_NO_FEATURE = "left out {shown}, which is not a feature."
_OF_SAMPLES = "left out {shown}, which describes the samples."
_IDS_OR_FEATURE = (
    "{shown} could hold the rows' ids, or be a feature. Say which with --id-column first, or "
    "with --features {option} or --id-column none."
)
_IS_IT_CLASSES = (
    "{shown} could hold known classes, or be a feature like the others. Say which with "
    "--labels {option} or --features {option}."
)
_WHOLE_NUMBERS = (
    "took the first column, of distinct whole numbers, as a feature. If it holds ids, say so "
    "with --id-column first."
)
# What PLINK and mothur write beside the ids, by a name that their header begins with.
_BOOKKEEPING = {"IID": ("FID", "PAT", "MAT", "SEX", "PHENOTYPE"), "numOtus": ("label", "numOtus")}
_BY_OPTION = [
    Rule(CATEGORIES, lambda c: c.name in c.options.categories),
    Rule(CATEGORIES, lambda c: c.name in c.options.known_categories),
    Rule(LABELS, lambda c: c.is_given_labels),
    Rule(FEATURE, lambda c: c.name in c.options.features and not c.is_text),
]
_BY_NAME = [
    Rule(OUT, lambda c: c.means(names.READ_COUNTER) and c.table.counts_reads, _NO_FEATURE),
    Rule(FEATURE, lambda c: c.is_count and not c.may_be_classes, _NAMESAKE),
    Rule(ASK, lambda c: c.is_count and c.values.max() > 1, _IS_IT_CLASSES),
    Rule(ASK, lambda c: c.holds_classes and 20 <= len(c.values) < 2 * c.n_distinct, _IS_IT_CLASSES),
    Rule(LABELS, lambda c: c.holds_classes),
]
_TEXT_ON_REQUEST = Rule(CATEGORIES, lambda c: c.is_text and c.grid.name in c.options.categories)
COLUMN = [
    # What the user says, but for a first column of ids whose name a feature may share.
    Rule(IDS, lambda c: c.is_chosen),
    Rule(IDS, lambda c: c.rank == 0 and c.means(names.SURE_ID) and (c.is_text or c.is_distinct)),
    Rule(FEATURE, lambda c: c.is_doubtful and c.name in c.options.features),
    Rule(IDS, lambda c: c.rank == 0 and c.means(names.ID) and c.is_numbering and not c.is_doubtful),
    *_BY_OPTION,
    # What the name says.
    Rule(IDS, lambda c: c.is_doubtful and like_samples(c.table.header) > 0),
    Rule(ASK, lambda c: c.is_doubtful, _IDS_OR_FEATURE),
    Rule(
        OUT,
        lambda c: any(c.name in _BOOKKEEPING.get(n, ()) for n in c.table.header[:3]),
        _NO_FEATURE,
    ),
    *_BY_NAME,
    Rule(OUT, lambda c: c.is_text and c.means(names.REMARK) and c.rank > 0, _NO_FEATURE),
    Rule(IDS, lambda c: c.means(names.ID) and not c.has_fractions),
    Rule(IDS, lambda c: c.rank < 2 and c.means(names.UNNAMED) and not c.has_fractions),
    Rule(IDS, lambda c: c.rank < 3 and c.means(names.ROW_NUMBERS) and c.fills_range and c.rises),
    # Text names the rows if it stands first, or is distinct.
    Rule(IDS, lambda c: c.is_text and c.leads and (c.is_distinct or c.means(names.FEATURE_ID))),
    _TEXT_ON_REQUEST,
    Rule(IDS, lambda c: c.is_text and c.leads and c.rank == 0 and not c.table.names_its_ids),
    Rule(IDS, lambda c: c.is_text and c.is_distinct and c.n >= 5 and all(c.cells_are(r"[^\W\d]"))),
    # What is left is a feature, unless it is a leading column of numbers with no usual name.
    Rule(FEATURE, lambda c: not c.may_be_ids),
    Rule(IDS, lambda c: c.means(names.TIME) and c.rises),
    Rule(IDS, lambda c: c.is_padded),
    Rule(FEATURE, lambda c: not c.is_numbering),
    Rule(ASK, lambda c: c.means(names.RANK) and c.fills_range, _IDS_OR_FEATURE),
    Rule(IDS, lambda c: c.name in c.shared_as or None in c.shared_as),
    Rule(ASK, lambda c: c.may_be_ranks and c.table.has_other_views, _IDS_OR_FEATURE),
    Rule(IDS, lambda c: c.fills_range or c.shared_as),
    Rule(IDS, lambda c: c.means(names.FEATURE_ID)),
    Rule(FEATURE, lambda c: c.n >= 30 and not c.table.has_text_ids, _WHOLE_NUMBERS),
    Rule(FEATURE, _always),
]

# The same for a row, where samples are in columns.
ROW = [
    *_BY_OPTION,
    *_BY_NAME,
    _TEXT_ON_REQUEST,
    Rule(OUT, lambda c: c.at < len(c.grid.beside_header), _OF_SAMPLES),
    Rule(OUT, lambda c: c.at < 2 and c.means(names.KEY) and not len(c.values)),
    Rule(OUT, lambda c: c.is_text and not any(c.cells_are(r"-?\d")), _OF_SAMPLES),
    Rule(FEATURE, lambda c: c.is_deep or like_samples(c.table.header) >= 0),
    Rule(OUT, lambda c: c.means(names.SAMPLE_FACT), _OF_SAMPLES + _KEEP),
    Rule(ASK, lambda c: c.groups_measurements, _IS_IT_CLASSES),
    Rule(FEATURE, _always),
]

# Where features are in rows, is a column a sample? The evidence is an `Aside`.
_SAMPLE_OR_FACT = (
    "{shown} could be a sample, or a fact about the features. Leave it out with --drop {option}, "
    "or keep it with --features {option}."
)
ASIDE = [
    Rule(SAMPLE, lambda a: a.name in a.options.features),
    Rule(OUT, lambda a: a.is_text and (a.is_odd or not any(a.cells_are(r"-?[\d.]+$")))),
    Rule(SAMPLE, lambda a: a.is_known or like_samples([a.name]) > 0),
    Rule(OUT, lambda a: a.means(f"{names.UNNAMED}|{names.ID}") and a.is_odd),
    Rule(OUT, lambda a: a.means(f"{names.FEATURE_ID}|{names.GENOMIC}")),
    Rule(OUT, lambda a: a.means(names.FEATURE_FACT) and not a.is_usual),
    Rule(OUT, lambda a: a.is_odd and (a.is_known is False or a.means(names.SUMMARY))),
    Rule(OUT, lambda a: a.is_odd and a.is_beyond_fact),
    Rule(ASK, lambda a: a.is_odd, _SAMPLE_OR_FACT),
    Rule(SAMPLE, _always),
]

# Where are the samples? Here the verdicts are weights. A lean of TURN or more puts them in
# columns, and one of ASK_AT asks, unless ids that the files share decide; see `orient`.
LIKE_SAMPLES = [
    Rule(STRONG, lambda ids: names.most_are(ids, names.SAMPLE_ACCESSIONS)),
    Rule(-STRONG, lambda ids: names.most_are(ids, names.FEATURE_ACCESSIONS)),
    Rule(-STRONG, names.hold_known_genes),
    Rule(1, lambda ids: names.most_are(ids, names.SAMPLE_WORDS)),
    Rule(-1, lambda ids: names.most_are(ids, names.FEATURE_WORDS) or names.look_like_symbols(ids)),
    Rule(0, _always),
]
SIGNS = [
    Rule(STRONG, lambda a: names.means(a.corner, names.FEATURE_ID)),
    Rule(STRONG, lambda a: sum(names.means(n, names.READ_COUNTER) for n in _ends(a.rows)) > 2),
    Rule(STRONG, lambda a: _are_known(a.rows, a) and not _are_known(a.columns, a)),
    Rule(TURN, lambda a: any(names.means(name, names.GENOMIC) for name in [a.corner, *a.titles])),
    Rule(TURN, lambda a: names.means(a.top_row, "(class|label|group|subtype|condition)e?s?")),
    Rule(-1, lambda a: names.means(a.corner, names.SAMPLE_ID)),
    Rule(-1, lambda a: a.rows is None or _count_from_start(a.rows)),
]


def like_samples(ids: Any) -> int:
    return 0 if ids is None else next(rule.verdict for rule in LIKE_SAMPLES if rule.holds(ids))


def lean(axes: Axes) -> int:
    """How strongly a matrix's own names put its samples in columns. Its values can only ask."""
    signs = sum(rule.verdict for rule in SIGNS if rule.holds(axes))
    by_names = like_samples(axes.columns) - like_samples(axes.rows) + signs
    return by_names or ASK_AT * (axes.has_level_rows and axes.columns is not None)


def _ends(ids: Any) -> list[str]:
    return [] if ids is None else [*ids[:5], *ids[-5:]]


def _are_known(ids: Any, axes: Axes) -> bool:
    return ids is not None and all(name in axes.known_features for name in _ends(ids))


def _count_from_start(ids: Any) -> bool:
    return all(is_whole(name) and int(name) <= 2 * len(ids) for name in spread(ids, 50))

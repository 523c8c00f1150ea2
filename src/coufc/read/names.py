"""What the usual names of columns and variables mean."""

import re
from functools import lru_cache

_SAMPLE = r"sample|obs|barcode|specimen|subject|patient|participant|individual|case|cell|record"
_FEATURE = r"gene|feature|probe|protein|transcript|peptide|metabolite|otu|asv|taxon|peak|variable"
_SUFFIX = r"( ?(ids?|names?|no|nr|num|number|code|barcode|symbol|accession))?"

_SURE_ID = re.compile(rf"ids?|(samples?|obs|barcodes?){_SUFFIX}")
_ID = re.compile(
    rf"({_SAMPLE}|row|doc|document|file|image|item|mouse|animal|donor){_SUFFIX}"
    r"|names?|index|idx|no|nr|key|uuid|identifier|accession|(.* )?ids?"
)
_UNNAMED = re.compile(r"|unnamed \d+|index level \d+")
_FEATURE_ID = re.compile(
    rf"({_FEATURE})s?{_SUFFIX}|(hugo |gene )?symbol|ensembl( gene)?( id)?|id ref"
)
_FEATURE_FACT = re.compile(r"chr(om(osome)?)?|start|end|strand|(gene )?(length|biotype)")
_LABEL = re.compile(
    r"((true|real|gt|class|ground truth|data|all) ?)?(labels?|lables?|class|classes)"
    r"( ?(ids?|names?|true))?|gt|gnd|y|y true|(ground ?)?truths?|targets?|categor(y|ies)"
)
_CLASS_COLUMN = re.compile(
    r"(true )?clusters?|groups?|cell ?types?|subtypes?|species|diagnosis|condition|outcome"
    r"|.* labels?"
)


@lru_cache(2**16)  # each name of a wide table is asked about many times
def words(name: str) -> str:
    """Reduce `Sample_ID`, `sampleID` and `sample.id` to `sample id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.sub(r"[\W_]+", " ", spaced).strip().lower()


def is_unnamed(name: str) -> bool:
    """Whether this is what R and pandas put above row names."""
    return bool(_UNNAMED.fullmatch(words(name))) and (bool(words(name)) or name in ("", "#"))


def surely_names_ids(name: str) -> bool:
    return bool(_SURE_ID.fullmatch(words(name)))


def names_ids(name: str) -> bool:
    return surely_names_ids(name) or bool(_ID.fullmatch(words(name)))


def names_features(name: str) -> bool:
    """Whether a first column of this name lists features, so that samples are in columns."""
    return bool(_FEATURE_ID.fullmatch(words(name)))


def describes_features(name: str) -> bool:
    """Whether this is a column that featureCounts and the like put beside the genes' ids."""
    return names_features(name) or bool(_FEATURE_FACT.fullmatch(words(name)))


def names_times(name: str) -> bool:
    return bool(re.fullmatch(r"(time ?stamp|(date ?)?time|date)( (s|sec|ms|min|h))?", words(name)))


def names_label_variable(name: str) -> bool:
    return bool(_LABEL.fullmatch(words(name).rstrip("0123456789 ")))


def names_label_column(name: str) -> bool:
    return bool(_LABEL.fullmatch(words(name)) or _CLASS_COLUMN.fullmatch(words(name)))


def names_remarks(name: str) -> bool:
    return bool(re.fullmatch(r"(remark|comment|note|description)s?", words(name)))

"""What the usual names mean: those of columns, of samples and of features."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from coufc.read.cells import is_text, is_whole, spread

_SAMPLE = (
    r"sample|obs|barcode|specimen|subject|patient|participant|individual|case|cell|cell line"
    r"|record|row|doc|document|file|image|item|mouse|animal|donor"
)
_MEASURABLE = r"protein|peptide|metabolite|peak|transcript|variable"
_FEATURE = (
    rf"{_MEASURABLE}|gene|feature|probe|probe ?set|otu|asv|taxon|taxa|clade|(mi|sg) ?rna|cp ?g|snp"
    r"|analyte|lipid|pathway"
)
_SUFFIX = r"( ?(ids?|names?|no|nr|num|number|code|barcode|symbol|accession))?"

# Patterns for `means`, which sees `Sample_ID`, `sampleID` and `sample.id` as `sample id`.
UNNAMED = r"|#|unnamed \d+|index level \d+"
ROW_NUMBERS = r"x( \d)?|v1|1|column ?1|level 0|n|no"
SAMPLE_ID = rf"({_SAMPLE})s?{_SUFFIX}"
SURE_ID = rf"ids?|(samples?|obs|barcodes?){_SUFFIX}"
ID = rf"{SURE_ID}|({_SAMPLE}){_SUFFIX}|names?|index|idx|nr|key|uuid|identifier|accession|.* ids?"
FEATURE_ID = (
    rf"({_FEATURE})s?{_SUFFIX}|(hugo |hgnc |mgi |gene )?symbol|(ensembl|entrez)( gene)?( id)?"
    r"|id ref|(hybridization|composite element) ref|(pg )?protein groups?|locus tag"
    r"|(target|tracking|entity stable) id"
)
KEY = rf"{ID}|{FEATURE_ID}"
ID_OR_MEASURE = (
    rf"\w*no|\w+id|cell|index|key|record|probe|seqn|subj|run|well|tube|plot|({_MEASURABLE})s?"
    rf"|({_FEATURE})s"
)
RANK = r".*(rank(ing|ed)?|order|position|plac(e|ing)|standing|percentile|finish)s?( .*)?"
TIME = r"(time ?stamp|(date ?)?time|date)( (s|sec|ms|min|h))?"
VIEW = r"views?|modality|assay type|omics?"
REMARK = r"(remark|comment|note|description)s?"
LABEL = (
    r"((true|real|gt|class|ground truth|data|all) ?)?(labels?|lables?|class|classes)"
    r"( ?(ids?|names?|true))?|gt|gnd|y|y true|(ground ?)?truths?|targets?|categor(y|ies)"
)
LABEL_VARIABLE = rf"({LABEL})[\d ]*"
CLASS = (
    rf"{LABEL}|(true )?clusters?|groups?|cell ?types?|subtypes?|species|diagnosis|condition"
    r"|outcome|.* labels?"
)
KIND = r"digit|letter|type|kind|variety|cultivar|topic|genre|activity"
SAMPLE_FACT = (
    rf"{CLASS}|batch|plate|run|rep(licate)?|sex|gender|age|stage|grade|dose|day|time( ?point)?"
    r"|treatment|response|tissue|(.* )?(type|status)|(pheno|geno)type|lib(rary)? size|size factor"
    r"|eweight|totals?( reads| counts?)?"
)
GENOMIC = (
    r"(gene|protein) ?(names?|symbols?|(bio)?type)|(hugo |hgnc )?symbol|entrez.*|chr(om(osome)?)?"
    r"|detection p ?val.*|mapinfo"
    r"|strand|cytoband|biotype|taxonomy|effective ?length|(row )?m ?z"
)
FEATURE_FACT = (
    rf"{REMARK}|gweight|(.* )?(ids?|start|end|stop|len|length|width|pos|position|coordinate"
    r"|gc|exons|chr(om(osome)?)?|strand"
    r"|peptides|sequences|coverage|score|weight|mass|mw|rt|retention time|base ?mean|ave ?expr"
    r"|log ?2? ?(fc|cpm|fold ?change)|lfc se|stat|[pq] ?val(ue)?|padj|fdr)( .*)?"
    r"|tpm|fpkm|num reads|reads per.*|(est|expected|read) counts?|.*stranded.*"
)
MEASURE = (
    r"\b(max|lfq|avg|raw|norm(ali.ed)?|detection|spectral|unique|intensit(y|ies)|i ?baq|[fr]pkm"
    r"|tpm|cpm|counts?|reads|peptides|signal|beta|pval(ue)?|call|abundances?)\b"
)
READ_COUNTER = (
    r"(x |n )?(no feature|too low a qual|not aligned|alignment not unique|unmapped|multimapping"
    r"|ambiguous)|unassigned .+|unintegrated|ungrouped"
)
SUMMARY = (
    r"(grand )?totals?|all|sum(me)?|mean|average|avg|median|sd|st(d|andard)? ?(dev(iation)?)?|sem"
    r"|var(iance)?|min(imum)?|max(imum)?|count|n|cv"
)
_NOTABLE = "|".join([UNNAMED, ID, SAMPLE_FACT, READ_COUNTER, "[mp]at"])

# Patterns for `most_are`, which sees names as they are written.
SAMPLE_ACCESSIONS = (
    r"(TCGA|TARGET|GTEX|ACH|MB|C3[LN])[-._]\w.*|(GSM|[SED]R[RSX]|SAM[NED]A?)\d{4,}.*"
    r"|(.*[^A-Za-z])?[ACGT]{12,16}[-._]\d+.*|.+\.(?i:bam|sam|cel|raw|mzml|fastq|idat)(\.gz)?"
)
SAMPLE_WORDS = (
    r"(?i)(.*[^a-z])?(sample|patient|subject|donor|mouse|cell|case|control|ctrl|wt|ko|tumou?r"
    r"|normal|(un)?treated|mock|rep|pool|qc|blank)([^a-z].*)?|s[-._]?\d+([-._].*)?|p0\d+"
)
FEATURE_ACCESSIONS = (
    r"ENS[A-Z]{0,4}[GTP]\d{6}.*|(cg|rs|ILMN_|[NX][MRP]_|HMDB|FBgn|WBGene|AT\dG|A_\d\d_P)\d{3,}.*"
    r"|.+_[as]t|(?i:[a-z]{3}[-.](mir|let)[-.].+)|chr\w{1,2}[-:_.]\d+.*|.+\|\d+|[kd]__.+"
    r"|(sp\|)?[OPQ]\d[A-Z\d]{3}\d\|.*|[0-9a-f]{32}|Y[A-P][LR]\d{3}[WC].*|M\d\d+T\d\d+"
    r"|(TRINITY_DN|MSTRG\.|X?LOC_?|LOC_Os|Solyc|Zm0000|GO:)\d{2,}.*|[ACGT]{40,}"
    r"|(?i:gene|probe|z?otu|asv|protein|feature|metabolite|peak|transcript)[-._ ]?\d+"
)
FEATURE_WORDS = r"(?i)(g|f|pc|dim|var|feat|prot|lipid|marker|factor)[-._ ]?\d+"
_SYMBOL = re.compile(r"([A-Z][A-Za-z]{1,6})\d{1,3}[A-Za-z]{0,2}\d{0,2}|([A-Z]{3,7})")
_GENE_FAMILY = re.compile(
    r"(?i)(RP[LS]|ZNF|ZFP|SLC|KRT|COL|TMEM|FAM|CD|IL|CCL|CXCL|CYP|ABC[A-G]|HOX[A-D]|LINC|ATP|FOX.)"
    r"\d.*|(HLA|MT)[-.].+|(A1BG|A2M|ACTB|GAPDH|TP53|EGFR|MYC|ESR1|ERBB2|PTEN|KRAS|BRCA1|MKI67)"
)


@lru_cache(2**12)
def words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return re.sub(r"[\W_]+", " ", spaced).strip().lower() or name


def means(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, words(name)))


def stem(name: str) -> str:
    """The letters that a series of names shares."""
    return re.findall(r"\W*([^\W\d_]*)", name[:200])[0]


def notable(header: Sequence[str], chosen: Collection[str]) -> list[int]:
    """The columns whose name may mean something. Probes, by the million, are passed over."""
    plain = [at for at, name in enumerate(header) if not name[-1:].isdigit() or at < 30]
    found = [at for at in plain if means(header[at], _NOTABLE)]
    return found + [at for at, name in enumerate(header if chosen else ()) if name in chosen]


def may_be_id(cell: str) -> bool:
    return is_text(cell) or is_whole(cell) or cell == "NA"


def most_are(names: Sequence[str], pattern: str) -> bool:
    few = spread(names, 200)
    return sum(bool(re.fullmatch(pattern, name[:200])) for name in few) > len(few) / 2


def look_like_symbols(names: Sequence[str]) -> bool:
    """Short capitalised codes, as genes have; unlike a numbered series, their letters vary."""
    few = spread(names, 200)
    found = [match for name in few if (match := _SYMBOL.fullmatch(name))]
    stems, numbered = {m[m.lastindex or 0] for m in found}, sum(bool(m[1]) for m in found)
    return len(few) >= 10 and len(stems) > len(few) / 2 and numbered > len(few) / 4


def hold_known_genes(names: Sequence[str]) -> bool:
    found = [match for name in spread(names, 1000) if (match := _GENE_FAMILY.fullmatch(name))]
    return len({match[match.lastindex or 0].upper() for match in found}) >= 4

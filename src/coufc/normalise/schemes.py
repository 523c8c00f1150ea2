"""The normalisations by name. Light to import, for help texts and config checks."""

SCHEMES = {
    "auto": "one of the next five, by what the view holds",
    "measurements": "stray values fenced in, a root if skewed, columns to like variance",
    "reads": "rows to equal depth, log(1 + x), columns partly to equal variance",
    "counts": "log(1 + x), rare features weighted up, unit rows, total variance 1",
    "components": "stray values fenced in, the columns' own scale kept",
    "links": "each link divided by the root of both samples' degrees",
    "sqrt-range": "columns to [0, 1], square root, total variance 1",
    "range": "columns to [0, 1]",
    "rows": "negative columns shifted to start at 0, unit rows",
    "none": "as given",
}

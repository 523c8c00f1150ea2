"""The normalisations by name. Light to import, for help texts and config checks."""

SCHEMES = {
    "auto": "counts for a non-negative view that is mostly zero, else sqrt-range",
    "counts": "log(1 + x), rare features weighted up, unit rows, total variance 1",
    "sqrt-range": "columns to [0, 1], square root, total variance 1",
    "range": "columns to [0, 1]",
    "rows": "negative columns shifted to start at 0, unit rows",
    "none": "as given",
}

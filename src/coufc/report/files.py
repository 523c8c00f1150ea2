"""The names of a study's results. Light to import, for the Snakefile and the command."""

_TABLES = ("clusters", "levels", "markers", "factors", "loadings", "map", "associations")
_FIGURES = ("map", "levels", "markers", "variance")


def result_files(survival: bool = False) -> list[str]:
    """The files that `write_results` writes, for any method."""
    figures = (*_FIGURES, "survival") if survival else _FIGURES
    return [
        *(f"{name}.csv" for name in _TABLES),
        *(f"{name}.pdf" for name in figures),
        "report.html",
    ]

"""A table of text as Markdown and as LaTeX. Users' text stays text in both."""

import re

import pandas as pd

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # after a row's end, LaTeX would take a bracket or a star for an option
        "*": "{*}",
        "±": r"$\pm$",
        "α": r"$\alpha$",
        "β": r"$\beta$",
        "–": "--",
    }
)


def markdown(table: pd.DataFrame, caption: str) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", " ".join(text.split()))

    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy()]
    lines = ("| " + " | ".join(map(escape, row)) + " |\n" for row in rows)
    return f"{escape(caption)}\n\n{''.join(lines)}"


def latex(table: pd.DataFrame, caption: str) -> str:
    """A table* that needs the packages booktabs and graphicx."""

    def escape(text: str) -> str:
        return " ".join(text.split()).translate(_LATEX)

    head, *body = (
        " & ".join(map(escape, row)) + r" \\" for row in [table.columns, *table.to_numpy()]
    )
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table*}",
        rf"\caption{{{escape(caption)}}}",
        r"\resizebox{\textwidth}{!}{%",
        rf"\begin{{tabular}}{{{'l' * table.shape[1]}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"

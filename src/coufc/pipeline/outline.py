"""An estimator's settings and flags, read from its source.

Snakemake plans on every start, and once more for each cluster job. Importing the estimators for
that would load numba and scikit-learn, which takes longer than all the rest.
"""

import ast
from functools import cache
from typing import Any

from coufc.pipeline.fingerprint import module_file, syntax_tree


@cache
def outline(home: str) -> Any:
    """A stand-in for the class at `module:Class`, with its bases and annotated attributes."""
    module, name = home.split(":")
    file = module_file(module)
    for node in syntax_tree(file).body if file else []:
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return outline(f"{node.module}:{name}")
        if isinstance(node, ast.ClassDef) and node.name == name:
            bases = (outline(f"{module}:{ast.unparse(base)}") for base in node.bases)
            return type(name, tuple(bases), _attributes(node))
    return type(name, (), {})  # a base from outside the package


def settings_of(estimator: type) -> dict[str, Any]:
    """An outline's dataclass fields, each with its default if that is a constant."""
    names = (name for base in estimator.__mro__[::-1] for name in vars(base).get("_fields", ()))
    return {name: getattr(estimator, name) for name in names}


def _attributes(definition: ast.ClassDef) -> dict[str, Any]:
    attributes: dict[str, Any] = {"_fields": []}
    for node in definition.body:
        if isinstance(node, ast.AnnAssign) and node.value:
            name = ast.unparse(node.target)
            attributes[name] = node.value.value if isinstance(node.value, ast.Constant) else None
            if not ast.unparse(node.annotation).startswith("ClassVar"):
                attributes["_fields"].append(name)
    return attributes

"""Check a config against its JSON schema, with messages that name the key."""

import math
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from coufc.core.errors import InputError

_WORDS = {"true": True, "false": False, "null": None}


def checked(config: Mapping[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Return a tidy copy of the config, or raise an error that lists all its faults."""
    config = _tidy(config, schema)
    faults = {_explain(error) for error in Draft202012Validator(schema).iter_errors(config)}
    if faults:
        raise InputError("\n".join(sorted(faults)))
    return dict(config)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which ones are."""
    known = list(known)
    close = get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return f"Unknown {what} {name!r}.{hint} Choose from: {', '.join(known)}."


def _tidy(value: Any, schema: dict[str, Any]) -> Any:
    """Give values the types that the schema asks for.

    YAML reads 1e-3 as text, and so does `--config` with every value inside brackets.
    """
    wanted = schema.get("type", [])
    wanted = [wanted] if isinstance(wanted, str) else wanted
    if isinstance(value, Mapping):
        named, others = schema.get("properties", {}), schema.get("additionalProperties") or {}
        return {
            str(key): _tidy(item, named.get(key, others))
            for key, item in value.items()
            # A key left empty is a key left out, unless null means something there.
            if item is not None or key not in named or "null" in named[key].get("type", [])
        }
    if isinstance(value, list):
        return [_tidy(item, schema.get("items", {})) for item in value]
    if wanted == ["array"]:
        return _tidy([value], schema)
    if wanted == ["string"]:
        return str(value) if type(value) is int else value
    if isinstance(value, str) and value.lower() in _WORDS:
        return _WORDS[value.lower()]
    return _as_number(value) if isinstance(value, str | float) else value


def _as_number(value: str | float) -> Any:
    """Read a number, so that 1, 1.0 and "1e0" are the same value."""
    try:
        number = float(value)
    except ValueError:
        return value
    if not math.isfinite(number):
        return str(value)
    return int(number) if number.is_integer() else number


def _explain(error: ValidationError) -> str:
    place = ".".join(str(part) for part in error.absolute_path if isinstance(part, str))
    inside = f"{place}: " if place else ""
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = schema["properties"]
        return "\n".join(inside + unknown("key", key, known) for key in found if key not in known)
    if error.validator == "required":
        return f"{inside}{error.message}."
    return f"{place}: Found {found!r}, which must be {schema['description']}."

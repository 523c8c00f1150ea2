"""Complete a config, and check it against its JSON schema with messages that name the key."""

import math
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from coufc.core.errors import InputError
from coufc.pipeline.sources import locate

_WORDS = {"true": True, "false": False, "null": None}


def complete_config(config: dict[str, Any], home: Path, module: bool) -> dict[str, Any]:
    """Fill in the registry's entries, the published figures and, for a module, the defaults."""
    schema = _read_yaml(home / "workflow/schemas/config.schema.yaml")
    if module:
        own = {"run": list(config["datasets"])} if config.get("datasets") else {}
        config = merge(_read_yaml(home / "config/config.yaml") | own, config)
    config = _checked(config, schema)
    datasets = _read_yaml(home / "config/datasets.yaml")
    for name, entry in config.get("datasets", {}).items():
        own_files = "views" in entry or "file" in entry
        datasets[name] = entry if own_files else datasets.get(name, {}) | entry
    config = _checked(config | {"datasets": datasets}, schema)
    for name in config["run"]:
        require_known("run", "data set", name, datasets)
        if name.lower() == "paper":
            raise InputError(f"run: The name {name!r} is kept for results/paper. Choose another.")
    if "selection" in config:
        defaults = _read_yaml(home / "config/selection.yaml")
        config["selection"] = defaults["selection"] | config["selection"]
    if "published" in config:
        path = locate(config["published"], home)
        if path is None:
            raise InputError(f"published: The file {config['published']!r} does not exist.")
        config["published"] = _read_yaml(path)
    _check_colours(config["figures"]["colours"])
    return config


def merge(general: Any, particular: Any) -> Any:
    if not (isinstance(general, dict) and isinstance(particular, dict)):
        return particular
    return general | {key: merge(general.get(key), value) for key, value in particular.items()}


def require_known(place: str, what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"{place}: {_unknown(what, name, known)}")


def _read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _check_colours(name: str) -> None:
    if name != "viridis":  # the default, which is not worth importing matplotlib for
        from matplotlib import colormaps

        if name not in colormaps:
            raise InputError(
                f"figures.colours: Found {name!r}, which must be the name of a matplotlib colour "
                "map, such as viridis, magma or Greys."
            )


def _checked(config: Mapping[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Return a tidy copy of the config, or raise an error that lists all its faults."""
    config = _tidy(config, schema)
    faults = {_explain(error) for error in Draft202012Validator(schema).iter_errors(config)}
    if faults:
        raise InputError("\n".join(sorted(faults)))
    return dict(config)


def _unknown(what: str, name: str, known: Collection[str]) -> str:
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
        return "\n".join(inside + _unknown("key", key, known) for key in found if key not in known)
    if error.validator == "required":
        return f"{inside}{error.message}."
    return f"{place}: Found {found!r}, which must be {schema['description']}."

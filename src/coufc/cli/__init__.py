"""The `coufc` command.

A command is a module here, named in COMMANDS, with a docstring whose first line is its summary,
`EXAMPLES`, `add_arguments(parser)` and `run(args)`. It imports heavy libraries inside `run`, so
that `--help` stays quick.
"""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from coufc.core.errors import InputError
from coufc.core.version import __version__

COMMANDS = (
    "cluster",
    "assign",
    "select",
    "init",
)

_EXAMPLES = """\
examples:
  coufc cluster rna.csv protein.tsv -o results
  coufc assign results/model.h5 new/rna.csv new/protein.tsv -o assigned
  coufc cluster --help
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    args = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
            args.run(args)
    except (InputError, OSError) as error:
        _complain(f"error: {error}")
        return 1
    except MemoryError:
        _complain("error: Out of memory. Use fewer samples or features, or a larger machine.")
        return 1
    except KeyboardInterrupt:
        _complain("interrupted")
        return 130
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coufc",
        description="Cluster samples on what several views of them have in common.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"coufc {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"coufc.cli.{name}")
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _complain(message: str) -> None:
    print(f"coufc: {message}", file=sys.stderr)

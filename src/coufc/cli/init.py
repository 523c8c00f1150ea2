"""Make a folder in which the Snakemake workflow runs.

The folder holds the Snakefile, the rules, a config to edit, and the bundled data.
"""

import argparse
import shlex
from pathlib import Path

EXAMPLES = """\
  coufc init study
  cd study && snakemake --cores 8
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to make or fill")
    parser.add_argument("--force", action="store_true", help="overwrite the workflow's files there")


def run(args: argparse.Namespace) -> None:
    from coufc.cli.project import init_project

    for file in init_project(args.folder, args.force):
        print(f"Kept the earlier settings as {file}")
    print(f"Made {args.folder}. Name your files in its config/config.yaml, or run it as it is:")
    print(f"  cd {shlex.quote(str(args.folder))} && snakemake --cores 8")

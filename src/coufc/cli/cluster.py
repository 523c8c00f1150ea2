"""Cluster the samples in your files, and write a report.

Writes clusters.csv (sample, cluster, confidence), report.html and model.h5.
Samples are matched by id where the files have ids, and may lack some views.
"""

import argparse
import json
from typing import Any

from coufc.cli import options
from coufc.cli.progress import progress
from coufc.core.errors import InputError
from coufc.methods import METHODS, build
from coufc.normalise.schemes import SCHEMES

EXAMPLES = """\
  coufc cluster rna.csv protein.tsv -o results
  coufc cluster rna.csv protein.tsv -k 5 --labels tissue.csv -o results
  coufc cluster cells.h5mu --layer counts -o results
  coufc cluster views.mat -k 7 --method coufc --set alpha=10 -o results
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output_options(parser)
    options.add_fit_options(parser)
    methods = (name + " (reconstructed)" * method.reconstructed for name, method in METHODS.items())
    parser.add_argument(
        "--method",
        metavar="NAME",
        type=str.lower,
        choices=METHODS,
        default="stable",
        help=f"{', '.join(methods)} (default: stable, which is StableCoUFC)",
    )
    parser.add_argument(
        "--normalise",
        metavar="SCHEME",
        choices=SCHEMES,
        help=f"{', '.join(SCHEMES)} (default: the method's own)",
    )
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        help="a setting of the method, such as max_iter=500; may be repeated",
    )
    options.add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    options.claim_outputs(args, ("clusters.csv", "report.html", "model.h5"))
    model = build(args.method, n_clusters=args.n_clusters, random_state=args.seed)
    if args.normalise:
        model.set_params(normalise=args.normalise)
    model.set_params(**dict(args.settings))
    dataset = options.read_files(args)
    with progress("Fitting", getattr(model, "max_iter", None)) as on_sweep:
        model.fit(dataset, on_sweep=on_sweep)
    if model.stop_reason_ == "collapsed":
        raise InputError(
            "The fit collapsed, so there are no clusters to write. Check that the samples differ "
            "from one another, and lower beta if you set it."
        )
    with progress("Writing"):
        from coufc.report.page import runners_up
        from coufc.report.results import describe_scores, write_results

        model.save(args.output / "model.h5")
        write_results(model, dataset, args.output)

    how = ", a number chosen from the data" if model.k_evidence_ else ""
    print(f"{METHODS[args.method].label} found {model.n_clusters_} clusters{how}.")
    if others := runners_up(model):
        print(f"Next best: {' and '.join(map(str, others))}. Set another number with -k.")
    if dataset.labels is not None:
        print(describe_scores(dataset.labels, model.labels_))
    print(f"Wrote clusters.csv, report.html and model.h5 to {args.output}")


def _setting(argument: str) -> tuple[str, Any]:
    name, equals, value = argument.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not '{argument}'")
    for parse in (int, float, json.loads):
        try:
            return name, parse(value)
        except ValueError:
            continue
    return name, {"True": True, "False": False, "None": None}.get(value, value)

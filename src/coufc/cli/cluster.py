"""Cluster the samples in your files, and write a report.

Writes report.html, model.h5, tables (clusters.csv, markers.csv and more) and figures as PDF.
Samples are matched by id where the files have ids, and may lack some views.
"""

import argparse
import json
from contextlib import suppress
from typing import Any

from coufc.cli import options, sheet
from coufc.cli.progress import progress
from coufc.methods import METHODS, build
from coufc.normalise.schemes import SCHEMES
from coufc.report.files import result_files

EXAMPLES = """\
  coufc cluster rna.csv protein.tsv -o results
  coufc cluster rna.csv protein.tsv -k 5 --labels tissue.csv -o results
  coufc cluster rna.csv protein.tsv --samples clinic.csv --survival months,died -o results
  coufc cluster cells.h5mu --layer counts --batch donor --annotate -o results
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
        metavar="[VIEW=]SCHEME",
        type=_scheme,
        action="append",
        default=[],
        help=f"{', '.join(SCHEMES)} (default: the method's own); may be repeated",
    )
    parser.add_argument(
        "--weight",
        metavar="VIEW=NUMBER",
        type=_weight,
        action="append",
        default=[],
        help="multiply a view's say in the clusters; 0 only describes it; may be repeated",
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
    study = sheet.add_sheet_options(parser)
    study.add_argument(
        "--survival",
        metavar="TIME,EVENT",
        type=_pair,
        help="the sheet's columns for Kaplan-Meier curves and a log-rank test",
    )
    study.add_argument(
        "--annotate",
        action="store_true",
        help="also write the results beside a copy of the data, for scanpy or muon",
    )
    options.add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    from coufc.explain.scores import describe_scores
    from coufc.explain.verdict import preparation
    from coufc.tables.annotated import annotated_name, earlier_annotated, write_annotated

    outputs = [*result_files(survival=True), "model.h5", *earlier_annotated(args.output)]
    options.claim_outputs(args, outputs)
    model = build(args.method, n_clusters=args.n_clusters, random_state=args.seed)
    model.set_params(**dict(args.settings))
    if args.weight:
        model.set_params(view_weights=dict(args.weight))
    dataset = options.read_files(args)
    if schemes := dict(args.normalise):
        others = schemes.pop("", model.normalise)
        by_view = dict.fromkeys(dataset.view_names, others) | schemes
        model.set_params(normalise=by_view if schemes else others)
    design = sheet.read_design(args, dataset, args.survival)
    if args.annotate:
        options.claim_outputs(args, [annotated_name(sheet.paths(args), dataset)])
    with progress("Fitting", getattr(model, "max_iter", None)) as on_sweep:
        model.fit(dataset, batch=design.batches, on_sweep=on_sweep)
    print(f"Fitted {METHODS[args.method].label}")
    for view, decision in zip(dataset.view_names, preparation(model), strict=True):
        print(f"  {view}: {decision}")
    with progress("Writing"):
        from coufc.report.results import write_results

        for name in outputs:  # whatever is not written again would pass for these clusters'
            (args.output / name).unlink(missing_ok=True)
        model.save(args.output / "model.h5")
        verdict = write_results(model, dataset, args.output, design)
        if args.annotate:
            write_annotated(model, dataset, design, sheet.paths(args), args.output)
    if dataset.labels is not None:
        print(describe_scores(dataset.labels, model.labels_))
    print(f"Wrote report.html, clusters.csv, model.h5 and more to {args.output}\n")
    print(*verdict, sep="\n")


def _scheme(argument: str) -> tuple[str, str]:
    view, _, scheme = argument.rpartition("=")
    if scheme not in SCHEMES:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(SCHEMES)}, not '{scheme}'")
    return view, scheme


def _weight(argument: str) -> tuple[str, float]:
    view, _, number = argument.rpartition("=")
    with suppress(ValueError):
        if view:
            return view, float(number)
    raise argparse.ArgumentTypeError(f"write VIEW=NUMBER, such as rna=2, not '{argument}'")


def _pair(argument: str) -> list[str]:
    if len(names := [name.strip() for name in argument.split(",")]) != 2:
        raise argparse.ArgumentTypeError(f"name two columns, as in months,died, not '{argument}'")
    return names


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

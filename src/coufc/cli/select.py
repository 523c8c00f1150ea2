"""Choose the features that matter across views, without labels.

Writes features.csv (view, feature, rank, score) for the kept features, and in views/ a file for
each view that keeps any, with the original values and sample ids.
"""

import argparse

from coufc.cli import options
from coufc.cli.progress import progress
from coufc.core.errors import InputError
from coufc.normalise.schemes import SCHEMES
from coufc.selection import SELECTORS

EXAMPLES = """\
  coufc select rna.csv protein.tsv -o panel
  coufc select rna.csv protein.tsv -k 5 --keep 40 -o panel
  coufc select views.mat --keep 10% --method cgmvufs -o panel
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_output_options(parser)
    parser.add_argument(
        "--keep",
        metavar="AMOUNT",
        type=_amount,
        default=0.2,
        help="how many features to keep over all views: a count such as 40, or a share such as "
        "0.2 or 20%% (default: 0.2)",
    )
    options.add_fit_options(parser)
    names = (name + " (reconstructed)" * each.reconstructed for name, each in SELECTORS.items())
    parser.add_argument(
        "--method",
        metavar="NAME",
        type=lambda name: name.lower().replace("-", ""),
        choices=SELECTORS,
        default="alignment",
        help=f"{', '.join(names)} (default: alignment)",
    )
    parser.add_argument(
        "--normalise",
        metavar="SCHEME",
        choices=SCHEMES,
        help=f"{', '.join(SCHEMES)} (default: the method's own); the outputs keep their values",
    )
    options.add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    from coufc.tables.panel import FEATURES, view_files, write_selection

    options.claim_outputs(args, [FEATURES])
    dataset = options.read_files(args)
    own = [file for files in view_files(dataset) for file in files]
    options.claim_outputs(args, own)
    for file in sorted(args.output.glob("views/*")):
        if file.suffix in (".csv", ".mtx") and f"views/{file.name}" not in own:
            raise InputError(
                f"{file} is none of these views, and would pass for part of this selection. "
                "Remove it, or give another folder with -o."
            )
    method = SELECTORS[args.method]
    selector = method.estimator()().set_params(
        n_clusters=args.n_clusters, n_features=args.keep, random_state=args.seed
    )
    if args.normalise:
        selector.set_params(normalise=args.normalise)
    with progress("Selecting"):
        selector.fit(dataset)
    with progress("Writing"):
        print(f"{method.label} kept {write_selection(selector, dataset, args.output)}.")
    print(f"Wrote {FEATURES} and views/ to {args.output}")


def _amount(argument: str) -> int | float:
    try:
        if argument.isdecimal() and int(argument) > 0:
            return int(argument)
        share = float(argument[:-1]) / 100 if argument.endswith("%") else float(argument)
        if 0 < share <= 1:
            return share
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"give a count such as 40, or a share such as 0.2 or 20%, not '{argument}'"
    )

"""Place new samples in the clusters of a saved model.

Writes clusters.csv (sample, cluster, confidence, novel), with the model's cluster numbers.
New samples need the same features as the fitted ones, but may lack some views.
"""

import argparse
from pathlib import Path

from coufc.cli import options, sheet
from coufc.cli.progress import progress

EXAMPLES = """\
  coufc assign results/model.h5 new/rna.csv new/protein.tsv -o assigned
  coufc assign results/model.h5 protein=batch2.csv -o assigned
  coufc assign results/model.h5 new/rna.csv --samples new/sheet.csv --batch plate -o assigned
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", type=Path, help="the model.h5 that `coufc cluster` wrote"
    )
    options.add_output_options(parser)
    sheet.add_sheet_options(parser)
    options.add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    from coufc.explain.scores import describe_scores
    from coufc.explain.verdict import novelty
    from coufc.models.saving import load
    from coufc.read.pairing import pair_views
    from coufc.tables.results import write_clusters

    options.claim_outputs(args, ["clusters.csv"])
    model = load(args.model / "model.h5" if args.model.is_dir() else args.model)
    for features in model.references_.feature_names:  # a few rows would not show what is a count
        args.features += [] if features is None else features.tolist()
    dataset = pair_views(options.read_files(args), model.references_)
    for note in dataset.notes:
        print(f"  {note}")
    batches = sheet.read_design(args, dataset).batches
    with progress("Assigning"):
        clusters, confidence = model.assign(dataset, batches)
        novel, sentence = novelty(model, dataset, batches)
        write_clusters(dataset.samples, clusters, confidence, args.output, novel=novel)
    if dataset.labels is not None:
        print(describe_scores(dataset.labels, clusters))
    print(f"Wrote clusters.csv to {args.output}")
    print(sentence)

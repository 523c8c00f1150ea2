"""The job that scores every run of a data set."""

from collections.abc import Iterable

import pandas as pd

from coufc import store
from coufc.cluster.agreement import agreement
from coufc.cluster.scores import score
from coufc.core.dataset import Array
from coufc.pipeline.recipe import read_graphs
from coufc.tables.safe import write_table
from coufc.tables.summary import chosen_points, order_runs, summarise

_DIGITS = "%.10g"


def score_runs(
    scores_table: str,
    summary_table: str,
    summary_file: str,
    *,
    data_file: str,
    graphs_file: str,
    label_files: Iterable[str],
    titles: dict[str, str],
) -> None:
    known = store.read(data_file, "dataset", ["classes", "view_names"])
    graphs = read_graphs(graphs_file) or []

    def measures(labels: Array) -> dict[str, float]:
        supervised = {} if known["classes"] is None else score(known["classes"], labels)
        return supervised | {"agreement": agreement(labels, graphs)}

    tables = []
    for file in label_files:
        stored = store.read(file, "runs", ["runs", "labels"])
        measured = pd.DataFrame(map(measures, stored["labels"])).round(6)
        tables.append(pd.DataFrame(stored["runs"]).join(measured))
    scores = order_runs(pd.concat(tables), list(titles))
    summary = summarise(scores, titles)
    chosen = chosen_points(summary)
    for table, path in ((scores, scores_table), (summary, summary_table)):
        table["view"] = table["view"].map(dict(enumerate(known["view_names"]))).fillna("")
        write_table(table, path, float_format=_DIGITS)
    columns = {name: column.to_numpy() for name, column in summary.items()}
    store.write(summary_file, "summary", {"table": columns, "chosen": chosen}, {"methods": titles})

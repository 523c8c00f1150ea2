"""Score every run, and write a data set's tables."""

from pathlib import Path

import pandas as pd

from coufc import store
from coufc.cluster.agreement import agreement
from coufc.cluster.scores import score
from coufc.pipeline.job import run
from coufc.pipeline.recipe import read_graphs
from coufc.tables.safe import write_table
from coufc.tables.summary import brief, chosen_points, order_runs, summarise

_DIGITS = "%.10g"


def score_runs(job):
    known = store.read(job.inputs["views"], "dataset", ["classes", "view_names"])
    graphs, titles = read_graphs(job.inputs["graphs"]) or [], job.settings["methods"]

    def measures(labels):
        supervised = {} if known["classes"] is None else score(known["classes"], labels)
        return supervised | {"agreement": agreement(labels, graphs)}

    tables = []
    for file in job.inputs["labels"]:
        stored = store.read(file, "runs")
        measured = pd.DataFrame(map(measures, stored["labels"])).round(6)
        tables.append(pd.DataFrame(stored["runs"]).join(measured))
    scores = order_runs(pd.concat(tables), list(titles))
    summary = summarise(scores, titles)
    chosen = chosen_points(summary)
    for table, name in ((scores, "scores.tsv"), (summary, "summary.tsv")):
        table["view"] = table["view"].map(dict(enumerate(known["view_names"]))).fillna("")
        write_table(table, Path(job.output).with_name(name), float_format=_DIGITS)
    columns = {name: column.to_numpy() for name, column in summary.items()}
    store.write(job.output, "summary", {"table": columns, "chosen": chosen}, {"methods": titles})
    return (
        f"{job.settings['title']}, mean ± standard deviation over {summary['seeds'].max()} seeds\n"
        f"{brief(summary).to_string(index=False)}"
    )


run(snakemake, score_runs)

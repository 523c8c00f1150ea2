"""Write the tables and the figure that compare the selectors."""

import pandas as pd

from coufc import store
from coufc.figures.selection import selection_figure
from coufc.figures.style import house_style, save_figure
from coufc.pipeline.job import run
from coufc.tables.safe import write_table
from coufc.tables.selection import summarise_selection


@house_style()
def draw_selection(job):
    runs = (store.read(file, "selection runs")["runs"] for file in job.inputs["runs"])
    scores = pd.concat(map(pd.DataFrame, runs))
    summary, output = summarise_selection(scores), snakemake.output
    write_table(scores, output.scores, float_format="%.6g")
    write_table(summary, output.summary, float_format="%.6g")
    figure = selection_figure(summary, job.settings["title"])
    save_figure(figure, output.figure, output.pdf, dpi=job.settings["dpi"])
    return f"{job.settings['title']}, feature selection"


run(snakemake, draw_selection)

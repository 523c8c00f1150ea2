"""Draw a data set's convergence and grid figures from stored results."""

from coufc.figures.study import convergence_figure, grid_figure
from coufc.figures.style import house_style, save_figure
from coufc.pipeline.job import run
from coufc.pipeline.stored import read_summary, read_trace


@house_style()
def draw(job):
    summary, look, output = read_summary(job.inputs["summary"]), job.settings, snakemake.output
    trace = read_trace(job.inputs["traces"], job.inputs["summary"])
    figure = convergence_figure(summary, trace, look["title"])
    save_figure(figure, output.convergence, output.convergence_pdf, dpi=look["dpi"])
    figure = grid_figure(summary, look["title"], look["colours"])
    save_figure(figure, output.grid, output.grid_pdf, dpi=look["dpi"])


run(snakemake, draw)

"""Draw a data set's convergence and grid figures from stored results."""

from coufc import store
from coufc.figures.study import convergence_figure, grid_figure
from coufc.figures.style import house_style, save_figure
from coufc.pipeline.job import logged
from coufc.pipeline.stored import read_summary

with logged(snakemake), house_style():
    summary, trace = (
        read_summary(snakemake.input.summary),
        store.read(snakemake.input.trace, "trace"),
    )
    title, look, output = snakemake.params.title, snakemake.params.look, snakemake.output
    figure = convergence_figure(summary, trace, title)
    save_figure(figure, output.convergence, output.convergence_pdf, dpi=look["dpi"])
    figure = grid_figure(summary, title, look["colours"])
    save_figure(figure, output.grid, output.grid_pdf, dpi=look["dpi"])

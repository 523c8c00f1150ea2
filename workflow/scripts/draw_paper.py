"""Draw the paper's figures from stored results."""

from coufc import store
from coufc.figures.paper import grids_figure, methods_figure, objectives_figure
from coufc.figures.style import house_style, save_figure
from coufc.pipeline.job import logged
from coufc.pipeline.paper import read_experiments

with logged(snakemake), house_style():
    experiments = read_experiments(snakemake.params.datasets, snakemake.input.summaries)
    traces = [store.read(file, "trace") for file in snakemake.input.traces]
    look = snakemake.params.look
    for png, figure in {
        snakemake.output.grids: grids_figure(experiments, look["colours"]),
        snakemake.output.objectives: objectives_figure(experiments, traces),
        snakemake.output.methods: methods_figure(experiments),
    }.items():
        save_figure(figure, png, png.removesuffix("png") + "pdf", dpi=look["dpi"])

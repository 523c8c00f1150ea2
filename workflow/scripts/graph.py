"""Build the nearest-neighbour graph of each normalised view."""

from coufc import store
from coufc.graph.knn import view_graphs
from coufc.pipeline.job import logged
from coufc.pipeline.recipe import read_data

with logged(snakemake):
    graphs = view_graphs(read_data(snakemake.input[0]), **snakemake.params.job)
    store.write(snakemake.output[0], "graphs", {"graphs": graphs}, snakemake.params.job)

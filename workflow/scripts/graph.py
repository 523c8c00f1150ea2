"""Build the nearest-neighbour graph of each normalised view."""

from coufc import store
from coufc.graph.knn import view_graphs
from coufc.pipeline.job import run
from coufc.pipeline.recipe import read_data


def graph(job):
    graphs = view_graphs(read_data(job.inputs["views"]), **job.settings)
    store.write(job.output, "graphs", {"graphs": graphs}, job.settings)


run(snakemake, graph)

"""Normalise a data set's views by one scheme."""

from coufc import store
from coufc.normalise.scaling import normalise_dataset
from coufc.pipeline.job import logged
from coufc.pipeline.recipe import read_data

with logged(snakemake):
    dataset, _ = normalise_dataset(read_data(snakemake.input[0]), **snakemake.params.job)
    store.write(snakemake.output[0], "dataset", {"dataset": dataset}, snakemake.params.job)

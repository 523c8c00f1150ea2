"""Normalise a data set's views by one scheme."""

from coufc.normalise.learn import normalise_dataset
from coufc.pipeline.job import run
from coufc.pipeline.recipe import sweep_data, write_data


def normalise(job):
    dataset, _ = sweep_data(job.inputs)
    write_data(job, normalise_dataset(dataset, **job.settings)[0])


run(snakemake, normalise)

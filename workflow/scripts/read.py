"""Read a data set's files and match their samples."""

from coufc.pipeline.job import run
from coufc.pipeline.recipe import write_data
from coufc.read.files import read_dataset


def read(job):
    write_data(job, read_dataset(**job.settings))


run(snakemake, read)

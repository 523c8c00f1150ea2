"""Fetch a data set's files and verify them."""

from coufc.pipeline.download import provide
from coufc.pipeline.job import logged

with logged(snakemake):
    mirror = snakemake.config.get("mirror")  # not a parameter: another mirror gives the same bytes
    provide(snakemake.output[0], snakemake.wildcards.dataset, snakemake.params.files, mirror)

"""Fit one method at one grid point, for a block of seeds."""

from coufc.pipeline.fit import fit_block
from coufc.pipeline.job import logged
from coufc.pipeline.recipe import Recipe

with logged(snakemake):
    job = snakemake.params.job
    fit_block(snakemake.output[0], Recipe(**job["recipe"]), job["seeds"], **snakemake.input)

"""Follow long fits at the chosen point."""

from coufc.pipeline.job import logged
from coufc.pipeline.recipe import Recipe
from coufc.pipeline.trace import trace_fits

with logged(snakemake):
    job = snakemake.params.job
    recipe = Recipe(**job["recipe"])
    trace_fits(snakemake.output[0], recipe, job["seeds"], job["sweeps"], **snakemake.input)

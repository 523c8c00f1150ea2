"""Fit and store the recommended model."""

from coufc.pipeline.job import logged
from coufc.pipeline.model import fit_model
from coufc.pipeline.recipe import Recipe

with logged(snakemake):
    fit_model(snakemake.output[0], Recipe(**snakemake.params.recipe), **snakemake.input)

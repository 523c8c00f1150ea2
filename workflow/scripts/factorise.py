"""Fit and cluster several points of a sweep, for a block of seeds."""

from coufc.pipeline.fit import fit_batch
from coufc.pipeline.job import run

run(snakemake, fit_batch)

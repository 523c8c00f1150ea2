"""Choose the features that one selector keeps, at every fraction."""

from coufc.pipeline.job import run
from coufc.pipeline.selection import select_features

run(snakemake, lambda job: select_features(job, snakemake.output.table))

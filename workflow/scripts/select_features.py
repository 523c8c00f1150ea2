"""Choose the features that one selector keeps, at every fraction."""

from coufc.pipeline.job import logged
from coufc.pipeline.selection import select_features

with logged(snakemake):
    select_features(**snakemake.output, **snakemake.input, **snakemake.params.job)

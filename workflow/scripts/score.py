"""Score every run, and write a data set's tables."""

from coufc.pipeline.job import logged
from coufc.pipeline.score import score_runs

with logged(snakemake):
    score_runs(**snakemake.output, **snakemake.input, titles=snakemake.params.titles)

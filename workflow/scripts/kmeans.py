"""Cluster the embeddings of several fit jobs."""

from coufc.pipeline.job import logged
from coufc.pipeline.label import label_fits

with logged(snakemake):
    label_fits(snakemake.output[0], snakemake.input)

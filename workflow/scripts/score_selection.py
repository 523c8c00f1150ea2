"""Score K-means on what a selector or a control keeps."""

from coufc.pipeline.job import logged
from coufc.pipeline.selection import score_selection

with logged(snakemake):
    score_selection(snakemake.output[0], **snakemake.input, **snakemake.params.job)

"""Score K-means on what a selector or a control keeps."""

from coufc.pipeline.job import run
from coufc.pipeline.selection import score_selection

run(snakemake, score_selection)

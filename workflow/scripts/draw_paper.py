"""Draw the paper's figures from stored results."""

from coufc.pipeline.job import run
from coufc.pipeline.paper import draw_paper

run(snakemake, draw_paper)

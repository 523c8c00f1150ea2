"""Write our scores beside the published ones, and the ablation."""

from coufc.pipeline.job import run
from coufc.pipeline.paper import write_paper_tables

run(snakemake, write_paper_tables)

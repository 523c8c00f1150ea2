"""Write our scores beside the published ones, and the ablation."""

from pathlib import Path

from coufc.pipeline.job import logged
from coufc.pipeline.paper import read_experiments, write_paper_tables

with logged(snakemake):
    experiments = read_experiments(snakemake.params.datasets, snakemake.input)
    write_paper_tables(Path(snakemake.output.ablation).parent, experiments)

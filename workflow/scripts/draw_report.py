"""Write clusters.csv and report.html from the stored model."""

from pathlib import Path

from coufc.methods import load
from coufc.pipeline.job import logged
from coufc.pipeline.recipe import read_data
from coufc.report.results import write_results

with logged(snakemake):
    dataset = read_data(snakemake.input.data_file)
    if snakemake.params.tuned and dataset.labels is not None:
        dataset.notes.append(
            "The method's settings were picked with the labels, so its scores are optimistic."
        )
    write_results(load(snakemake.input.model_file), dataset, Path(snakemake.output.page).parent)

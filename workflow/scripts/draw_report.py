"""Write what `coufc cluster` writes, from the stored model."""

from pathlib import Path

from coufc.explain.design import Design
from coufc.models.saving import load
from coufc.pipeline.job import run
from coufc.pipeline.recipe import read_data
from coufc.report.results import write_results


def draw_report(job):
    dataset = read_data(job.inputs["dataset"])
    design = Design.read(dataset, **job.settings["design"])
    if job.settings["tuned"] and dataset.labels is not None:
        dataset.notes.append(
            "The method's settings were picked with the labels, so its scores are optimistic."
        )
    model, folder = load(job.inputs["model"]), Path(job.output).parent
    return "\n".join(write_results(model, dataset, folder, design))


run(snakemake, draw_report)

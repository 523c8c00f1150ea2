"""Read a data set's files and match their samples."""

from coufc import store
from coufc.pipeline.job import logged
from coufc.read.files import read_dataset

with logged(snakemake):
    dataset = read_dataset(**snakemake.params.job)
    # The small parts stand alone too, so that scoring does not load the views.
    content = {"dataset": dataset, "classes": dataset.labels, "view_names": dataset.view_names}
    store.write(snakemake.output[0], "dataset", content, snakemake.params.job)

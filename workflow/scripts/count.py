"""Find the number of clusters, once for all the fits of a data set."""

from coufc import store
from coufc.models.checks import check_samples
from coufc.models.saving import load
from coufc.pipeline.job import run
from coufc.pipeline.recipe import count_classes, read_data
from coufc.stable.fit import choose_n_clusters


def count(job):
    if "model" in job.inputs:
        model = load(job.inputs["model"])
        n_clusters, evidence = model.n_clusters_, model.k_evidence_
    else:
        dataset = read_data(job.inputs["dataset"])
        n_clusters, evidence = job.settings["n_clusters"] or count_classes(dataset), None
        if n_clusters == "auto":
            check_samples(dataset, "auto", True, "Choosing the number of clusters")
            n_clusters, evidence = choose_n_clusters(dataset, 0)
    store.write(job.output, "count", {"n_clusters": n_clusters, "evidence": evidence}, job.settings)


run(snakemake, count)

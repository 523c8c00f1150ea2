"""Find the number of clusters, once for all the fits of a data set."""

from coufc import store
from coufc.cluster.count import choose_n_clusters
from coufc.models.checks import check_samples
from coufc.pipeline.job import logged
from coufc.pipeline.recipe import count_classes, read_data

with logged(snakemake):
    dataset, asked = read_data(snakemake.input[0]), snakemake.params.n_clusters
    if asked == "auto" or dataset.labels is None:
        check_samples(dataset, "auto", True, "Choosing the number of clusters")
        n_clusters, evidence = choose_n_clusters(dataset, 0)
    else:  # the file turned out to hold labels
        n_clusters, evidence = count_classes(dataset), None
    content = {"n_clusters": n_clusters, "evidence": evidence}
    store.write(snakemake.output[0], "count", content, {"n_clusters": asked})

rule download:
    """Fetch a registered data set. It runs locally, as compute nodes often lack a network."""
    output:
        directory(paths.SOURCE),
    log:
        "logs/{dataset}/download.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        files=lambda w: plan.studies[w.dataset].source.downloads,
        code=plan.code("download"),
    script:
        "../scripts/download.py"


rule read:
    """Read the views and labels, and match their samples."""
    input:
        plan.source_inputs,
    output:
        paths.DATASET,
    log:
        "logs/{dataset}/read.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(20),
        runtime=minutes(0.02),
    params:
        job=lambda w: plan.studies[w.dataset].source.arguments,
        contents=plan.source_stamps,
        code=plan.code("read"),
    script:
        "../scripts/read.py"


rule normalise:
    """Normalise the views by one scheme, for all the methods that use it."""
    input:
        paths.DATASET,
    output:
        paths.VIEWS,
    log:
        "logs/{dataset}/normalise/{scheme}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(12),
        runtime=minutes(0.01),
    params:
        job=plan.normalise_job,
        code=plan.code("normalise"),
    script:
        "../scripts/normalise.py"


rule graph:
    """Link each sample to its nearest neighbours in each view."""
    input:
        paths.VIEWS,
    output:
        paths.GRAPHS,
    log:
        "logs/{dataset}/graph/{scheme}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.2),
    params:
        job=lambda w: plan.studies[w.dataset].settings["graph"],
        code=plan.code("graph"),
    script:
        "../scripts/graph.py"


rule count:
    """Choose the number of clusters, where neither the config nor a file of labels gives it."""
    input:
        paths.DATASET,
    output:
        paths.COUNT,
    log:
        "logs/{dataset}/count.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(12),
        runtime=minutes(0.2),
    params:
        n_clusters=lambda w: plan.studies[w.dataset].n_clusters,
        code=plan.code("count"),
    script:
        "../scripts/count.py"

rule download:
    """Fetch a registered data set. It runs locally, as compute nodes often lack a network."""
    input:
        inputs_for(paths.SOURCE),
    output:
        directory(paths.SOURCE),
    log:
        "logs/{dataset}/download.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_for(paths.SOURCE),
    script:
        "../scripts/download.py"


rule read:
    """Read the views and labels, and match their samples."""
    input:
        inputs_for(paths.DATASET),
    output:
        paths.DATASET,
    log:
        "logs/{dataset}/read.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(4),
        runtime=minutes(0.001),
    params:
        job=job_for(paths.DATASET),
    script:
        "../scripts/read.py"


rule normalise:
    """Normalise the views by one scheme, for all the methods that use it."""
    input:
        inputs_for(paths.VIEWS),
    output:
        paths.VIEWS,
    log:
        "logs/{dataset}/normalise/{scheme}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(4),
        runtime=minutes(0.0003),
    params:
        job=job_for(paths.VIEWS),
    script:
        "../scripts/normalise.py"


rule graph:
    """Link each sample to its nearest neighbours in each view."""
    input:
        inputs_for(paths.GRAPHS),
    output:
        paths.GRAPHS,
    log:
        "logs/{dataset}/graph/{scheme}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(15)
    resources:
        mem_mb=memory(3),
        runtime=minutes(0.004),
    params:
        job=job_for(paths.GRAPHS),
    script:
        "../scripts/graph.py"


rule count:
    """Choose the number of clusters, where neither the config nor a file of labels gives it."""
    input:
        inputs_for(paths.COUNT),
    output:
        paths.COUNT,
    log:
        "logs/{dataset}/count.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(15)
    resources:
        mem_mb=memory(3),
        runtime=minutes(0.0005),
    params:
        job=job_for(paths.COUNT),
    script:
        "../scripts/count.py"

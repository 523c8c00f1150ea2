rule kmeans:
    """Cluster the embeddings of all the fits that share an alpha and a block of seeds."""
    input:
        plan.kmeans_inputs,
    output:
        paths.LABELS,
    log:
        "logs/{dataset}/kmeans/{method}/{point}/seeds-{seeds}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_embeddings
    resources:
        mem_mb=memory(3),
        runtime=minutes(0.02),
    params:
        code=plan.code("kmeans"),
    script:
        "../scripts/kmeans.py"


checkpoint score:
    """Score every run, and choose each method's setting."""
    input:
        data_file=paths.DATASET,
        graphs_file=plan.graphs,
        label_files=plan.label_files,
    output:
        summary_file=paths.SUMMARY,
        scores_table="results/{dataset}/scores.tsv",
        summary_table=report(
            "results/{dataset}/summary.tsv",
            caption="../report/summary.rst",
            category="{dataset}",
            labels={"result": "Summary table"},
        ),
    log:
        "logs/{dataset}/score.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(1),
        runtime=minutes(0.02),
    params:
        titles=plan.titles,
        code=plan.code("score"),
    script:
        "../scripts/score.py"


rule provenance:
    """Record versions, settings, seeds and the checksums of the inputs."""
    input:
        plan.source_inputs,
        paths.SUMMARY,
    output:
        "results/{dataset}/provenance.json",
    log:
        "logs/{dataset}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=plan.provenance_job,
        code=plan.code("provenance"),
    script:
        "../scripts/provenance.py"

rule factorise:
    """Fit and cluster all the betas of an alpha for a block of seeds, keeping current fits."""
    input:
        inputs_for(paths.LABELS),
    output:
        paths.LABELS,
    log:
        "logs/{dataset}/factorise/{method}/{point}/seeds-{seeds}.log",
    priority: 1  # the report then fills the cores that the last fits leave idle
    conda:
        ENVIRONMENT
    threads: threads_by_size(50)
    resources:
        mem_mb=memory(3, job_for(paths.LABELS)),
        runtime=minutes(1.5e-5, job_for(paths.LABELS)),
    params:
        job=job_for(paths.LABELS),
    script:
        "../scripts/factorise.py"


rule score:
    """Score every run, and choose each method's setting."""
    input:
        inputs_for(paths.SUMMARY),
    output:
        paths.SUMMARY,
        "results/{dataset}/scores.tsv",
        report(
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
        mem_mb=memory(0.4),
        runtime=minutes(0.002),
    params:
        job=job_for(paths.SUMMARY),
    script:
        "../scripts/score.py"


rule trace:
    """Run long fits at the chosen point, and score them along the way."""
    input:
        inputs_for(paths.TRACES),
    output:
        directory(paths.TRACES),
    log:
        "logs/{dataset}/trace.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(5)
    resources:
        mem_mb=memory(3),
        runtime=minutes(1.5e-5, job_for(paths.TRACES)),
    params:
        job=job_for(paths.TRACES),
    script:
        "../scripts/trace.py"


rule model:
    """Fit the recommended method in full, so that it can report and assign new samples."""
    input:
        inputs_for(paths.MODEL),
    output:
        paths.MODEL,
    log:
        "logs/{dataset}/model.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(15)
    resources:
        mem_mb=memory(3),
        runtime=minutes(0.0005),
    params:
        job=job_for(paths.MODEL),
    script:
        "../scripts/model.py"

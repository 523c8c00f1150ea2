rule select:
    """Choose the features that one selector keeps, at every fraction."""
    input:
        inputs_for(paths.KEPT),
    output:
        paths.KEPT,
        table="results/{dataset}/selection/features/{selector}.tsv",
    log:
        "logs/{dataset}/select/{selector}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(15)
    resources:
        mem_mb=memory(8),
        runtime=minutes(0.05),
    params:
        job=job_for(paths.KEPT),
    script:
        "../scripts/select_features.py"


rule score_selection:
    """Run K-means, once for each seed, on what a selector or a control keeps."""
    input:
        inputs_for(paths.SELECTION_RUNS),
    output:
        paths.SELECTION_RUNS,
    log:
        "logs/{dataset}/score_selection/{selector}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(4),
        runtime=minutes(0.1),
    params:
        job=job_for(paths.SELECTION_RUNS),
    script:
        "../scripts/score_selection.py"


rule draw_selection:
    """Tabulate and draw the scores against the kept fraction."""
    input:
        inputs_for(paths.SELECTION),
    output:
        summary=report(
            paths.SELECTION,
            caption="../report/selection.rst",
            category="{dataset}",
            labels={"result": "Feature selection table"},
        ),
        figure=report(
            "results/{dataset}/figures/selection.png",
            caption="../report/selection.rst",
            category="{dataset}",
            labels={"result": "Feature selection"},
        ),
        scores="results/{dataset}/selection/scores.tsv",
        pdf="results/{dataset}/figures/selection.pdf",
    log:
        "logs/{dataset}/draw_selection.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_for(paths.SELECTION),
    script:
        "../scripts/draw_selection.py"

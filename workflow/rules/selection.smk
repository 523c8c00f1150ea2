from coufc.pipeline import selection_plan

try:
    selection = selection_plan.SelectionPlan(plan)
except InputError as error:
    raise WorkflowError(f"The config cannot be used.\n{error}") from None


wildcard_constraints:
    selector=r"\w+",


rule select:
    """Choose the features that one selector keeps, at every fraction."""
    input:
        unpack(selection.select_inputs),
    output:
        kept_file=selection_plan.KEPT,
        table="results/{dataset}/selection/features/{selector}.tsv",
    log:
        "logs/{dataset}/select/{selector}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(16),
        runtime=minutes(0.5),
    params:
        job=selection.select_job,
        code=selection.select_code,
    script:
        "../scripts/select_features.py"


rule score_selection:
    """Run K-means, once for each seed, on what a selector or a control keeps."""
    input:
        unpack(selection.score_inputs),
    output:
        selection_plan.RUNS,
    log:
        "logs/{dataset}/score_selection/{selector}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(8),
        runtime=minutes(1),
    params:
        job=selection.score_job,
        code=plan.code("score_selection"),
    script:
        "../scripts/score_selection.py"


rule draw_selection:
    """Tabulate and draw the scores against the kept fraction."""
    input:
        selection.run_files,
    output:
        scores="results/{dataset}/selection/scores.tsv",
        summary=report(
            "results/{dataset}/selection/summary.tsv",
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
        pdf="results/{dataset}/figures/selection.pdf",
    log:
        "logs/{dataset}/draw_selection.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        title=lambda w: plan.studies[w.dataset].title,
        dpi=plan.figures["dpi"],
        code=plan.code("draw_selection"),
    script:
        "../scripts/draw_selection.py"

rule draw:
    """Draw a data set's convergence and grid figures."""
    input:
        summary=paths.SUMMARY,
        trace=lambda w: chosen_trace(w.dataset),
    output:
        convergence=report(
            "results/{dataset}/figures/convergence.png",
            caption="../report/convergence.rst",
            category="{dataset}",
            labels={"result": "Convergence"},
        ),
        grid=report(
            "results/{dataset}/figures/grid.png",
            caption="../report/grid.rst",
            category="{dataset}",
            labels={"result": "Grid"},
        ),
        convergence_pdf="results/{dataset}/figures/convergence.pdf",
        grid_pdf="results/{dataset}/figures/grid.pdf",
    log:
        "logs/{dataset}/draw.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        title=lambda w: plan.studies[w.dataset].title,
        look=plan.figures,
        code=plan.code("draw"),
    script:
        "../scripts/draw.py"


rule draw_report:
    """Write each sample's cluster, and the page that explains the clusters."""
    input:
        data_file=paths.DATASET,
        model_file=paths.MODEL,
    output:
        clusters="results/{dataset}/clusters.csv",
        page=report(
            "results/{dataset}/report.html",
            caption="../report/clusters.rst",
            category="{dataset}",
            labels={"result": "Report on the clusters"},
        ),
    log:
        "logs/{dataset}/draw_report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory(6),
        runtime=minutes(0.02),
    params:
        tuned=plan.is_tuned,
        code=plan.code("draw_report"),
    script:
        "../scripts/draw_report.py"

from coufc.report.files import result_files


rule draw_report:
    """Write each sample's cluster, the findings, and the page that explains them."""
    input:
        inputs_for(paths.REPORT),
    output:
        report(
            paths.REPORT,
            caption="../report/clusters.rst",
            category="{dataset}",
            labels={"result": "Report on the clusters"},
        ),
        [
            f"results/{{dataset}}/{name}"
            for name in result_files()
            if name != "report.html"
        ],
    log:
        "logs/{dataset}/draw_report.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size(15)
    resources:
        mem_mb=memory(2),
        runtime=minutes(0.0005),
    params:
        job=job_for(paths.REPORT),
    script:
        "../scripts/draw_report.py"


rule draw:
    """Draw a data set's convergence and grid figures."""
    input:
        inputs_for(paths.FIGURE),
    output:
        convergence=report(
            paths.FIGURE,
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
        job=job_for(paths.FIGURE),
    script:
        "../scripts/draw.py"


rule provenance:
    """Gather the versions, settings, seeds and checksums that made the results."""
    input:
        inputs_for(paths.PROVENANCE),
    output:
        paths.PROVENANCE,
    log:
        "logs/{dataset}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_for(paths.PROVENANCE),
    script:
        "../scripts/provenance.py"

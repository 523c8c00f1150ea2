rule paper_tables:
    """Set our scores beside the published ones, and tabulate the ablation."""
    input:
        inputs_for(paths.PAPER_TABLE),
    output:
        report(
            paths.PAPER_TABLE,
            caption="../report/ablation.rst",
            category="The paper",
            labels={"result": "Table: ablation"},
        ),
        multiext("results/paper/ablation", ".md", ".tex"),
        [
            report(
                f"results/paper/table_{dataset}.tsv",
                caption="../report/paper_table.rst",
                category="The paper",
                labels={"result": f"Table: {dataset}"},
            )
            for dataset in plan.studies
        ],
        expand(
            "results/paper/table_{name}.{kind}", name=plan.studies, kind=["md", "tex"]
        ),
    log:
        "logs/paper/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_for(paths.PAPER_TABLE),
    script:
        "../scripts/paper_tables.py"


rule draw_paper:
    """Draw Figures 2 and 3, and the methods side by side."""
    input:
        inputs_for(paths.PAPER_FIGURE),
    output:
        report(
            paths.PAPER_FIGURE,
            caption="../report/grid.rst",
            category="The paper",
            labels={"result": "Figure 2: the grid"},
        ),
        report(
            "results/paper/figure3.png",
            caption="../report/objective.rst",
            category="The paper",
            labels={"result": "Figure 3: convergence"},
        ),
        report(
            "results/paper/methods.png",
            caption="../report/methods.rst",
            category="The paper",
            labels={"result": "Figure: the methods"},
        ),
        expand("results/paper/{name}.pdf", name=["figure2", "figure3", "methods"]),
    log:
        "logs/paper/draw.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_for(paths.PAPER_FIGURE),
    script:
        "../scripts/draw_paper.py"

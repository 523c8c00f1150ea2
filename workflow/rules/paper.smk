PANELS = [dataset["name"] for dataset in plan.paper_datasets()]


rule paper_tables:
    """Set our scores beside the published ones, and tabulate the ablation."""
    input:
        expand(paths.SUMMARY, dataset=PANELS),
    output:
        [
            report(
                f"results/paper/table_{dataset}.tsv",
                caption="../report/paper_table.rst",
                category="The paper",
                labels={"result": f"Table: {dataset}"},
            )
            for dataset in PANELS
        ],
        expand("results/paper/table_{name}.{kind}", name=PANELS, kind=["md", "tex"]),
        multiext("results/paper/ablation", ".md", ".tex"),
        ablation=report(
            "results/paper/ablation.tsv",
            caption="../report/ablation.rst",
            category="The paper",
            labels={"result": "Table: ablation"},
        ),
    log:
        "logs/paper/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        datasets=lambda w: plan.paper_datasets(),
        code=plan.code("paper_tables"),
    script:
        "../scripts/paper_tables.py"


rule draw_paper:
    """Draw Figures 2 and 3, and the methods side by side."""
    input:
        summaries=expand(paths.SUMMARY, dataset=PANELS),
        traces=lambda w: [chosen_trace(dataset) for dataset in PANELS],
        # Not read: it makes a redraw of the data sets' figures reach these too.
        redrawn=expand(rules.draw.output.grid, dataset=PANELS),
    output:
        expand("results/paper/{name}.pdf", name=["figure2", "figure3", "methods"]),
        grids=report(
            "results/paper/figure2.png",
            caption="../report/grid.rst",
            category="The paper",
            labels={"result": "Figure 2: the grid"},
        ),
        objectives=report(
            "results/paper/figure3.png",
            caption="../report/objective.rst",
            category="The paper",
            labels={"result": "Figure 3: convergence"},
        ),
        methods=report(
            "results/paper/methods.png",
            caption="../report/methods.rst",
            category="The paper",
            labels={"result": "Figure: the methods"},
        ),
    log:
        "logs/paper/draw.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        datasets=lambda w: plan.paper_datasets(),
        look=plan.figures,
        code=plan.code("draw_paper"),
    script:
        "../scripts/draw_paper.py"

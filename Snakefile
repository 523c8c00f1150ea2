from snakemake.utils import min_version

min_version("9.20")


configfile: f"{workflow.basedir}/config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/selection.smk"


CLUSTERING = [] if selection.datasets else list(plan.studies)


rule all:
    default_target: True
    input:
        expand(rules.score.output, dataset=CLUSTERING),
        expand(rules.draw.output, dataset=CLUSTERING),
        expand(rules.model.output, dataset=CLUSTERING),
        expand(rules.draw_report.output, dataset=CLUSTERING),
        expand(rules.provenance.output, dataset=CLUSTERING),
        [rules.paper_tables.output, rules.draw_paper.output] if plan.published else [],
        expand(rules.draw_selection.output, dataset=selection.datasets),


onstart:
    atexit.register(ending.report_disk)


onsuccess:
    atexit.unregister(ending.report_disk)
    print(ending.results_text(plan, CLUSTERING) + selection.results_text())


onerror:
    print(ending.failure_text(plan, config, STARTED), file=sys.stderr)

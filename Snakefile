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


rule all:
    default_target: True
    input:
        expand(rules.score.output, dataset=plan.studies),
        expand(rules.draw.output, dataset=plan.studies),
        expand(rules.model.output, dataset=plan.studies),
        expand(rules.draw_report.output, dataset=plan.studies),
        expand(rules.provenance.output, dataset=plan.studies),
        [rules.paper_tables.output, rules.draw_paper.output] if plan.published else [],


onsuccess:
    print(ending.results_text(plan, list(plan.studies)))


onerror:
    print(ending.failure_text(plan, config, STARTED), file=sys.stderr)

from snakemake.utils import min_version

min_version("9.20")


configfile: f"{workflow.current_basedir}/config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/selection.smk"


rule all:
    input:
        [local(target) for target in plan.targets],


onsuccess:
    print(closing_text(plan, STARTED))


onerror:
    print(closing_text(plan, STARTED), file=sys.stderr)

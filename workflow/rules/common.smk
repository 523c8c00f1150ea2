import os
import re
import shlex
import sys
import time
from pathlib import Path

from coufc.core.errors import InputError
from coufc.pipeline import paths
from coufc.pipeline.ending import closing_text
from coufc.pipeline.job import REFIT
from coufc.pipeline.plan import Plan
from coufc.pipeline.resources import memory, minutes, threads_by_size

ENVIRONMENT = "../../envs/coufc.yaml"
HOME = Path(str(workflow.current_basedir)).parents[1]
STARTED = time.time()
IS_MODULE = not workflow.modifier.is_main_snakefile()

if not HOME.is_dir():
    raise WorkflowError(
        "coufc's Snakefile must be a local copy. Make one with `coufc init DIR`."
    )
if workflow.storage_settings.default_storage_provider:
    raise WorkflowError(
        "coufc cannot run with a default storage provider, because it reads its results to see "
        "whether they are current. Run without --default-storage-provider, with --directory on a "
        "file system that all jobs share, and copy results/ to the storage afterwards."
    )
if os.path.exists(sys.executable):  # Snakemake starts scripts without quoting this path
    sys.executable = shlex.quote(sys.executable)

try:
    plan = Plan(config, HOME, IS_MODULE, workflow.modifier.modify_path)
except InputError as error:
    raise WorkflowError(f"The config cannot be used.\n{error}") from None
if workflow.is_main_process and (edited := plan.edited()):
    raise WorkflowError(
        "These results were cut short or edited after the workflow wrote them. Move away any "
        "that you want to keep, delete the others, and run again:\n"
        + "\n".join(f"  {file}" for file in edited)
    )
CURRENT = plan.current() if workflow.is_main_process else set(plan.jobs)


wildcard_constraints:
    dataset="|".join(map(re.escape, plan.studies)),


def job_for(output):
    """The planned job that makes this output: its files and settings."""

    def job(wildcards):
        if (path := plan.path(output, **wildcards)) not in plan.jobs:
            raise WorkflowError(f"The config does not ask for {path}.")
        return plan.jobs[path]

    return job


def inputs_for(output):
    """That job's inputs. Its record, and not their dates, decides whether it runs."""

    def inputs(wildcards):
        job, asked = job_for(output)(wildcards), workflow.dag_settings
        forced = asked.forceall or asked.forcetargets or asked.forcerun
        if forced and workflow.is_main_process:
            os.environ[REFIT] = "1"
        # A brace would be read as a wildcard. The record still covers such a file.
        files = [local(file) for file in dict.fromkeys(job.files) if "{" not in file]
        if job.output in CURRENT:
            # Unless a forced job, or a rule of another workflow, may make an input anew.
            return files if forced or IS_MODULE else ancient(files)
        if Path(job.output).parent.exists():
            workflow.dag.forcefiles.add(job.output)  # as --forcerun does
        return files

    return inputs

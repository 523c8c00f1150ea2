import atexit
import gc
import logging
import re
import shlex
import sys
import time
from pathlib import Path

from coufc.core.errors import InputError
from coufc.pipeline import ending, paths
from coufc.pipeline.plan import Plan
from coufc.pipeline.resources import (
    memory,
    minutes,
    threads_by_embeddings,
    threads_by_size,
)
from coufc.pipeline.seals import check_seals

ENVIRONMENT = "../../envs/coufc.yaml"
STARTED = time.time()

logging.raiseExceptions = False  # on a full disk, no traceback for each line of the log
# Planning makes many objects and little garbage, so look for it less often.
gc.freeze()
gc.set_threshold(100_000)

# Snakemake starts scripts through a shell without quoting this path, which may hold spaces.
sys.executable = shlex.quote(ending.PYTHON)

try:
    plan = Plan(config, workflow.basedir)
except InputError as error:
    raise WorkflowError(f"The config cannot be used.\n{error}") from None

if workflow.is_main_process:
    try:
        check_seals(Path("results", name) for name in [*plan.studies, "paper"])
    except InputError as error:
        raise WorkflowError(str(error)) from None


wildcard_constraints:
    dataset="|".join(map(re.escape, plan.studies)),
    method=r"[\w.-]+",
    scheme=r"[\w-]+",
    point=r"[\w=.+-]+",
    seeds=r"\d+-\d+",


def chosen_trace(dataset):
    """Which trace is needed is known only once the runs are scored."""
    summary = checkpoints.score.get(dataset=dataset).output.summary_file
    try:
        return plan.trace_file(dataset, summary)
    except InputError as error:
        sys.exit(f"Error: {error}")

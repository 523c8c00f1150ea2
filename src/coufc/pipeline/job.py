"""What surrounds every script: its log, its record, and a plain message in place of a traceback."""

import logging
import os
import resource
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

from coufc.core.errors import InputError
from coufc.pipeline.record import Job

STOPPED = "Stopped: "  # in a log, what follows is the message for the user
REFIT = "COUFC_REFIT"  # in the environment of a forced run, which cluster jobs inherit

log = logging.getLogger("coufc")


def run(snakemake: Any, work: Callable[[Job], str | None]) -> NoReturn:
    """Do a rule's job and exit. What `work` returns is shown after runs, while it is current."""
    job, started = snakemake.params.job, time.time()
    logging.raiseExceptions = False  # a full disk is reported once, below
    try:
        logging.basicConfig(
            filename=snakemake.log[0], filemode="w", encoding="utf-8", format="%(message)s"
        )
        logging.captureWarnings(True)
        log.setLevel(logging.INFO)
        log.info("Threads: %s", os.environ.get("OMP_NUM_THREADS"))
        _make(job, [*snakemake.output, *job.optional], work)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
        log.info("Used %.1f s and at most %.0f MB", time.time() - started, peak / 1e6)
    except InputError as error:
        _stop(str(error))
    except MemoryError:
        _stop(f"Out of memory while making {job.output}. Lower --cores or seeds_per_job.")
    except OSError as error:
        _stop(
            f"Cannot use {error.filename or job.output}: {error.strerror or error}. Check its "
            "permissions and that the disk has room, then run again."
        )
    except Exception:
        logging.exception("The job failed.")
        raise
    os._exit(0)  # all is on disk, and taking the libraries apart would be a fifth of a short job


def run_parts(job: Job, work: Callable[[Job], None]) -> None:
    for part in job.parts:
        if REFIT in os.environ or not part.is_current():
            _make(part, [part.output], work)


def _make(job: Job, outputs: list[str], work: Callable[[Job], str | None]) -> None:
    job.forget(outputs)
    given = job.given()
    message = work(job)
    job.remember(given, outputs, message or "")


def _stop(message: str) -> NoReturn:
    if logging.root.handlers:
        logging.error("%s%s", STOPPED, message)
    sys.exit(f"Error: {message}")

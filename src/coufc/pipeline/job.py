"""What surrounds every job: its log, its seals, and a plain message in place of a traceback."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coufc.core.atomic import remove_scratch
from coufc.core.errors import InputError
from coufc.pipeline.seals import seal, unseal

STOPPED = "Stopped: "  # in a log, what follows is the message for the user


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    gc.freeze()  # scanning the imported modules for garbage is a tenth of a short job
    logging.raiseExceptions = False  # a full disk is reported once, below
    try:
        logging.basicConfig(
            filename=snakemake.log[0], filemode="w", encoding="utf-8", format="%(message)s"
        )
        logging.captureWarnings(True)
        logging.getLogger("coufc").setLevel(logging.INFO)
        logging.getLogger("coufc").info("Threads: %s", os.environ.get("OMP_NUM_THREADS"))
        outputs = list(map(Path, snakemake.output))
        for output in outputs:
            unseal(output)
            remove_scratch(output)
        yield
        for output in outputs:
            seal(output)
        gc.freeze()  # and the same at exit
    except InputError as error:
        _stop(str(error))
    except MemoryError:
        _stop(f"Out of memory while making {snakemake.output[0]}. Lower --cores or seeds_per_job.")
    except OSError as error:
        _stop(
            f"Cannot use {error.filename or snakemake.output[0]}: {error.strerror or error}. Check "
            "its permissions and that the disk has room, then run again."
        )
    except Exception:
        logging.exception("The job failed.")
        raise


def _stop(message: str) -> None:
    if logging.root.handlers:
        logging.error("%s%s", STOPPED, message)
    sys.exit(f"Error: {message}")

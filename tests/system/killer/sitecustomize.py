"""On PYTHONPATH, this kills the process, or with KILL_ALL its group, at the moment KILL_AT.

KILL_AT is an audit event and a pattern for its path. A file about to be renamed is first cut to
half its length, as if the kill had come in the middle of writing it.
"""

import os
import re
import signal
import sys

EVENT, PATTERN = os.environ["KILL_AT"].split(" ", 1)


def watch(event, arguments):
    if event == EVENT and re.search(PATTERN, str(arguments[0])):
        if event == "os.rename":
            os.truncate(arguments[0], os.lstat(arguments[0]).st_size // 2)
        os.kill(0 if os.environ["KILL_ALL"] else os.getpid(), signal.SIGKILL)


sys.addaudithook(watch)

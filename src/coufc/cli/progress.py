"""Progress bars, shown on a terminal once a step has taken a second."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY = 1.0
_TICK = 0.2
_CLOCK = "{desc} [{elapsed}]"
_BAR = "{desc}: sweep {n} of at most {total} |{bar}| [{elapsed}]"


@contextmanager
def progress(step: str, most_sweeps: int | None = None) -> Iterator[Callable[..., None]]:
    """Show a running clock, which becomes a bar once the yielded `on_sweep` is called."""
    from tqdm import tqdm

    size = shutil.get_terminal_size()  # tqdm draws nothing on a terminal that reports no size
    bar = tqdm(
        desc=step,
        total=most_sweeps,
        bar_format=_CLOCK,
        delay=_DELAY,
        miniters=0,
        ncols=size.columns - 1,
        nrows=size.lines,
        leave=False,
        disable=None,
    )
    finished = threading.Event()

    def tick() -> None:
        while not finished.wait(_TICK):
            bar.update(0)

    def on_sweep(sweep: int, *_: object) -> None:
        if most_sweeps:
            bar.n, bar.bar_format = min(sweep, most_sweeps), _BAR

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield on_sweep
    finally:
        finished.set()
        clock.join()
        bar.close()

"""The look that all figures share, and saving them so that two runs give the same bytes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from coufc.core.atomic import atomic_path
from coufc.figures.fonts import families_for, is_truetype

Drawing = TypeVar("Drawing", Figure, Axes)

PANEL_SIZE = (3.6, 2.9)  # inches; two panels fill the text width of a journal page

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#000000")
GREY = "#666666"

_SETTINGS: dict[Any, Any] = {
    "axes.prop_cycle": cycler("color", COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 8.5,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default Type 3 fonts
    "svg.hashsalt": "coufc",
}
_WITHOUT_DATE: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and save inside this, and the user's matplotlibrc changes nothing."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def new_figure(
    rows: int = 1, columns: int = 1, panel_size: tuple[float, float] = PANEL_SIZE
) -> tuple[Figure, list[Axes]]:
    """Make a figure and its panels, row by row, with no window and no pyplot state."""
    width, height = panel_size
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def given_or_new(ax: Axes | None) -> Axes:
    """The caller's axes, or new ones that a notebook will show."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def plain(text: object) -> str:
    """Make a user's text show as typed, where matplotlib would read `$...$` as a formula."""
    return str(text).replace("$", r"\$")


def save_figure(figure: Figure, *paths: str | Path, dpi: int = 200) -> None:
    """Write a figure to each path, whole or not at all, in the format that its suffix names."""
    texts = fit_fonts(figure).findobj(Text)
    families = {family for text in texts for family in text.get_fontfamily()[1:]}
    # matplotlib would embed other fonts as TrueType too, which some viewers cannot show.
    fonts = {} if all(map(is_truetype, families)) else {"pdf.fonttype": 3}
    for path in map(Path, paths):
        kind = path.suffix.removeprefix(".").lower()
        with _saving(fonts), atomic_path(path) as partial:
            figure.savefig(partial, format=kind, dpi=dpi, metadata=_WITHOUT_DATE.get(kind))


def inline_svg(figure: Figure) -> str:
    """A figure as an element of a page, where its text is still text."""
    file = io.StringIO()
    with _saving({"svg.fonttype": "none"}):
        figure.savefig(file, format="svg", metadata=_WITHOUT_DATE["svg"])
    return "<svg" + file.getvalue().partition("<svg")[2]


def fit_fonts(artist: Drawing) -> Drawing:
    """Give the text that is there a font for every letter."""
    foreign = [text for text in artist.findobj(Text) if not text.get_text().isascii()]
    if foreign:
        families = families_for("".join(text.get_text() for text in foreign))
        for text in foreign:
            text.set_fontfamily(families)
    return artist


@contextmanager
def _saving(settings: dict[Any, Any]) -> Iterator[None]:
    with house_style(), matplotlib.rc_context(settings), warnings.catch_warnings():
        # `fit_fonts` has said so once, with the remedy.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield

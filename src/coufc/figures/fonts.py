"""Find installed fonts for the scripts that matplotlib's own font lacks, such as Chinese."""

import warnings
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_USUAL = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """The usual font, and as few others as draw the rest of the text."""
    families = [_USUAL]
    lacking = {ord(c) for c in text if c.isprintable()} - _letters(font_manager.findfont(_USUAL))
    while lacking:
        best = max(_installed(), key=lambda path: len(lacking & _letters(path)), default=None)
        if best is None or lacking.isdisjoint(_letters(best)):
            warnings.warn(
                f"No installed font has '{''.join(map(chr, sorted(lacking)[:10]))}', so figures "
                "show boxes there. Install one, such as Noto Sans CJK (on Debian or Ubuntu: apt "
                "install fonts-noto-cjk; or copy it to ~/.fonts), and run again.",
                stacklevel=2,
            )
            break
        font_manager.fontManager.addfont(best)  # matplotlib's list may be older than the font
        families.append(FT2Font(best).family_name)
        lacking -= _letters(best)
    return families


def is_truetype(family: str) -> bool:
    """Not so a font of PostScript outlines, whose table of limits has version 0.5."""
    font = FT2Font(font_manager.findfont(font_manager.FontProperties(family=[family])))
    return (font.get_sfnt_table("maxp") or {"version": (0,)})["version"][0] == 1


@cache
def _installed() -> list[str]:
    """Plain faces first. A font of last resort has only a box for every letter."""
    paths = [path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower()]
    fancy = ("bold", "light", "thin", "black", "italic", "serif", "unifont")
    return sorted(paths, key=lambda path: (sum(word in path.lower() for word in fancy), path))


@cache
def _letters(path: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):  # a damaged font
        if (font := FT2Font(path)).scalable:
            return frozenset(font.get_charmap())
    return frozenset()

"""Words as pixels, in whichever installed fonts have their letters."""

import textwrap
import warnings
from functools import lru_cache

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font

from minicomm.vision.arrays import Pixels

CAPTION_LINES = 3
USUAL_FONT = "DejaVu Sans"  # it comes with Matplotlib, and has no Chinese or Japanese


def families(words: str) -> list[str]:
    """The usual font, and as many more as the words need. It warns of letters that no font has."""
    found, missing = [], {ord(letter) for letter in words if not letter.isspace()}
    for font in sorted(fontManager.ttflist, key=lambda font: (font.name != USUAL_FONT, font.style != "normal")):
        if missing and "Last Resort" not in font.name and (own := missing & get_font(font.fname).get_charmap().keys()):
            found.append(font.name)
            missing -= own
    if missing:
        letters = "".join(map(chr, sorted(missing)))
        warnings.warn(f"no installed font has {letters}; install one such as Noto Sans CJK", stacklevel=2)
    return found or [USUAL_FONT]


@lru_cache(maxsize=8)
def set_type(words: str, rows: int, columns: int) -> Pixels:
    """The words in white on black, cropped to fit a picture of that size."""
    size = max(rows / 27, 4)  # px
    lines = textwrap.wrap(words, max(int(1.5 * columns / size), 8), max_lines=CAPTION_LINES, placeholder=" …")
    figure = Figure(figsize=(columns / 72, min(size * (1.25 * len(lines) + 0.6), rows / 2) / 72), dpi=72, facecolor="k")
    style = {"color": "w", "size": size, "ha": "center", "va": "center", "parse_math": False, "usetex": False}
    text = figure.text(0.5, 0.5, "\n".join(lines))
    text.update(style | {"family": families(words)})
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `families` has said it more plainly
        pixels, (width, height) = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        spare = max(int(text.get_window_extent().x0 - size / 2), 0)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[:, spare : width - spare, :3].copy()

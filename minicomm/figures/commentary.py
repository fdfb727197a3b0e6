"""A commentary with its spans highlighted and its links as arcs."""

from matplotlib.axes import Axes

from minicomm.figures.canvas import GREY
from minicomm.soccer.report.page import COLOURS
from minicomm.soccer.schema import Commentary

TEXT = {"family": "monospace", "size": 11}
WIDTH = 112  # characters of that font across a panel of 11 inches


def draw_commentary(panel: Axes, commentary: Commentary) -> None:
    """Draw one line of text. The x axis counts its characters."""
    for x, character in enumerate(commentary.text[:WIDTH]):
        panel.text(x + 0.5, 0, character, TEXT, ha="center", va="baseline", parse_math=False)
    middles = [(span.start + span.end) / 2 for span in commentary.spans]
    for span, middle in zip(commentary.spans, middles):
        colour, alpha = (COLOURS[span.category], 0.35) if span.is_event else (GREY, 0.15)
        panel.fill_between([span.start, span.end], -0.1, 0.25, color=colour, alpha=alpha, linewidth=0)
        panel.text(middle, -0.16, span.label.removesuffix(".Other").rpartition(".")[2], size=8, ha="center", va="top")
    for link in commentary.links:
        start, end = middles[link.event], middles[link.argument]
        top, colour = 0.3 + 0.15 * abs(end - start) ** 0.5, COLOURS[commentary.spans[link.event].category]
        start, end = (start + 0.7, end - 0.7) if start < end else (start - 0.7, end + 0.7)
        panel.plot([start, start, end, end], [0.27, top, top, 0.33], color=colour, linewidth=1)
        panel.plot(end, 0.33, "v", color=colour, markersize=4)
        panel.text((start + end) / 2, top, link.role, size=7, ha="center", va="bottom")
    panel.set(xlim=(0, WIDTH), ylim=(-0.45, 1.3))
    panel.set_axis_off()

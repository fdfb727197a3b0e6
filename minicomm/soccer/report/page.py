"""One self-contained page of labelled commentaries: a timeline of each match, the spans, and their links.

The page has no script, and every string of the user's goes through `escape`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape

from minicomm.soccer.schema import CATEGORIES, Commentary, Span

COLOURS = dict(zip(CATEGORIES, ("#D55E00", "#0072B2", "#009E73", "#E69F00", "#CC79A7", "#777777")))  # Okabe and Ito's
ROLE_NAMES = {"ARG0": "by", "ARG1": "on", "ARG2": "for", "ARG3": "from"}
MINUTE = re.compile(r"(\d{1,3})(?:[.,]0)?\W*?(?:\+\s?(\d{1,2}))?\W*")
LEFT, WIDTH, LANE = 140, 720, 22  # of the timeline, in pixels: the names, the axis, one category's height

STYLE = """
body { font: 16px/1.6 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 56rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere }
svg { width: 100%; font-size: 12px } svg line { stroke: #ddd } circle { fill: var(--colour); opacity: .75 }
article { display: grid; grid-template-columns: 4rem 1fr; padding: .7rem 0; border-top: 1px solid #e4e4e4 }
article:target { background: #fffbe0 } article > b { color: #555 } p { margin: 0 }
mark { color: inherit; background: #eee; border-radius: 3px; padding: 0 .15em }
mark.event { background: color-mix(in srgb, var(--colour) 22%, white); border-bottom: 2px solid var(--colour) }
mark small { font-size: 10px; color: #555; margin-left: .3em; white-space: nowrap }
ul { list-style: none; margin: .3rem 0 0; padding: 0; font-size: 14px; color: #444 }
li { border-left: 3px solid var(--colour); padding-left: .5rem } abbr { color: #666; text-decoration: none }
""" + "".join(f".{category} {{ --colour: {colour} }}\n" for category, colour in COLOURS.items())


def render_page(commentaries: Sequence[Commentary], title: str) -> str:
    """The HTML of the page."""
    matches: dict[str, dict[int, Commentary]] = {}
    for number, commentary in enumerate(commentaries, 1):
        matches.setdefault(commentary.match, {})[number] = commentary
    parts = [
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{escape(title)}</title>\n<style>{STYLE}</style>\n<h1>{escape(title)}</h1>",
    ]
    for match, numbered in matches.items():
        parts += [f"<h2>{escape(match)}</h2>"] if match else []
        parts += [_timeline(numbered), *(_article(number, commentary) for number, commentary in numbered.items())]
    return "\n".join(parts) + "\n"


def timeline_places(commentaries: Sequence[Commentary]) -> tuple[list[float], str]:
    """Where each commentary stands on the time axis, and that axis's name: minutes if most have one, or their order.

    >>> timeline_places([Commentary("a", minute="3'"), Commentary("b"), Commentary("c", minute="45+2")])
    ([3.0, 3.0, 45.2], 'minute')
    """
    stamps = [MINUTE.fullmatch(commentary.minute) for commentary in commentaries]
    if 2 * sum(map(bool, stamps)) <= len(stamps):
        return [float(number) for number in range(1, len(stamps) + 1)], "commentary"
    places = [0.0]
    for stamp in stamps:  # added time is squeezed in, so that it comes before the next half
        places.append(int(stamp[1]) + min(int(stamp[2] or 0), 9) / 10 if stamp else places[-1])
    return places[1:], "minute"


def _timeline(numbered: dict[int, Commentary]) -> str:
    places, unit = timeline_places(list(numbered.values()))
    last, bottom = max(*places, 1), LANE * len(CATEGORIES)
    counts = Counter(span.category for commentary in numbered.values() for span in commentary.events)
    parts = [f'<text x="0" y="{bottom + 16}">{unit}</text>']
    for tick in range(0, int(last) + 1, 15 if unit == "minute" else 1 + int(last) // 10):
        x = LEFT + WIDTH * tick / last
        parts.append(f'<line x1="{x:.1f}" x2="{x:.1f}" y1="0" y2="{bottom}"/>')
        parts.append(f'<text x="{x:.1f}" y="{bottom + 16}" text-anchor="middle">{tick}</text>')
    for lane, category in enumerate(CATEGORIES):
        parts.append(f'<text x="0" y="{LANE * lane + 15}">{category} ({counts[category]})</text>')
    for (number, commentary), place in zip(numbered.items(), places):
        for span in commentary.events:
            x, y = LEFT + WIDTH * place / last, LANE * (CATEGORIES.index(span.category) + 0.5)
            parts.append(
                f'<a href="#c{number}"><circle class="{span.category}" cx="{x:.1f}" cy="{y}" r="5">'
                f"<title>{span.label}: {escape(commentary.words(span))}</title></circle></a>"
            )
    return f'<svg viewBox="0 0 {LEFT + WIDTH + 20} {bottom + 30}" aria-label="Timeline">{"".join(parts)}</svg>'


def _article(number: int, commentary: Commentary) -> str:
    text, written = "", 0
    for span in sorted(commentary.spans, key=lambda span: span.start):
        text += escape(commentary.text[written : span.start]) + _mark(commentary, span)
        written = span.end
    text += escape(commentary.text[written:])
    events = "".join(_event(commentary, i) for i, span in enumerate(commentary.spans) if span.is_event)
    return (
        f'<article id="c{number}"><b>{escape(commentary.minute)}</b><div><p>{text}</p><ul>{events}</ul></div></article>'
    )


def _mark(commentary: Commentary, span: Span) -> str:
    style = f"event {span.category}" if span.is_event else "entity"
    hint = span.label if span.confidence is None else f"{span.label}, confidence {span.confidence:.2f}"
    name = span.label.removesuffix(".Other").rpartition(".")[2]
    return f'<mark class="{style}" title="{hint}">{escape(commentary.words(span))}<small>{name}</small></mark>'


def _event(commentary: Commentary, index: int) -> str:
    """An event's line under the text, with its links."""
    span = commentary.spans[index]
    arguments = "".join(
        f' <abbr title="{link.role}">→ {ROLE_NAMES[link.role]}</abbr> '
        + escape(commentary.words(commentary.spans[link.argument]))
        for link in commentary.links
        if link.event == index
    )
    return f'<li class="{span.category}">{span.label} <b>{escape(commentary.words(span))}</b>{arguments}</li>'

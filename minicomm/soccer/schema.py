"""A commentary with its events, entities and argument links (Minard et al. 2016, Section 3).

docs/guidelines.md says what each label covers.

>>> spans = (Span("Player", 0, 4), Span("Kick.Pass", 5, 9))
>>> commentary = Commentary("Neri apre", spans, (Link(event=1, argument=0, role="ARG0"),))
>>> [(commentary.words(span), span.category) for span in commentary.events]
[('apre', 'Kick')]
"""

import itertools
from dataclasses import dataclass, field

from minicomm.files.text import quote

DECISIONS = ("Foul", "YellowCard", "RedCard", "Offside", "Substitution", "Whistle", "Other")
EVENTS = (
    "Goal",
    *(f"Kick.{name}" for name in ("Pass", "Cross", "Shot", "Corner", "FreeKick", "Penalty", "Other")),
    *(f"Interruption.{name}" for name in ("Save", "Clearance", "Intercept", "Tackle", "Block")),
    *(f"Possession.{name}" for name in ("Dribbling", "Holding")),
    *(f"RefereeDecision.{name}" for name in DECISIONS),
    "NoBall",
)
CATEGORIES = ("Goal", "Kick", "Interruption", "Possession", "RefereeDecision", "NoBall")  # each is a label, too
ENTITIES = ("Player", "Team", "Referee", "Coach")
ROLES = ("ARG0", "ARG1", "ARG2", "ARG3")
STATUSES = ("happened", "denied", "wished", "disallowed", "recalled")  # of an event
OUTSIDE = "O"  # the label of a token that is in no span

MAX_CHARACTERS = 20_000  # of one commentary; the longest entries of live blogs have about a thousand


@dataclass(frozen=True)
class Span:
    """An event or an entity at `text[start:end]`. Only a model's spans have a confidence."""

    label: str
    start: int
    end: int
    confidence: float | None = field(default=None, compare=False)
    status: str = "happened"

    @property
    def category(self) -> str:
        """The label without its subcategory."""
        return self.label.partition(".")[0]

    @property
    def is_event(self) -> bool:
        return self.label not in ENTITIES


@dataclass(frozen=True)
class Link:
    """An event and one of its arguments, as indices into the commentary's spans."""

    event: int
    argument: int
    role: str


@dataclass(frozen=True)
class Commentary:
    """One entry of a live commentary. It cannot be built with spans or links that break the scheme."""

    text: str
    spans: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()
    match: str = ""
    minute: str = ""
    line: int = field(default=0, compare=False)  # its line, row or item in the file that it was read from

    def __post_init__(self) -> None:
        size = len(self.text)
        if size > MAX_CHARACTERS:
            raise ValueError(f"longer than the limit of {MAX_CHARACTERS:,} characters; put one commentary on each line")
        for span in self.spans:
            if span.label not in EVENTS + CATEGORIES + ENTITIES:
                raise ValueError(f"unknown label {quote(span.label)}; the guidelines list the labels")
            if span.status not in STATUSES:
                raise ValueError(f"unknown status {quote(span.status)}; expected one of {', '.join(STATUSES)}")
            if not 0 <= span.start < span.end <= size:
                raise ValueError(f"the span {span.start}-{span.end} is empty or outside the text of {size} characters")
        for first, second in itertools.pairwise(sorted(self.spans, key=lambda span: span.start)):
            if second.start < first.end:
                raise ValueError(f"the spans {quote(self.words(first))} and {quote(self.words(second))} overlap")
        for link in self.links:
            if link.role not in ROLES:
                raise ValueError(f"unknown role {quote(link.role)}; expected one of {', '.join(ROLES)}")
            if not (0 <= link.event < len(self.spans) and 0 <= link.argument < len(self.spans)):
                raise ValueError("a link leads to no span")
            source = self.spans[link.event]
            if not source.is_event or link.event == link.argument:
                raise ValueError(f"the link from {quote(self.words(source))} must join an event to another span")

    @property
    def events(self) -> tuple[Span, ...]:
        return tuple(span for span in self.spans if span.is_event)

    @property
    def entities(self) -> tuple[Span, ...]:
        return tuple(span for span in self.spans if not span.is_event)

    def words(self, span: Span) -> str:
        """The text that a span covers."""
        return self.text[span.start : span.end]

"""The parts of the chain of goals, with their features; and a goal's further choices: its assist, and a penalty."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from minicomm.soccer.sheet.chain import Chain, Part
from minicomm.soccer.sheet.model import Choice
from minicomm.soccer.sheet.scores import readings, stated_scores
from minicomm.soccer.sheet.tokens import HEADINGS, MOST_GOALS, MOST_NAMES, Entry, Features, flags, levels, prefixed

GOAL_TAGS = {"goal", "scores", "own_goal", "narrows", "Goal", "Goal recalled", "Goal disallowed"}
LEAD_TAGS = {"leads", "levels", "extends", "narrows"}
LOOKS_BACK = {"earlier", "full_time", "half_time", "wins", "Goal recalled"}
CANCELS = {"disallowed", "Goal disallowed"}
USUAL_GOALS = 6  # the chain has states for more only if a heading or the shouts need them


def goal_chain(entries: Sequence[Entry], end: int, language: str) -> Chain:
    """The chain of a match. The entries from `end` on, after play, can only tell its result."""
    stated = [[score for score, _, _ in stated_scores(entry, language)] for entry in entries]
    lines = [i for i, entry in enumerate(entries[:end]) if stated[i] or entry.tags & GOAL_TAGS or _may_be_in(entry)]
    shouts = {i for i in lines if entries[i].opening & {"goal", "goal_kick", "disallowed"} == {"goal"}}
    told = {i for i in lines if "Goal" in entries[i].tags}
    gives_scores = 2 * sum(bool(stated[i]) for i in shouts or told) > len(shouts or told)
    habits = {"any": True, "shouts": bool(shouts), "gives scores": gives_scores}  # of this outlet
    over = next((i for i in lines if "full_time" in entries[i].opening and stated[i]), len(entries))
    timed = [i for i, entry in enumerate(entries) if entry.minute and entry.minute[0]]

    def when(i: int) -> Features:
        found = (
            {"before play": i < timed[0], "after play": i > timed[-1], "untimed": not entries[i].minute}
            if timed
            else {}
        )
        return {**found, "after full time": i > over, "after the end": i >= end}

    parts, recalled = _start(entries), _recalled(entries)
    for position, i in enumerate(lines, 1):
        entry, people, line = entries[i], _people(entries, i), _line(entries[i]) | _around(entries, i) | when(i)
        for name, (_, found) in people.items():
            found |= levels("recalled", len(recalled[name]) - bisect_right(recalled[name], i + 1), (1, 2))
        line["someone is recalled"] = any("recalled 1" in found for _, found in people.values())
        line |= {f"{habit}, {bool(stated[i])}, {i in shouts}": own for habit, own in habits.items()}
        line |= {} if shouts else flags("no shouts, and", entry.tags, 0.5)
        parts.append(Part(position, ("goal", None), prefixed("line", line)))
        for side in 0, 1:
            parts += [Part(position, ("goal", side), *own) for own in _scorers(entry, people, side)]
            parts.append(Part(position, ("goal", side), _teams(entry, side)))
            if tags := entry.tags & LEAD_TAGS:
                parts += [Part(position, ("lead", side, by), flags(f"by {by}", tags)) for by in (-1, 0, 1, 2)]
        for score, found in readings(entry, language):
            parts.append(Part(position, ("score", *score), found | when(i) | {"cancelled": 2 * line["cancelled"]}))
    totals = [min(len(told), 2 * USUAL_GOALS), len(shouts)]
    for i, entry in enumerate(entries):
        totals += [sum(score) if entry.opening & HEADINGS else min(sum(score), USUAL_GOALS) for score in stated[i]]
        if stated[i] and (entry.tags & {"full_time", "wins"} or i >= len(entries) - 3):
            late = when(i) | levels("left", len(entries) - i, (2, 4, 8, 20))
            for score, found in readings(entry, language):
                parts.append(Part(len(lines) + 1, ("score", *score), prefixed("result", found | late, 0.5)))
    return Chain(parts, [-1, *lines, len(entries)], min(max(totals) + 2, MOST_GOALS))


def _start(entries: Sequence[Entry]) -> list[Part]:
    """Whether goals may have been scored before the feed starts."""
    first = next((sum(entry.minute) for entry in entries if entry.minute), 0)
    found = {"start": 1.0} | levels("starts", first, (5, 15, 45)) | levels("entries", len(entries), (3, 10, 30))
    found["kicks off"] = any(entry.tags & {"kick_off", "welcome"} for entry in entries[:10])
    return [Part(0, (needs,), prefixed(needs, found)) for needs in ("any", "each")]


def _recalled(entries: Sequence[Entry]) -> dict[str, list[int]]:
    """For each name, the entries that look back on a goal beside it, as a summary does with the scorers."""
    recalled = defaultdict(list)
    for i, entry in enumerate(entries):
        for place in entry.named("P") if entry.tags & LOOKS_BACK and "goal" not in entry.opening else ():
            if any(token.tags & GOAL_TAGS for token in entry.tokens[max(place - 4, 0) : place + 5]):
                recalled[entry.tokens[place].name].append(i)
    return recalled


def _may_be_in(entry: Entry) -> bool:
    """Whether an entry with no word for a goal has a shot into the net, or opens with a change in the lead."""
    shot = entry.tags & {"Shot", "Penalty"} and entry.tags & {"net", *LEAD_TAGS}
    return bool(shot or (entry.opening & {"wins", *LEAD_TAGS} and not entry.tags & {"yellow", "change"}))


def _goal_words(entry: Entry) -> list[int]:
    """The places of the words that say most plainly that the ball went in."""
    tiers = {"own_goal"}, {"Goal", "scores", "net"}, {"Shot", "goal"}
    found = ([i for i, token in enumerate(entry.tokens) if token.tags & tags] for tags in tiers)
    return next(filter(None, found), [])


def _line(entry: Entry) -> Features:
    """What an entry says for itself."""
    goals = [
        span.confidence or 1.0 for span in entry.commentary.events if (span.label, span.status) == ("Goal", "happened")
    ]
    words = [token.word for token in entry.tokens]
    found = (
        {"goal": 1.0}
        | flags("has", entry.tags, 0.5)
        | flags("opens", entry.opening)
        | levels("tokens", len(words), (8, 20, 60))
    )
    found |= levels("events", len(goals), (1, 2, 3)) | levels("sure", max(goals, default=0), (0.5, 0.7, 0.9))
    found |= {
        "shout": "goal" in words[:2] and "!" in words[:4],
        "exclaims": "!" in words,
        "nobody": "P" not in entry.shapes,
    }
    found |= flags("ends", {tag for token in entry.tokens[-8:] for tag in token.tags}, 0.5)
    for word in _goal_words(entry)[-1:]:
        found |= prefixed("round", entry.context(word, word + 1), 0.5)
    return (
        found
        | flags("word=", words, 0.3)
        | flags("first=", words[:1])
        | {"capitals": entry.commentary.text[:12].isupper()}
    )


def _around(entries: Sequence[Entry], i: int) -> Features:
    """Whether an entry just before has told this goal already, and whether one just after takes it back."""
    found, entry = {"cancelled": 0.0}, entries[i]
    players = {entry.tokens[place].name for place in entry.named("P")}
    lean = sum(entry.tokens[place].side for place in entry.named("PT")[:3])
    for j in range(max(i - 2, 0), min(i + 4, len(entries))):
        other = entries[j]
        apart = abs(sum(other.minute) - sum(entry.minute)) if other.minute and entry.minute else abs(j - i)
        same = any(other.tokens[place].name in players for place in other.named("P"))
        if j != i and apart <= 1 and abs(j - i) <= 2:
            tags = flags("has", other.tags & {"Goal", "penalty", "review", "stands"})
            tags |= flags("opens", other.opening & {"goal"}) | flags("states", ["a score"] * ("d-d" in other.shapes))
            found |= flags(f"{j < i}", tags) | flags(f"{j < i} {same} {'goal' in entry.opening}", tags, 0.5)
        if j > i and apart <= 4 and other.tags & CANCELS:
            agree = lean * sum(other.tokens[place].side for place in other.named("PT")[:3])
            another = players and "P" in other.shapes and not same and other.tags & {"Goal", "scores", "Shot"}
            found["cancelled"] = ours = not another and (same or agree >= 0)
            found |= flags(f"then {ours}", [*other.tags & {*CANCELS, "review", "stands"}, f"same {same}", ""], 2)
        if j > i and "goal" in other.opening and not other.tags & CANCELS:
            break
    return found


def _teams(entry: Entry, side: int) -> Features:
    """How the teams that an entry names speak for this side. In a score both stand, and say nothing."""
    found: Features = defaultdict(float)
    for n, place in enumerate(entry.named("TO")[:MOST_NAMES]):
        if "d" not in entry.shapes[max(place - 1, 0) : place + 2] or len(entry.named("TO")) == 1:
            about = {"": 1, "first": not n, "with own goal": "own_goal" in entry.tags} | entry.roles(place)
            for name, value in (about | {k: v / 2 for k, v in entry.context(place, place + 1).items()}).items():
                found[f"team {name}"] += value * entry.tokens[place].side * (1 - 2 * side) / 2
    return found


def _people(entries: Sequence[Entry], i: int) -> dict[str, tuple[float, Features]]:
    """The side and features of each person in an entry, and in the next, which may tell the rest of a bare "GOAL!"."""
    people: dict[str, tuple[float, Features]] = {}
    entry = entries[i]
    for later, own in enumerate(entries[i : i + 2]):
        places = own.named("P")[:MOST_NAMES]
        if later and own.minute and entry.minute and sum(own.minute) > sum(entry.minute) + 1:
            break
        for n, place in enumerate(places):
            token = own.tokens[place]
            again = token.name in people
            found = people.setdefault(
                token.name,
                (token.side, {"only later": later, "only later, of nobody": later and "P" not in entry.shapes}),
            )[1]
            if later and "P" in entry.shapes:
                found |= flags("later", own.roles(place), 0.5) | {"later too": 1.0}
                continue
            found |= own.roles(place) | own.context(place, place + 1) | {"twice": again}
            if words := _goal_words(own):
                found |= own.bearing(place, min(words, key=lambda word: (word < place, abs(word - place))))
            found |= flags(
                "place", ["first"] * (not n) + ["last"] * (n == len(places) - 1) + ["alone"] * (len(places) == 1)
            )
            found |= flags("place", ["capitals"] * own.written(place, place + 1).isupper() + ["opens"] * (place < 4))
    return people


def _scorers(
    entry: Entry, people: dict[str, tuple[float, Features]], side: int
) -> Iterator[tuple[Features, tuple[str | None, bool]]]:
    """Who may have scored for this side: nobody named, one of its players, or an opponent with an own goal."""
    own_goal = "own_goal" in entry.tags
    yield {"nameless": 1.0, "nameless, of nobody": "P" not in entry.shapes}, (None, False)
    for name, (value, found) in people.items():
        for own in (False, True)[: 1 + own_goal]:
            fit = value * (1 - 2 * side) * (-1 if own else 1)
            fits = levels("of the side", fit, (0.05, 0.3, 0.99)) | levels("of the other", -fit, (0.05, 0.3, 0.99))
            about = prefixed("own goal" if own else "scorer", found, 0.7)
            yield about | fits | {f"own {own} {own_goal}": 1.0}, (name, own)


def assist_choice(entries: Sequence[Entry], i: int, scorer: str | None, side: int) -> Choice[str | None]:
    """Nobody, or one of the others who are named round a goal."""
    people, entry = _people(entries, i), entries[i]
    order = [entry.tokens[place].name for place in entry.named("P")]
    others = {name: own for name, own in people.items() if name != scorer}
    pairs = set(pairwise(order))
    features = [
        found | levels("of the side", value * (1 - 2 * side), (-0.3, 0, 0.05, 0.3))
        | {"before the scorer": (name, scorer) in pairs, "after": (scorer, name) in pairs}
        for name, (value, found) in others.items()
    ]  # fmt: skip
    return Choice("assist", [None, *others], [{"none": 1.0} | flags("none", entry.tags, 0.5), *features])


def penalty_choice(entries: Sequence[Entry], i: int) -> Choice[bool]:
    """Whether a goal was a penalty."""
    tokens = [token for token in entries[i].tokens if "area" not in token.tags]
    found = {"penalty": 1.0} | flags("has", {tag for token in tokens for tag in token.tags}, 0.5)
    found |= flags("word=", [token.word for token in tokens if "penalty" in token.tags])
    for j in range(max(i - 2, 0), min(i + 2, len(entries))):
        found |= flags(
            f"{j - i}",
            {tag for token in entries[j].tokens if "area" not in token.tags for tag in token.tags}
            & {"penalty", "Penalty"},
        )
    return Choice("penalty", [False, True], [{}, found])

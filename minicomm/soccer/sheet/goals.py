"""The parts of the chain of goals, with their features; and a goal's further choices: its assist, and a penalty."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from minicomm.soccer.sheet.chain import Chain, Part, Scorer
from minicomm.soccer.sheet.model import Choice, Features, flags, levels, prefixed
from minicomm.soccer.sheet.scores import readings, stated_scores
from minicomm.soccer.sheet.tokens import HEADINGS, MOST_GOALS, MOST_NAMES, Entry, event_tag, minutes_apart, tags_of

People = dict[str, tuple[float, Features]]  # each name's side and features

GOAL_TAGS = {"goal", "scores", "own_goal", "narrows", "Goal", "Goal recalled", "Goal disallowed"}
LEAD_TAGS = {"leads", "levels", "extends", "narrows"}
CANCELS = {"disallowed", "Goal disallowed"}
USUAL_GOALS = 6  # the chain has states for more only if a heading or the shouts need them
MOST_LINES = 120  # that are decoded; a live blog has about forty


def goal_chain(entries: Sequence[Entry], end: int, language: str) -> Chain:
    """The chain of a match. The entries from `end` on, after play, can only tell its result."""
    stated = [[score for score, _, _ in stated_scores(entry, language)] for entry in entries]
    lines = [i for i in range(end) if stated[i] or _may_tell_goal(entries[i])]
    shouts = {i for i in lines if entries[i].opening & {"goal", "goal_kick", "disallowed"} == {"goal"}}
    told = {i for i in lines if "Goal" in entries[i].tags}
    lines = sorted(sorted(lines, key=lambda i: (i in shouts, i in told, bool(stated[i])))[-MOST_LINES:])
    gives_scores = 2 * sum(bool(stated[i]) for i in shouts or told) > len(shouts or told)
    habits = {"any": True, "shouts": bool(shouts), "gives scores": gives_scores}  # of this outlet
    over = next((i for i in lines if "full_time" in entries[i].opening and stated[i]), len(entries))

    parts = []
    for position, i in enumerate(lines):
        line = _line(entries[i]) | _around(entries, i) | {"after full time": i > over}
        line |= {f"{habit}, {bool(stated[i])}, {i in shouts}": own for habit, own in habits.items()}
        line |= {} if shouts else flags("no shouts, and", entries[i].tags, 0.5)
        parts += [Part(position, prefixed("line", line)), *_scorers(entries, i, position)]
        for score, found in readings(entries[i], language):
            parts.append(
                Part(position, found | {"after full time": i > over, "cancelled": 2 * line["cancelled"]}, score)
            )
    totals = [min(len(told), 2 * USUAL_GOALS), len(shouts)]
    for i, entry in enumerate(entries):
        totals += [sum(score) if entry.opening & HEADINGS else min(sum(score), USUAL_GOALS) for score in stated[i]]
        if entry.tags & {"full_time", "wins"} or i >= len(entries) - 3:
            late = levels("left", len(entries) - i, (2, 4, 8, 20)) | {"after full time": i > over, "kicks": i >= end}
            for score, found in readings(entry, language):
                parts.append(Part(len(lines), prefixed("result", found | late, 0.5), score))
    first = next((sum(entry.minute) for entry in entries if entry.minute), 0)
    untold = {"untold": 1.0} | levels("starts", first, (5, 15, 45)) | levels("entries", len(entries), (10, 30))
    return Chain(parts, lines, min(max(totals) + 2, MOST_GOALS), untold)


def _may_tell_goal(entry: Entry) -> bool:
    """Whether an entry has a word for a goal, or a shot into the net, or opens with a change in the lead."""
    shot = entry.tags & {"Shot", "Penalty"} and entry.tags & {"net", *LEAD_TAGS}
    lead = entry.opening & {"wins", *LEAD_TAGS} and not entry.tags & {"yellow", "change"}
    return bool(entry.tags & GOAL_TAGS or shot or lead)


def _goal_words(entry: Entry) -> list[int]:
    """The places of the words that say most plainly that the ball went in."""
    tiers = {"own_goal"}, {"Goal", "scores", "net"}, {"Shot", "goal"}
    plainest = next((tags for tags in tiers if tags & entry.tags), set())
    return [i for i, token in enumerate(entry.tokens) if token.tags & plainest]


def _line(entry: Entry) -> Features:
    """What an entry says for itself."""
    goals = [span for span in entry.commentary.spans if event_tag(span) == "Goal"]
    words, sure = entry.words(0, len(entry.tokens)), max((span.confidence or 1 for span in goals), default=0)
    found = entry.features | flags("word=", words, 0.3) | flags("ends", tags_of(entry.tokens[-8:]), 0.5)
    found |= levels("sure", sure, (0, 0.01, 0.5, 0.7, 0.9)) | flags("first=", words[:1])
    found |= {"exclaims": "!" in words, "nobody": "P" not in entry.shapes}
    found["capitals"] = entry.commentary.text[:12].isupper()
    for word in _goal_words(entry)[-1:]:
        found |= prefixed("round", entry.context(word, word + 1), 0.5)
    return found


def _around(entries: Sequence[Entry], i: int) -> Features:
    """Whether an entry just before has told this goal already, and whether one just after takes it back."""

    def lean(entry: Entry) -> float:
        return sum(token.side for token in entry.named("PT")[:3])

    found, players = {"cancelled": 0.0}, {token.name for token in entries[i].named("P")}
    for j in range(max(i - 2, 0), min(i + 4, len(entries))):
        other, apart = entries[j], minutes_apart(entries, i, j)
        same = any(token.name in players for token in other.named("P"))
        if 0 < abs(j - i) <= 2 and apart <= 1:
            tags = [*other.tags & {"Goal", "penalty", "review", "stands"}, *other.opening & {"goal"}]
            tags += ["a score"] * ("d-d" in other.shapes)
            found |= flags(f"{j < i}", tags) | flags(f"{j < i} {same} {'goal' in entries[i].opening}", tags, 0.5)
        if j > i and apart <= 4 and other.tags & CANCELS:
            another = players and "P" in other.shapes and not same and other.tags & {"Goal", "scores", "Shot"}
            found["cancelled"] = ours = not another and (same or lean(entries[i]) * lean(other) >= 0)
            found |= flags(f"then {ours}", [*other.tags & {*CANCELS, "review", "stands"}, f"same {same}", ""], 2)
        if j > i and "goal" in other.opening and not other.tags & CANCELS:
            break
    return found


def _people(entry: Entry) -> People:
    people: People = {}
    places, words = entry.places("P")[:MOST_NAMES], _goal_words(entry)
    for place in places:
        token = entry.tokens[place]
        found = token.roles | entry.context(place, place + 1)
        if words:
            found |= entry.bearing(place, next((word for word in words if word > place), words[-1]))
        where = {"first": place == places[0], "last": place == places[-1], "alone": len(places) == 1}
        where |= {"opens": place < 4, "capitals": entry.written(place, place + 1).isupper()}
        found |= flags("place", [name for name in where if where[name]] + ["twice"] * (token.name in people))
        people.setdefault(token.name, (token.side, {}))[1].update(found)
    return people


def _sequel(entries: Sequence[Entry], i: int) -> People:
    """The people of the next entry, which may tell the rest of a bare "GOAL!"."""
    people = _people(entries[i + 1]) if i + 1 < len(entries) and minutes_apart(entries, i, i + 1) <= 1 else {}
    return {name: (side, found | {"later": 1.0}) for name, (side, found) in people.items()}


def _scorers(entries: Sequence[Entry], i: int, position: int) -> Iterator[Part]:
    """Who may have scored for each side: nobody named, one of its players, or an opponent with an own goal."""
    entry, people = entries[i], _people(entries[i]) or _sequel(entries, i)
    own_goal, places = "own_goal" in entry.tags, entry.places("TO")
    for_home: Features = defaultdict(float)  # how the teams that are named speak for the home side
    for place in places[:MOST_NAMES]:
        if len(places) == 1 or "d" not in entry.shapes[max(place - 1, 0) : place + 2]:  # in a score, both stand
            team = entry.tokens[place]
            for name, value in (team.roles | {"": 1, "first": place == places[0], "with own goal": own_goal}).items():
                for_home[name] += value * team.side / 2
    for side, sign in enumerate((1, -1)):
        teams = prefixed("team", for_home, sign)
        yield Part(position, teams | {"nameless": 1, "nameless, of nobody": not people}, scorer=Scorer(side))
        for name, (value, found) in people.items():
            for own in (False, True) if own_goal else (False,):
                fit = -sign * value if own else sign * value
                about = prefixed("own goal" if own else "scorer", found, 0.7) | {f"own {own} {own_goal}": 1.0}
                about |= levels("of the side" if fit > 0 else "of the other", abs(fit), (0.05, 0.3, 0.99))
                yield Part(position, teams | about, scorer=Scorer(side, name, own))


def assist_choice(entries: Sequence[Entry], i: int, scorer: Scorer) -> Choice[str | None]:
    """Nobody, or one of the others who are named round a goal."""
    options: dict[str | None, Features] = {None: {"none": 1.0} | flags("none", entries[i].tags, 0.5)}
    for name, (value, found) in [*_people(entries[i]).items(), *_sequel(entries, i).items()]:
        if name != scorer.name:
            fit = levels("of the side", -value if scorer.side else value, (-0.3, 0, 0.05, 0.3))
            options[name] = options.get(name, {}) | fit | (prefixed("later", found, 0.5) if "later" in found else found)
    return Choice("assist", options)


def penalty_choice(entries: Sequence[Entry], i: int) -> Choice[bool]:
    """Whether a goal was a penalty. "The penalty area" says nothing of that."""
    found = {"penalty": 1.0}
    for j in range(max(i - 2, 0), min(i + 2, len(entries))):
        tags = tags_of([token for token in entries[j].tokens if "area" not in token.tags])
        found |= flags(f"{j - i}", tags & {"penalty", "Penalty"}) | flags("has", tags if j == i else (), 0.5)
    return Choice("penalty", {False: {}, True: found})

"""The matches that teach the match sheet, with their facts: real ones, restyled copies, and model-written ones."""

import json
import os
import random
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

from minicomm.soccer import Commentary, shipped_extractor
from minicomm.soccer.sheet.inputs import iter_matches
from minicomm.soccer.sheet.tokens import key

sys.path.insert(0, str(Path(__file__).parents[1] / "soccer/blogs"))
from write import write_blog

SOURCES = ("en_champions", "en_goal", "en_flashscore", "en_opta", "it_blog")
BLOGS = {"en": 210, "it": 120}
FOLDS = 3
HEADLINE = re.compile(r"\W*(full|half)[- ]time|(ft|ht)\b", re.IGNORECASE)
SHOUT = re.compile(r"^\W*G+O+A+L+\w*\W*")
CAPITALS = re.compile(r"(?:[^a-z.!]*[A-Z\d][^a-z.!]*[.!]+\s*)*")
HEADINGS = (
    "GOAL! {H} {s} {A} ({P})",
    "Goal! {H} {s} {A} ({p} {m})",
    "GOAL - {H} {s} {A}",
    "GOAL! {P} ({T})",
    "{s} {T}!",
)

Facts = dict[str, Any]  # a sheet as JSON, whose facts may have their `line`


@dataclass(frozen=True)
class Match:
    source: str
    number: int  # within the source; a restyled copy keeps it, and so is left out with its original
    entries: list[Commentary]
    facts: Facts
    restyled: bool = False

    @property
    def language(self) -> str:
        return self.source[:2]

    @property
    def fold(self) -> int:
        return self.number % FOLDS

    @property
    def real(self) -> bool:
        return self.source in SOURCES and not self.restyled


@cache
def _alike_words(one: str, other: str) -> bool:
    within = min(len(one), len(other)) > 3 and (one in other or other in one)
    return within or (len(set(one) ^ set(other)) < 4 and SequenceMatcher(None, one, other).ratio() > 0.8)


@cache
def likeness(one: str | None, other: str | None) -> int:
    """How many words two names share, allowing for spelling, and for initials such as PSG."""
    if "".join(word[0] for word in key(one or "")) == (other or "-").lower():
        return 1
    first, second = ([word for word in key(name or "") if len(word) > 2] or key(name or "") for name in (one, other))
    return sum(any(_alike_words(a, b) for b in second) for a in first)


def same_person(one: str | None, other: str | None) -> bool:
    """Whether either's last name stands in the other. Official names are longer than a commentator's."""
    return bool(one and other and (likeness(key(one)[-1], other) or likeness(key(other)[-1], one)))


def true_team(name: str | None, facts: Facts) -> str | None:
    """The one of the match's teams that a name is most like."""
    (least, _), (most, team) = sorted((likeness(name, team), team) for team in facts["score"])
    return team if most > least else None


def real_matches(source: str) -> Iterator[Match]:
    if "MINICOMM_DATA" not in os.environ:
        raise SystemExit("set MINICOMM_DATA to the folder of real data")
    path = Path(os.environ["MINICOMM_DATA"], f"soccer/matches/{source}.jsonl")
    lines = path.with_suffix(".facts.jsonl").read_text(encoding="utf-8").splitlines()
    facts = {record["match"]: record for record in map(json.loads, lines)}
    for fact in (
        own for record in facts.values() for kind in ("goals", "yellow", "red", "subs") for own in record[kind]
    ):
        fact |= {"line": fact["line"] + 1} if source == "en_goal" and "line" in fact else {}  # it counts from 0
    for number, match in enumerate(iter_matches(path)):
        assert not isinstance(match, ValueError)
        yield Match(source, number, [replace(item, line=i) for i, item in enumerate(match, 1)], facts[match[0].match])


def sample_matches() -> Iterator[Match]:
    """The project's own freely written matches. Only their goals are labelled."""
    folder = Path(__file__).parents[1] / "soccer"
    matches = {
        match[0].match: (name[:2], match)
        for name in ("en", "it_train", "it_test")
        for match in iter_matches(folder / f"{name}.jsonl")
        if not isinstance(match, ValueError)
    }
    for number, row in enumerate((folder / "blogs/sample_goals.txt").read_text(encoding="utf-8").splitlines()[2:]):
        title, listed = row.split(": ")
        teams = dict(zip("HA", re.split(r"(?<!Saint)-", title)))
        goals = [
            {"line": int(line), "team": teams[side], "player": name.rstrip("*"), "own_goal": "*" in name}
            for line, side, name in (goal.split(" ", 2) for goal in listed.split(", "))
        ]
        score = {team: sum(goal["team"] == team for goal in goals) for team in teams.values()}
        language, match = matches[title]
        entries = [replace(item, line=i) for i, item in enumerate(match, 1)]
        yield Match(f"{language}_sample", number, entries, {"score": score, "goals": goals})


def restyle(match: Match) -> Match:
    """The match as another outlet might tell it: goals headed otherwise or not at all, and parts left out."""
    rng, facts = random.Random(f"{match.source} {match.number}"), json.loads(json.dumps(match.facts))
    heading, apart = rng.choice([*HEADINGS, "", "", "", ""]), rng.random() < 0.5
    quiet, no_headlines, no_preview, no_summary, untimed = (rng.random() < odds for odds in (0.6, 0.35, 0.5, 0.4, 0.2))
    first = rng.randrange(len(match.entries) * 3 // 4) if not no_headlines and rng.random() < 0.1 else 0
    headlines = [item.line for item in match.entries if HEADLINE.match(item.text)] or [len(match.entries)]
    goals, score, entries = {goal["line"]: goal for goal in facts["goals"]}, dict.fromkeys(facts["score"], 0), []
    previews = max((item.line for item in match.entries[:15] if item.text.count(",") > 5), default=0)
    for item in match.entries:
        texts = [item.text]
        if goal := goals.get(item.line):
            score[goal["team"]] += 1
            body = SHOUT.sub("", item.text)
            body = body[CAPITALS.match(body).end() :] or body if quiet else body  # type: ignore[union-attr]
            (home, away), name = score, re.sub(r"^(\w\. )+", "", goal["player"])
            about = {"H": home, "A": away, "T": goal["team"], "m": item.minute, "s": f"{score[home]}-{score[away]}"}
            top = heading.format(
                **about, P=name + " og" * goal["own_goal"], p=name.split()[-1] + " og" * goal["own_goal"]
            )
            texts = [top, body] if apart else [f"{top} {body}".strip()]
        dropped = (no_headlines and HEADLINE.match(item.text)) or (no_preview and item.line <= previews)
        if not (dropped or item.line < first or (no_summary and item.line > headlines[-1] > len(match.entries) - 9)):
            entries += [replace(item, text=text, minute=item.minute * (not untimed)) for text in texts if text]
    for kind in "yellow", "red", "subs":
        facts[kind] = [fact for fact in facts[kind] if (fact.get("line") or first) >= first]
    facts["goals"] = [goal | ({"player": None} if goal["line"] < first else {}) for goal in facts["goals"]]
    return replace(match, entries=entries, facts=facts, restyled=True)


def extracted(matches: Sequence[Match]) -> list[Match]:
    """With the shipped extractors' labels. A text that several matches share is read once."""
    found = {}
    for language in {match.language for match in matches}:
        texts = list({item.text: 0 for match in matches if match.language == language for item in match.entries})
        found[language] = dict(zip(texts, shipped_extractor(language).extract(texts)))

    def labelled(item: Commentary, language: str) -> Commentary:
        return replace(item, spans=found[language][item.text].spans, links=found[language][item.text].links)

    return [replace(match, entries=[labelled(item, match.language) for item in match.entries]) for match in matches]


def all_matches() -> list[Match]:
    real = [match for source in SOURCES for match in real_matches(source)]
    lined = [
        match for match in real if match.source in SOURCES[:2] and all(g.get("line") for g in match.facts["goals"])
    ]
    copies = list(map(restyle, lined))
    blogs = [Match(f"{code}_synthetic", n, *write_blog(code, n)) for code, count in BLOGS.items() for n in range(count)]
    return extracted([*real, *copies, *sample_matches(), *blogs])


def marked(sheet: Facts, facts: Facts, kind: str, who: str = "player") -> tuple[list[bool | None], int]:
    """Whether each fact has the right player and team (None if it names nobody), and how many true ones there are."""
    left = [fact for fact in facts.get(kind, ()) if fact[who]]
    count, marks = len(left), []
    for fact in sheet[kind]:
        team = true_team(fact["team"], facts)
        same = next((true for true in left if true["team"] == team and same_person(true[who], fact[who])), None)
        left = [true for true in left if true is not same]
        marks.append(bool(same) if fact[who] else None)
    return marks, count


def right_score(sheet: Facts, facts: Facts, kind: str = "score") -> bool:
    return {true_team(team, facts): goals for team, goals in (sheet[kind] or {}).items()} == facts.get(kind, {})

"""The goals of a match, made to agree with the scores that its text states.

Each entry either adds a goal for one side or does not. Its events argue for or against that, and a score that it states
rewards the paths that stand at that score. The Viterbi algorithm, with the running score as its state, finds the best
path. So a goal told twice counts once, and a goal that the tagger doubted is kept if the next score needs it.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from minicomm.soccer.sheet.clock import soon_after
from minicomm.soccer.sheet.facts import Goal
from minicomm.soccer.sheet.names import Entry

Words = Mapping[str, str]
Score = tuple[int, int]
Path = tuple[tuple[int, int], ...]  # each goal's entry and side

# Evidence, as rough log-odds.
REPORTED, RECALLED, SHOT, TOLD_AGAIN, CANCELLED = 2.5, -2.5, -3.5, -1.0, -4.0  # that an entry adds a goal
SHOT_AND_SCORE, SCORE_LEFT_OUT = -0.5, -2.0
EACH_WORD, STOPPED = 0.5, -3.0  # for every further goal word, and beside a miss, a save or a whistle
WRONG_SIDE = -2.0
AGREES, AGREES_IN_PASSING = 4.0, 0.5  # beside a shot or a whistle, and elsewhere, where it may be another match's
HABIT = 0.6  # the share of goals
BEAM = 40  # running scores kept
SCORELINE = re.compile(r"(?<![\d:.-])(\d) ?[-–:] ?(\d)(?![\d:-]|[.,]\d)")
UNSURE = -1


class Claim(NamedTuple):
    """What one entry says about goals."""

    evidence: float | None  # None where it cannot be a goal
    scorer: str | None
    side: int  # that the goal counts for
    own_goal: bool
    stated: frozenset[Score]  # "2-1" may be either team's lead
    weight: float


class Tally(NamedTuple):
    goals: list[Goal]
    score: Score
    warnings: list[str]
    fit: float  # of the best path


def find_goals(entries: Sequence[Entry], teams: Sequence[str], sides: Words, words: Words) -> Tally:
    """The goals of entries that run oldest first."""
    side_of = {name: teams.index(team) for name, team in sides.items()}
    claims = _reconsidered(entries, _by_habit([_claim(entry, side_of, words) for entry in entries]))
    fit, path = _best_path(claims)
    goals, warnings, score = [], [], [0, 0]
    for number, (i, side) in enumerate(path):
        claim, told = claims[i], entries[i].commentary
        flipped = (*path[:number], (i, 1 - side), *path[number + 1 :])
        mirrored = tuple((j, s if claims[j].side != UNSURE else 1 - s) for j, s in path)
        sure = side < len(teams) and (claim.side == side or max(_fit(claims, flipped), _fit(claims, mirrored)) < fit)
        goals.append(Goal(claim.scorer, teams[side] if sure else None, told.minute or None, told.line, claim.own_goal))
        score[side] += sure
        if not sure:
            warnings.append(f"line {told.line}: cannot tell which team scored; name the teams and their line-ups")
    warnings += _disagreements(entries, claims, path)
    return Tally(goals, _final_score(entries, claims, path) or (score[0], score[1]), warnings, fit)


def _claim(entry: Entry, side_of: Mapping[str, int], words: Words) -> Claim:
    scored, recalled, shots = entry.events("Goal"), entry.events("Goal", "recalled"), entry.events("Shot")
    whistles = entry.events("Whistle")
    stated = _stated_scores(entry, side_of)
    evidence: float | None
    if entry.events("Goal", "disallowed"):
        evidence = CANCELLED
    elif scored:
        confidence = max(entry.commentary.spans[i].confidence or 1.0 for i in scored)
        after = entry.commentary.text[entry.commentary.spans[scored[0]].end :]
        missed = entry.events("Save") or entry.events("Block") or re.search(words["missed"], after, re.IGNORECASE)
        stopped = bool(whistles or (missed and len(scored) == 1 and not stated))
        evidence = REPORTED * (2 * confidence - 1) + EACH_WORD * (len(scored) - 1 - len(recalled + shots))
        evidence += STOPPED * stopped
    else:
        evidence = RECALLED if recalled else SHOT if shots or (stated and entry.named("Player")) else None
        evidence = None if whistles else SHOT_AND_SCORE if shots and stated else evidence
    events = scored or recalled or entry.events("Goal", "disallowed")
    players = entry.arguments(events, "ARG0") or entry.arguments(shots[-1:], "ARG0") or entry.named("Player")[:1]
    if len(subjects := entry.subjects()) == 1 and len(entry.named("Team")) == 1:
        players = subjects
    own = re.search(words["own_goal"], entry.commentary.text, re.IGNORECASE)
    if own and (earlier := [i for i in entry.named("Player") if entry.commentary.spans[i].start < own.start()]):
        players = [i for i in players if i == earlier[-1]] or earlier[-1:]
    scorer = Counter(entry.names[i] for i in players).most_common()[0][0] if players else None
    side = side_of.get(scorer or "", UNSURE)
    if side == UNSURE:
        cheered = entry.arguments(events, "ARG0", "Team") + entry.arguments(events, "ARG2", "Team")
        side = next((side_of[entry.names[i]] for i in cheered if entry.names[i] in side_of), UNSURE)
    elif own:
        side = 1 - side
    weight = AGREES if scored or shots or whistles or entry.events("Goal", "disallowed") else AGREES_IN_PASSING
    return Claim(evidence, scorer, side, bool(own), stated, weight)


def _stated_scores(entry: Entry, side_of: Mapping[str, int]) -> frozenset[Score]:
    """The ways to read the last score in an entry. Teams on both sides of it, or both before it, settle the order."""
    text, spans, teams = entry.commentary.text, entry.commentary.spans, entry.named("Team")
    for first, second in zip(teams, teams[1:]):
        form = f"{entry.between(first, second)}@{text[spans[second].end :]}"
        forms = r" (\d\d?),? @ (\d\d?)\b", r" (\d\d?) ?[-–:] ?(\d\d?) @", r" ?[-–] ?@:? (\d\d?) ?[-–:] ?(\d\d?)\b"
        found = next(filter(None, (re.match(pattern, form) for pattern in forms)), None)
        order = side_of.get(entry.names[first]), side_of.get(entry.names[second])
        if found and order in ((0, 1), (1, 0)):
            return frozenset([(int(found[1 + order.index(0)]), int(found[1 + order.index(1)]))])
    pairs = [(int(a), int(b)) for a, b in SCORELINE.findall(text)]
    return frozenset([pairs[-1], pairs[-1][::-1]] if pairs else [])


def _by_habit(claims: list[Claim]) -> list[Claim]:
    """Where a writer gives the score with most goals, a goal without it is doubtful."""
    goals = [claim for claim in claims if (claim.evidence or 0) > 0]
    if sum(bool(claim.stated) for claim in goals) < HABIT * len(goals):
        return claims
    return [
        claim._replace(evidence=claim.evidence + SCORE_LEFT_OUT) if claim.evidence and not claim.stated else claim
        for claim in claims
    ]


def _reconsidered(entries: Sequence[Entry], claims: list[Claim]) -> list[Claim]:
    """The claims, after an entry has cancelled the goal just before it or has only told it again."""
    last = None
    for i, (entry, claim) in enumerate(zip(entries, claims)):
        same = last is not None and claim.scorer in (None, claims[last].scorer)
        if last is not None and entry.events("Goal", "disallowed") and not entry.events("Offside", "denied"):
            scores_itself = entry.arguments(entry.events("Goal", "disallowed"), "ARG0") and not same
            if not scores_itself and soon_after((last, entries[last]), (i, entry), minutes=4, entries=3):
                claims[last], last = claims[last]._replace(evidence=CANCELLED, stated=frozenset()), None
        elif (claim.evidence or 0) > 0:
            if last is not None and same and soon_after((last, entries[last]), (i, entry), minutes=1, entries=1):
                claims[i] = claim._replace(evidence=TOLD_AGAIN)
            else:
                last = i
    return claims


def _gain(claim: Claim, side: int | None, score: Score) -> float:
    """What an entry adds to a path that gives it a goal for `side`, or none, and then stands at `score`."""
    goal = 0.0 if side is None else (claim.evidence or 0.0) + WRONG_SIDE * (claim.side == 1 - side)
    return goal + claim.weight * (score in claim.stated)


def _best_path(claims: Sequence[Claim]) -> tuple[float, Path]:
    best: dict[Score, tuple[float, Path]] = {(0, 0): (0.0, ())}
    for i, claim in enumerate(claims):
        if claim.evidence is None and not claim.stated:
            continue
        reached: dict[Score, tuple[float, Path]] = {}
        for (a, b), (fit, path) in best.items():
            for side in (None,) if claim.evidence is None else (None, 0, 1):
                score = (a + (side == 0), b + (side == 1))
                step = fit + _gain(claim, side, score), path if side is None else (*path, (i, side))
                reached[score] = max(reached.get(score, step), step, key=lambda option: option[0])
        best = dict(sorted(reached.items(), key=lambda item: -item[1][0])[:BEAM])
    return max(best.values(), key=lambda option: option[0])


def _running(count: int, path: Path) -> list[Score]:
    """The score after each entry."""
    scores, sides, a, b = [], dict(path), 0, 0
    for i in range(count):
        a, b = a + (sides.get(i) == 0), b + (sides.get(i) == 1)
        scores.append((a, b))
    return scores


def _fit(claims: Sequence[Claim], path: Path) -> float:
    """A path's total, rounded up so that a tie is not lost to the order of the sum."""
    sides = dict(path)
    return 1e-9 + sum(_gain(claims[i], sides.get(i), score) for i, score in enumerate(_running(len(claims), path)))


def _disagreements(entries: Sequence[Entry], claims: Sequence[Claim], path: Path) -> list[str]:
    """A warning for each stated score that the goals do not reach, but only once for the same two scores."""
    warnings: dict[tuple[str, int, int], str] = {}
    for i, (a, b) in enumerate(_running(len(claims), path)):
        if claims[i].weight == AGREES and claims[i].stated and (a, b) not in claims[i].stated:
            lines = ", ".join(str(entries[j].commentary.line) for j, _ in path if j <= i)
            said, goals = "{}-{}".format(*max(claims[i].stated)), f"(lines {lines}) " if lines else ""
            warning = f"line {entries[i].commentary.line} says {said}, but the goals found {goals}make it {a}-{b}"
            warnings.setdefault((said, a, b), warning)
    return list(warnings.values())


def _final_score(entries: Sequence[Entry], claims: Sequence[Claim], path: Path) -> Score | None:
    """The score stated beside the last whistle, if no goal follows it and its order is plain."""
    last_goal = path[-1][0] if path else -1
    ends = [
        claims[i].stated for i in range(last_goal + 1, len(claims)) if entries[i].events("Whistle") and claims[i].stated
    ]
    return min(ends[-1]) if ends and len(ends[-1]) == 1 else None

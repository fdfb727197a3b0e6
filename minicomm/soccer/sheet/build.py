"""The sheet of one match, from its extracted commentaries.

>>> from minicomm.soccer import shipped_extractor
>>> lines = ["Booking for Tom Reed (Walsall).", "GOAL! Dunn (Leeds) heads home.", "That goal has lifted Leeds."]
>>> sheet = match_sheet(shipped_extractor("en").extract(lines), "en", teams=["Walsall", "Leeds"])
>>> sheet.score, sheet.goals[0].player, sheet.yellow[0].team
({'Walsall': 0, 'Leeds': 1}, 'Dunn', 'Walsall')
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from minicomm.methods import DEFAULT, Function, Methods
from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.attempts import find_corners, find_shots
from minicomm.soccer.sheet.chain import JUMPS, NOBODY, Chain, Path
from minicomm.soccer.sheet.clock import end_choice, half_time, shoot_out_choice
from minicomm.soccer.sheet.facts import SURE_SCORE, Goal, Sheet
from minicomm.soccer.sheet.goals import assist_choice, goal_chain, penalty_choice
from minicomm.soccer.sheet.incidents import find_incidents
from minicomm.soccer.sheet.model import SheetModel, shipped_sheet_model
from minicomm.soccer.sheet.names import Lineups
from minicomm.soccer.sheet.roster import Roster, find_roster
from minicomm.soccer.sheet.scores import Score, stated_scores


def match_sheet(
    match: Sequence[Commentary],
    language: str,
    teams: Sequence[str] = (),
    lineups: Lineups | None = None,
    methods: Methods = DEFAULT,
) -> Sheet:
    """The score, scorers, cards, substitutions, corners and shots that labelled commentaries report.

    `teams` (home and away) and `lineups` (each team's players) settle what would be inferred from the text.
    """
    return read_sheet(find_roster(match, language, teams, lineups), methods)


def read_sheet(roster: Roster, methods: Methods = DEFAULT, model: SheetModel | None = None) -> Sheet:
    """The best reading of a match whose names are resolved."""
    model, entries = model or shipped_sheet_model(), roster.entries
    end, _ = model.decide(end_choice(entries))
    play = replace(roster, entries=entries[:end])
    chain = goal_chain(entries, end, roster.language)
    scores = model.scores("goals", [*(part.features for part in chain.parts), *JUMPS])
    path = chain.decode(scores, methods.viterbi)
    rival = chain.decode(scores, methods.viterbi, result=path.score, bonus=-np.inf)
    goals = list(_goals(play, chain, scores, path, methods.viterbi, model))
    yellow, red, subs = find_incidents(play, model)

    def by_team(score: Score | None) -> dict[str, int] | None:
        return dict(zip(roster.teams, score)) if score else None

    sheet = Sheet(
        entries[0].commentary.match,
        {team: sum(goal.team == team for goal in goals) for team in roster.teams},
        tuple(goals),
        tuple(yellow),
        tuple(red),
        tuple(subs),
        corners=tuple(find_corners(play)),
        shots=tuple(find_shots(play, goals)),
        warnings=(),
        half_time=by_team(half_time(play.entries, chain, path)),
        shoot_out=by_team(model.decide(shoot_out_choice(entries, end, roster.language))[0]),
        confidence=model.confidence("score", path.total - rival.total, roster.margin)
        if len(roster.teams) == 2
        else 0.0,
    )
    return replace(sheet, warnings=tuple(_warnings(sheet, roster, chain, path, rival)))


def _goals(
    roster: Roster, chain: Chain, scores: np.ndarray, path: Path, viterbi: Function, model: SheetModel
) -> Iterator[Goal]:
    """The goals of a path. Each one's margin is over the best path in which nobody of its name scores near there."""
    taken = {part.position: part for part, on in zip(chain.parts, path.active) if on and part.scorer}
    for position, (side, untold) in enumerate(zip(path.states[:, 2], path.untold)):
        for team in np.repeat([0, 1], untold):
            needs = roster.entries[min(chain.stated(path, position)[:1] or [len(roster.entries) - 1])]
            yield Goal(None, roster.team(team), None, needs.commentary.line, confidence=model.confidence("goal", 0))
        if side == NOBODY:
            continue
        part, i = taken[position], chain.lines[position]
        same = [(own.needs, own.scorer) == (part.needs, part.scorer) for own in chain.parts]
        near = [abs(chain.lines[own.position] - i) <= 2 for own in chain.parts]
        rival = chain.decode(np.where(np.append(np.logical_and(same, near), [False] * 2), -1e6, scores), viterbi)
        margin, (player, own_goal) = path.total - rival.total, part.scorer or (None, False)
        toss_up = np.isclose(margin, 0) and rival.states[position, 2] == 1 - side and rival.score != path.score
        where = roster.fact(i, player, None if toss_up else side, model.confidence("goal", margin))
        assist = None if own_goal else model.decide(assist_choice(roster.entries, i, player, side))[0]
        penalty = not own_goal and model.decide(penalty_choice(roster.entries, i))[0]
        yield Goal(**vars(where), own_goal=own_goal, assist=None if penalty else assist, penalty=penalty)


def _warnings(sheet: Sheet, roster: Roster, chain: Chain, path: Path, rival: Path) -> Iterator[str]:
    """Why a person should check the score. Each ends with the lines to look at."""

    def lines(numbers: Iterable[int]) -> str:
        listed = sorted(set(numbers))
        return f"line{'s' * (len(listed) > 1)} {', '.join(map(str, listed))}"

    entries = roster.entries
    ends = [own for own in entries if "full_time" in own.opening and "T" in own.shapes]
    results = [(own, scores) for own in ends if (scores := stated_scores(own, roster.language))][-1:]
    final = [own.commentary.line for own, _ in results]
    if len(roster.teams) < 2:
        yield "the text does not name both teams; give their names"
    elif results and not sheet.shoot_out and all(sorted(own[0]) != sorted(path.score) for own in results[0][1]):
        yield f"the score is not the one that is stated at full time: {lines(final)}"
    elif sheet.confidence < SURE_SCORE:
        differ = [part for part, a, b in zip(chain.parts, path.active, rival.active) if a != b and part.scorer]
        where = [entries[chain.lines[part.position]].commentary.line for part in differ] + final
        other = "the score may be {}-{}".format(*rival.score)
        doubt = "the teams may be others" if roster.margin < path.total - rival.total else other
        yield f"{doubt}: {lines(where or [entries[0].commentary.line, entries[-1].commentary.line])}"
    if len(roster.teams) == 2 and (unsettled := [goal.line for goal in sheet.goals if goal.team is None]):
        yield f"the score leaves out a goal whose team is not told: {lines(unsettled)}"
    if untold := int(path.untold.sum()):
        needs = (goal.line for goal in sheet.goals if not goal.player and not goal.minute)
        yield f"the text does not tell {untold} of the goals that the score needs: {lines(needs)}"

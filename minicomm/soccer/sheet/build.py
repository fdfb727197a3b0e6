"""The sheet of one match, from its extracted commentaries.

>>> from minicomm.soccer import shipped_extractor
>>> lines = ["Booking for Tom Reed (Walsall).", "GOAL! Dunn (Leeds) heads home.", "That goal has lifted Leeds."]
>>> sheet = match_sheet(shipped_extractor("en").extract(lines), "en", teams=["Walsall", "Leeds"])
>>> sheet.score, sheet.goals[0].player, sheet.yellow[0].team
({'Walsall': 0, 'Leeds': 1}, 'Dunn', 'Walsall')
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from minicomm.methods import DEFAULT, Function, Methods
from minicomm.soccer.schema import Commentary
from minicomm.soccer.sheet.chain import Chain, Path
from minicomm.soccer.sheet.facts import SURE_SCORE, Goal, RedCard, Sheet
from minicomm.soccer.sheet.goals import assist_choice, goal_chain, penalty_choice
from minicomm.soccer.sheet.incidents import find_cards, find_corners, find_incidents, find_shots, find_substitutions
from minicomm.soccer.sheet.inputs import Lineups
from minicomm.soccer.sheet.model import SheetModel, shipped_sheet_model
from minicomm.soccer.sheet.roster import Roster, find_roster
from minicomm.soccer.sheet.scores import Score, end_choice, shoot_out_choice, stated_scores
from minicomm.soccer.sheet.tokens import Entry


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
    model, entries, teams = model or shipped_sheet_model(), roster.entries, roster.teams
    end, _ = model.decide(end_choice(entries))
    (kicks, _), _ = model.decide(shoot_out_choice(entries, end, roster.language))
    play, chain = replace(roster, entries=entries[:end]), goal_chain(entries, end, roster.language)
    scores = model.scores("goals", chain.features)
    path = chain.decode(scores, methods.viterbi)
    rival = chain.decode(scores, methods.viterbi, result=path.score, bonus=-np.inf)
    goals = tuple(_goals(play, chain, scores, path, methods.viterbi, model))
    incidents, half_time = find_incidents(play.entries, model), _half_time(play.entries, chain, path)
    cards = list(find_cards(incidents, play, model))
    sheet = Sheet(
        entries[0].commentary.match,
        {team: sum(goal.team == team for goal in goals) for team in teams},
        goals,
        yellow=tuple(card for card in cards if not isinstance(card, RedCard)),
        red=tuple(card for card in cards if isinstance(card, RedCard)),
        subs=tuple(find_substitutions(incidents, play, model)),
        corners=tuple(find_corners(play)),
        shots=tuple(find_shots(play, goals)),
        warnings=(),
        half_time=dict(zip(teams, half_time)) if half_time else None,
        shoot_out=dict(zip(teams, kicks)) if kicks else None,
        confidence=model.confidence("score", path.total - rival.total, roster.margin) if len(teams) == 2 else 0.0,
    )
    return replace(sheet, warnings=tuple(_warnings(sheet, roster, chain, path, rival)))


def _goals(
    roster: Roster, chain: Chain, scores: np.ndarray, path: Path, viterbi: Function, model: SheetModel
) -> Iterator[Goal]:
    """The goals of a path. Each one's margin is over the best path in which nobody of its name scores near there."""
    scorers = {part.position: part.scorer for part, active in zip(chain.parts, path.active) if active and part.scorer}
    for position, untold in enumerate(path.untold):
        for side in np.repeat([0, 1], untold):
            needs = roster.entries[min(chain.stated(path, position), default=-1)]
            yield Goal(None, roster.team(side), None, needs.commentary.line, confidence=model.confidence("goal", 0))
        if not (scorer := scorers.get(position)):
            continue
        i = chain.lines[position]
        banned = [part.scorer == scorer and abs(chain.lines[part.position] - i) <= 2 for part in chain.parts]
        rival = chain.decode(np.where([*banned, False, False], -1e6, scores), viterbi)
        margin = path.total - rival.total
        toss_up = np.isclose(margin, 0) and rival.states[position, 2] == 1 - scorer.side and rival.score != path.score
        where = roster.fact(i, scorer.name, None if toss_up else scorer.side, model.confidence("goal", margin))
        penalty = not scorer.own_goal and model.decide(penalty_choice(roster.entries, i))[0]
        assist = None if scorer.own_goal or penalty else model.decide(assist_choice(roster.entries, i, scorer))[0]
        yield Goal(**vars(where), own_goal=scorer.own_goal, assist=assist, penalty=penalty)


def _half_time(entries: Sequence[Entry], chain: Chain, path: Path) -> Score | None:
    """The running score at the break, if the feed has one, and if no untold goal may lie on the other side of it."""
    for i, entry in enumerate(entries):
        minute = entry.minute[0] if entry.minute else 0
        headed = entry.opening & {"half_time", "second_half"} and "might" not in entry.tags
        if minute > 45 or (headed and minute in (0, 45)):
            stated = [line for line in chain.stated(path) if abs(line - i) <= 1 and "half_time" in entries[line].tags]
            if not stated and (path.untold.any() or not i):
                return None
            told = bisect_right(chain.lines, max(stated, default=i - 1))
            home, away, _ = path.states[told - 1].tolist() if told else (0, 0, None)
            return home, away
    return None


def _warnings(sheet: Sheet, roster: Roster, chain: Chain, path: Path, rival: Path) -> Iterator[str]:
    """Why a person should check the score. Each ends with the lines to look at."""

    def lines(numbers: Iterable[int]) -> str:
        listed = sorted(set(numbers))
        return f"line{'s' * (len(listed) > 1)} {', '.join(map(str, listed))}"

    entries, final, results = roster.entries, [], []
    for entry in entries:
        if "full_time" in entry.opening and "T" in entry.shapes and (stated := stated_scores(entry, roster.language)):
            final, results = [entry.commentary.line], [sorted(score) for score, _, _ in stated]
    if len(roster.teams) < 2:
        yield "the text does not name both teams; give their names"
    elif results and not sheet.shoot_out and sorted(path.score) not in results:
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

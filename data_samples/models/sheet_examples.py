"""A match's facts as training examples: for each choice of the sheet, the options' features and their losses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse
from sheet_matches import Match, likeness, same_person, true_team

from minicomm.methods import Function
from minicomm.soccer.sheet.chain import Part, Path, Scorer
from minicomm.soccer.sheet.goals import assist_choice, goal_chain, penalty_choice
from minicomm.soccer.sheet.incidents import Mention, card_choices, change_choices
from minicomm.soccer.sheet.model import SLOTS, Choice, SheetModel, design
from minicomm.soccer.sheet.names import name_entries
from minicomm.soccer.sheet.roster import Roster, in_order, order_choice, resolve_names
from minicomm.soccer.sheet.scores import end_choice, shoot_out_choice
from minicomm.soccer.sheet.sides import edges, stated_sides
from minicomm.soccer.sheet.teams import team_choice
from minicomm.soccer.sheet.tokens import Entry, tokenise

FORCE = 1e3  # a score that no other outweighs
LISTS = {"yellow": ("yellow", "player"), "red": ("red", "player"), "on": ("subs", "on"), "off": ("subs", "off")}

Labelled = Iterator[tuple[Choice[Any], Sequence[float]]]  # choices, with the loss of each option


@dataclass
class Example:
    """Choices of one kind and match, with a row of X for each option. Of several with no loss, any will do."""

    kind: str
    match: Match
    X: sparse.csr_array
    losses: np.ndarray
    sizes: list[int]  # the options of each choice


def as_examples(match: Match, labelled: Labelled) -> Iterator[Example]:
    """One of each kind. A choice teaches nothing if none of its options is right, or all are."""
    kinds = defaultdict(list)
    for choice, losses in labelled:
        kinds[choice.kind] += [(choice.options.values(), losses)] * bool(min(losses) == 0 < max(losses))
    for kind, own in kinds.items():
        if own:
            X = design(kind, [option for options, _ in own for option in options])
            yield Example(kind, match, X, np.concatenate([b for _, b in own], dtype=float), [len(b) for _, b in own])


def compact(X: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The columns that are not empty, and their numbers."""
    used = np.zeros(X.shape[1], bool)
    used[X.indices] = True
    indices = np.cumsum(used, dtype=np.int32)[X.indices] - 1
    return sparse.csr_array((X.data, indices, X.indptr), shape=(X.shape[0], used.sum())), np.flatnonzero(used)


def team_losses(match: Match, choice: Choice[tuple[str, ...]]) -> list[float]:
    """1 for other teams, and less for the right ones in the wrong order or by their short names."""
    home, away = match.facts["score"]
    names = {name: true_team(name, match.facts) for pair in choice.options for name in pair}
    fit = {name: SequenceMatcher(None, name.lower(), team.lower()).ratio() for name, team in names.items() if team}
    best = {team: max((fit[name] for name in fit if names[name] == team), default=0) for team in (home, away)}
    return [
        0.3 * (names[pair[0]] != home) + sum(0.3 * (fit[name] < best[names[name]] - 0.1) for name in pair)
        if {names[name] for name in pair} == {home, away}
        else 1
        for pair in choice.options
    ]


def roster_choices(match: Match, entries: Sequence[Entry], teams: Choice[tuple[str, ...]]) -> Labelled:
    """The order of the feed, the teams, and which names are of one side."""
    if match.source != "en_opta":  # the others are oldest first
        way = -1 if match.number % 3 == 0 else 1
        for part in entries, entries[:: max(len(entries) // 5, 1)]:
            yield order_choice(part[::way], match.language), [way < 0, way > 0]
    yield teams, (losses := team_losses(match, teams))
    if min(losses) > 0 or match.restyled:
        return
    names = list(teams.options)[np.argmin(losses)]
    entries = name_entries(entries, names, (), match.language)
    sides = {name: min(own) for name, own in stated_sides(entries, names, {}).items() if len(own) == 1}
    for name in {token.name for entry in entries for token in entry.tokens if token.shape == "P"}:
        for sign, players in zip((1, -1), match.facts.get("players", {}).values()):
            if any(f" {player}".lower().endswith(f" {name}".lower()) for player in players):
                sides[name] = sign
    for one, other, features in (edge for entry in entries for edge in edges(entry)):
        if agree := sides.get(one.name, 0) * sides.get(other.name, 0):
            yield Choice("sides", {True: features, False: {}}), [agree < 0, agree > 0]


def tokenised(match: Match) -> tuple[list[Entry], Choice[tuple[str, ...]]]:
    entries = [tokenise(item, match.language) for item in match.entries]
    return entries, team_choice(entries, match.language)


def true_roster(match: Match, entries: list[Entry], teams: Choice[tuple[str, ...]], model: SheetModel) -> Roster | None:
    """With the model's best names for the right teams, and its own sides for the players, mistakes and all."""
    right = np.array(team_losses(match, teams)) < 1
    best = list(teams.options)[np.argmax(model.scores("teams", teams.options.values()) + FORCE * right)]
    entries = resolve_names(in_order(entries, 1), best, {}, match.language, model)
    return Roster(entries, best, match.language) if right.any() else None


def end_of_play(match: Match, entries: Sequence[Entry]) -> int | None:
    """None where the facts do not say: a draw of these sources may have gone to a shoot-out."""
    unknown = match.source in ("en_opta", "en_flashscore") and len(set(match.facts["score"].values())) == 1
    return None if unknown else int(match.facts.get("end", len(entries)))


def fact_choices(match: Match, roster: Roster, end: int) -> Labelled:
    """The end of play, the shoot-out, cards and substitutions."""
    facts, entries = match.facts, roster.entries
    if end_of_play(match, entries) is not None:
        choice = end_choice(entries)
        last = facts.get("first kick") or len(entries) + 1
        yield choice, [not end <= own < last for own in choice.options]
        kicks = facts.get("shoot_out") and tuple(facts["shoot_out"][true_team(team, facts)] for team in roster.teams)
        scores = shoot_out_choice(entries, end, match.language)
        yield scores, [own != kicks for own, _ in scores.options]
    if "subs" not in facts:
        return

    def distance(mention: Mention) -> float:
        """In lines, from the true fact: 1 if the facts give no line."""
        (kind, who), token, line = LISTS[mention.kind], mention.token, entries[mention.at].commentary.line
        rivals = true_team(roster.team(int(token.side > 0)), facts) if abs(token.side) == 1 else None
        true = [own.get("line") for own in facts[kind] if same_person(own[who], token.name) and own["team"] != rivals]
        return float(min((abs(line - own) if own else 1 for own in true), default=np.inf))

    for change in change_choices(entries[:end]):
        away = [distance(mention) for [mention] in list(change.options)[1:]]
        yield change, [min(away) < np.inf, *(own > min(*away, 2) for own in away)]
    cards = list(card_choices(entries[:end]))
    told = {(own.kind, own.token.name, own.at) for card in cards for option in card.options for own in option}
    chances = Counter(own[:2] for own in told)
    for card in cards:
        right = [len(option) * all(distance(own) <= 1 for own in option) for option in card.options]
        first = list(card.options)[np.argmax(right)][:1]
        here = any(distance(own) == 0 or chances[own.kind, own.token.name] == 1 for own in first)
        yield card, [here, *(not own or own < max(right) for own in right[1:])]


def is_line(part: Part) -> bool:
    """Whether a part is any goal at its position."""
    return not (part.score or part.scorer)


class GoalExample(Example):
    """The readings of a match are too many to list, so its options are a working set: those that Viterbi has found.

    The facts do not say which stated scores are true, nor always which line tells a goal. So the true path is latent:
    the model's best of those that agree with the facts (Yu and Joachims 2009).
    """

    def __init__(self, match: Match, roster: Roster, end: int) -> None:
        super().__init__("goals", match, sparse.csr_array((0, 0)), np.zeros(0), [])
        chain = goal_chain(roster.entries, end, match.language)
        self.parts, self.columns = compact(design("goals", chain.features))
        teams = [true_team(team, match.facts) for team in roster.teams]
        self.result = tuple(match.facts["score"][team] for team in teams)
        self.goals = [(teams.index(goal["team"]), goal) for goal in match.facts["goals"] if goal["player"]]
        self.lines = [roster.entries[i].commentary.line for i in chain.lines]
        self.scorers = {i: part for i, part in enumerate(chain.parts) if part.scorer}
        self.fits = {i: [self._fit(i, *goal) for goal in self.goals] for i in self.scorers}
        self.chain, self.paths = chain, dict[bytes, Path]()
        for part in chain.parts:
            part.features.clear()  # `parts` holds them in far less memory

    def _fit(self, i: int, side: int, goal: dict[str, Any]) -> float:
        """How well a part tells a true goal: 1 with its scorer, and 1/2 without."""
        part = self.scorers[i]
        (its_side, name, own), line = part.scorer, self.lines[part.position]
        if its_side != side or abs((goal.get("line") or line) - line) > 1:
            return 0
        named = same_person(name, goal["player"]) or likeness(name, goal["player"]) > 1
        return (
            1 - 0.2 * (own != goal["own_goal"])
            if named
            else 0.4 * (not name)
            if not goal.get("line")
            else 0.5 - 0.2 * bool(name)
        )

    def loss(self, path: Path) -> float:
        """1 for a wrong result, and 1/2 for each goal that is missed or invented; a wrong scorer is both."""
        taken, found = [i for i in self.scorers if path.active[i]], 0.0
        count = len(taken) + len(self.goals)
        for n in range(len(self.goals)):
            if taken and self.fits[best := max(taken, key=lambda i: self.fits[i][n])][n]:
                found += self.fits[best][n]
                taken.remove(best)
        return (path.score != self.result) + count / 2 - found

    def search(self, w: np.ndarray, viterbi: Function) -> None:
        """Impute the true path under w, and add the paths that violate the margin most."""
        scores, allowed = self.parts @ w[self.columns], np.zeros(self.parts.shape[0])
        allowed[list(self.scorers)] = -FORCE
        on_line = {part.position: own for part, own in zip(self.chain.parts, scores) if is_line(part)}
        used: set[int] = set()
        for n, (_, goal) in enumerate(self.goals):  # each goal has one line: the given one, or the likeliest
            own = [i for i in self.scorers if self.fits[i][n] and self.scorers[i].position not in used]
            exact = {i: self.lines[self.scorers[i].position] == goal.get("line") for i in own}
            if own:
                best = max(
                    own, key=lambda i: (self.fits[i][n], exact[i], on_line[self.scorers[i].position] + scores[i])
                )
                allowed[best] = FORCE
                used.add(self.scorers[best].position)
        self.truth = self.chain.decode(scores + allowed, viterbi, self.result, 10 * FORCE)
        costs = np.where(allowed != 0, 0.5 - self.truth.active, 0)
        for path in (
            self.chain.decode(scores + costs, viterbi, self.result, -1),
            self.chain.decode(scores + costs / 2, viterbi, self.result, 9),
        ):
            self.paths[path.active.tobytes()] = path
        least = self.loss(self.truth)
        rivals = [path for path in self.paths.values() if self.loss(path) > least + 0.01]
        whole = [
            (np.zeros(len(scores)), 0.0),
            *((path.active - self.truth.active, self.loss(path) - least) for path in rivals),
        ]
        choices = [whole, *(self._pieces(scores) if least < 0.5 else ())]
        self.losses, self.sizes = np.array([loss for own in choices for _, loss in own], float), list(map(len, choices))
        X = sparse.csr_array(np.array([active for own in choices for active, _ in own])) @ self.parts
        self.X = sparse.csr_array((X.data, self.columns[X.indices], X.indptr), shape=(len(self.losses), SLOTS))

    def _pieces(self, scores: np.ndarray) -> Iterator[list[tuple[np.ndarray, float]]]:
        """Each line and each stated score as a choice of its own (piecewise training, Sutton and McCallum 2005).

        Where the text states the result, a whole path is right whatever the lines' weights. Other outlets need those.
        """
        parts, states, at = self.chain.parts, self.truth.states, defaultdict(list)
        for i, part in enumerate(parts):
            at[part.position].append(i)

        def active(chosen: list[int]) -> np.ndarray:
            return np.bincount(np.array(chosen, int), minlength=len(scores)).astype(float)

        for position, own in at.items():
            for first, pair in groupby(own, lambda i: sorted(parts[i].score or ())):
                wrong = {i: parts[i].score != tuple(states[position, :2]) for i in pair}
                if first and not self.truth.untold.any():
                    yield [(active([]), not all(wrong.values())), *((active([i]), loss) for i, loss in wrong.items())]
            line = [i for i in own if is_line(parts[i])]
            told = {i: active([i, *line]) for i in own if parts[i].scorer}
            true = [i for i in told if self.truth.active[i]]
            others = sorted(told.keys() - {*true}, key=lambda i: -told[i] @ scores)[: 5 if true else 2]
            if true or (others and told[others[0]] @ scores > -2):
                yield [(active([]), len(true)), *((told[i], i not in true) for i in true + others)]


def detail_choices(match: Match, roster: Roster) -> Labelled:
    """Each goal's assist, and whether it was a penalty, in the sources that record them."""
    facts, index = match.facts, {entry.commentary.line: i for i, entry in reversed(list(enumerate(roster.entries)))}
    for goal in facts["goals"] if "assists" in facts else ():
        if not goal["player"] or goal["own_goal"] or (i := index.get(goal["line"])) is None:
            continue
        yield penalty_choice(roster.entries, i), [goal["penalty"], not goal["penalty"]]
        names = (token.name for entry in roster.entries[i : i + 2] for token in entry.tokens if token.shape == "P")
        scorer = next((name for name in names if same_person(name, goal["player"])), None)
        side = int(true_team(roster.teams[0], facts) != goal["team"])
        choice = assist_choice(roster.entries, i, Scorer(side, scorer))
        true = [own["player"] for own in facts["assists"] if 0 <= (own.get("line") or 0) - goal["line"] <= 1]
        right = [any(same_person(name, own) for own in true) for name in list(choice.options)[1:]]
        yield choice, [any(right), *(not own for own in right)]

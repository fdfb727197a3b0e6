"""Which team each name belongs to, by label propagation on a signed graph (Zhu, Ghahramani and Lafferty 2003).

An edge says that two names are on the same side (a pass, "Reed (Walsall)") or on opposite sides (a foul). With the
two teams held at +1 and -1, the other names take the values x that minimise

    sum over edges |w_ij| (x_i - sign(w_ij) x_j)^2  +  DOUBT sum over names x_i^2,

which is one linear system. A name whose value stays near 0 has no team.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from minicomm.soccer.sheet.names import Entry, Lineups

Edge = tuple[str, str, float]

DOUBT = 0.3
SURE = 0.08  # the least value that settles a side
STATED, LINKED, NEAR = 20.0, 1.0, 0.15  # weights: the text says so, an event implies it, they share an entry
LINEUP_SIZE = 5  # names in one list
SAME_SIDE = ("Kick", "Goal", "RefereeDecision.Substitution")
OPPOSED = ("Interruption", "Possession.Dribbling", "RefereeDecision.Foul", "NoBall")  # ARG0 against ARG1
ATTACKS = ("Kick", "Goal", "Possession")


def find_teams(entries: Sequence[Entry]) -> list[str]:
    """The two teams that the text names most, in the order of the first entry to name both."""
    named = [[entry.names[i] for i in entry.named("Team")] for entry in entries]
    counts = Counter(name for names in named for name in names if not name.islower())
    teams = [name for name, _ in counts.most_common(2)]
    scored = [names for names, entry in zip(named, entries) if re.search(r"\d", entry.commentary.text)]
    both = next((names for names in scored + named if set(teams) <= set(names)), teams)
    return sorted(teams, key=both.index)


def find_sides(entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups) -> dict[str, str]:
    """The team of each player, coach and other name of a team that the evidence settles."""
    known = {name: team for team in teams for name in [*lineups.get(team, ()), team]}
    edges = [edge for entry in entries for edge in _edges(entry) if edge[0] != edge[1]]
    names = list(dict.fromkeys(name for edge in edges for name in edge[:2] if name not in known))
    if not names or not teams:
        return known
    index = {name: i for i, name in enumerate([*names, *known])}
    rows, columns = np.array([(index[first], index[second]) for first, second, _ in edges]).T
    W = sparse.coo_array(([edge[2] for edge in edges], (rows, columns)), shape=(len(index),) * 2).tocsr()
    W = W + W.T
    n, held = len(names), np.array([1.0 if team == teams[0] else -1.0 for team in known.values()])
    laplacian = sparse.diags_array(abs(W).sum(axis=1)[:n] + DOUBT) - W[:n, :n]
    x = np.atleast_1d(spsolve(laplacian.tocsc(), W[:n, n:] @ held))
    sides = {name: int(value < 0) for name, value in zip(names, x) if abs(value) > SURE}
    return known | {name: teams[side] for name, side in sides.items() if side < len(teams)}


def _edges(entry: Entry) -> Iterator[Edge]:
    yield from _stated(entry)
    spans, names = entry.commentary.spans, entry.names
    actors: list[tuple[str, int]] = []  # with +1 for the side on the ball, and -1 for the other
    for event, span in enumerate(spans):
        roles = [
            (link.role, names[link.argument])
            for link in entry.commentary.links
            if link.event == event and link.argument in names and spans[link.argument].label != "Referee"
        ]
        for (role, one), (other_role, other) in itertools.combinations(roles, 2):
            if span.label.startswith(SAME_SIDE) and (
                span.category == "RefereeDecision" or "ARG1" not in (role, other_role)
            ):
                yield one, other, LINKED * (3 if span.category == "RefereeDecision" else 1)
            elif span.label.startswith(OPPOSED) and {role, other_role} == {"ARG0", "ARG1"}:
                yield one, other, -LINKED
        sign = 1 if span.label.startswith(ATTACKS) else -1 if span.category == "Interruption" else 0
        actors += [(name, sign) for role, name in roles if role == "ARG0" and sign]
    for (one, sign), (other, other_sign) in itertools.pairwise(actors):
        yield one, other, LINKED / 2 * sign * other_sign
    teams = {names[i] for i in entry.named("Team")}
    if len(teams) == 1:  # "GOAL FOR TORINO! ...", "Cambio Savoia: ..."
        [team], changes = teams, entry.events("Substitution")
        weight = 2 * LINKED if changes or entry.events("Goal") else 2 * NEAR
        movers = [(names[i], 1) for i in entry.named("Player") + entry.named("Coach")] if changes else actors
        yield from ((name, team, weight * sign) for name, sign in dict(movers).items())
    elif len(teams) == 2:
        one, other = teams
        yield one, other, -NEAR


def _stated(entry: Entry) -> Iterator[Edge]:
    """ "Reed (Walsall)", "Reed of Walsall", "Walsall's Reed", and a line-up."""
    spans, names = entry.commentary.spans, entry.names
    order = sorted(names, key=lambda i: spans[i].start)
    for first, second in itertools.pairwise(order):
        labels, gap = (spans[first].label, spans[second].label), entry.between(first, second).strip()
        closes = re.match(r"\s?[).\]]|$", entry.commentary.text[spans[second].end :])
        if labels == ("Player", "Team") and gap in ("(", "[", ",") and closes:
            yield names[first], names[second], STATED
        elif labels in (("Team", "Player"), ("Team", "Coach")) and re.fullmatch(r"(['’]s?)? ?[a-z-]*", gap):
            yield (
                names[first],
                names[second],
                LINKED
                * (
                    not gap
                    or gap[0] in "'’"
                    or any(s.start > spans[first].end and s.end < spans[second].start and not s.is_event for s in spans)
                ),
            )
    team, listed = None, list[int]()
    for i in [*order, None]:
        if i is not None and spans[i].label == "Player":
            listed.append(i)
            continue
        commas = sum(entry.between(*pair).strip() in (",", ";", "-") for pair in itertools.pairwise(listed))
        if team and commas >= LINEUP_SIZE - 1:
            yield from ((names[player], team, STATED / 2) for player in listed)
        team, listed = names[i] if i is not None and spans[i].label == "Team" else None, []

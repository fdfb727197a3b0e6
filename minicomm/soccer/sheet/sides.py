"""Which team each name belongs to, by label propagation on a signed graph (Zhu, Ghahramani and Lafferty 2003).

An edge joins two names of one entry. The model scores it by what lies between them: above 0 for team-mates (a pass),
and below 0 for opponents (a foul). With the teams and their line-ups held at +1 and -1, the other names take the values
x that minimise

    sum over edges |w_ij| (x_i - sign(w_ij) x_j)^2  +  RIDGE sum over names x_i^2,

which is one linear system. A name whose value stays near 0 has no team.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from minicomm.soccer.sheet.inputs import Lineups
from minicomm.soccer.sheet.model import Features, SheetModel, flags
from minicomm.soccer.sheet.tokens import Entry, Token, tags_of

RIDGE = 0.1
SETTLED = 0.02  # the least value that gives a name a team


def side_of(value: float) -> int | None:
    """0 for the home team, and 1 for the away team."""
    return int(value < 0) if abs(value) > SETTLED else None


def stated_sides(entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups) -> dict[str, set[int]]:
    """The signs that are given: by `lineups`, by a line-up in the text, or as in "Reed (Walsall)"."""
    signs, stated, heading = dict(zip(teams, (1, -1))), defaultdict(set), ""
    for entry in entries:
        if "in a line-up" in entry.tags:
            heading = heading if "bench" in entry.tags else ""  # a list of substitutes may not repeat it
            for token in entry.tokens:
                if token.shape in "TO" and "in a line-up" not in token.tags:
                    heading = token.name
                elif "in a line-up" in token.tags and heading in signs:
                    stated[token.name].add(signs[heading])
        for found in re.finditer(r"P\(T\)", entry.shapes):
            player, _, team, _ = entry.tokens[found.start() : found.end()]
            if team.name in signs:
                stated[player.name].add(signs[team.name])
    return {**stated} | {name: {sign} for team, sign in signs.items() for name in [*lineups.get(team, ()), team]}


def edges(entry: Entry) -> Iterator[tuple[Token, Token, Features]]:
    """Each name with the next two, and what might tell whether they are of one side."""
    places = [i for i in entry.places("PTO") if "in a line-up" not in entry.tokens[i].tags]
    for n, i in enumerate(places):
        for skipped, j in enumerate(places[n + 1 : n + 3]):
            one, other, words = entry.tokens[i], entry.tokens[j], entry.words(i + 1, j)
            pair = (one.shape + other.shape).replace("O", "T")
            found = flags(pair, [f"{skipped} {'.' in entry.shapes[i:j]}", f"all={words if len(words) < 4 else ''}"])
            found |= flags("before=", [words[-1:], words[-2:]]) | flags("between=", words[:2] + words[-4:], 0.5)
            found |= flags("between", tags_of(entry.tokens[i + 1 : j]), 0.5)
            found |= flags("first", one.roles, 0.5) | flags("second", other.roles, 0.5)
            for (role, event, index), (its_role, its_event, its_index) in product(one.links[:3], other.links[:3]):
                found[f"{role} {event} {its_role} {'of it' if index == its_index else its_event}"] = 1.0
            if one.name != other.name:
                yield one, other, found


def find_sides(entries: Sequence[Entry], stated: Mapping[str, set[int]], model: SheetModel) -> None:
    """Set the side of every name. One that people of both sides may share is settled anew at each mention."""
    nodes: dict[str | Token, int] = {}
    node_of, signs_of = {}, {}
    for token in (token for entry in entries for token in entry.named("PTO")):
        signs = {sign for person in token.namesakes or [token.name] for sign in stated.get(person, {0})}
        node_of[token] = nodes.setdefault(token if len(signs) > 1 else token.name, len(nodes))
        signs_of[node_of[token]] = sum(signs) if len(signs) == 1 else 0
    joined = [edge for entry in entries for edge in edges(entry)]
    scores = model.scores("sides", (features for _, _, features in joined))
    ends = np.array([(node_of[one], node_of[other]) for one, other, _ in joined], int).reshape(-1, 2)
    W = sparse.coo_array((scores * abs(scores), tuple(ends.T)), shape=(len(nodes), len(nodes))).tocsr()
    W, x = W + W.T, np.array(list(signs_of.values()), float)
    if len(free := np.flatnonzero(x == 0)):
        laplacian = sparse.diags_array(abs(W).sum(axis=1) + RIDGE) - W
        x[free] = cg(laplacian.tocsr()[free][:, free], W[free] @ x, maxiter=200)[0]
    for token, node in node_of.items():
        token.side = float(x[node])
        people = [person for person in token.namesakes if sum(stated.get(person, ())) * token.side > SETTLED]
        token.name = people[0] if len(people) == 1 else token.name

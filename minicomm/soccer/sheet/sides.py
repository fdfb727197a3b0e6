"""Which team each name belongs to, by label propagation on a signed graph (Zhu, Ghahramani and Lafferty 2003).

An edge joins two names of one entry. The model scores it by what lies between them: above 0 for team-mates (a pass),
and below 0 for opponents (a foul). With the teams and their line-ups held at +1 and -1, the other names take the values
x that minimise

    sum over edges |w_ij| (x_i - sign(w_ij) x_j)^2  +  RIDGE sum over names x_i^2,

which is one linear system. A name whose value stays near 0 has no team.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from minicomm.soccer.sheet.model import SheetModel
from minicomm.soccer.sheet.names import Lineups
from minicomm.soccer.sheet.tokens import Entry, Features, Token, flags

RIDGE = 0.1
SETTLED = 0.02  # the least value that gives a name a team
NAMED_LINE_UP = re.compile(r"([TO])[^TOP]{0,16}(?=P)|(?:P(?:\([^()]{0,12}\))?[,&dn-]{1,3}){6,}P")


def side_of(value: float) -> int | None:
    """0 for the home team, and 1 for the away team."""
    return int(value < 0) if abs(value) > SETTLED else None


def stated_sides(entries: Sequence[Entry], teams: Sequence[str], lineups: Lineups) -> dict[str, set[float]]:
    """The sides that are given: by `lineups`, by a line-up in the text, or as in "Reed (Walsall)"."""
    signs = dict(zip(teams, (1.0, -1.0)))
    stated: dict[str, set[float]] = defaultdict(set)
    heading = ""  # a list of substitutes may not repeat it
    for entry in entries:
        named = ""
        for found in NAMED_LINE_UP.finditer(entry.shapes):
            if found[1]:
                named = entry.tokens[found.start()].name
                continue
            heading = named or (heading if "bench" in entry.tags else "")
            for token in entry.tokens[found.start() : found.end()]:
                token.tags |= {"in a line-up"} if token.name else set()
                stated[token.name] |= {signs[heading]} if token.shape == "P" and heading in signs else set()
        for found in re.finditer(r"P\(T\)", entry.shapes):
            player, team = entry.tokens[found.start()], entry.tokens[found.start() + 2]
            stated[player.name] |= {signs[team.name]} if team.name in signs else set()
    given = {name: {sign} for team, sign in signs.items() for name in [*lineups.get(team, ()), team]}
    return {name: own for name, own in stated.items() if own} | given


def edges(entry: Entry) -> Iterator[tuple[Token, Token, Features]]:
    """Each name with the next two, and what might tell whether they are of one side."""
    places = [i for i in entry.named("PTO") if "in a line-up" not in entry.tokens[i].tags]
    for n, i in enumerate(places):
        for skipped, j in enumerate(places[n + 1 : n + 3]):
            one, other, between = entry.tokens[i], entry.tokens[j], entry.tokens[i + 1 : j]
            if one.name == other.name:
                continue
            pair = (one.shape + other.shape).replace("O", "T")
            words, apart = [token.word for token in between], "." in entry.shapes[i:j]
            found = {f"{pair} {skipped} {apart}": 1.0} | flags(
                f"{pair} in", entry.tags & {"Substitution", "Goal", "Foul"}
            )
            found |= flags(f"{pair} all=", [" ".join(words)] * (len(words) < 4)) | flags(
                "before=", [words[-1:], words[-2:]]
            )
            found |= flags(f"{pair} shapes", [entry.shapes[i + 1 : j]] * (len(words) < 4))
            found |= flags("between=", words[:2] + words[-4:], 0.5) | flags(
                "between", {t for own in between for t in own.tags}, 0.5
            )
            for role, event, span in entry.links.get(i, [])[:3]:
                for other_role, other_event, other_span in entry.links.get(j, [])[:3]:
                    found[f"{role} {event} {other_role} {'of it' if span == other_span else other_event}"] = 1.0
            yield one, other, found | flags("first", entry.roles(i), 0.5) | flags("second", entry.roles(j), 0.5)


def with_hosts(entry: Entry, teams: Sequence[str]) -> Entry:
    """The entry with "the hosts" and "the visitors" as names of the teams."""
    tokens: list[Token] = []
    for before, token in zip([None, *entry.tokens], entry.tokens):
        team = next((team for team, tag in zip(teams, ("home", "away")) if tag in token.tags), None)
        if team and before and before.tags & {"home", "away"}:
            tokens.pop()
        tokens.append(replace(token, word="T", shape="T", name=team, tags={"hosts"}) if team else token)
    return Entry(entry.commentary, tokens)


def find_sides(
    entries: Sequence[Entry], stated: Mapping[str, set[float]], shared: Mapping[str, list[str]], model: SheetModel
) -> None:
    """Set the side of every name. One that people of both sides share is settled anew at each mention."""
    known = {name: min(own) for name, own in stated.items() if len(own) == 1}
    bearers = {name: {known.get(person, 0.0) for person in people} for name, people in shared.items()}
    known |= {name: min(own) for name, own in bearers.items() if own in ({1.0}, {-1.0})}
    both = {name for name, own in [*bearers.items(), *stated.items()] if len(own) > 1}

    def node(token: Token) -> Hashable:
        return id(token) if token.name in both else token.name

    tokens = [token for entry in entries for token in entry.tokens if token.name]
    index = {name: i for i, name in enumerate(dict.fromkeys(map(node, tokens)))}
    held = np.array([known.get(name, 0.0) if isinstance(name, str) else 0.0 for name in index])
    joined = [edge for entry in entries for edge in edges(entry)]
    scores = model.scores("sides", [features for _, _, features in joined])
    ends = np.array([(index[node(one)], index[node(other)]) for one, other, _ in joined], int).reshape(-1, 2)
    W = sparse.coo_array((scores * abs(scores), tuple(ends.T)), shape=(len(index), len(index))).tocsr()
    W, free, x = W + W.T, np.flatnonzero(held == 0), held.copy()
    if len(free):
        laplacian = sparse.diags_array(abs(W).sum(axis=1) + RIDGE) - W
        x[free] = cg(laplacian.tocsr()[free][:, free], W[free] @ held, maxiter=200)[0]
    for token in tokens:
        token.side = float(x[index[node(token)]])
        people = [person for person in shared.get(token.name, ()) if known.get(person, 0) * token.side > SETTLED]
        token.name = people[0] if len(people) == 1 else token.name

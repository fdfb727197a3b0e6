"""Write points.csv, a synthetic corpus: model-written phrases, assembled over attributes drawn at random.

    python data_samples/tennis/write_points.py

A phrase says only what the attributes support, so none tells a direction, a spin or a score. In each list the
earlier phrases are the likelier, which leaves most clauses rare, as in real commentary. In a phrase, {P} is a player,
{s} a stroke, {to} the serve's direction, {big} and {at} its speed, {n} the count of shots, and [a|b] a choice.
"""

import csv
import re
from itertools import product
from pathlib import Path

import numpy as np

from minicomm.tennis.point import FAST
from minicomm.tennis.tell.features import BIG_SERVE

MATCHES = 6
# A match holds each combination of these once, so that no word goes with a length or an ending by luck. Faults, close
# calls and part-seen points are thus commoner than in play. "+" marks a close call, and "" an unrecorded ending.
SERVE_SEEN = (True, True, False)
SHOTS = ((1, 1), (2, 2), (3, 3), (4, 4), (4, 5), (6, 9), (10, 15), (10, 40))  # least and most
ENDINGS = ("in", "in", "in", "in+", "out", "out", "out+", "net", "net", "unfinished", "unknown", "")

UNRECORDED = [
    {},
    {"first_stroke": ""},
    {"last_stroke": ""},
    {"first_stroke": "", "last_stroke": ""},
    {"shots": "", "last_hitter": ""},
]

DIRECTIONS = [
    ["down the T", "to the T", "near the centre line"],
    ["into the body", "at the body", "to the middle of the box"],
    ["out wide", "towards the sideline"],
]
SERVES = [
    "P1 serves {big} {to} {at}",
    "P1 [sends|hits|delivers] a {big} serve {to} {at}",
    "P1 [starts|opens] with a {big} serve {to} {at}",
    "P1's {big} serve is [aimed|placed] {to} {at}",
]
PLAIN_SERVES = ["P1 serves {big} {at}", "the point [starts|opens] with P1's {big} serve {at}"]
RETURNS = [
    "P2 [returns|answers|replies|gets it back|sends it back|responds|puts it back] with [a|the] {s}",
    "P2 [plays|hits|makes|strikes|sends back|finds|comes up with] [a|the] {s} return",
    "[P2's {s} return|a {s} return from P2|P2's {s}] [comes back|keeps the point going|keeps it alive|follows]",
    "back [it comes|comes the ball|comes the return] [off|from] P2's {s}",
]
PLAIN_RETURNS = ["P2 [makes the return|gets the return back]"]
JOININGS = [
    "[the point|play] is [under way|already under way|in progress]",
    "we [join|pick up] [the point|the play] [in progress|midway]",
]
SHORT_RALLIES = ["a [short|brief] [rally|exchange] [follows|develops]", "[there is|then] a [short|brief] rally"]
FEW_SHOTS = ["[they|the players] [trade|swap|exchange] a few [shots|strokes]", "a few shots go back and forth"]
RALLIES = [
    "[the rally|the exchange] [builds|develops|continues|takes shape]",
    "[they|the players|the two] [trade|swap|exchange] several [shots|strokes]",
]
LONG_RALLIES = ["the [rally|exchange] [runs|stretches] to {n} shots", "a long rally of {n} shots [follows|unfolds]"]
LONG_PARTS = ["the [rally|exchange] [lasts|takes] at least {n} shots"]
TURNS = {
    "run": ["{P} [turns the point|takes charge] with a {s} that stretches the opponent"],
    "pace": ["{P} [turns the point|takes charge] with a fast {s}"],
    "depth": ["{P} [turns the point|takes charge] with a deep {s}"],
}
APPROACHES = ["{P} [comes|moves] forward to the net", "{P} approaches the net"]
ERRORS = {0: "[an unforced error as|it is an unforced error as]", 1: "[under pressure|a forced error as]"}

SERVE_ENDINGS = {
    "in": [
        "P1 [serves|hits|delivers] an ace {to} {at}",
        "P1's {big} serve {to} {at} [is|goes for] an ace",
    ],
    "in+": ["P1 [serves|hits] an ace {to} {at} close to the line", "P1's serve {to} {at} is just in for an ace"],
    "out": ["P1's serve [is|lands|goes|falls] out", "P1 [sends|puts|hits] the serve out", "a fault as P1 serves out"],
    "out+": ["P1's serve [is|lands|looks|falls] just out", "P1 [sends|puts|hits] the serve just out"],
    "net": ["P1 serves into the net", "P1's serve [finds|hits|goes into] the net", "a fault as P1 nets the serve"],
}
RETURN_ENDINGS = {
    "in": [
        "P2 [hits|plays|answers with|replies with|strikes|finds] a {s} return winner",
        "P2's {s} return [is|goes for|lands in for] a winner",
    ],
    "in+": [
        "P2's {s} return [is|lands|looks] just in for a winner",
        "P2 [hits|plays|strikes] a {s} return winner close to the line",
    ],
    "out": ["P2's {s} return [is|lands|goes|falls|drops] out", "P2 [sends|hits|puts|plays] [the|a] {s} return out"],
    "out+": ["P2's {s} return [is|lands|looks|falls] just out", "P2 [sends|hits|puts] [the|a] {s} return just out"],
    "net": [
        "P2 [puts|hits|sends|plays] [the|a] {s} return into the net",
        "P2's {s} return [finds|hits|goes into|ends in|fails to clear] the net",
    ],
}
ENDS = "[it ends|the point ends|it is over|the point is over] [when|as]"
RALLY_ENDINGS = {
    "in": [
        "{P} [hits|plays|strikes|finds|produces|comes up with|lands|delivers] a {s} winner",
        "{P} [ends it|finishes|takes the point|wins the point|settles it|decides it] with a {s} winner",
        "{P}'s {s} [is|lands in for|goes for|falls in for] a winner",
        ENDS + " {P} [hits|plays|strikes|finds] a {s} winner",
    ],
    "in+": [
        "{P} [hits|plays|strikes|finds|produces|lands] a {s} winner close to the line",
        "{P}'s {s} [is|lands|looks|falls|drops] just in for a winner",
        ENDS + " {P} [hits|plays] a {s} winner close to the line",
    ],
    "out": [
        "{P} [sends|hits|puts|plays|strikes] [a|the] {s} [out|out of court|outside the lines]",
        "{P}'s {s} [lands|goes|is|drops|falls] [out|out of court|outside the lines]",
        ENDS + " {P} [sends|hits|puts|plays] a {s} out",
    ],
    "out+": [
        "{P}'s {s} [lands|is|looks|falls|drops] just [out|outside the line]",
        "{P} [sends|hits|puts|plays] [a|the] {s} just out",
        ENDS + " {P} [sends|hits] a {s} just out",
    ],
    "net": [
        "{P} [puts|hits|sends|plays|strikes] [a|the] {s} [into|in] the net",
        "{P}'s {s} [finds|hits|goes into|ends in|fails to clear|is stopped by] the net",
        "{P} nets [a|the] {s}",
        ENDS + " {P} [puts|hits|sends] a {s} into the net",
    ],
}
SIDELESS_ENDINGS = {  # for a last stroke that is unknown
    "in": ["{P} [hits|finds] a winner"],
    "in+": ["{P} [hits|finds] a winner close to the line"],
    "out": ["{P} [sends|hits] the ball out"],
    "out+": ["{P} [sends|hits] the ball just out"],
    "net": ["{P} [puts|hits] the ball into the net"],
}
BARE_ENDINGS = {  # for a last hitter who is unknown
    "in": ["a winner [ends|settles] it"],
    "in+": ["a winner close to the line [ends|settles] it"],
    "out": ["in the end the ball [goes|lands] out"],
    "out+": ["in the end the ball [goes|lands] just out"],
    "net": ["in the end the ball [finds|hits] the net"],
}
UNSEEN_ENDINGS = ["the last shot seen is {P}'s {s}", "{P}'s {s} is the last shot seen"]
UNSEEN = ["[no more|nothing more] is seen"]
STILL_IN_PLAY = [
    "the ball is still in play after {P}'s {s}",
    "the clip [stops|ends] after {P}'s {s} with the ball in play",
]
STOPS = ["the clip [stops|ends] with the ball in play", "the ball is still in play when the clip [stops|ends]"]


def draw_point(rng: np.random.Generator, serve_seen: bool, length: tuple[int, int], outcome: str, lead_in: int) -> dict:
    """The attributes of one point of this kind."""
    shots, finished = int(rng.integers(*length, endpoint=True)), outcome not in ("unfinished", "unknown")
    ending = outcome if finished else ""
    strokes = [str(rng.choice(["forehand", "backhand"])) for _ in range(shots)]
    if serve_seen:
        strokes[0] = "none" if finished else ""
    return {
        "first_stroke": strokes[min(1, shots - 1)] if serve_seen else "",
        "last_stroke": strokes[-1],
        "serve_location": round(rng.uniform(0.02, 0.98), 2) if serve_seen and rng.random() > 0.14 else "",
        "last_bounce": ending and ("out" if "out" in ending else "in"),
        "net": ending and int(ending == "net"),
        "frames": round(lead_in + rng.normal(31, 3, shots).sum()),
        "shots": shots,
        "last_hitter": ("P2", "P1")[shots % 2] if serve_seen else str(rng.choice(["P1", "P2"])),
        "serve_seen": int(serve_seen),
        "finished": int(finished),
        "in_play": int(outcome == "unfinished"),
        "close_call": int("+" in ending),
    }


def draw_story(rng: np.random.Generator, point: dict) -> dict:
    """What was measured of the point's speeds and pressure. It is more than a clip usually yields."""

    def maybe(chance: float, *values: object) -> object:
        return values[rng.integers(len(values))] if rng.random() < chance else ""

    shots, served, ending = point["shots"] or 0, point["serve_seen"], ending_of(point)
    error, rally = ending.startswith(("out", "net")), shots >= 2 + served
    turn = maybe(0.6 * (bool(ending) and shots >= 5 - error), *TURNS)
    return {
        "serve_speed": maybe(0.6 * served, *range(130, 225)),
        "last_speed": maybe(0.8 * (shots > served), *range(70, 170)),
        "approach": maybe(0.3 * rally, "P1", "P2"),
        "turn": turn,
        "turn_stroke": maybe(0.85 * bool(turn), "forehand", "backhand"),
        "forced": (1 if turn else maybe(0.6, 0, 0, 1)) if error and rally else "",
    }


def ending_of(point: dict) -> str:
    return ("net" if point["net"] else point["last_bounce"]) + "+" * point["close_call"]


def outline(point: dict) -> list[tuple[list[str], str, str]]:
    """For each clause in order: the list that it comes from, its player and its stroke."""
    shots, served, ending = point["shots"] or 3, point["serve_seen"], ending_of(point)
    hitter, stroke, whole = point["last_hitter"], point["last_stroke"], served and point["finished"]
    if whole and ending and shots == 1:
        return [(SERVE_ENDINGS[ending], "", "")]
    parts = [(JOININGS if not served else PLAIN_SERVES if point["serve_location"] == "" else SERVES, "", "")]
    if served and shots >= 2 and not (ending and shots == 2):
        parts.append((RETURNS if point["first_stroke"] else PLAIN_RETURNS, "", point["first_stroke"]))
    if shots >= 4:  # a rally that is seen only in part may not be called short, nor given an exact count
        few, many = (SHORT_RALLIES, LONG_RALLIES) if whole else (FEW_SHOTS, LONG_PARTS)
        parts.append((many if shots >= 10 else RALLIES if shots >= 6 else few, "", ""))
    if point["turn"]:
        winner = hitter if ending.startswith("in") else {"P1": "P2", "P2": "P1"}[hitter]
        parts.append((TURNS[point["turn"]], winner, point["turn_stroke"] or "shot"))
    if point["approach"]:
        parts.append((APPROACHES, point["approach"], ""))

    if not ending:
        told, bare = (STILL_IN_PLAY, STOPS) if point["in_play"] else (UNSEEN_ENDINGS, UNSEEN)
        return [*parts, (told if hitter and stroke and shots > 2 * served else bare, hitter, stroke)]
    lists = RETURN_ENDINGS if served and shots == 2 else RALLY_ENDINGS
    phrases = (BARE_ENDINGS if not hitter else lists if stroke else SIDELESS_ENDINGS)[ending]
    if point["forced"] != "":
        phrases = [f"{ERRORS[point['forced']]} {phrases[0]}"]
    fast = ending.startswith("in") and (point["last_speed"] or 0) >= FAST
    return [*parts, (phrases, hitter, "powerful " * fast + stroke)]


def pick(options: list[str], rng: np.random.Generator) -> str:
    """Zipf's law: the k-th option's odds fall as a power of k."""
    odds = np.arange(1, len(options) + 1) ** -1.2
    return options[rng.choice(len(options), p=odds / odds.sum())]


def commentate(point: dict, rng: np.random.Generator) -> str:
    location, speed, clauses = point["serve_location"], point["serve_speed"], []
    serve = {"at": speed and f"at {speed} km/h", "big": "big" * ((speed or 0) >= BIG_SERVE)}
    for phrases, player, stroke in outline(point):
        phrase = re.sub(r"\[(.*?)\]", lambda choice: pick(choice[1].split("|"), rng), pick(phrases, rng))
        direction = "" if location == "" else pick(DIRECTIONS[int(3 * location)], rng)
        clauses.append(" ".join(phrase.format(P=player, s=stroke, to=direction, n=point["shots"], **serve).split()))
    sentence = ", ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."


def write_points(path: Path) -> None:
    rng, rows = np.random.default_rng(0), []
    kinds = list(product(SERVE_SEEN, SHOTS, ENDINGS))
    for match in range(MATCHES):
        for kind in rng.permutation(len(kinds)):
            point = draw_point(
                rng, *kinds[kind], lead_in=15 * match
            )  # tables differ in when they start to count frames
            if point["shots"] >= 3 or not point["serve_seen"]:
                point |= UNRECORDED[rng.choice(len(UNRECORDED), p=[0.72, 0.06, 0.08, 0.06, 0.08])]
            elif point["shots"] == 2 and rng.random() < 0.15:
                point |= UNRECORDED[3]
            point |= draw_story(rng, point)
            rows.append({"match": f"S{match + 1}", **point, "commentary": commentate(point, rng)})
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    write_points(Path(__file__).with_name("points.csv"))

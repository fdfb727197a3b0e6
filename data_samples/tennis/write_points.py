"""Write points.csv, a synthetic corpus: model-written phrases, assembled over attributes drawn at random.

    python data_samples/tennis/write_points.py

A phrase says only what the attributes support, so none tells a direction, a spin, a pace or a score. In each list the
earlier phrases are the likelier, which leaves most clauses rare, as in real commentary. In a phrase, {P} is the last
hitter, {s} a stroke, {to} the serve's direction, and [a|b] a choice.
"""

import csv
import re
from itertools import product
from pathlib import Path

import numpy as np

MATCHES = 6
# A match holds each combination of these once, so that no word goes with a length or an ending by luck. Faults, close
# calls and part-seen points are thus commoner than in play. "+" marks a close call, and "" an unrecorded ending.
SERVE_SEEN = (True, True, False)
SHOTS = ((1, 1), (2, 2), (3, 3), (4, 4), (4, 5), (6, 9), (10, 24))  # least and most
ENDINGS = ("in", "in", "in", "in+", "out", "out", "out+", "net", "net", "unfinished", "unfinished", "")

UNRECORDED = [{}, {"first_stroke": ""}, {"last_stroke": ""}, {"shots": "", "last_hitter": ""}]

DIRECTIONS = [
    ["down the T", "to the T", "near the centre line"],
    ["into the body", "at the body", "to the middle of the box"],
    ["out wide", "wide", "towards the sideline"],
]
SERVES = [
    "P1 serves {to}",
    "P1 [sends|places|puts|lands|hits|plays|delivers] [the|a|this] serve {to}",
    "P1 [starts|opens|begins|starts the point|opens the point] with a serve {to}",
    "[P1's serve|the serve|this serve|the serve from P1] [goes|lands|comes|is placed|is sent] {to}",
]
PLAIN_SERVES = ["P1 [serves|puts the serve in play]", "the point [starts|opens|begins] with P1's serve"]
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
LONG_RALLIES = [
    "a [long|lengthy|drawn-out|prolonged] [rally|exchange] [follows|develops|unfolds]",
    "the [rally|exchange] [goes on and on|runs to ten shots or more]",
]

SERVE_ENDINGS = {
    "in": [
        "P1 [serves|hits|delivers|sends|finds] an ace {to}",
        "[an ace|it is an ace|that is an ace] {to} [from|by|for] P1",
        "P1's serve {to} [is|goes for] an ace",
    ],
    "in+": ["P1 [serves|hits|delivers] an ace {to} close to the line", "P1's serve {to} is just in for an ace"],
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
BARE_ENDINGS = {  # for a point whose last hitter or last stroke was not recorded
    "in": ["a winner [ends|settles] it"],
    "in+": ["a winner close to the line [ends|settles] it"],
    "out": ["in the end the ball [goes|lands] out"],
    "out+": ["in the end the ball [goes|lands] just out"],
    "net": ["in the end the ball [finds|hits] the net"],
    "": ["and so the point is decided"],
}
UNRECORDED_ENDINGS = ["the last shot is {P}'s {s}", "{P}'s {s} is the [last|final] shot"]
UNRECORDED_SERVE_ENDINGS = ["P1's serve is the only shot", "nothing follows P1's serve"]
STILL_IN_PLAY = [
    "the ball is still in play after {P}'s {s}",
    "the clip [stops|ends] after {P}'s {s} with the ball in play",
    "{P} [plays|hits] a {s} and the clip [stops|ends] there",
]
STOPS = ["the clip [stops|ends] with the ball in play", "the ball is still in play when the clip [stops|ends]"]


def draw_point(rng: np.random.Generator, serve_seen: bool, length: tuple[int, int], outcome: str, lead_in: int) -> dict:
    """The attributes of one point of this kind."""
    shots, finished = int(rng.integers(*length, endpoint=True)), outcome != "unfinished"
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
        "close_call": int("+" in ending),
    }


def outline(point: dict) -> list[list[str]]:
    """The lists that the commentary's clauses come from, in order."""
    shots, served, finished = point["shots"] or 3, point["serve_seen"], point["finished"]
    ending = ("net" if point["net"] else point["last_bounce"]) + "+" * point["close_call"]
    if served and finished and shots == 1:
        return [SERVE_ENDINGS.get(ending, UNRECORDED_SERVE_ENDINGS)]
    parts = [JOININGS if not served else PLAIN_SERVES if point["serve_location"] == "" else SERVES]
    if served and finished and shots == 2:
        return [*parts, RETURN_ENDINGS.get(ending, UNRECORDED_ENDINGS)]
    if served and shots >= 2:
        parts.append(RETURNS if point["first_stroke"] else PLAIN_RETURNS)
    if shots >= 4:  # a rally that is seen only in part may not be called short
        few = SHORT_RALLIES if served and finished else FEW_SHOTS
        parts.append(LONG_RALLIES if shots >= 10 else RALLIES if shots >= 6 else few)
    if finished and not (point["last_hitter"] and point["last_stroke"]):
        return [*parts, BARE_ENDINGS[ending]]
    if finished:
        return [*parts, RALLY_ENDINGS.get(ending, UNRECORDED_ENDINGS)]
    return [*parts, STOPS if served and shots <= 2 else STILL_IN_PLAY]


def pick(options: list[str], rng: np.random.Generator) -> str:
    """Zipf's law: the k-th option's odds fall as a power of k."""
    odds = np.arange(1, len(options) + 1) ** -1.2
    return options[rng.choice(len(options), p=odds / odds.sum())]


def commentate(point: dict, rng: np.random.Generator) -> str:
    clauses = []
    for phrases in outline(point):
        phrase = re.sub(r"\[(.*?)\]", lambda choice: pick(choice[1].split("|"), rng), pick(phrases, rng))
        location = point["serve_location"]
        direction = "" if location == "" else pick(DIRECTIONS[int(3 * location)], rng)
        stroke = point["first_stroke" if phrases is RETURNS else "last_stroke"]
        clauses.append(" ".join(phrase.format(P=point["last_hitter"], s=stroke, to=direction).split()))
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
            if point["serve_seen"] and point["finished"] and point["shots"] >= 3:
                point |= UNRECORDED[rng.choice(len(UNRECORDED), p=[0.83, 0.05, 0.02, 0.1])]
            rows.append({"match": f"S{match + 1}", **point, "commentary": commentate(point, rng)})
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    write_points(Path(__file__).with_name("points.csv"))

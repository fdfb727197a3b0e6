"""The summary and the page, of points whose truth is written out here. The players are invented."""

import re
from types import SimpleNamespace

from minicomm.tennis import Bounce, Commentary, Point, Shot
from minicomm.tennis.report import Summary, render_report

NAMES = {"near": "Ada", "far": "<b>Bea"}


def told(ending, speed, shots, winner, text="words", **rest):
    serve = Shot(1, "far", "serve", (0, 0), position=(1, 12), speed=speed)
    reply = Shot(2, "near", "forehand", (0, 0), position=(-3, -12), speed=250)
    point = Point((serve, reply)[:shots], (Bounce(1.5, (-2, -5), True),), ending, 3)
    scene = SimpleNamespace(point=point)
    return Commentary("a.mp4", text, point.attributes, scene=scene, names=NAMES, winner=NAMES.get(winner), **rest)


POINTS = [
    told("in", 200, 1, "far"),
    told("net", 160, 2, "far", "P1 serves, P2 nets"),
    told("in", None, 2, "near"),
    told("unknown", 150, 2, None),
    told("in", 230, 1, "far", replay_of=0),
]


def test_each_player_has_serve_speeds_winners_and_errors():
    table = Summary(POINTS).table()
    assert (table["mean serve, km/h"], table["fastest"]) == (["-", "170"], ["-", "200"])
    assert (table["aces"], table["winners"], table["errors"]) == (["0", "1"], ["1", "0"], ["1", "0"])
    assert str(Summary(POINTS)).splitlines()[2].split() == ["<b>Bea", "2", "1", "0", "0", "0", "0", "170", "200"]


def test_the_page_says_who_p1_is_and_marks_a_shot_into_the_net():
    page = render_report(POINTS, "a.mp4")
    articles = re.findall("<article.*?</article>", page)
    assert ["P1 is &lt;b&gt;Bea, at the far end, and P2 is Ada." in article for article in articles] == [0, 1, 0, 0, 0]
    assert [article.count('class="net"') for article in articles] == [0, 1, 0, 0, 0]
    assert page.count('class="net"') == 2 and "Serve: 160 km/h" in articles[1] and "<b>Bea" not in page

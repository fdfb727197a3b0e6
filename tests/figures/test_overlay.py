from dataclasses import replace

import numpy as np
import pytest
from matplotlib.colors import to_hex

from minicomm.figures.canvas import ORANGE, PURPLE, RED, SKY, YELLOW
from minicomm.figures.overlay import draw_findings, draw_scene, overlay
from minicomm.files.subtitles import Caption
from minicomm.tennis.geometry import LINES
from minicomm.tennis.point import Bounce, Point, Shot
from minicomm.tennis.watch.results import Finding, Scene

GREY = np.full((360, 640, 3), 100, np.uint8)
GREY.flags.writeable = False  # as a decoded frame is
COURT = np.array([[20.0, 0, 300], [0, -10, 170], [0, 0, 1]])


def scene_from(start, text=""):
    """One second, in which the ball crosses row 100 at 100 px/s and bounces out at 0.5 s."""
    times = start + np.arange(11) / 10
    boxes = np.tile([[250.0, 240, 280, 300], [310, 20, 330, 45]], (11, 1, 1))
    point = Point((Shot(start, "near", "serve", (0, 0)),), (Bounce(start + 0.5, (-7, 2), False),), "out", start + 0.5)
    ball = np.c_[250 + 10.0 * np.arange(11), np.full(11, 100)]
    return Scene(times, np.tile(COURT, (11, 1, 1)), boxes, ball, point, (Caption(start + 0.2, start + 0.8, text),))


def colour(picture, x, y):
    return to_hex(picture[y, x] / 255).upper()


def test_each_thing_is_drawn_where_and_when_it_was_seen():
    before, after = (draw_scene(GREY, time, scene_from(0)) for time in (0.3, 0.9))
    expected = {(300, 200): SKY, (250, 270): ORANGE, (320, 20): PURPLE, (320, 100): YELLOW, (160, 150): RED}
    assert {place: colour(after, *place) for place in expected} == expected
    assert colour(before, 260, 100) == YELLOW != colour(after, 260, 100)  # the trail fades
    assert colour(before, 320, 100) == colour(before, 160, 150) == "#646464"  # the future is not shown


def test_a_refused_clip_shows_its_court_or_else_its_lines_in_red():
    scene = scene_from(0)
    findings = [
        Finding(scene.times, scene.courts, LINES, scene.boxes, scene.ball[:, None]),
        Finding(scene.times + 1.1, scene.courts, LINES),
    ]
    court, lines, later = (draw_findings(GREY, time, findings) for time in (0.5, 1.2, 3))
    assert [colour(court, *place) for place in [(300, 200), (250, 270), (304, 100)]] == [SKY, ORANGE, YELLOW]
    assert colour(lines, 300, 200) == RED and colour(lines, 250, 270) == "#646464" and (later == GREY).all()


def test_the_map_has_the_far_player_at_the_top_and_the_bounce_on_its_side():
    panel = draw_scene(GREY, 0.9, scene_from(0))[:150, 560:]
    near, far, bounce = (
        np.argwhere((panel == tuple(bytes.fromhex(name[1:]))).all(axis=2)).mean(axis=0)
        for name in (ORANGE, PURPLE, RED)
    )
    assert far[0] < bounce[0] < near[0]
    assert bounce[1] < near[1] < far[1]


def test_only_the_frames_of_a_point_change():
    changed = [picture is not GREY for picture in overlay([GREY] * 25, 5, iter([scene_from(1), scene_from(3)]))]
    assert np.flatnonzero(changed).tolist() == [*range(5, 11), *range(15, 21)]
    assert all(picture is GREY for picture in overlay([GREY] * 3, 5, []))


def caption_width(text, time=0.5):
    band = draw_scene(GREY, time, scene_from(0, text))[320:]
    return (band != 100).any(axis=(0, 2)).sum()


def test_a_caption_shows_in_its_time_and_markup_stays_text():
    assert caption_width("An ace", 0.1) == caption_width("An ace", 0.9) == 0 < caption_width("An ace")
    assert caption_width("$x$") > caption_width("x") + 12
    assert caption_width("<b>x</b>") > caption_width("x") + 40
    assert caption_width(r"$\nonsense{$") > caption_width("nonsense")


@pytest.mark.parametrize("shape", [(360, 640), (37, 51), (400, 120)])
def test_unseen_things_and_endless_words_fit_any_picture(shape):
    scene = scene_from(0, "W" * 300 + " word" * 300)
    blind = replace(scene, courts=scene.courts * np.nan, boxes=scene.boxes * np.nan, ball=scene.ball * np.nan)
    for each in scene, blind:
        picture = draw_scene(np.full((*shape, 3), 100, np.uint8), 0.5, each)
        assert picture.shape == (*shape, 3)
        assert (picture[shape[0] // 2 :] != 100).any()
    assert not (picture == tuple(bytes.fromhex(YELLOW[1:]))).all(axis=2).any()


def test_arrays_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="T = 11"):
        replace(scene_from(0), ball=np.zeros((3, 2)))

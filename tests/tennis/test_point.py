from dataclasses import replace

import pytest

from minicomm.tennis import Attributes, Bounce, Point, Shot


def shots(*strokes, first="far"):
    ends = ("far", "near") if first == "far" else ("near", "far")
    return tuple(Shot(1.0 + k, ends[k % 2], stroke, (0, 0)) for k, stroke in enumerate(strokes))


def test_a_whole_point_gives_every_attribute():
    landing = Bounce(3.5, (4.2, -9), inside=False, close=True)
    point = Point(shots("serve", "backhand", "overhead"), (landing,), "out", 3.6, serve_location=0.2)
    assert point.attributes == Attributes("backhand", "forehand", 0.2, "out", False, 65, 3, "P1", close_call=True)


def test_an_unreturned_serve_has_no_strokes_only_once_it_is_decided():
    assert Point(shots("serve"), (), "net", 1.4).attributes == Attributes("none", "none", None, "in", True, 10, 1, "P1")
    assert Point(shots("serve"), (), "unfinished", 1.4).attributes.first_stroke is None


def test_without_a_serve_the_near_player_is_P1():
    attributes = Point(shots("forehand", "backhand"), (), "unfinished", 3).attributes
    unseen = {"serve_seen": False, "finished": False, "in_play": True}
    assert attributes == Attributes(None, "backhand", None, None, None, 50, 2, "P1", **unseen)


def test_an_unknown_ending_is_neither_finished_nor_in_play():
    attributes = Point(shots("serve", "backhand"), (), "unknown", 3).attributes
    assert (attributes.finished, attributes.in_play, attributes.net, attributes.last_bounce) == (
        False,
        False,
        None,
        None,
    )


@pytest.mark.parametrize("wrong", [{"first_stroke": "FH"}, {"last_hitter": "p1"}, {"serve_location": 3}])
def test_a_value_that_means_nothing_is_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Attributes(**wrong)


def test_another_hand_swaps_one_players_strokes_and_renames_his_directions():
    from_the_left = Shot(1, "near", "forehand", (0, 0), "inside-out", "groundstroke", position=(-3, -12))
    point = Point((from_the_left, *shots("overhead", "backhand", "backhand")), (), "in", 5)
    left = point.with_hands({"near": "left"})
    assert [shot.stroke for shot in left.shots] == ["backhand", "overhead", "forehand", "backhand"]
    assert left.shots[0].direction == "cross-court" and left.hands == {"near": "left"}
    assert left.with_hands({"near": "left", "far": "right"}).shots == left.shots
    assert left.with_hands({"near": "right"}).shots == point.shots


def test_an_unknown_hand_leaves_only_what_both_hands_agree_on():
    ran_around = Shot(1, "near", "forehand", (0, 0), "inside-out", "groundstroke", position=(-3, -12))
    plain = Shot(3, "near", "forehand", (0, 0), "cross-court", "groundstroke", position=(3, -12))
    point = Point((ran_around, *shots("backhand", "overhead"), plain), (), "in", 5).with_hands({"near": None})
    assert [shot.stroke for shot in point.shots] == [None, "backhand", "overhead", None]
    assert (point.shots[0].direction, point.shots[-1].direction) == (None, "cross-court")
    assert point.hands == {"near": None} and point.attributes.last_stroke is None


def measured(*measures):
    """A rally from the far player's serve, with these measures of the shots after it."""
    played = shots("serve", *(("forehand", "backhand", "backhand")[k % 3] for k in range(len(measures))))
    return (replace(played[0], speed=201), *(replace(shot, **own) for shot, own in zip(played[1:], measures)))


def test_the_turning_shot_begins_the_winners_unbroken_pressure():
    rally = measured({"run": 6}, {"run": 7}, {}, {}, {}, {"depth": 11}, {"speed": 150}, {"run": 5.5}, {})
    error = Point(rally, (), "net", 11).attributes  # by P2, after P1's shots 6 and 8
    assert (error.turn, error.turn_stroke, error.forced, error.serve_speed) == ("depth", "backhand", True, 201)
    winner = Point(rally, (), "in", 11).attributes  # by P2, after his shot 7
    assert (winner.turn, winner.turn_stroke, winner.forced) == ("pace", "forehand", None)
    assert Point(rally, (), "unknown", 11).attributes.turn is None
    assert Point(rally[:3], (), "out", 4).attributes.turn is None  # the return has its own clause


@pytest.mark.parametrize(
    ("before", "forced"),
    [
        ({"run": 1, "speed": 100, "depth": 8}, False),
        ({"run": 4, "speed": 100, "depth": 8}, None),
        ({"run": 1, "depth": 8}, None),
        ({"speed": 140}, True),
    ],
)
def test_an_error_is_unforced_only_if_the_shot_before_was_measured_to_be_easy(before, forced):
    assert Point(measured({}, before, {}), (), "out", 5).attributes.forced is forced


def test_the_last_player_to_come_in_is_named():
    assert Point(measured({"approach": True}, {"approach": True}, {}), (), "in", 5).attributes.approach == "P1"

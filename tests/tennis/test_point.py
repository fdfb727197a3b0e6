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

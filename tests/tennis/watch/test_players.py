"""Drawn figures on a drawn court, whose places are known. A scene gives everyone's position in metres at each time."""

import json

import numpy as np
import pytest

from minicomm.files.video import Frame, open_video
from minicomm.methods import DEFAULT, load_methods
from minicomm.tennis.camera import Camera
from minicomm.tennis.watch.background import SURE, View, find_views, foreground_masks, working_format
from minicomm.tennis.watch.court import find_court
from minicomm.tennis.watch.detections import join
from minicomm.tennis.watch.players import follow_players, is_doubles

WIDTH, HEIGHT, MARGIN, FPS = 640, 352, 32, 15
CAMERA = Camera.looking_at((0, -30, 10), (0, -2, 0), focal=800, size=(WIDTH + 2 * MARGIN, HEIGHT))
GROUND = np.random.default_rng(0).integers(108, 113, (HEIGHT, WIDTH + 2 * MARGIN), np.uint8)
PARTS = [(-0.1, 0.1, 1.55, 1.8, 170), (-0.28, 0.28, 0.9, 1.55, 220), (-0.3, -0.1, 0, 0.9, 40), (0.1, 0.3, 0, 0.9, 40)]


def draw(positions):
    luma = GROUND.copy()
    for x, y in sorted(positions, key=lambda position: -position[1]):
        for left, right, low, high, grey in PARTS:
            (a, d), (b, c) = CAMERA.project([(x + left, y, low), (x + right, y, high)]).round().clip(0).astype(int)
            luma[c:d, a:b] = grey
    return luma


def grey_frame(luma):
    return Frame(luma, np.full((2, luma.shape[0] // 2, luma.shape[1] // 2), 128, np.uint8))


def film(scene, start=0.0, stop=4.0, pan=0, light=lambda t: 1):
    numbers = np.arange(round(start * FPS), round(stop * FPS))
    times = numbers / FPS
    wide = [draw(scene(t)) for t in times]
    lefts = (MARGIN + pan * np.sin(times)).round().astype(int)
    frames = [grey_frame((w[:, x : x + WIDTH] * light(t)).astype(np.uint8)) for w, x, t in zip(wide, lefts, times)]
    to_mosaic = np.array([[[1, 0, x], [0, 1, 0], [0, 0, 1]] for x in lefts], float)
    background = grey_frame(np.sort(wide[::6], axis=0)[len(wide[::6]) // 2])
    return View(0, frames, numbers, times, to_mosaic, background)


@pytest.fixture(params=[DEFAULT, load_methods("textbook")], ids=["twin", "textbook"])
def follow(request):
    return lambda view, before=None: follow_players(view, CAMERA.homography, before, request.param)


def rally(t):
    return [(3 * np.sin(1.3 * t), -12 + 1.5 * t), (-3.5 * np.cos(t), 12.5)]


def errors(players, scene):
    """Metres across and along the court, with shape (frames, 2 players, 2)."""
    truth = np.array([scene(t)[:2] for t in players["near"].times])
    return np.abs(np.stack([players["near"].positions, players["far"].positions], axis=1) - truth)


def assert_followed(players, scene):
    across, along = errors(players, scene).max(axis=(0, 1))
    assert across < 0.4
    assert along < 1.5


def test_both_are_followed_under_a_pan(follow):
    players = follow(film(rally, pan=25))
    assert_followed(players, rally)
    assert all(track.seen.all() for track in players.values())
    assert not is_doubles(players)
    middles, corners = players["far"].crops[:, 16:24, 18:22], players["far"].crops[:, :8, :8]
    assert middles.mean(axis=(1, 2)).min() > 50 > 5 > corners.max()


def test_a_fade_is_no_foreground(follow):
    view = film(rally, light=lambda t: min(0.5 + t / 3, 1))
    assert np.mean(foreground_masks(view, np.arange(0, 60, 3))[0] > 0) < 0.02
    assert_followed(follow(view), rally)


def test_a_ghost_counts_for_less_than_the_player_who_left_it(follow):
    def scene(t):
        return [(1 - 3 * max(t - 2.6, 0), -12), rally(t)[1]]

    view = film(scene)
    mask = foreground_masks(view, np.arange(0, 60, 3))[-1]
    ghost, player = (CAMERA.project((scene(t)[0][0], -12, 1.2)) - (MARGIN, 0) for t in (0, 3.8))
    assert 0 < mask[int(ghost[1] / 2), int(ghost[0] / 2)] < SURE**2 / 2 < mask[int(player[1] / 2), int(player[0] / 2)]
    assert_followed(follow(view), scene)


def test_ball_kids_line_judges_and_the_umpire_are_not_followed(follow):
    def scene(t):
        kid_at_the_net, kid_at_the_wall = (np.interp(t, [1, 3.5], [-7, 7]), -1.2), (7 + np.sin(2 * t), -14)
        judge, umpire = (0.4 * np.sin(3 * t), 18.5), (7.2 + 0.2 * np.sin(3 * t), 0.5)
        return [*rally(t), kid_at_the_net, kid_at_the_wall, judge, umpire]

    players = follow(film(scene))
    assert_followed(players, scene)
    assert not is_doubles(players)


def test_a_player_who_stands_through_a_whole_stretch_is_kept_while_a_ball_kid_walks(follow):
    def scene(t):
        return [rally(min(t, 3))[0], rally(min(t, 3))[1], (8.5, 4 + t)]

    first = follow(film(scene, 0, 3))
    second = follow(film(scene, 3, 7), first)
    players = {end: join([first[end], second[end]]) for end in first}
    assert len(players["far"].crops) == 7 * FPS
    assert all(track.seen.all() for track in players.values())
    assert_followed(players, scene)


def test_a_player_who_leaves_the_picture_is_unseen_and_then_found_again(follow):
    def scene(t):
        return [(np.interp(t, [0, 2, 3, 6], [-3, -10, -10, 0]), -13), rally(t)[1]]

    players = follow(film(scene, stop=6))
    times, seen = players["near"].times, players["near"].seen
    assert not seen[(times > 2.1) & (times < 2.9)].any()
    assert seen[times > 4.4].all()
    assert errors(players, scene)[times > 4.4, 0, 0].max() < 0.4


def test_doubles_is_noticed(follow):
    def scene(t):
        return [(2.5 + np.sin(2 * t), -12), (2.5 + np.cos(2 * t), 12), (-2.5 + np.sin(2 * t), -4), (-2 - t / 2, 4)]

    assert is_doubles(follow(film(scene)))


@pytest.mark.parametrize("frames", [1, 2, 20])
def test_an_empty_court_shows_nobody(follow, frames):
    for track in follow(film(lambda t: [], stop=frames / FPS)).values():
        assert not track.seen.any()
        assert np.isfinite(track.boxes).all()


def test_the_hitters_of_a_real_clip_are_located(data):
    path = data / "tennis/clips/hard_vienna_djokovic_sonego_e.mp4"
    video = open_video(path)
    size, fps = working_format(video)
    view = next(find_views(video.frames(size, fps), fps))
    players = follow_players(view, find_court(view.background.rgb()).homography)
    for shot in json.loads(path.with_suffix(".shots.json").read_text())["shots"]:
        track = players[shot["end"]]
        found = track.centres[np.abs(track.times - shot["time"]).argmin()]
        assert np.linalg.norm(found / size * video.size - shot["player"]) < 0.02 * video.size[0]

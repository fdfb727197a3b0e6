"""Whole clips, rendered by the simulator and spoiled as real ones are, against the simulator's truth."""

import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.files.video import open_video, write_video
from minicomm.tennis.simulate import render, simulate_point
from minicomm.tennis.simulate.samples import sample_simulation
from minicomm.tennis.watch import Refusal, segmentation
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.pipeline import find_points, watch
from minicomm.tennis.watch.train.endings import simulated_rows
from minicomm.tennis.watch.train.labels import load_labelled_clips
from minicomm.tennis.watch.train.vision import fit_vision_model, study

SMALL = 854, 480


def short_point(size=SMALL, **options):
    return simulate_point(np.random.default_rng(4), "out", size=size, **{"shots": 2, **options})


def watched(path, truth=None, model=None):
    hands = {player.end: player.hand for player in truth.players} if truth else {}
    return list(watch(open_video(path), model or load_vision_model(), hands))


def until_decided(truth, fps):
    return list(itertools.islice(render(truth, fps), round((truth.point.decided + 0.5) * fps)))


def filmed(tmp_path, pictures, fps=25):
    write_video(tmp_path / "clip.mp4", pictures, fps)
    return tmp_path / "clip.mp4"


def assert_same_play(seen, truth, delay=0.0):
    assert [(shot.end, shot.stroke) for shot in seen.shots] == [(shot.end, shot.stroke) for shot in truth.shots]
    assert np.allclose([shot.time - delay for shot in seen.shots], [shot.time for shot in truth.shots], atol=0.1)
    assert seen.ending == truth.ending
    for bounce, true in zip(seen.bounces, truth.bounces):
        assert np.allclose(bounce.position, true.position, atol=0.35) and bounce.inside == true.inside


def assert_ball_followed(scene, truth, filmed_at):
    true = truth.camera(filmed_at).project(truth.ball(filmed_at))
    in_play = (filmed_at > truth.point.shots[0].time) & (filmed_at < truth.point.decided)
    assert np.mean(np.hypot(*(scene.ball - true)[in_play].T) < 6 * truth.size[1] / 720) > 0.85


def test_a_sample_clip_is_seen_as_it_was_played():
    truth = sample_simulation("net")
    (found,) = watched(sample_path("tennis/net.mp4"), truth)
    assert_same_play(found.scene.point, truth.point)
    assert_ball_followed(found.scene, truth, found.scene.times)
    assert found.scene.point.serve_location == pytest.approx(truth.point.serve_location, abs=0.03)
    assert found.warnings == ()


@pytest.mark.parametrize("name", ["winner", *(pytest.param(name, marks=pytest.mark.slow) for name in ("out", "ace"))])
def test_the_other_sample_clips_have_their_shots_bounces_and_endings(name):
    truth = sample_simulation(name)
    (found,) = watched(sample_path(f"tennis/{name}.mp4"), truth)
    assert_same_play(found.scene.point, truth.point)


@pytest.mark.parametrize("size, fps", [((1920, 1080), 25), (SMALL, 60)])
@pytest.mark.slow
def test_each_size_and_rate_gives_the_same_point_in_its_own_pixels_and_frames(tmp_path, size, fps):
    truth = short_point(size)
    (found,) = watched(filmed(tmp_path, until_decided(truth, fps), fps), truth)
    assert_same_play(found.scene.point, truth.point)
    assert np.allclose(np.diff(found.scene.times), 1 / fps)
    assert_ball_followed(found.scene, truth, found.scene.times)
    players = [[shot.player for shot in point.shots] for point in (found.scene.point, truth.point)]
    assert np.allclose(*players, atol=size[0] / 50)


@pytest.mark.slow
def test_repeated_frames_and_black_bars_change_nothing(tmp_path):
    truth = short_point()
    pictures = until_decided(truth, 25)
    shown = np.arange(len(pictures) * 6 // 5) * 5 // 6
    boxed = (np.pad(pictures[k], ((0, 120), (0, 150), (0, 0))) for k in shown)
    (found,) = watched(filmed(tmp_path, boxed, 30), truth)
    assert_same_play(found.scene.point, truth.point)
    assert_ball_followed(found.scene, truth, shown[np.rint(found.scene.times * 30).astype(int)] / 25)


@pytest.mark.slow
def test_title_cards_and_close_ups_are_skipped_and_each_point_is_told(tmp_path):
    first, second = short_point(), short_point(shots=3, serve_seen=False, finished=False)
    opening = until_decided(first, 25)
    title = [np.full_like(opening[0], 40)] * 25
    close_up = [picture[:120, :214].repeat(4, 0).repeat(4, 1)[:, : SMALL[0]] for picture in opening[:25]]
    one, two = watched(filmed(tmp_path, itertools.chain(title, opening, close_up, render(second, 25))), first)
    assert_same_play(one.scene.point, first.point, delay=1)
    assert one.scene.times[0] >= 1 and one.scene.times[-1] <= 1 + len(opening) / 25 < two.scene.times[0]
    attributes = two.scene.point.attributes
    assert (attributes.serve_seen, attributes.finished, attributes.shots) == (False, False, len(second.point.shots))
    assert attributes.first_stroke is attributes.serve_location is attributes.last_bounce is attributes.net is None


@pytest.mark.parametrize("kind", ["black", "crowd", "still", "one frame", "nobody hits"])
@pytest.mark.slow
def test_no_commentary_is_invented(tmp_path, rng, kind):
    before_the_serve = list(itertools.islice(render(short_point(), 25), 25))
    crowd = rng.integers(256, size=(45, 90, 3), dtype=np.uint8).repeat(4, 0).repeat(4, 1)
    pictures, why = {
        "black": (np.zeros((25, 90, 160, 3), np.uint8), "no tennis court found"),
        "crowd": ([crowd[:, k : k + 320] for k in range(25)], "no tennis court found"),
        "still": (before_the_serve[:1] * 25, "no shots seen"),
        "one frame": (before_the_serve[:1], "no shots seen"),
        "nobody hits": (before_the_serve, "no shots seen"),
    }[kind]
    with pytest.raises(ValueError, match=f"clip.mp4: {why}"):
        watched(filmed(tmp_path, pictures))


@pytest.mark.parametrize(("repeats", "aside"), [(1, ""), (5, ", not counting repeats")])
@pytest.mark.slow
def test_too_few_frames_a_second_are_named_as_the_cause(tmp_path, repeats, aside):
    pictures = np.repeat(until_decided(short_point(), 6), repeats, axis=0)
    with pytest.raises(Refusal, match=f"6 frames a second is too few to follow a ball; 10 are needed{aside}$") as why:
        watched(filmed(tmp_path, pictures, 6 * repeats))
    assert why.value.findings[0].boxes is not None


@pytest.fixture(scope="module")
def studied():
    (clip,) = [clip for clip in load_labelled_clips(sample_path("tennis")) if clip.path.stem == "out"]
    return study(clip)


def shortlisted(studied, model):
    return replace(studied.detections, candidates=model.ball.shortlist(studied.detections.candidates))


def points_in(parts, studied, model):
    finder = partial(find_points, open_video(studied.clip.path), model, studied.clip.hands)
    return [each.scene.point for each in segmentation.segment(parts, finder)]


@pytest.mark.slow
def test_a_long_unbroken_view_gives_each_point_once_and_holds_few_parts(studied, monkeypatch):
    model, held = load_vision_model(), []
    part, join = shortlisted(studied, model), segmentation.join_detections
    monkeypatch.setattr(segmentation, "join_detections", lambda parts: held.append(len(parts)) or join(parts))
    monkeypatch.setattr(segmentation, "HELD", 15)
    period = part.times[-1] + 1 / 30

    def later(delay):
        players = {end: replace(track, times=track.times + delay) for end, track in part.players.items()}
        return replace(part, numbers=part.numbers + round(30 * delay), times=part.times + delay, players=players)

    found = points_in((later(k * period) for k in range(5)), studied, model)
    assert len(found) == 5 and max(held) <= 4
    for k, point in enumerate(found):
        assert_same_play(point, sample_simulation("out").point, delay=k * period)


@pytest.mark.slow
def test_a_model_trained_on_one_clip_watches_another(studied, tmp_path):
    fit_vision_model([studied], load_vision_model().events, simulated_rows(100)).save(tmp_path / "m.npz")
    truth = sample_simulation("ace")
    (found,) = watched(sample_path("tennis/ace.mp4"), truth, load_vision_model(tmp_path / "m.npz"))
    assert_same_play(found.scene.point, truth.point)


@pytest.mark.parametrize(
    "name, endings, shots",
    [("hard_ao_djokovic_murray", ["in", "unfinished"], [1, 3]), ("hard_ao_servefault", ["out"], [1])],
)
@pytest.mark.slow
def test_real_hard_cases(data, name, endings, shots):
    points = [found.scene.point for found in watched(data / f"tennis/clips/hard_cases/{name}.mp4")]
    assert [point.ending for point in points] == endings and [len(point.shots) for point in points] == shots


@pytest.mark.parametrize("name", ["hard_usopen_zverev_thiem_c", "tracknet_game1_clip1"])
@pytest.mark.slow
def test_a_real_serve_that_is_hard_to_time_gets_no_record_speed(data, name):
    serve = watched(data / f"tennis/clips/{name}.mp4")[0].scene.point.shots[0]
    assert serve.stroke == "serve" and (serve.speed is None or serve.speed < 235)


@pytest.mark.slow
def test_real_doubles_from_a_low_camera_is_told_with_warnings(data):
    warnings = " ".join(watched(data / "tennis/clips/hard_cases/amateur_doubles_lowangle.mp4")[0].warnings)
    assert "doubles" in warnings and "camera is low" in warnings


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_model_still_opens_and_watches(studied, fixtures, version):
    model = load_vision_model(fixtures / f"vision_v{version}.npz")
    stored, loaded = np.load(fixtures / f"vision_v{version}.npz"), model.arrays()
    assert all(np.array_equal(stored[name], loaded[name]) for name in stored if name != "header")
    (point,) = points_in([shortlisted(studied, model)], studied, model)
    assert_same_play(point, sample_simulation("out").point)

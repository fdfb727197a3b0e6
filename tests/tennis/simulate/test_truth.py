import csv
import json

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis.simulate import noisy_track, render, simulate_point
from minicomm.tennis.simulate.samples import SAMPLES, sample_simulation
from minicomm.tennis.simulate.truth import VISIBLE, ball_pixels, labels


def test_a_noisy_track_has_the_noise_and_the_losses_asked_for(rng):
    simulation = simulate_point(rng, "winner", shots=8)
    pixels, visibility = ball_pixels(simulation, simulation.frame_times(100))
    errors = noisy_track(rng, simulation, 100, noise=2, lost=0.2, outliers=0) - pixels
    assert np.nanstd(errors) == pytest.approx(2, rel=0.1)
    assert np.isnan(errors[visibility == VISIBLE]).mean() == pytest.approx(0.2, abs=0.06)
    assert np.isnan(errors[visibility != VISIBLE]).all()


@pytest.mark.parametrize("name", SAMPLES)
def test_the_sample_clips_are_small_and_are_what_the_simulator_makes_today(name):
    clip, simulation = sample_path(f"tennis/{name}.mp4"), sample_simulation(name)
    stored, fresh = json.loads(clip.with_suffix(".shots.json").read_text()), labels(simulation)
    assert clip.stat().st_size < 500_000
    assert stored.keys() == fresh.keys()
    assert stored["attributes"] == pytest.approx(fresh["attributes"], abs=1e-3)
    np.testing.assert_allclose(stored["keypoints"], fresh["keypoints"], atol=1e-3)
    decoded = next(open_video(clip).frames((1280, 720), 30)).rgb()
    assert np.abs(decoded - next(render(simulation)).astype(int)).mean() < 4


@pytest.mark.slow
def test_the_command_writes_a_clip_with_its_truth(minicomm, tmp_path):
    status, out, _ = minicomm("tennis", "simulate", "--out", tmp_path / "new/folder", "--points", 1, "--seed", 0)
    clip = tmp_path / "new/folder/simulated_0_001.mp4"
    assert (status, out, len(list(clip.parent.iterdir()))) == (0, f"{clip}\n", 3)
    video, label = open_video(clip), json.loads(clip.with_suffix(".shots.json").read_text())
    rows = list(csv.DictReader(clip.with_suffix(".ball.csv").read_text().splitlines()))
    assert (list(video.size), video.fps, round(video.duration * 30)) == (label["size"], 30, len(rows))
    assert list(rows[0]) == ["file name", "visibility", "x-coordinate", "y-coordinate", "status"]
    hits, bounces = ([int(row["file name"][:-4]) for row in rows if row["status"] == status] for status in "12")
    assert hits == [round(30 * shot["time"]) for shot in label["shots"]]
    assert bounces[0] == round(30 * label["bounces"][0]["time"])


def test_the_command_refuses_a_file_as_its_folder(minicomm, tmp_path):
    (tmp_path / "taken").touch()
    status, out, err = minicomm("tennis", "simulate", "--out", tmp_path / "taken")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "taken" in err


def test_the_labels_have_every_key_of_the_real_ones(data, rng):
    real, ours = (
        json.loads((data / "tennis/clips/tracknet_game1_clip1.shots.json").read_text()),
        labels(simulate_point(rng)),
    )
    assert real.keys() <= ours.keys()
    assert real["shots"][0].keys() == ours["shots"][0].keys()

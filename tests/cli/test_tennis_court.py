import json

import imageio.v3 as iio
import numpy as np
import pytest

from minicomm.cli.tennis import MAX_OVERLAYS
from minicomm.files.images import read_image
from minicomm.tennis.geometry import KEYPOINTS
from minicomm.tennis.simulate import render, simulate_point
from minicomm.vision.homography import transform


@pytest.fixture(scope="module")
def scene():
    simulation = simulate_point(np.random.default_rng(0), "ace", size=(854, 480))
    return next(render(simulation)), transform(simulation.camera(0.0).homography, KEYPOINTS)


@pytest.fixture
def still(scene, tmp_path):
    iio.imwrite(tmp_path / "court $1$.jpg", scene[0], quality=90)
    return tmp_path / "court $1$.jpg"


def test_json_has_a_line_for_each_input_in_order(minicomm, scene, still, tmp_path):
    iio.imwrite(tmp_path / "black.png", np.zeros_like(scene[0]))
    (tmp_path / "text.png").write_text("no picture")
    inputs = [tmp_path / "black.png", still, tmp_path / "text.png", tmp_path / "missing.png"]
    status, out, err = minicomm("tennis", "court", *inputs, "--json")
    black, court, text, missing = records = [json.loads(line) for line in out.splitlines()]
    assert status == 1 and len(err.splitlines()) == 3
    assert [record["input"] for record in records] == [str(path) for path in inputs]
    assert np.allclose(court["keypoints"], scene[1], atol=1)
    assert np.allclose(transform(np.array(court["homography"]), KEYPOINTS), court["keypoints"], atol=0.01)
    assert black["error"].startswith("no tennis court found")
    assert "not a readable picture" in text["error"] and "No such file" in missing["error"]


@pytest.mark.parametrize("kind", ["grey", "16-bit", "RGBA"])
def test_other_kinds_of_picture(minicomm, scene, tmp_path, kind):
    picture, truth = scene
    grey = picture[..., 1]
    saved = {"grey": grey, "16-bit": grey * np.uint16(257), "RGBA": np.dstack([picture, np.full_like(grey, 255)])}
    iio.imwrite(tmp_path / "a.png", saved[kind])
    assert np.allclose(
        json.loads(minicomm("tennis", "court", tmp_path / "a.png", "--json")[1])["keypoints"], truth, atol=1
    )


def test_text_names_each_line_and_warnings_name_the_file(minicomm, scene, tmp_path):
    picture, truth = scene
    iio.imwrite(tmp_path / "left.png", picture[:, : round(truth[13, 0]) + 40])
    status, out, err = minicomm("tennis", "court", tmp_path / "left.png")
    assert status == 0 and "left.png: part of the court is out of view" in err
    [line] = [line for line in out.splitlines() if "centre service line" in line]
    assert np.allclose([float(word) for word in line.replace(",", " ").split() if "." in word], truth[12:].flat, atol=1)


def test_the_overlay_shows_the_court(minicomm, still, tmp_path):
    assert minicomm("tennis", "court", still, "--overlay", tmp_path / "out.png")[0] == 0
    assert (read_image(tmp_path / "out.png") == (0xF0, 0xE4, 0x42)).all(axis=2).sum() > 200


def test_a_bad_overlay_is_refused_before_any_work(minicomm, still, tmp_path):
    before = still.read_bytes()
    for count, out, cause in (
        (1, tmp_path / "out.mp4", "must end in"),
        (1, tmp_path / "none/out.png", "folder does not exist"),
        (1, still, "is also an input"),
        (MAX_OVERLAYS + 1, tmp_path / "out.png", "holds up to"),
    ):
        status, printed, err = minicomm("tennis", "court", *[still] * count, "--overlay", out)
        assert (status, printed) == (1, "") and cause in err
    assert list(tmp_path.iterdir()) == [still] and still.read_bytes() == before

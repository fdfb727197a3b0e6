import json
import shutil
import subprocess
import sys
import time

import imageio_ffmpeg
import numpy as np
import pytest

from minicomm.cli.jobs import processes
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video, write_video
from minicomm.tennis import Attributes, Failure, Options, commentate, commentate_many
from minicomm.tennis.tell import wording

ACE = sample_path("tennis/ace.mp4")


@pytest.fixture
def table(tmp_path):
    lines = sample_path("tennis/points.csv").read_text(encoding="utf-8").split("\n")
    (tmp_path / "points.csv").write_text("\n".join(lines[:4]), encoding="utf-8")
    return tmp_path / "points.csv"


@pytest.mark.slow
def test_a_clip_gives_json_subtitles_and_an_overlay(minicomm, tmp_path):
    outputs = "--overlay", tmp_path / "seen.mp4", "--subtitles", tmp_path / "said.srt"
    status, out, _ = minicomm("tennis", "commentate", ACE, "--json", "--players", "<b>Ada", "Bea", *outputs)
    record, truth = json.loads(out), json.loads(ACE.with_suffix(".shots.json").read_text())
    assert status == 0 and (record["size"], record["ending"]) == ([1280, 720], "in")
    assert [(shot["end"], shot["stroke"]) for shot in record["shots"]] == [("far", "serve")]
    assert record["bounces"][0]["position"] == pytest.approx(truth["bounces"][0]["position"], abs=0.2)
    assert record["start"] <= record["ball"][0][0] < record["shots"][0]["time"] < record["ball"][-1][0] <= record["end"]
    assert "<b>Ada" in record["commentary"] and "P1" not in record["commentary"]

    subtitles = (tmp_path / "said.srt").read_text(encoding="utf-8")
    assert subtitles.startswith("1\n00:00:01,") and "Ada" in subtitles and "<b>" not in subtitles
    pairs = zip(open_video(ACE).pictures(), open_video(tmp_path / "seen.mp4").pictures(), strict=True)
    assert min(np.mean(np.abs(a[::8, ::8] / 1 - b[::8, ::8]) > 40) for a, b in pairs) > 0.005


@pytest.mark.slow
def test_one_bad_input_stops_no_other_in_processes(minicomm, table, tmp_path):
    (tmp_path / "bad.mp4").write_text("no video")
    inputs = tmp_path / "bad.mp4", table, tmp_path / "absent.mp4"
    status, out, err = minicomm("tennis", "commentate", *inputs, "--json", "--jobs", 2)
    records = [json.loads(line) for line in out.splitlines()]
    assert [record["input"] for record in records] == [str(inputs[k]) for k in (0, 1, 1, 1, 2)]
    assert ["error" in record for record in records] == [True, False, False, False, True]
    assert status == 1 and len(err.splitlines()) == 2
    assert out == minicomm("tennis", "commentate", *inputs, "--json")[1]


def test_a_dask_cluster_is_an_executor_like_any_other(table, tmp_path):
    distributed = pytest.importorskip("distributed", reason="needs the `peers` extra")
    local = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        failure, ace, *rows = commentate_many([tmp_path / "absent.mp4", ACE, table], executor=client.get_executor())
    assert isinstance(failure, Failure) and (ace.attributes.shots, ace.scene.point.ending) == (1, "in")
    assert rows == list(commentate(table))


@pytest.mark.parametrize(
    "options, why",
    [
        (["--overlay", "clip.mp4"], "is also an input"),
        (["--overlay", "seen.png"], "must end in"),
        (["--overlay", "nowhere/seen.mp4"], "folder does not exist"),
        (["--subtitles", "said.vtt"], "must end in .srt"),
        (["clip.mp4", "--subtitles", "said.srt"], "one clip"),
        (["--players", "Ada", "Ada "], "two different names"),
        (["--players", "Ada", " "], "two different names"),
        (["--fps", "0,5"], "frames a second, but got 0.5"),
        (["--vision-model", sample_path("models/commentator.npz")], "'vision' is needed"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(minicomm, tmp_path, monkeypatch, options, why):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ACE, "clip.mp4")
    status, out, err = minicomm("tennis", "commentate", "clip.mp4", *options)
    assert (status, out, err.count("\n")) == (1, "", 1) and why in err
    assert [path.name for path in tmp_path.iterdir()] == ["clip.mp4"]


def test_training_names_what_its_folder_lacks(minicomm, tmp_path):
    status, _, err = minicomm("tennis", "train-vision", tmp_path, "--out", tmp_path / "m.npz")
    assert status == 1 and "holds no labelled" in err and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "shape, fps, why",
    [((36, 64), 30, "64 x 36 pixels is too small"), ((100, 900), 30, "too thin"), ((180, 320), 5, "5 frames a second")],
)
def test_a_clip_that_cannot_show_a_point_is_told_why(minicomm, tmp_path, shape, fps, why):
    write_video(tmp_path / "a.mp4", np.zeros((3, *shape, 3), np.uint8), fps)
    status, _, err = minicomm("tennis", "commentate", tmp_path / "a.mp4")
    assert status == 1 and why in err


def test_other_kinds_of_input_are_named_once_with_their_cause(minicomm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.csv").mkdir()
    for name in ("p.xlsx", "f.jpg"):
        (tmp_path / name).write_bytes(b"\xff")
    assert minicomm("tennis", "commentate", "./p.xlsx", "f.jpg", "x.csv/")[2].splitlines() == [
        "minicomm: ./p.xlsx: a spreadsheet; save it as CSV, in UTF-8",
        "minicomm: f.jpg: a single picture, not a video; for a clip's frames, name their folder",
        "minicomm: x.csv/: a folder with no pictures in it",
    ]


@pytest.mark.parametrize("fault", [ValueError, IndexError])
def test_a_fault_of_ours_is_not_blamed_on_the_clip_and_stops_no_other(monkeypatch, table, fault):
    def watch(*_):
        raise fault("shapes differ")

    monkeypatch.setattr("minicomm.tennis.commentary.watch", watch)
    failure, *rows = commentate_many([ACE, table])
    assert isinstance(failure.error, RuntimeError) and "inside minicomm" in str(failure.error) and len(rows) == 3


def test_ctrl_c_does_not_wait_for_the_workers():
    with pytest.raises(KeyboardInterrupt), processes(2) as pool:
        job = pool.submit(time.sleep, 60)
        raise KeyboardInterrupt
    assert "terminated" in str(job.exception())


@pytest.mark.parametrize(
    "options, why",
    [
        ({"near_hand": "Left"}, "near_hand to be 'left' or 'right'"),
        ({"players": ("Ada",)}, "two different names"),
        ({"players": "Al"}, "two different names"),
        ({"commentator": "mine.npz"}, "a loaded Commentator"),
    ],
)
def test_a_wrong_argument_in_python_is_told_what_was_expected(options, why):
    with pytest.raises(ValueError, match=why):
        Options(**options)


def test_one_path_or_name_is_not_taken_for_a_list_of_letters():
    with pytest.raises(ValueError, match="put it in a list"):
        next(commentate_many("a.mp4"))
    with pytest.raises(ValueError, match="two names"):
        wording(["P1 beats P2"], Attributes(), "Al")


@pytest.mark.slow
def test_a_zooming_clip_that_is_cut_short_is_told_with_a_warning_in_its_json(minicomm, tmp_path):
    source, clip = sample_path("tennis/net.mp4"), tmp_path / "metà, 日本.mkv"
    zoom = ["-vf", "zoompan=z=1+0.001*in:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d=1:s=854x480:fps=30"]
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", source, *zoom, "-preset", "ultrafast", clip], check=True)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 6 // 10])
    status, out, _ = minicomm("tennis", "commentate", clip, "--json")
    record, truth = json.loads(out), json.loads(source.with_suffix(".shots.json").read_text())
    assert (status, record["input"], record["ending"]) == (0, str(clip), "unfinished")
    assert record["bounces"][0]["position"] == pytest.approx(truth["bounces"][0]["position"], abs=0.3)
    assert any("cut short" in warning for warning in record["warnings"])


@pytest.mark.slow
def test_a_stopped_pool_with_cancelled_jobs_lets_python_exit():
    script = """if True:
        import time
        from minicomm.cli.jobs import processes
        with processes(2) as pool:
            jobs = [pool.submit(print, bytes(10**6)) for _ in range(9)]  # more than a pipe holds
            while not jobs[2].running():
                time.sleep(0.001)
            assert jobs[-1].cancel()
            raise SystemExit(3)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (3, b"")

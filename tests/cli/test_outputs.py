"""No command destroys a file."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from minicomm.files.atomic import replacing
from minicomm.files.samples import sample_path
from minicomm.files.text import write_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes, links and modes")
SHEET = "soccer", "sheet", "feed.txt", "--language", "en"


@pytest.fixture(autouse=True)
def in_a_folder_with_a_feed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("feed.txt").write_text("8' Tom Reed (Walsall) is shown the yellow card.\n")


@pytest.mark.parametrize(
    "command",
    [
        "tag train mine --out mine",
        "tag train mine --out ./clips/../mine",
        "tag train m?ne --out mine",
        "soccer train other --unlabelled mine --language it --out mine",
        "soccer extract other --model mine --html mine",
        "soccer sheet other --lineups mine --csv mine",
        "tennis commentate a.mp4 --model mine --subtitles mine",
        "soccer simulate mine --test other --language it --plot mine",
        "tennis court mine --overlay mine",
    ],
)
def test_no_output_replaces_an_input(minicomm, command):
    Path("clips").mkdir()
    write_text("mine", "a O\n")
    status, out, err = minicomm(*command.split())
    assert (status, out) == (1, "") and "mine: is also an input" in err


@pytest.mark.parametrize(
    "command, name",
    [
        ("soccer sheet --csv a.csv b.csv", "a.csv"),
        ("soccer sheet --html a.txt b.txt", "a.txt"),
        ("soccer extract --html a.html b.txt", "a.html"),
        ("soccer train --language it --out a.jsonl b.jsonl", "a.jsonl"),
        ("soccer simulate b --test c --language it --plot a.png", "a.png"),
        ("tag train --out a.conll b.conll", "a.conll"),
        ("tennis court --overlay a.png b.png", "a.png"),
        ("tennis commentate --overlay a.mp4 b.mp4", "a.mp4"),
        ("tennis commentate --subtitles a.srt b.mp4", "a.srt"),
        ("tennis commentate --report a.html b.mp4", "a.html"),
        ("tennis train --out a.csv b.csv", "a.csv"),
        ("tennis evaluate b.csv --affinities a.npy", "a.npy"),
        ("tennis train-vision . --out a.npz", "a.npz"),
        ("tennis study b.csv --out .", "clauses.png"),
        ("tennis simulate --out .", "simulated_0_004.shots.json"),
        ("tennis simulate --programme --out .", "programme_0.mp4"),
        ("demo cca soccer --out .", "soccer.html"),
    ],
)
def test_a_file_of_the_users_is_spared_before_any_work(minicomm, command, name):
    Path(name).write_text("mine")
    status, out, err = minicomm(*command.split())
    assert (status, out) == (1, "") and f"{name}: exists" in err and "move it away" in err
    assert Path(name).read_text() == "mine" and sorted(os.listdir()) == sorted([name, "feed.txt"])  # noqa: PTH208


def test_two_outputs_cannot_share_a_name(minicomm):
    status, _, err = minicomm(*SHEET, "--csv", "out", "--html", Path.cwd() / "out")
    assert status == 1 and "is also another output" in err and not Path("out").exists()


def test_an_output_cannot_be_where_the_results_are_printed():
    with Path("out.csv").open("w") as out:
        command = [sys.executable, "-m", "minicomm", *SHEET, "--csv", "out.csv"]
        assert b"standard output" in subprocess.run(command, stdout=out, stderr=subprocess.PIPE).stderr


def test_a_result_is_replaced_by_its_own_command_until_someone_edits_it(minicomm):
    Path("a.csv").touch()
    for _ in range(3):
        assert minicomm(*SHEET, "--csv", "a.csv", "--html", "a.html")[0] == 0
        Path("feed.txt").write_text(Path("feed.txt").read_text() + "9' Sam Dunn (Crewe) is shown the yellow card.\n")
    Path("a.csv").rename("moved.csv")
    assert minicomm(*SHEET, "--csv", "moved.csv")[0] == 0 and "Dunn" in Path("moved.csv").read_text()
    assert "a.html: exists" in minicomm(*SHEET, "--csv", "a.html")[2]
    Path("moved.csv").write_bytes(Path("moved.csv").read_bytes().replace(b"Dunn", b"Dunne"))
    assert "moved.csv: exists" in minicomm(*SHEET, "--csv", "moved.csv")[2]


def test_a_model_is_replaced_only_by_one_of_its_kind(minicomm, fixtures):
    Path("t.conll").write_text("Ada B-PER\nserves O\n\n" * 3)
    shutil.copyfile(fixtures / "column_tagger_v1.npz", "tagger.npz")
    shutil.copyfile(sample_path("models/vision.npz"), "vision.npz")
    assert minicomm("tag", "train", "t.conll", "--out", "tagger.npz")[0] == 0
    assert "vision.npz: exists" in minicomm("tag", "train", "t.conll", "--out", "vision.npz")[2]


def test_a_result_is_written_even_where_no_receipt_can_be_kept(minicomm, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "feed.txt")
    status, _, err = minicomm(*SHEET, "--csv", "a.csv")
    assert status == 0 and "XDG_STATE_HOME" in err and "Reed" in Path("a.csv").read_text()


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(mode):
    write_text("a", "old")
    Path("a").chmod(mode)
    write_text("a", "new")
    assert Path("a").stat().st_mode & 0o777 == mode


@posix
def test_an_output_goes_through_a_link_and_never_replaces_a_pipe(minicomm):
    Path("link").symlink_to("target")
    write_text("link", "new")
    assert Path("link").is_symlink() and Path("target").read_text() == "new"
    os.link("feed.txt", "twin")
    assert "twin: is also an input" in minicomm(*SHEET, "--csv", "twin")[2]
    os.mkfifo("pipe")
    with pytest.raises(ValueError, match="pipe: is a device or a pipe"):
        write_text("pipe", "new")


def test_a_full_disk_names_the_output(monkeypatch):
    with pytest.raises(OSError, match="No space: 'model.npz'"), replacing("model.npz"):
        raise OSError(errno.ENOSPC, "No space")

    def full(path, *_):
        raise OSError(errno.ENOSPC, "No space", path)

    monkeypatch.setattr(os, "mkdir", full)  # too full even for the scratch folder
    with pytest.raises(OSError, match="No space: 'a.csv'"):
        write_text("a.csv", "")


def test_a_model_with_unlearned_features_is_replaced_by_training_again(minicomm, tmp_path):
    """Such features are stored as NaN."""
    header = "first_stroke,last_stroke,serve_location,last_bounce,net,frames,commentary\n"
    (tmp_path / "p.csv").write_text(header + ",,,in,0,90,A winner\n,,,in,1,90,In the net\n" * 8)
    assert [minicomm("tennis", "train", tmp_path / "p.csv", "--out", tmp_path / "m.npz")[0] for _ in range(2)] == [0, 0]

"""What holds for every command."""

import errno
import io
import os
import struct
import sys
import zlib

import imageio.v3 as iio
import numpy as np
import pytest

from minicomm.cli import main
from minicomm.files.atomic import replacing
from minicomm.files.text import write_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and links")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "tag train mine --out mine",
        "tag train mine --out ./clips/../mine",
        "soccer train other --unlabelled mine --language it --out mine",
        "soccer extract other --model mine --html mine",
        "tennis commentate a.mp4 --model mine --subtitles mine",
        "soccer simulate mine --test other --language it --plot mine",
        "tennis court mine --overlay mine",
        "tennis train-vision . --out clips/mine",
    ],
)
def test_no_output_replaces_an_input(minicomm, tmp_path, command):
    (tmp_path / "clips").mkdir()
    for name in ("mine", "clips/mine"):
        write_text(name, "a O\n")
    status, out, err = minicomm(*command.split())
    assert (status, out) == (1, "") and "mine: is also an input" in err


@posix
def test_an_output_goes_through_a_link_and_never_replaces_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_text("link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "target").read_text() == "new"
    os.mkfifo("pipe")
    with pytest.raises(ValueError, match="pipe: is a device or a pipe"):
        write_text("pipe", "new")


def test_a_full_disk_names_the_output():
    with pytest.raises(OSError, match="No space: 'model.npz'"), replacing("model.npz"):
        raise OSError(errno.ENOSPC, "No space")


@posix
def test_commentaries_may_come_through_a_pipe(minicomm):
    source, sink = os.pipe()
    os.write(sink, b"Neri apre per Galli\n")
    os.close(sink)
    status, out, _ = minicomm("soccer", "extract", f"/dev/fd/{source}", "--language", "IT")
    os.close(source)
    assert status == 0 and "Kick.Pass" in out


@pytest.mark.parametrize("terminal, name", [(True, b"\\u0106iri\\u0107"), (False, "Ćirić".encode())])
def test_a_terminal_gets_what_it_can_show_and_a_file_gets_utf_8(monkeypatch, terminal, name):
    write_text("a.txt", "Ćirić apre per Galli")
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    monkeypatch.setattr(out, "isatty", lambda: terminal)
    assert main(["soccer", "extract", "a.txt", "--language", "it"]) == 0
    assert out.buffer.getvalue().startswith(name + b" apre")


def test_an_empty_argument_does_not_pass_for_an_absent_option(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["soccer", "extract", "a.txt", "--model", ""])
    assert "an argument is empty" in capsys.readouterr().err


def test_demos_and_their_folder_are_checked_before_any_runs(minicomm, tmp_path):
    status, out, err = minicomm("demo", "cca", "absent")
    assert (status, out) == (1, "") and "no demo named 'absent'" in err and not any(tmp_path.iterdir())
    write_text("notes", "")
    assert minicomm("demo", "cca", "--out", "notes") == (1, "", "minicomm: notes: is a file; name a folder\n")


@pytest.mark.parametrize("side", [10_000, 15_000])
def test_a_vast_picture_gets_one_line_of_our_own(minicomm, tmp_path, side):
    png = iio.imwrite("<bytes>", np.zeros((1, 1), np.uint8), extension=".png")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    status, _, err = minicomm("tennis", "court", "./a.png")
    assert (status, err.count("\n"), err.count("a.png")) == (1, 1, 1) and "limit of 38 million" in err


def test_a_picture_of_fractions_is_not_taken_for_a_black_one(minicomm):
    iio.imwrite("a.tif", np.ones((9, 9), np.float32), plugin="pillow")
    assert "a.tif: its pixels are fractions" in minicomm("tennis", "court", "a.tif")[2]

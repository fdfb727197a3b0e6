"""What holds for every command."""

import io
import json
import os
import struct
import sys
import zlib

import imageio.v3 as iio
import numpy as np
import pytest

from minicomm import __version__
from minicomm.cli import main
from minicomm.files.text import write_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and links")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"minicomm {__version__}\n"


def test_a_wildcard_that_the_shell_left_is_expanded(minicomm):
    for name in "[1] b.txt", "[1] a.txt":
        write_text(name, "Neri apre per Galli")
    status, out, _ = minicomm("soccer", "sheet", "[1] *.txt", "--language", "it", "--json")
    assert status == 0 and [json.loads(line)["input"] for line in out.splitlines()] == ["[1] a.txt", "[1] b.txt"]
    assert "Kick.Pass" in minicomm("soccer", "extract", "*a.tx?", "--language", "it")[1]
    assert "*.csv: No such file" in minicomm("soccer", "extract", "*.csv")[2]
    with pytest.raises(SystemExit, match="2"):  # it takes one file
        main(["soccer", "extract", "*.txt"])


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J", "\x07"])
def test_no_escape_code_of_a_name_reaches_the_terminal(minicomm, code):
    for arguments in ("a.mp4", "--players", f"Ann{code}", "Bea"), (f"a{code}.mp4",):
        status, out, err = minicomm("tennis", "commentate", *arguments)
        assert status == 1 and code not in out + err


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

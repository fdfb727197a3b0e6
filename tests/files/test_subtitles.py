import subprocess
import unicodedata

import imageio_ffmpeg

from minicomm.files.subtitles import Caption, write_subtitles


def test_cues_are_numbered_in_order_of_time(tmp_path):
    captions = [Caption(3661.5, 3662.25, "Müller & Li"), Caption(1, 2, " "), Caption(-0.1, 0.9996, "An ace")]
    write_subtitles(tmp_path / "a.srt", captions)
    assert (tmp_path / "a.srt").read_text(encoding="utf-8") == (
        "1\n00:00:00,000 --> 00:00:01,000\nAn ace\n\n2\n01:01:01,500 --> 01:01:02,250\nMüller & Li\n\n"
    )


def test_a_player_obeys_nothing_in_the_text(tmp_path):
    text = "<b>Ann</b> {\\an8} a\\Nb &amp; $x$\n\n2\n00:00:05,000 --> 00:00:06,000\n<script>"
    write_subtitles(tmp_path / "a.srt", [Caption(0, 1, text)])
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", tmp_path / "a.srt", "-f", "ass", "-"]
    script = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    (shown,) = [line.split(",", 9)[9] for line in script.splitlines() if line.startswith("Dialogue")]
    assert not set(shown) & set("{}\\")
    assert unicodedata.normalize("NFKC", shown) == " ".join(text.split())


def test_no_escape_code_reaches_a_subtitle(tmp_path):
    write_subtitles(tmp_path / "a.srt", [Caption(0, 1, "\x1b[1;31mAnn\x1b[0m\x1b]0;title\x07 \u202eserves\x08")])
    assert (tmp_path / "a.srt").read_text(encoding="utf-8").split("\n")[2] == "Ann serves"

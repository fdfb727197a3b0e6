import csv
import inspect
import json
import re

from minicomm.cli import main
from minicomm.textbook import viterbi

FEED = """8' Tom Reed (Walsall) is shown the yellow card for a bad foul.
15' Shaw is lucky not to be booked.
31' GOAL! Dunn turns the cross into the net, and Leeds United lead 1-0.
33' That goal has changed the mood.
52' Cole scores for Walsall, but the flag is up and the goal is ruled out.
70' Substitution, Walsall. Bo Hart replaces Sam Cole.
"""


def test_the_sheet_its_table_and_its_page_tell_the_same_match(tmp_path, capsys):
    feed, table, page = tmp_path / "=feed.txt", tmp_path / "facts.csv", tmp_path / "sheet.html"
    feed.write_text(FEED)
    teams = ["--teams", "Walsall", "Leeds United"]
    assert main(["soccer", "sheet", str(feed), *teams, "--json", "--csv", str(table), "--html", str(page)]) == 0
    sheet = json.loads(capsys.readouterr().out)
    assert sheet["score"] == {"Walsall": 0, "Leeds United": 1}
    assert [(fact["player"], fact["line"]) for fact in sheet["yellow"] + sheet["goals"]] == [
        ("Tom Reed", 1),
        ("Dunn", 3),
    ]
    cells = [cell for row in csv.reader(table.open(encoding="utf-8-sig")) for cell in row]
    assert {"Dunn", "Tom Reed", "Bo Hart", "'=feed"} <= set(cells) and "=feed" not in cells
    assert "Dunn" in page.read_text(encoding="utf-8")


def test_a_bad_file_does_not_stop_the_others(tmp_path, capsys):
    (tmp_path / "feed.txt").write_text(FEED)
    assert main(["soccer", "sheet", str(tmp_path / "none.txt"), str(tmp_path / "feed.txt")]) == 1
    printed = capsys.readouterr()
    assert "none.txt" in printed.err and "Dunn" in printed.out


def test_a_learners_viterbi_decodes_the_goals(tmp_path, capsys):
    (tmp_path / "feed.txt").write_text(FEED)
    (tmp_path / "viterbi.py").write_text(inspect.getsource(viterbi))
    assert main(["soccer", "sheet", str(tmp_path / "feed.txt"), "--use", str(tmp_path / "viterbi.py")]) == 0
    printed = capsys.readouterr()
    assert "Dunn" in printed.out and re.search(r"viterbi.py: [1-9]\d* calls", printed.err)

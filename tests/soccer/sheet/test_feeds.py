"""Whole feeds through the shipped models. Players and clubs are invented, or stand for a kind of name."""

import numpy as np
import pytest

from minicomm import Methods
from minicomm.soccer import Commentary, match_sheet, shipped_extractor
from minicomm.soccer.minutes import minute_in
from minicomm.soccer.sheet.inputs import read_lineups
from minicomm.textbook.viterbi import viterbi


@pytest.fixture(scope="module")
def sheet_of():
    models = {language: shipped_extractor(language) for language in ("en", "it")}

    def read(text, language="en", **options):
        match = [Commentary(line.strip(), minute=minute_in(line.strip())) for line in text.strip().splitlines()]
        return match_sheet(models[language].extract(match), language, **options)

    return read


MATCH = """
1' We are under way between Ostwick and Corvia.
12' GOAL! Ostwick 0-1 Corvia. Shaw picks out Dunn, who shoots past Finch.
14' That is Dunn's ninth goal of the season.
45+2' GOAL! Ostwick 1-1 Corvia. Reed converts the penalty.
45' HALF-TIME: Ostwick 1-1 Corvia
60' Hart (Ostwick) is booked for a trip on Shaw.
66' Hart is lucky to escape a second yellow.
80' GOAL! Ostwick 2-1 Corvia. Cole heads home.
81' Dunn has the ball in the net for Corvia, but it is ruled out for offside.
90' FULL TIME: Ostwick 2-1 Corvia
"""


@pytest.mark.parametrize("way", [1, -1])
def test_goals_with_their_assists_penalties_and_the_half_time_score(sheet_of, way):
    sheet = sheet_of("\n".join(MATCH.strip().splitlines()[::way]))
    goals = [(goal.player, goal.team, goal.assist, goal.penalty) for goal in sheet.goals]
    assert goals == [
        ("Dunn", "Corvia", "Shaw", False),
        ("Reed", "Ostwick", None, True),
        ("Cole", "Ostwick", None, False),
    ]
    assert (sheet.score, sheet.half_time) == ({"Ostwick": 2, "Corvia": 1}, {"Ostwick": 1, "Corvia": 1})
    assert [card.player for card in sheet.yellow] == ["Hart"]
    assert not (sheet.red or sheet.shoot_out or sheet.warnings)


@pytest.mark.parametrize(
    "teams", [("Schalke 04", "Mainz 05"), ("Trinidad and Tobago", "Bury"), ("Dundee", "Dundee United")]
)
def test_awkward_names_of_teams(sheet_of, teams):
    assert sheet_of(MATCH.replace("Ostwick", teams[0]).replace("Corvia", teams[1])).score == dict(zip(teams, (2, 1)))


def test_a_feed_with_more_likely_lines_than_are_decoded_keeps_its_goals(sheet_of):
    chatter = "".join(f"\n{minute}' Corvia are looking for a goal." for minute in range(15, 45)) * 10
    sheet = sheet_of(MATCH + chatter)
    assert [goal.player for goal in sheet.goals] == ["Dunn", "Reed", "Cole"] and not sheet.warnings


def test_a_shout_in_capitals_is_nobodys_name(sheet_of):
    feed = "20' GOAL! REED OPENS THE SCORING! Reed heads home.\n90' FULL TIME: Ostwick 1-0 Corvia"
    assert [goal.player for goal in sheet_of(feed).goals] == ["Reed"]


def test_one_surname_on_both_sides(sheet_of):
    feed = "10' Silva (Ostwick) is booked.\n20' Silva (Corvia) is shown the yellow card."
    sheet = sheet_of(feed, lineups={"Ostwick": ["Bo Silva"], "Corvia": ["Max Silva"]})
    assert [(card.player, card.team) for card in sheet.yellow] == [("Bo Silva", "Ostwick"), ("Max Silva", "Corvia")]


def test_a_line_up_in_the_text_gives_the_side(sheet_of):
    feed = """Ostwick XI: Finch, Reed, Hart, Cole, Moss, Tibbs, Garrity, Marlby
    Corvia XI: Lamb, Dunn, Shaw, Quill, Yarnell, Pellow, Szabolt, Ashdowne
    30' Quill is booked."""
    assert [card.team for card in sheet_of(feed, teams=("Ostwick", "Corvia")).yellow] == ["Corvia"]


def test_a_feed_that_starts_late_invents_no_scorer(sheet_of):
    sheet = sheet_of("\n".join(MATCH.strip().splitlines()[5:]))
    assert sheet.score == {"Ostwick": 2, "Corvia": 1} and sheet.half_time is None and sheet.warnings
    assert [goal.player for goal in sheet.goals] == [None, None, "Cole"]


@pytest.mark.parametrize(
    ("language", "feed"),
    [
        (
            "en",
            """20' GOAL! Ostwick 1-0 Corvia. Reed scores.
            70' GOAL! Ostwick 1-1 Corvia. Dunn heads in.
            120' Still Ostwick 1-1 Corvia, so the shoot-out will decide it.
            Dunn scores for Corvia.
            Reed misses for Ostwick.
            Corvia win 5-3 on penalties!""",
        ),
        (
            "it",
            """20' GOL! Ostwick-Corvia 1-0, segna Reed.
            70' GOL! Ostwick-Corvia 1-1, pareggia Dunn di testa.
            120' Finiscono i supplementari: saranno i calci di rigore a decidere.
            Dunn segna per il Corvia.
            Il Corvia vince 5-3 ai rigori!""",
        ),
    ],
)
def test_a_shoot_out_stands_apart_from_the_score(sheet_of, language, feed):
    sheet = sheet_of(feed, language)
    assert (sheet.score, sheet.shoot_out) == ({"Ostwick": 1, "Corvia": 1}, {"Ostwick": 3, "Corvia": 5})
    assert [goal.player for goal in sheet.goals] == ["Reed", "Dunn"]


def test_the_goals_are_decoded_by_the_viterbi_that_is_given(sheet_of):
    def goalless(unary, pairwise):
        return viterbi(unary - 1e3 * np.arange(len(pairwise)), pairwise)

    assert sheet_of(MATCH, methods=Methods(viterbi=goalless)).score == {"Ostwick": 0, "Corvia": 0}


def test_a_newspapers_line_ups_are_read(tmp_path):
    path = tmp_path / "teams.txt"
    path.write_text(
        "Ostwick (4-4-2): Finch (gk); Bo Hart (Moss, 66), Reed (c). Manager: Tibbs\nSubs not used: Cole\n"
        "Corvia: 1. Lamb, (), Dunn (Shaw 90+1')\nReferee: Quill\n"
    )
    assert read_lineups(path) == {
        "Ostwick": ["Finch", "Bo Hart", "Moss", "Reed", "Cole"],
        "Corvia": ["Lamb", "Dunn", "Shaw"],
    }


@pytest.mark.parametrize(
    "saved",
    [
        "Exported: today\nSource: the club\nteam,player\nÉlan,Reed\nÉlan,Hart\nCorvia,Dunn",
        "team,player\nÉlan,Reed\nE\u0301LAN,Hart\nCorvia,<b>Dunn</b>",
        '"Élan: Reed",Hart\n"Corvia: Dunn"',
        "<b>Élan:</b> Reed,&nbsp;Hart\n**Corvia**: \x1b[32mDunn\x1b[0m",
        "\tÉlan:\tReed\tHart\nCorvia: Dunn",
    ],
)
def test_line_ups_are_read_as_people_save_them(tmp_path, saved):
    (tmp_path / "teams.txt").write_text(saved, "utf-8")
    assert read_lineups(tmp_path / "teams.txt") == {"Élan": ["Reed", "Hart"], "Corvia": ["Dunn"]}


def test_two_line_ups_of_one_team_both_count_and_a_dash_is_no_player(sheet_of):
    lineups = {"Ostwick": ["Tom Reed", "-"], "Ostwick Town": ["Jim Cole"], "Corvia": ["Al Dunn"]}
    assert [goal.player for goal in sheet_of(MATCH, lineups=lineups).goals] == ["Al Dunn", "Tom Reed", "Jim Cole"]


@pytest.mark.parametrize("teams", [(), ("Ostwick", "Corvia")])
def test_another_matchs_line_ups_are_refused(sheet_of, teams):
    with pytest.raises(ValueError, match="Wexcombe is of another match"):
        sheet_of(MATCH, teams=teams, lineups={"Ostwick": ["Reed", "Cole"], "Wexcombe": ["Pellow", "Tibbs"]})


def test_a_club_that_the_text_calls_by_its_initials_keeps_them(sheet_of):
    feed = "Welcome to Ostwick Park Rangers against Corvia." + MATCH.replace("Ostwick", "OPR")
    assert sheet_of(feed).score == {"OPR": 2, "Corvia": 1}

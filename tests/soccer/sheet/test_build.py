"""The sheet from labels that are given, so that a failure is the sheet's and not the tagger's. Names are invented."""

import re

import pytest

from minicomm.soccer import Commentary, Link, Span, match_sheet
from minicomm.soccer.schema import EVENTS

TEAMS = ("Ostwick", "Corvia")
LABELS = {label.partition(".")[2] or label: label for label in EVENTS} | {"P": "Player", "T": "Team", "R": "Referee"}


def entry(minute, marked):
    """`[words:Label:status:0=2]` is a span whose ARG0 is the entry's span 2."""
    text, spans, links = "", [], []
    for number, part in enumerate(re.split(r"\[(.*?)\]", marked)):
        if number % 2:
            part, label, *rest = part.split(":")
            links += [Link(len(spans), int(more[2:]), "ARG" + more[0]) for more in rest if "=" in more]
            status = next((more for more in rest if "=" not in more), "happened")
            spans.append(Span(LABELS[label], len(text), len(text) + len(part), status=status))
        text += part
    return Commentary(text, tuple(spans), tuple(links), minute=str(minute))


MATCH = [
    entry(8, "[Tom Reed:P] ([Ostwick:T]) is [booked:YellowCard:1=0]."),
    entry(15, "[Shaw:P] ([Ostwick:T]) is lucky not to be [booked:YellowCard:denied:1=0]."),
    entry(31, "[Al Dunn:P] ([Corvia:T]) [scores:Goal:0=0]! 1-0."),
    entry(32, "[DUNN:P] [SCORES:Goal:0=0], and it is 1-0."),
    entry(40, "That [goal:Goal:recalled] has changed the mood."),
    entry(52, "[Shaw:P] [scores:Goal:disallowed:0=0], but the flag is up."),
    entry(60, "[Own goal:Goal:0=1] by [Reed:P]."),
    entry(70, "[Hart:P] and [Moss:P] [replace:Substitution:0=1:1=3] [Shaw:P] and [Cole:P] for [Ostwick:T]."),
    entry(75, "[Corner:Corner:2=1], [Corvia:T]."),
    entry(80, "A second yellow [card:YellowCard:1=1] for [Reed:P]."),
]


def facts(sheet):
    goals = [(goal.player, goal.team, goal.minute, goal.own_goal) for goal in sheet.goals]
    cards = [(card.player, card.team, card.minute) for card in sheet.yellow + sheet.red]
    return sheet.score, goals, cards, [(sub.on, sub.off) for sub in sheet.subs], [c.team for c in sheet.corners]


def test_only_what_happened_counts_and_only_once():
    sheet = match_sheet(MATCH, "en", TEAMS)
    assert facts(sheet) == (
        {"Ostwick": 0, "Corvia": 2},
        [("Al Dunn", "Corvia", "31", False), ("Tom Reed", "Corvia", "60", True)],
        [("Tom Reed", "Ostwick", "8"), ("Tom Reed", "Ostwick", "80")],
        [("Hart", "Shaw"), ("Moss", "Cole")],
        ["Corvia"],
    )
    assert [goal.line for goal in sheet.goals] == [3, 7] and sheet.red[0].second_yellow


def test_the_order_of_the_feed_and_naming_the_teams_change_nothing():
    assert facts(match_sheet(MATCH[::-1], "en")) == facts(match_sheet(MATCH, "en", TEAMS))


def test_a_substitute_whom_the_tagger_took_for_a_referee_still_comes_on():
    change = entry(70, "[Hart:P] and [Moss:R] [replace:Substitution:0=0:1=3] [Shaw:P] and [Cole:P].")
    assert facts(match_sheet([change], "en", TEAMS))[3] == [("Hart", "Shaw"), ("Moss", "Cole")]


def test_a_stated_result_stands_and_the_goal_that_it_needs_has_no_scorer():
    sheet = match_sheet([*MATCH, entry(90, "[Full time:Whistle], [Ostwick:T] 1, [Corvia:T] 2.")], "en", TEAMS)
    assert sheet.score == {"Ostwick": 1, "Corvia": 2}
    assert [(goal.player, goal.minute) for goal in sheet.goals if goal.team == "Ostwick"] == [(None, None)]
    assert sheet.warnings[-1] == "the text does not tell 1 of the goals that the score needs: line 11"


def test_an_unknown_side_is_left_open_until_the_line_ups_settle_it():
    match = [entry(5, "[Quill:P] [scores:Goal:0=0]!")]
    assert match_sheet(match, "en", TEAMS).goals[0].team is None
    goal = match_sheet(match, "en", lineups={"Ostwick": ["Bo Hart"], "Corvia": ["Max Quill"]}).goals[0]
    assert (goal.player, goal.team) == ("Max Quill", "Corvia")


@pytest.mark.parametrize("teams", [["Ostwick"], ["Ostwick", "OSTWICK"], "OC"])
def test_two_different_teams_are_needed(teams):
    with pytest.raises(ValueError, match="two different teams"):
        match_sheet(MATCH, "en", teams)

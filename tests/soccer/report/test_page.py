from dataclasses import replace
from html.parser import HTMLParser

from minicomm.soccer import Commentary, Link, Span
from minicomm.soccer.report.page import render_match, render_page
from minicomm.soccer.sheet.build import read_sheet
from minicomm.soccer.sheet.facts import Fact
from minicomm.soccer.sheet.roster import find_roster

ATTACK = '<script>"&'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_markup_in_any_field_stays_text():
    spans = (Span("Player", 0, 10), Span("Goal", 20, 30))
    page = Page(render_page([Commentary(ATTACK * 4, spans, (Link(1, 0, "ARG0"),), ATTACK, ATTACK)], ATTACK))
    assert "script" not in dict(page.tags)
    assert page.text.count(ATTACK) == 10  # 2 titles, the match, the minute, 4 in the text, the event, its link


def test_the_timeline_has_a_mark_for_each_commentary_with_an_event_that_leads_to_it():
    corpus = [Commentary("tiro", (Span("Kick.Shot", 0, 4),), minute=minute) for minute in ("30", "45+4", "46", "90")]
    tags = Page(render_page(corpus, "A-B")).tags
    assert (
        [a["href"] for tag, a in tags if tag == "a" and "title" in a]
        == ["#" + a["id"] for tag, a in tags if tag == "article"]
        != []
    )
    assert not any("src" in attributes for _, attributes in tags)


def test_a_page_of_many_matches_lists_them_and_a_page_of_one_does_not():
    matches = [Commentary("tiro", match=name) for name in "ab"]
    tags = Page(render_page(matches, "A-B")).tags
    listed = tags[tags.index(("main", {"class": "index"})) :]
    assert [a["href"] for tag, a in listed if tag == "a"] == ["#" + a["id"] for tag, a in tags if tag == "section"]
    assert "main" not in dict(Page(render_page(matches[:1], "A-B")).tags)


def test_an_unsure_fact_is_marked_and_a_warning_leads_to_its_lines():
    roster = find_roster([Commentary("tiro")] * 3, "it", ["Bari", "Lecce"])
    cards = tuple(Fact(name, "Bari", "9", 1, confidence=own) for name, own in (("Neri", 0.95), ("Galli", 0.4)))
    sheet = replace(read_sheet(roster), yellow=cards, warnings=("the score may be 1-0: lines 2, 3",))
    page = Page(render_match(roster, sheet, "m")[0])
    assert "Galli 9' ?" in page.text and "Neri 9' ?" not in page.text
    assert [a["href"] for tag, a in page.tags if tag == "a"][1:3] == ["#m-2", "#m-3"]

from html.parser import HTMLParser

from minicomm.soccer import Commentary, Link, Span
from minicomm.soccer.report.page import render_page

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

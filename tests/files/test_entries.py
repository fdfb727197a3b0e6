"""Feeds as sites, scrapers and labelling tools save them. Players and matches are invented."""

import csv
import json

import pytest

from minicomm.soccer import read_commentaries

pytestmark = pytest.mark.filterwarnings("error")
FEED = [(8, "Reed is booked early"), (31, "Dunn heads it in"), (77, "Shaw shoots just wide")]
TEXTS = [text for _, text in FEED]


def read(tmp_path, name, content):
    with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
        if isinstance(content, str):
            file.write(content)
        elif name.endswith(".csv"):
            csv.writer(file).writerows([content[0], *(row.values() for row in content)])
        else:
            json.dump(content, file)
    return read_commentaries(tmp_path / name)


def assert_two_matches(found, feed=FEED):
    assert [(item.minute, item.text) for item in found] == [(str(minute), text) for minute, text in feed] * 2
    first, second = ({item.match for item in half} for half in (found[:3], found[3:]))
    assert len(first) == len(second) == 1 and first != second


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
@pytest.mark.parametrize(
    "match, minute",
    [("id_odsp", "time"), ("matchId", "match_time"), ("GAME ID", "gameClock"), ("id_partita", "Elapsed")],
)
def test_other_headings(tmp_path, name, match, minute):
    rows = [{"id": 5, match: m, minute: at, "utc_time": "20:45", "text": text} for m in (0, 7) for at, text in FEED]
    assert_two_matches(read(tmp_path, name, rows))


@pytest.mark.parametrize(
    "entry",
    [
        lambda m, at, text: {"id": at, "data": {"text": text, "match": m, "minute": at}, "annotations": [{"id": 1}]},
        lambda m, at, text: {"fixture": {"id": m}, "time": {"elapsed": at, "extra": None}, "comment": text},
        lambda m, at, text: {"game": m, "clock": {"value": 60.0 * at, "displayValue": f"{at}'"}, "text": text},
        lambda m, at, text: {"homeTeam": {"name": "Bari"}, "awayTeam": {"name": m}, "when": f"{at}'", "text": text},
        lambda m, at, text: {"match": m, "event": {"minute": at, "words": text}},
    ],
)
def test_fields_that_lie_a_level_down(tmp_path, entry):
    assert_two_matches(read(tmp_path, "a.json", [entry(m, *row) for m in ("Lecce", "Pisa") for row in FEED]))


ENTRIES = [{"minute": minute, "text": text} for minute, text in FEED]


@pytest.mark.parametrize(
    "document",
    [
        [{"matchId": m, "description": "A round of the cup", "events": ENTRIES, "subs": [{"on": 1}]} for m in "ab"],
        {"matches": [{"data": {"commentary": ENTRIES}}] * 2},
        {"Bari-Lecce": ENTRIES, "Pisa-Como": ENTRIES},
    ],
)
def test_each_list_of_entries_is_a_match(tmp_path, document):
    assert_two_matches(read(tmp_path, "a.json", document))


@pytest.mark.parametrize("feed", [FEED, FEED[::-1]], ids=["oldest first", "newest first"])
def test_a_column_of_any_name_that_changes_where_the_minutes_start_again_is_the_match(tmp_path, feed):
    rows = [{"ref": m, "half": 1 + (at > 45), "min": at, "text": text} for m in ("x1", "x2") for at, text in feed]
    with pytest.warns(UserWarning, match="column 'ref' is read as the match"):
        assert_two_matches(read(tmp_path, "a.csv", rows), feed)


def test_neither_a_half_nor_a_team_is_a_match(tmp_path):
    rows = "period,team,min,text\n1,Bari,8,Tiro\n1,Bari,47,Fallo\n2,Bari,1,Cross\n2,Pisa,30,Gol\n"
    assert {item.match for item in read(tmp_path, "a.csv", rows)} == {""}


def test_a_match_named_in_its_first_row_only_and_added_time_in_its_own_column(tmp_path):
    rows = "match,minute,extra_minute,text\nA,45,2,Tiro\n,NA,NA,Pausa\nB,3,0,Gol\n,90+1,1,Fine\n"
    found = [(item.match, item.minute) for item in read(tmp_path, "a.csv", rows)]
    assert found == [("A", "45+2"), ("A", ""), ("B", "3"), ("B", "90+1")]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json"])
@pytest.mark.parametrize(
    "scraped",
    [
        "Gol! D&#39;Urso &amp; Neri,&nbsp;1-0 <script> R&D",
        "Gol!\u202fD&amp;#x27;Urso &amp;amp; Ne\u00adri,\u00a01-0\u200b &lt;script&gt; R&D",
        "\x1b[1;31mGol!\x1b[0m \x1b]8;;https://example.org\x1b\\D'Urso\x07 & Neri, \x9b2J1-0 <script> R&D",
        '<p class="x"><strong>Gol!</strong><br/>D\'Urso & Neri, 1-0 <script> R&D</p>',
    ],
)
def test_scraped_text_reads_as_the_clean_text(tmp_path, name, scraped):
    [found] = read(tmp_path, name, scraped if name == "a.txt" else [{"match": "A&amp;B\x1b[2J", "text": scraped}])
    assert (found.text, found.match) == ("Gol! D'Urso & Neri, 1-0 <script> R&D", "" if name == "a.txt" else "A&B")


def test_the_words_of_a_labelled_corpus_stay_at_their_offsets(tmp_path):
    [found] = read(tmp_path, "a.jsonl", {"text": "\x1b[2JD&#39;Urso tira", "label": [[15, 19, "Kick"]]})
    assert found.text[15:19] == "tira" and found.text.isprintable()


SRT = "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}<i>Reed is</i>\nbooked early\n \n2\n00:00:04,000 --> 00:00:06,000\n"
SRT += '- Dunn heads it in\n\n3\n00:00:07,000 --> 00:00:08,000\n<font color="red">Shaw shoots just wide</font>'
VTT = """WEBVTT - a match

STYLE
::cue { color: red }

NOTE not for the screen

first half
00:01.000 --> 00:03.000 align:start
<v Ann>Reed is <c.loud>booked</c> early

00:04.000 --> 00:06.000
&gt;&gt; Dunn heads&nbsp;it in

late
01:00:07.000 --> 01:00:08.000
Shaw shoots just wide
"""
ROLLING = "WEBVTT\n" + "".join(
    f"\n00:0{i}.000 --> 00:0{i}.900\n{before}\n{text.replace(' ', '<00:01.500><c> ', 1)}</c>\n"
    f"\n00:0{i}.900 --> 00:0{i + 1}.000\n{text}\n \n"
    for i, (before, text) in enumerate(zip([" ", *TEXTS], TEXTS))
)
SUBTITLES = {
    "a.srt": SRT.replace("\n", "\r\n"),
    "srt.txt": SRT,
    "a.vtt": VTT,
    "rolling.vtt": ROLLING,
    "a.sbv": "".join(f"0:00:01.000,0:00:03.000\n{text}\n\n" for text in TEXTS),
    "transcript.txt": "".join(f"[00:01.000 --> 00:03.000]  {text}\n" for text in TEXTS),
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_give_their_words_alone(tmp_path, name):
    assert [(item.text, item.minute) for item in read(tmp_path, name, SUBTITLES[name])] == [(t, "") for t in TEXTS]


@pytest.mark.parametrize("key", ["match", "matchId"])
def test_a_document_of_one_match_gives_its_entries_its_name(tmp_path, key):
    document = {key: "Lecce", "count": 2, "entries": [{"text": "Neri tira"}, {"text": "Galli para"}]}
    assert [entry.match for entry in read(tmp_path, "a.json", document)] == ["Lecce", "Lecce"]

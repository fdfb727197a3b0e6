import json
from collections import Counter

import pytest

from minicomm.files.samples import sample_path
from minicomm.soccer import Commentary, Link, Span, read_commentaries, read_corpus, write_corpus

TEXTS = ["Neri apre, poi Galli tira; alto", 'Il "gol" non arriva', "Piove sul campo di gioco"]
URL = "https://example.org/live/2024/serie-c/a-long-address-that-is-longer-than-any-text"


def record(*spans, links=()):
    return json.dumps(
        {
            "text": "Neri apre per Galli",
            "entities": [dict(zip(("id", "label", "start_offset", "end_offset"), span)) for span in spans],
            "relations": [dict(zip(("from_id", "to_id", "type"), link)) for link in links],
        }
    )


def test_a_corpus_survives_writing_with_offsets_in_code_points(tmp_path):
    spans = (Span("Player", 2, 6), Span("Kick.Shot", 7, 11))
    corpus = [Commentary("😀 Neri tira\u2028", spans, (Link(1, 0, "ARG0"),), "A-B", "45+2"), Commentary("")]
    write_corpus(tmp_path / "c.jsonl", corpus)
    assert read_corpus(tmp_path / "c.jsonl") == corpus
    assert corpus[0].words(spans[0]) == "Neri"


def test_ids_need_not_be_positions(tmp_path):
    (tmp_path / "c").write_text(record((70, "Kick.Pass", 5, 9), (31, "Player", 0, 4), links=[(70, 31, "ARG0")]))
    assert read_corpus(tmp_path / "c")[0].links == (Link(0, 1, "ARG0"),)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (record((0, "Player", 0, 6), (1, "Goal", 5, 9)), "overlap"),
        (record((0, "Player", 14, 20)), "outside the text"),
        (record((0, "Player", -1, 4)), "outside the text"),
        (record((0, "Dive", 0, 4)), "unknown label 'Dive'"),
        (record((0, "Player", "0", 4)), "'start_offset', holding a whole number"),
        (record((0, "Player", 0, 4), (0, "Goal", 5, 9)), "same id"),
        (record((0, "Goal", 5, 9), links=[(0, 7, "ARG0")]), "leads to no span"),
        (record((0, "Player", 0, 4), (1, "Goal", 5, 9), links=[(0, 1, "ARG0")]), "must join an event"),
        (record((0, "Player", 0, 4), (1, "Goal", 5, 9), links=[(1, 0, "ARG9")]), "unknown role"),
        ('{"text": "no labels"}', "expected 'entities'"),
        ('{"text": "\\ud83d", "entities": []}', "half of an emoji"),
        (record()[:-9], "not a JSON object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_refused_by_its_number(tmp_path, line, message):
    (tmp_path / "c.jsonl").write_text(f"{record()}\n\n{line}\n")
    with pytest.raises(ValueError, match=f"c.jsonl: line 3: .*{message}"):
        read_corpus(tmp_path / "c.jsonl")


def table(separator, *rows):
    quoted = ['"' + text.replace('"', '""') + '"' for text in TEXTS]
    return [row.replace("|", separator) for row in rows] + [f"{i}{separator}{text}" for i, text in enumerate(quoted)]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.txt", ["", *TEXTS, " "]),
        ("a.txt", [json.dumps({"text": text}) for text in TEXTS]),
        ("a.txt", [f"C-{i}\t{text}\t20:30" for i, text in enumerate(TEXTS)]),
        ("a.csv", table(",", "minute|text")),
        ("a.csv", table(",")),
        ("a.csv", table(",", "minute|what happened")),
        ("a.csv", table(";")),
        ("a.csv", ["text", *(line[2:] for line in table(","))]),
        ("a.csv", [line[2:] for line in table(",")]),
        ("A.CSV", table(";", "Cronaca", "", "Minuto|TESTO", "|", "9|")),
        ("a.json", [json.dumps([{"id": i, "Commentary": text} for i, text in enumerate(TEXTS)], indent=1)]),
        ("a.json", [json.dumps({"count": 3, "entries": [{"words": text, "url": URL} for text in TEXTS]})]),
        ("a.json", [json.dumps(TEXTS)]),
        ("a.json", [json.dumps({"players": [{"name": "Aldo Neri"}], "commentary": TEXTS})]),
        ("a.jsonl", [json.dumps({"id": i, "data": text, "label": []}) for i, text in enumerate(TEXTS)]),
        ("a.csv", [f"{line},{URL}" for line in table(",")]),
        ("a.csv", ["id,what,link", *(f"{line},{URL}" for line in table(","))]),
        ("a.csv", [f"{line},comment" for line in table(",")]),
        ("a.tsv", table("\t", "|Commentary")),
    ],
)
@pytest.mark.filterwarnings("error")
def test_unlabelled_text_as_people_save_it(tmp_path, name, lines):
    (tmp_path / name).write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    assert [commentary.text for commentary in read_commentaries(tmp_path / name)] == TEXTS


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_a_second_column_of_text_is_named_in_a_warning(tmp_path, name):
    rows = [{"text": "Gol", "detail": text, "stadium": "Stadio della Vittoria"} for text in TEXTS]
    as_table = "\n".join("|".join(cells) for cells in [rows[0], *(row.values() for row in rows)])
    (tmp_path / name).write_text(json.dumps(rows) if name == "a.json" else as_table)
    with pytest.warns(UserWarning, match="column 'text', and column 'detail' is left out") as said:
        assert [item.text for item in read_commentaries(tmp_path / name)] == ["Gol"] * 3
    assert len(said) == 1


@pytest.mark.parametrize(
    "text",
    [
        "23 min: Tiro\n\n31'\nCross\n12' st Gol\nFine",
        "23\tTiro\n\n\n31\tCross\n12' st\tGol\nFine",
        "23\tTiro\n\n31\nCross\n57° Gol\nFine",
    ],
)
def test_a_minute_as_typed_lands_on_its_own_entry(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    found = [(item.text.split()[-1], item.minute, item.line) for item in read_commentaries(tmp_path / "a.txt")]
    assert found == [("Tiro", "23", 1), ("Cross", "31", 4), ("Gol", "57", 5), ("Fine", "", 6)]


def test_a_count_of_the_rows_is_not_the_minute(tmp_path):
    (tmp_path / "a.tsv").write_text("1\t12\tTiro\n2\t12\tParata\n3\t40\tGol")
    assert [item.minute for item in read_commentaries(tmp_path / "a.tsv")] == ["12", "12", "40"]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "Neri tira", "label": [[0, 4, "Player"]], "minute": 71.0, "match": float("nan"), "Comments": []},
        {"data": "Neri tira", "label": [[0, 4, "Player"]], "minute": "71", "relations": None},
        {"text": "Neri tira", "labels": [[0, 4, "Player"]], "meta": {"minute": 71}},
        {"text": "Neri tira", "entities": [[0, 4, "Player"]], "Minute": "71'"},
    ],
)
def test_doccanos_other_exports(tmp_path, fields):
    (tmp_path / "c.jsonl").write_text(json.dumps(fields))
    assert read_corpus(tmp_path / "c.jsonl") == [Commentary("Neri tira", (Span("Player", 0, 4),), minute="71")]


@pytest.mark.parametrize("start", [8, 10], ids=["code points", "UTF-16"])
def test_a_span_after_an_emoji_lands_on_its_word(tmp_path, start):
    (tmp_path / "c").write_text(json.dumps({"id": 1, "text": "🔥🔥 Neri tira", "label": [[start, start + 4, "Kick"]]}))
    assert read_corpus(tmp_path / "c")[0].spans == (Span("Kick", 8, 12),)


def test_offsets_that_fit_both_ways_of_counting_are_refused_from_doccano_and_trusted_from_us(tmp_path):
    ours = Commentary("🔥🔥🔥🔥🔥 Neri tira", (Span("Kick", 11, 15, status="wished"),))
    write_corpus(tmp_path / "c", [ours])
    assert read_corpus(tmp_path / "c") == [ours]
    (tmp_path / "c").write_text(json.dumps({"id": 1, "text": ours.text, "label": [[11, 15, "Kick"]]}))
    with pytest.raises(ValueError, match="line 1: cannot tell whether its offsets count an emoji"):
        read_corpus(tmp_path / "c")


def test_the_minute_comes_from_its_column_or_from_the_text(tmp_path):
    (tmp_path / "a.csv").write_text("text,match,min\nGol,A-B,12\n45'+2 Fine,A-B,\n")
    assert [(item.match, item.minute) for item in read_commentaries(tmp_path / "a.csv")] == [
        ("A-B", "12"),
        ("A-B", "45+2"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\n", "holds no commentaries"),
        ("a.txt", "gol " * 6000, "line 1: longer than the limit"),
        ("a.csv", "1,Gol\n2,Fallo\n3,Tiro, alto\n", "row 3 has more cells"),
        ("a.csv", "minute,match\n1,A-B\n", "no column of text"),
        ("a.txt", '1\tGol\n2\t"Fallo\n3\tTiro\n', "row 2: runs on"),
        ("a.csv", 'min,text\n2,"Fallo\n3,Tiro\n4,"Alto, fuori"\n', "row 2: runs on"),
        ("a.json", json.dumps([{"text": "Gol"}])[:-1], "a.json: not valid JSON"),
        ("a.json", json.dumps([{"text": "Gol"}, 7]), "a.json: item 2: not a JSON object"),
        ("a.rtf", r"{\rtf1 Gol}", "a.rtf: a formatted document"),
        ("a.xlsx", "PK", "a.xlsx: a spreadsheet"),
    ],
    ids=["empty", "long", "unquoted", "no text", "open quote", "two quotes", "cut list", "odd item", "rtf", "xlsx"],
)
def test_bad_unlabelled_text_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        read_commentaries(tmp_path / name)


def test_the_samples_are_valid_and_share_no_match_or_text():
    corpora = [
        read_corpus(sample_path(f"soccer/{name}.jsonl")) for name in ("it_train", "it_test", "it_broadcast", "en")
    ]
    assert [len(corpus) for corpus in corpora] == [1508, 303, 506, 210]
    assert max(Counter(item.text for corpus in corpora for item in corpus).values()) == 1
    assert max(Counter(match for corpus in corpora for match in {item.match for item in corpus}).values()) == 1


def test_real_files_as_they_were_saved(data):
    first, second, italian = map(read_commentaries, sorted((data / "soccer/as_saved").iterdir()))
    assert [item.text for item in italian] == [item.text for item in read_corpus(data / "soccer/it_written.jsonl")]
    assert (len(first), len(second), first[0].minute) == (72, 49, "2.16pm")


def test_quotation_marks_inside_an_unquoted_cell_stay(tmp_path):
    (tmp_path / "a.txt").write_text('1\t"Che gol" urla lo stadio\n2\t"Fallo" \n3\t"Su due\nrighe"\n')
    texts = [commentary.text for commentary in read_commentaries(tmp_path / "a.txt")]
    assert texts == ['"Che gol" urla lo stadio', "Fallo", "Su due\nrighe"]


@pytest.mark.parametrize("layout", ["{}\n{}\n{}", "Testo\n{}\n{}\n{}", '1, "{}"\n2, "{}"\n3, "{}"'])
def test_a_single_column_is_not_cut_at_its_commas(tmp_path, layout):
    texts = ["Tiro di Neri, alto", "Cross, Galli non ci arriva", "Fallo di Neri, ammonito"]
    (tmp_path / "a.csv").write_text(layout.format(*texts))
    assert [commentary.text for commentary in read_commentaries(tmp_path / "a.csv")] == texts


def test_a_status_is_written_unless_the_event_happened_and_is_read_back(tmp_path):
    spans = (Span("RefereeDecision.Foul", 3, 7, status="denied"), Span("Goal", 9, 13))
    write_corpus(tmp_path / "a.jsonl", [Commentary("No foul. Goal!", spans)])
    assert (tmp_path / "a.jsonl").read_text().count('"status"') == 1
    assert read_corpus(tmp_path / "a.jsonl")[0].spans == spans


def test_labels_beside_empty_entities_are_read(tmp_path):
    (tmp_path / "c").write_text(json.dumps({"text": "Neri tira", "entities": [], "label": [[0, 4, "Player"]]}))
    assert read_corpus(tmp_path / "c")[0].spans == (Span("Player", 0, 4),)


@pytest.mark.parametrize(
    ("before", "counted"),
    [
        ("Gol\r\n", 4),
        ("Gol\r\n", 5),
        ("🔥\r\n\r\n", 4),
        ("🇮🇹 👍🏽 ⚽\ufe0f ", 6),
        ("piu\u0300 ", 4),
        ("&amp;\u00a0", 6),
    ],
)
def test_a_span_lands_on_its_word_however_what_stands_before_it_was_counted(tmp_path, before, counted):
    fields = {"id": 1, "text": before + "Neri tira alto", "label": [[counted + 5, counted + 9, "Kick"]]}
    (tmp_path / "c").write_text(json.dumps(fields))
    [found] = read_corpus(tmp_path / "c")
    assert found.words(found.spans[0]) == "tira"

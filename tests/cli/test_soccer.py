import json

import pytest

from minicomm.files.samples import sample_path
from minicomm.soccer import read_corpus, write_corpus


@pytest.fixture
def text(tmp_path):
    (tmp_path / "a.txt").write_text("12' Neri apre per Galli\nFallo di Bassi \x1b[2J\n")
    return tmp_path / "a.txt"


def test_extract_lists_events_and_writes_a_page(minicomm, text, tmp_path):
    status, out, err = minicomm("soccer", "extract", text, "--html", tmp_path / "a.html")
    assert (status, err) == (0, "") and "Kick.Pass" in out and "ARG0 Neri, ARG2 Galli" in out and "\x1b" not in out
    assert "<mark" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_its_json_is_a_corpus_with_confidences(minicomm, text, tmp_path):
    out = minicomm("soccer", "extract", text, "--language", "it", "--json")[1]
    assert all(0 < span["confidence"] <= 1 for line in out.splitlines() for span in json.loads(line)["entities"])
    (tmp_path / "b.jsonl").write_text(out)
    assert [(item.minute, len(item.events)) for item in read_corpus(tmp_path / "b.jsonl")] == [("12", 1), ("", 1)]


def test_a_bad_line_gets_an_error_and_the_others_go_on(minicomm, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Gol"}\n{"text": 3}\n{"text": ""}\n')
    status, out, _ = minicomm("soccer", "extract", tmp_path / "a.jsonl", "--language", "it", "--json")
    first, second, third = map(json.loads, out.splitlines())
    assert status == 1 and (first["text"], third["text"]) == ("Gol", "") and second["error"].startswith("line 2")


def test_a_language_without_a_pack_warns_unless_the_text_is_too_short_to_tell(minicomm, text):
    for lines, warned in (1, False), (10, True):
        text.write_text("Müller schießt aus zwanzig Metern knapp vorbei\n" * lines, encoding="utf-8")
        assert ("another language" in minicomm("soccer", "extract", text, "--language", "en")[2]) == warned


def test_the_wrong_language_warns_and_an_unknown_one_is_asked_for(minicomm, text):
    assert "looks like language 'it'" in minicomm("soccer", "extract", text, "--language", "en")[2]
    text.write_text("Müller schießt knapp vorbei", encoding="utf-8")
    status, _, err = minicomm("soccer", "extract", text)
    assert status == 1 and "give --language" in err


def test_the_input_is_not_overwritten(minicomm, text):
    assert minicomm("soccer", "extract", text, "--html", text)[0] == 1 and "Neri apre" in text.read_text()[:14]


@pytest.mark.slow
def test_train_then_evaluate(minicomm, tmp_path, text):
    corpus = read_corpus(sample_path("soccer/en.jsonl"))
    training, test, model = tmp_path / "train.jsonl", tmp_path / "test.jsonl", tmp_path / "m.npz"
    write_corpus(training, corpus[:141])
    write_corpus(test, corpus[141:])
    assert minicomm("soccer", "train", training, "--language", "en", "--unlabelled", test, "--out", model)[0] == 0
    events = json.loads(minicomm("soccer", "evaluate", test, "--model", model, "--json")[1])["events"]
    assert 0.5 < events["f1"] < 0.95
    assert sum(events["confusion"]["Kick"].values()) == events["classes"]["Kick"]["true"]
    table = minicomm("soccer", "evaluate", test, "--against", test)[1].splitlines()
    assert "Dice" in table[0] and table[1].split()[:4] == ["events", "1.000", "1.000", "1.000"]


def test_training_without_events_is_refused(minicomm, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Piove", "entities": []}')
    status, _, err = minicomm("soccer", "train", tmp_path / "a.jsonl", "--language", "it", "--out", tmp_path / "m")
    assert status == 1 and "a.jsonl: no event is labelled" in err and not (tmp_path / "m").exists()

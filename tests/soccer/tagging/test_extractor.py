import unicodedata

import pytest

from minicomm.files.samples import sample_path
from minicomm.soccer import Commentary, Span, evaluate, load_extractor, read_corpus, shipped_extractor, train_extractor
from minicomm.soccer.tagging import extractor as module
from minicomm.soccer.tagging.links import OUTLINE_TEMPLATES

CLEAN = "Zorzetti è più veloce e crossa dal limite dell'area, il tiro di Malpeli è parato. Poi il gol di Quarenghi!"


@pytest.fixture(scope="module")
def italian():
    return shipped_extractor("it")


@pytest.fixture(scope="module")
def test_corpus():
    return read_corpus(sample_path("soccer/it_test.jsonl"))


@pytest.fixture(scope="module")
def small():
    return train_extractor(read_corpus(sample_path("soccer/it_train.jsonl"))[::6], "it")


def links(found):
    words = [found.words(span) for span in found.spans]
    return {(words[link.event], link.role, words[link.argument]) for link in found.links}


def test_every_layer_is_learned_from_a_few_hundred_commentaries(small, test_corpus):
    result = evaluate(test_corpus, small.extract(test_corpus))
    assert result.events.score().f1 > 0.6 and result.subcategories.score().f1 > 0.85
    assert result.entities.score().f1 > 0.8 and result.links.score().f1 > 0.4


def test_a_saved_model_gives_the_same_results(small, test_corpus, tmp_path):
    small.save(tmp_path / "m.npz")
    assert load_extractor(tmp_path / "m.npz").extract(test_corpus[:60]) == small.extract(test_corpus[:60])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_model_of_each_format_still_extracts(fixtures, version):
    [found] = load_extractor(fixtures / f"soccer_extractor_v{version}.npz").extract(["Rossini apre per Bassi"])
    assert [span.label for span in found.spans] == ["Player", "Kick.Pass", "Player"]
    assert links(found) == {("apre", "ARG0", "Rossini"), ("apre", "ARG2", "Bassi")}


def test_a_model_of_the_second_format_keeps_its_statuses(fixtures):
    [found] = load_extractor(fixtures / "soccer_extractor_v2.npz").extract(["Rossini cerca il gol"])
    assert [(event.label, event.status) for event in found.events] == [("Goal", "wished")]


def test_an_older_model_is_saved_again_with_its_own_templates_and_words(fixtures, test_corpus, tmp_path):
    old = load_extractor(fixtures / "soccer_extractor_v2.npz")
    old.save(tmp_path / "m.npz")
    again = load_extractor(tmp_path / "m.npz")
    assert tuple(again.links.templates) == OUTLINE_TEMPLATES and again.vocabulary == old.vocabulary
    assert again.extract(test_corpus[:20]) == old.extract(test_corpus[:20])


def test_a_commentary_is_read_by_itself(italian, test_corpus, monkeypatch):
    together = italian.extract(test_corpus[:4])
    monkeypatch.setattr(module, "BATCH", 1)
    assert italian.extract(test_corpus[:4]) == together


def test_the_shipped_models_link_names_that_they_have_never_seen(italian):
    assert links(italian.extract([CLEAN])[0]) >= {("crossa", "ARG0", "Zorzetti"), ("tiro", "ARG0", "Malpeli")}
    [found] = shipped_extractor("en").extract(["Pemberly is fouled by Jan van Oorsel."])
    assert links(found) == {("fouled", "ARG0", "Jan van Oorsel"), ("fouled", "ARG1", "Pemberly")}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        "45'+2 " + CLEAN,
        "⚽️ " + CLEAN.replace("tiro", "tiro 🔥👨‍👩‍👧"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("'", "’"),
        CLEAN.replace("è", "e'").replace("ù", "u'"),
        CLEAN.replace("gol", "GOOOOL"),
    ],
    ids=["clean", "capitals", "minute", "emoji", "decomposed", "curly", "apostrophes", "stretched"],
)
def test_any_way_of_typing_gives_the_same_events_at_the_right_offsets(italian, text):
    [found] = italian.extract([text])
    events = [(text[span.start : span.end].lower().replace("oooo", "o"), span.label) for span in found.events]
    assert events == [("crossa", "Kick.Cross"), ("tiro", "Kick.Shot"), ("parato", "Interruption.Save"), ("gol", "Goal")]
    assert [found.words(span).title() for span in found.entities] == ["Zorzetti", "Malpeli", "Quarenghi"]


def test_a_decomposed_accent_leaves_a_name_as_it_was(italian):
    texts = [unicodedata.normalize(form, "Müller apre per Kessié, e tira Çalhanoğlu") for form in ("NFC", "NFD")]
    composed, decomposed = ([(span.label, span.confidence) for span in found.spans] for found in italian.extract(texts))
    assert composed == decomposed


def test_text_without_words_has_no_spans(italian):
    assert [found.spans for found in italian.extract(["", "😀", " "])] == [(), (), ()]
    assert italian.extract([]) == []


@pytest.mark.parametrize("spans", [(), (Span("Kick", 5, 9),)], ids=["nothing", "a bare category"])
def test_a_corpus_may_lack_whole_layers(spans):
    corpus = [Commentary("Neri tira", spans)] * 9
    assert train_extractor(corpus, "it").extract(corpus[:1]) == corpus[:1]


def test_one_string_is_not_taken_for_a_list_of_letters(italian):
    with pytest.raises(ValueError, match="put it in a list"):
        italian.extract("Neri tira")


def test_model_written_text_teaches_something_of_real_commentary(small, data):
    truth = read_corpus(data / "soccer/it_spoken.jsonl")
    assert evaluate(truth, small.extract(truth)).events.score().f1 > 0.5

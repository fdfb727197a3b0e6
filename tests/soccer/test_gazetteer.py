from dataclasses import replace

import numpy as np
import pytest

from minicomm.soccer import Commentary, Span, train_extractor
from minicomm.soccer.languages import PHRASE, Gazetteer, language_codes, load_language
from minicomm.soccer.schema import EVENTS, OUTSIDE
from minicomm.soccer.tagging.spans import EVENT_TEMPLATES, event_features
from minicomm.soccer.tagging.words import Vocabulary


def look_up(phrase, before="", after=""):
    gazetteer = Gazetteer({"likely": {"Kick": phrase}}, {"<ball>": "palla sfera"}, str)
    return gazetteer.look_up(["x"], before.split(), after.split())


@pytest.mark.parametrize(
    ("phrase", "before", "after", "matches"),
    [
        ("[y]", "", "", False),
        ("la|lo [y x]", "poi lo", "", True),
        ("la [x]", "palla", "", False),
        ("la [x]", "la sua", "", False),
        ("[x] in", "", "indietro", False),
        ("[x] la? <ball>", "", "sfera", True),
        ("[x] la? <ball>", "", "la palla", True),
        ("[x] ~ fuori", "", "a b c fuori", True),
        ("[x] ~ fuori", "", "a b c d fuori", False),
        ("[x] ~ fuori", "", "a , fuori", False),
        ("[x] .", "", "a", False),
    ],
)
def test_a_phrase_matches_whole_words_beside_its_head(phrase, before, after, matches):
    assert look_up(phrase, before, after) == (("likely", "Kick") if matches else ("", ""))


def test_a_star_heads_a_phrase_with_any_word():
    sentences = Vocabulary(load_language("it"), {}).read(["Cambusa di punizione"])
    assert sentences.entries()[::2] == [("likely", "Kick"), ("unlikely", OUTSIDE)]


def test_a_phrase_without_a_head_is_refused():
    with pytest.raises(ValueError, match="one .head. in each phrase"):
        look_up("mette in mezzo")


@pytest.mark.parametrize("write", [str, str.upper])
def test_the_longest_phrase_wins(write):
    texts = ["Ecco il rigore", "Area di rigore", "Poi mette fuori"]
    sentences = Vocabulary(load_language("it"), {}).read(map(write, texts))
    assert [sentences.take([i]).entries()[head] for i, head in enumerate([2, 2, 1])] == [
        ("likely", "Kick"),
        ("unlikely", OUTSIDE),
        ("likely", "Interruption"),
    ]


@pytest.mark.parametrize("code", language_codes())
def test_phrases_name_only_categories_and_classes_that_exist_once(code):
    language = load_language(code)
    classes = [f"<{name}>" for group in language.classes.values() for name in group]
    for categories in language.phrases.values():
        assert set(categories) <= {OUTSIDE, *(label.partition(".")[0] for label in EVENTS)}
        for line in "\n".join(map(str.strip, categories.values())).splitlines():
            terms = " ".join(PHRASE.fullmatch(line).groups()).replace("|", " ").replace("?", "").split()
            assert all(classes.count(term) == 1 for term in terms if term.startswith("<")), line


def test_a_pack_without_phrases_has_the_plain_features():
    sentences = Vocabulary(replace(load_language("en"), phrases={}), {}).read(["Smith shoots wide"])
    found, plain = event_features(sentences), sentences.features(EVENT_TEMPLATES)
    assert np.array_equal(found.keys, plain.keys) and np.array_equal(found.values, plain.values)


def test_the_gazetteer_carries_what_was_learned_to_a_phrase_never_seen():
    corpus = [Commentary(f"Zorzetti {verb}", (Span("Interruption", 9, 12),)) for verb in ("spazza", "para", "devia")]
    corpus += [Commentary(f"Zorzetti {rest}") for rest in ("ride", "dorme qui", "canta una canzone", "fa il bagno")]
    found = train_extractor(10 * corpus, "it").extract(["Zorzetti fa buona guardia", "Zorzetti fa buona cucina"])
    assert [[item.words(span) for span in item.events] for item in found] == [["fa"], []]

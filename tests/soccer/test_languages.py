import unicodedata

import pytest

from minicomm.soccer.languages import language_codes, load_language


def pieces(code, text):
    return [text[start:end] for _, start, end in load_language(code).tokenise(text)]


def words(code, text):
    return [token.word for token in load_language(code).tokenise(text)]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("it", "Bari-Lecce 2-1: dell'area un po' piu' su", "Bari - Lecce 2-1 : dell' area un po' piu' su"),
        ("it", "un 'tiro' e un tiro-cross, c'e' gol!!!", "un ' tiro ' e un tiro-cross , c' e' gol !!!"),
        ("en", "N'Diaye's free-kick can't beat the ex-Leeds man", "N'Diaye 's free-kick can't beat the ex- Leeds man"),
        ("en", "90+3' 🔥Jones’ shot⚽️ (1-0)…", "Jones ’ shot ( 1-0 ) …"),
    ],
)
def test_tokens(code, text, expected):
    assert pieces(code, text) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "PERCHÉ È PIÙ IN LÀ L'AREA",
        "perche' e' piu' in la' l’area",
        unicodedata.normalize("NFD", "perchè è più in là l'area"),
    ],
)
def test_ways_of_typing_have_one_normal_form(text):
    assert words("it", text) == ["perchè", "è", "più", "in", "là", "l'", "area"]


def test_a_stretched_word_shrinks_to_a_known_one():
    assert words("it", "GOOOOL Goool ROSSSSO palooo") == ["gol", "gol", "rosso", "palo"]
    assert words("en", "GOOOOAALLL OFFFFSIDE") == ["goal", "offside"]


@pytest.mark.parametrize(
    ("code", "family"),
    [
        ("it", "blocco blocchi bloccato bloccarlo"),
        ("it", "lancio lanci lanciando"),
        ("en", "chip chips chipped chipping"),
    ],
)
def test_inflections_share_a_stem(code, family):
    assert len({load_language(code).split(word)[0] for word in family.split()}) == 1


@pytest.mark.parametrize("code", language_codes())
def test_tokens_are_in_order_and_hold_every_letter_of_any_text(code, rng):
    for _ in range(200):
        text = "".join(rng.choice(list("aeLSßİ日 '’-.!_😀\u0300\u200d\n"), 14))
        tokens = load_language(code).tokenise(text)
        edges = [edge for token in tokens for edge in token[1:]]
        assert edges == sorted(edges) and all(token.word for token in tokens)
        assert list(filter(str.isalpha, "".join(pieces(code, text)))) == list(filter(str.isalpha, text))


@pytest.mark.parametrize("code", language_codes())
def test_a_pack_lists_normal_forms_only(code):
    language = load_language(code)
    listed = [word for group in language.classes.values() for text in group.values() for word in text.split()]
    assert [word for word in listed if language.normalise(word) != word] == []


def test_a_misspelling_resembles_its_word():
    found = map(load_language("it").resembles, ["traverzone", "punizzione", "concusione", "biblioteca", "tirro"])
    assert list(found) == ["traversone", "punizione", "conclusione", None, None]


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="no language pack 'xx'; there are en, it"):
        load_language("xx")

import pytest

from minicomm.soccer.languages import load_language
from minicomm.soccer.minutes import clock, leading_minute, minute_in, read_minute

TYPED = {
    "7": [
        "7’ -",
        "7:",
        "7 min:",
        "7 mins",
        "7min.",
        "Min. 7:",
        "7th minute:",
        "7° minuto",
        "7°",
        "(7')",
        "07'",
        "7' pt",
    ],
    "45+2": ["45'+2", "45+2'", "45' + 2'", "45+2 min:", "45 min+2", "47' pt", "⚽ 45+2"],
    "57": ["12' st", "12'st", "12' S.T.", "12' 2T", "12° st:", "12' del secondo tempo:", "12' della ripresa", "57' st"],
    "90+3": ["90+3", "48' st", "45'+3 st"],
    "110": ["5' sts"],
}


@pytest.mark.parametrize("minute, typed", [(minute, typed) for minute in TYPED for typed in TYPED[minute]])
def test_a_minute_as_typed_is_the_minute_of_the_match_and_no_token(minute, typed):
    assert leading_minute(f"{typed} Gol") == (minute, len(typed) + 1)
    assert read_minute(typed) == minute
    assert [token.word for token in load_language("it").tokenise(f"{typed} Gol")] == ["gol"]


@pytest.mark.parametrize(
    "text",
    ["2 gol", "20:45 via", "2-0", "5 minutes to go", "2° tempo", "1st half", "3. Cambio", "1,018 fans", "2.16pm"],
)
def test_other_numbers_are_no_minute(text):
    assert leading_minute(text) == ("", 0) and read_minute(text) == text


@pytest.mark.parametrize("words", ["St Mirren attack", "stop di Neri", "sta bene"])
def test_a_word_is_not_taken_for_the_half(words):
    assert leading_minute(f"12' {words}") == ("12", 4)


@pytest.mark.parametrize(
    "text, minute",
    [
        ("23'Reed scores", "23"),
        ("45+2’Èric tira", "45+2"),
        ("Reed scores (23')", "23"),
        ("Reed scores. 90'+3", "90+3"),
        ("12' Reed scores, as before (3')", "12"),
        ("90's football", ""),
        ("Tira come al 23'", ""),
        ("Recupero: 4'", ""),
        ("A goal by Reed (23)", ""),
    ],
)
def test_a_minute_against_the_first_word_or_after_the_last(text, minute):
    assert minute_in(text) == minute


def test_the_clock_sorts_in_the_order_of_play():
    assert [clock(minute) for minute in ("45+2", "45' + 2'", "46'", "HT")] == [(45, 2), (45, 2), (46, 0), None]

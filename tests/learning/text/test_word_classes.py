import numpy as np
import pytest

from minicomm.learning.text.word_classes import learn_word_classes


@pytest.mark.parametrize("seed", range(3))
def test_the_parts_of_speech_of_a_toy_grammar_are_recovered(seed):
    rng = np.random.default_rng(seed)
    sentences = [[f"{part}{rng.integers(5)}" for part in "dnv"] for _ in range(400)]
    classes = learn_word_classes([*sentences, ["once"]], 3, rng)
    assert "once" not in classes
    assert len({(word[0], found) for word, found in classes.items()}) == len(set(classes.values())) == 3


def test_too_little_text_is_no_error(rng):
    assert learn_word_classes([], 5, rng) == {}
    assert learn_word_classes([["a", "a"]], 5, rng) == {"a": 0}

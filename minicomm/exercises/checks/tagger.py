"""The tagger, on small languages whose labels follow a known rule."""

from itertools import product
from typing import Any

import numpy as np

from minicomm.exercises.expect import expect, require


def check_features(module: Any) -> None:
    """Names are the learner's to choose. What counts is which changes to the sentence change them."""
    words, labels = list("abcdefg"), list("ABCDEFG")
    for t in 3, 1, 0, 6:
        names, given = set(module.features(words, t, labels[:t])), f"the words a to g, and t = {t}"

        def differs(words: list[str], labels: list[str], t: int = t, names: set[str] = names) -> bool:
            return set(module.features(words, t, labels)) != names

        read = [k for k in range(7) if differs([*words[:k], "x", *words[k + 1 :]], labels[:t])]
        window = [k for k in range(7) if abs(k - t) <= 2]
        require(read == window, f"{given}; the words that count", window, read, "a negative index wraps round")
        read = [k for k in range(7) if differs(words, [*labels[:k], "X", *labels[k + 1 :]])]
        history = [k for k in window if k < t]
        require(read == history, f"{given}; the labels that count", history, read, "only the two before t are known")
        require(not differs(list("ABCDEFG"), labels[:t]), given, "the same in capitals", "other names", "lower case")
    swapped = set(module.features(list("abedcfg"), 3, labels[:3])) != set(module.features(words, 3, labels[:3]))
    require(swapped, "c d e, and e d c", "other names", "the same", "a name must hold its offset")


def check_one_hot(module: Any) -> None:
    got = module.one_hot([["c", "new", "a"], ["b"]], {"a": 0, "b": 1, "c": 2}).toarray()
    given = "the tokens [c, new, a] and [b], and columns for a, b, c"
    expect(given, [[1, 0, 1], [0, 1, 0]], got, "an unknown name is left out")


def check_tag_with_confidence(module: Any) -> None:
    name = next(name for name in module.features(["up"], 0, []) if "up" in name)
    model = module.Tagger({name: 0}, ["A", "B"], np.array([[0.0], [np.log(6)]]), np.array([np.log(2), 0.0]))
    for word, label, confidence in ("up", "B", 6 / 8), ("down", "A", 2 / 3):
        labels, confidences = module.tag_with_confidence(model, [word])
        given = f"the word {word!r}, the biases log 2 and 0 for A and B, and a weight of log 6 for B on 'up'"
        require(list(labels) == [label], given, [label], labels, "the scores are W x + b, and the highest wins")
        expect(f"{given}; the confidence", [confidence], confidences, "it is the highest share of the softmax")


def check_train_tagger(module: Any) -> None:
    sentences = [list(words) for words in product("ab", repeat=4)]
    for rule, cause, labels in (
        (
            "its word in capitals",
            "one class against the rest is +1 against -1",
            [[*map(str.upper, s)] for s in sentences],
        ),
        ("the word after it", "the window must reach to the right", [[*s[1:], "end"] for s in sentences]),
        ("the word before it", "the window must reach to the left", [["start", *s[:-1]] for s in sentences]),
    ):
        model = module.train_tagger(sentences[1:], labels[1:], 1.0)
        for words, truth in zip(sentences, labels):
            got = list(module.tag(model, words))
            require(got == truth, f"sentences where a token's label is {rule}; then {words}", truth, got, cause)


def check_tag(module: Any) -> None:
    sentences = [[first, *"x" * 8] for first in "ab"]
    model = module.train_tagger(sentences * 3, [["A"] * 9, ["B"] * 9] * 3, 10.0)
    for first in "ab":
        got, cause = list(module.tag(model, [first, *"x" * 11])), "feed each label back as a feature of the next token"
        require(
            got == [first.upper()] * 12, f"labels that copy the first; then {first} x x ...", first.upper(), got, cause
        )
    require(list(module.tag(model, [])) == [], "no words", [], "some labels", "one label for each word")

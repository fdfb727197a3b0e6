"""The tagger, on small languages whose labels follow a known rule."""

from itertools import product
from typing import Any

import numpy as np

from minicomm.exercises.checks import equal, expect, require, takes
from minicomm.textbook.svm import train_svm


def check_features(module: Any) -> None:
    """Names are the learner's to choose. What counts is which changes to the sentence change them."""
    words, labels = list("abcdefg"), list("ABCDEFG")
    for t in 3, 1, 0, 6:
        names, given = set(module.features(words, t, labels[:t])), f"the words a to g, and t = {t}"

        def differs(words: list[str], labels: list[str], t: int = t, names: set[str] = names) -> bool:
            return set(module.features(words, t, labels)) != names

        read = [k for k in range(7) if differs([*words[:k], "x", *words[k + 1 :]], labels[:t])]
        window = [k for k in range(7) if abs(k - t) <= 2]
        equal(f"{given}; the words that count", window, read, "a negative index wraps round")
        read = [k for k in range(7) if differs(words, [*labels[:k], "X", *labels[k + 1 :]])]
        history = [k for k in window if k < t]
        equal(f"{given}; the labels that count", history, read, "only the two before t are known")
        require(not differs(list("ABCDEFG"), labels[:t]), given, "the same in capitals", "other names", "lower case")
    for other, t, before, same, cause in (
        ("abedcfg", 3, "ABC", False, "a word's name must hold its offset"),
        ("abcdefg", 3, "ACB", False, "a label's name must hold its offset"),
        ("xabcdefg", 4, "XABC", True, "a name holds the offset from t, not the position in the sentence"),
    ):
        got = set(module.features(list(other), t, list(before))) == set(module.features(words, 3, labels[:3]))
        given = f"abcdefg at t = 3 after the labels ABC, and {other} at t = {t} after {before}; equal names?"
        equal(given, same, got, cause)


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
        equal(given, [label], list(labels), "the scores are W x + b, and the highest wins")
        expect(f"{given}; the confidence", [confidence], confidences, "it is the highest share of the softmax")
    after_a, after_b = (set(module.features(["x", "x"], 1, [label])) for label in "AB")
    labels = module.tag_with_confidence(model._replace(columns={min(after_a - after_b): 0}), ["x"] * 4)[0]
    given, cause = "the same weight for B after an A", "give `features` the labels that you have chosen"
    equal(given, list("ABAB"), list(labels), cause)


def check_train_tagger(module: Any) -> None:
    biases = []

    def svm(X: Any, y: np.ndarray, C: float) -> Any:
        require(set(y) == {-1, 1}, "two labels; the y of train_svm", "-1 and 1", y, "the rest are -1, not 0")
        require(C < 0.1, "C = 0.001; the C of train_svm", 0.001, C, "pass C on")
        biases.append((fit := train_svm(X, y, C)).b)
        return fit

    if takes(module.train_tagger, "train_svm"):
        model = module.train_tagger([list("abc")], [list("AAB")], 0.001, train_svm=svm)
        require(biases, "another train_svm", "a call of it", "none", "call the argument, so that it may be your own")
        expect("two labels; b", sorted(biases), sorted(getattr(model, "b", biases)), "keep each SVM's bias")
    short, long = [list(words) for words in product("ab", repeat=4)], [[first, *"x" * 8] for first in "abab"]
    for sentences, rule, cause, labels in (
        (short, "its word", "one class against the rest is +1 against -1", short),
        (short, "the word after it", "the window must reach to the right", [[*s[1:], "end"] for s in short]),
        (short, "the word before it", "the window must reach to the left", [["start", *s[:-1]] for s in short]),
        (long, "the first word", "the previous labels are features: the true ones", [[s[0]] * 9 for s in long]),
    ):
        model = module.train_tagger(sentences[1:], labels[1:], 10.0)
        for words, truth in zip(sentences, labels):
            got = list(module.tag(model, words))
            equal(f"sentences where a token's label is {rule}; then {words}", truth, got, cause)


def check_tag(module: Any) -> None:
    model = module.train_tagger([["a"], ["b"]], [["A"], ["B"]], 10.0)
    for words, truth in (["b"], ["B"]), ([], []):
        got = list(module.tag(model, words))
        equal(f"a model of a as A and b as B; then {words}", truth, got, "one label for each word")

import numpy as np
import pytest

from minicomm.exercises.checks.tagger import check_tag, check_train_tagger
from minicomm.learning.sequence import tagger as twin_module
from minicomm.learning.sequence.features import window_features
from minicomm.learning.sequence.tagger import fit_tagger, tag, train_tagger


def corpus(rng, sentences, noise=0.0):
    """A token's label is the parity of the b's so far: only the previous label and the word together can tell it."""
    lengths = rng.integers(0, 12, sentences)
    bits = [rng.integers(0, 2, length) for length in lengths]
    parity = np.concatenate([np.cumsum(row) % 2 for row in bits]) ^ (rng.random(lengths.sum()) < noise)
    return {"word": np.array(["a", "b"])[np.concatenate(bits)].tolist()}, lengths, np.array(["even", "odd"])[parity]


def test_a_conjunction_learns_what_its_parts_cannot(rng):
    (columns, lengths, labels), (new_columns, new_lengths, truth) = corpus(rng, 60), corpus(rng, 60)

    def accuracy(templates):
        tagger = fit_tagger(window_features(columns, lengths, templates), labels)
        return np.mean(tagger.tag(window_features(new_columns, new_lengths, templates)).labels == truth)

    assert accuracy(["label[-1] word"]) == 1
    assert accuracy(["label[-1]", "word"]) < 0.8


@pytest.mark.parametrize("seed", range(3))
def test_tagging_all_at_once_equals_one_token_at_a_time(seed):
    """The plain way: write each label into an ordinary column, and compute the features again for the next token."""
    rng = np.random.default_rng(seed)
    columns, lengths, labels = corpus(rng, 12, noise=0.2)
    templates = ["word", "word[1]", "label[-1]", "label[-2] label[-1]", "label[-1] word", "label[-3] word[-1]"]
    features = window_features(columns, lengths, templates)
    tagger = fit_tagger(features, labels, C=1.0)
    plain = [template.replace("label", "given") for template in templates]
    given = [""] * len(labels)
    twin = fit_tagger(window_features({**columns, "given": labels.tolist()}, lengths, plain), labels, C=1.0)
    scores = []
    for row in range(len(labels)):
        scores.append(twin.tag(window_features({**columns, "given": given}, lengths, plain)).scores[row])
        given[row] = twin.classes[scores[-1].argmax()]
    tagging = tagger.tag(features)
    np.testing.assert_allclose(tagging.scores, scores, atol=1e-6)
    assert tagging.labels.tolist() == given


def test_confidence_is_the_share_right_even_if_training_is_learned_by_heart(rng):
    def noisy(n):
        word = rng.integers(0, 2, n)
        columns = {"word": word.astype(str).tolist(), "unique": rng.integers(0, 10**9, n).astype(str).tolist()}
        return window_features(columns, [10] * (n // 10), ["word", "unique"]), (word ^ (rng.random(n) < 0.2)).astype(
            str
        )

    features, labels = noisy(6000)
    tagger = fit_tagger(features, labels, C=10.0)
    assert np.mean(tagger.tag(features).labels == labels) > 0.99
    assert tagger.tag(noisy(1000)[0]).confidence.mean() == pytest.approx(0.8, abs=0.03)


def test_one_label_is_learned_and_a_warm_start_goes_on_from_it(rng):
    columns, lengths, labels = corpus(rng, 30)
    features = window_features(columns, lengths, ["label[-1] word"])
    first = fit_tagger(features, ["even"] * len(labels))
    assert set(first.tag(features).labels) == {"even"}
    assert fit_tagger(features, labels, start=first).tag(features).labels.tolist() == labels.tolist()
    assert first.tag(features.take([])).probabilities.shape == (0, 1)


def test_a_wrong_number_of_labels_is_refused():
    with pytest.raises(ValueError, match="a label for each"):
        fit_tagger(window_features({"word": ["a"]}, [1], ["word"]), ["x", "y"])


@pytest.mark.parametrize("check", [check_train_tagger, check_tag])
def test_the_twin_passes_the_exercises_checks(check):
    check(twin_module)


def test_a_further_column_tells_what_the_word_cannot():
    model = train_tagger([[["can", "N"]], [["can", "V"]]] * 3, [["noun"], ["verb"]] * 3, 1)
    assert [tag(model, [["tin", kind]]) for kind in "NV"] == [["noun"], ["verb"]]

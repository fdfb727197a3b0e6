from collections import Counter

import numpy as np
import pytest

from minicomm.learning.active.loop import (
    STRATEGIES,
    Choice,
    Pool,
    Prediction,
    active_learning,
    by_uncertainty,
)


def truth(words):
    return ["Event" if word.startswith("e") else "O" for word in words]


def random_pool(rng, size=70):
    vocabulary = [f"e{i}" for i in range(25)] + [f"w{i}" for i in range(15)]
    return [rng.choice(vocabulary, rng.integers(0, 6)).tolist() for _ in range(size)]


def memoriser(sentences):
    """Another tagger than the project's: a word's last label, trusted the more the oftener it was seen."""
    tokens = [word for words in sentences for word in words]

    def train(corrections):
        seen = [pair for c in corrections for pair in zip(sentences[c.choice.sentence], c.labels)]
        labels, counts = dict(seen), Counter(word for word, _ in seen)
        confidence = [1 - 1 / (2 + counts[word] + int(word[1:]) % 3) for word in tokens]
        return Prediction(np.array([labels.get(word, "O") for word in tokens]), np.array(confidence))

    return train


def run(sentences, rng, **options):
    return list(active_learning(sentences, memoriser(sentences), lambda i, _: truth(sentences[i]), rng, **options))


@pytest.mark.parametrize("strategy", STRATEGIES.values())
def test_from_nothing_batches_hold_two_and_then_ten(strategy, rng):
    rounds = run([[f"w{i}"] for i in range(60)], rng, strategy=strategy, budget=47)
    assert [len(corrections) for corrections, _ in rounds] == [*range(2, 25, 2), 34, 44, 47]
    assert rounds[0][0][0].choice.reason == "random"


@pytest.mark.parametrize("strategy", STRATEGIES.values())
@pytest.mark.parametrize("seed", range(3))
def test_every_distinct_sentence_is_offered_once(strategy, seed):
    rng = np.random.default_rng(seed)
    sentences = random_pool(rng) * 2
    corrections, _ = run(sentences, rng, strategy=strategy, budget=1000)[-1]
    offered = [tuple(sentences[c.choice.sentence]) for c in corrections]
    assert sorted(offered) == sorted(set(map(tuple, sentences)) - {()})


@pytest.mark.parametrize("sentences", [[], [[], []]])
def test_an_empty_pool_stops_cleanly(sentences, rng):
    assert run(sentences, rng) == []


@pytest.mark.parametrize("seed", range(5))
def test_the_error_queue_agrees_with_a_plain_list_of_errors(seed):
    rng = np.random.default_rng(seed)
    sentences = random_pool(rng)
    corrections, _ = run(sentences, rng)[-1]
    left, errors = list(sentences), []
    for correction in corrections:
        words, choice = sentences[correction.choice.sentence], correction.choice
        usable = [(word, confidence) for word, confidence in errors if any(word in other for other in left)]
        lowest = {word for word, confidence in usable if confidence == min(c for _, c in usable)}
        assert choice.word == next((word for word, _ in usable if word in lowest), None)
        assert choice.word in words if usable else choice.reason == "random"
        left = [other for other in left if other != words]
        errors = [error for error in errors if error[0] != choice.word] + list(correction.errors)
    assert {correction.choice.reason for correction in corrections} == {"random", "error-queue"}


def test_the_annotator_sees_the_model_of_the_last_batch(rng):
    sentences, shown = [["e1", f"w{i}"] for i in range(4)], []

    def correct(sentence, labels):
        shown.append(labels.tolist())
        return truth(sentences[sentence])

    *_, (corrections, _) = active_learning(sentences, memoriser(sentences), correct, rng)
    assert shown == [["O", "O"], ["O", "O"], ["Event", "O"], ["Event", "O"]]
    assert [correction.errors for correction in corrections] == [[("e1", 0.0)], [("e1", 0.0)], [], []]


def test_missed_spurious_and_confused_words_are_errors():
    pool = Pool([["first"], ["missed", "spurious", "confused", "right"]])
    shown = Prediction(np.array(["O", "Kick", "Kick", "Offside"]), np.array([0.9, 0.4, 0.6, 0.2]))
    errors = pool.errors(1, shown, ["Offside", "O", "Goal", "Offside"])
    assert errors == [("missed", 0.9), ("spurious", 0.4), ("confused", 0.6)]
    with pytest.raises(ValueError, match="expected 4 labels"):
        pool.errors(1, shown, ["O"])


def test_the_loop_obeys_the_functions_that_it_is_given(rng):
    def remember(queue, words, suggestion, confidences, truth):
        queue[words[0]] = 0.5

    def last_unseen(queue, pool, unseen, rng):
        return unseen[-1], next(reversed(queue), None)

    sentences = [[f"w{i}"] for i in range(3)]
    corrections, _ = run(sentences, rng, add_errors=remember, select=last_unseen)[-1]
    assert [(c.choice.sentence, c.choice.word) for c in corrections] == [(2, None), (1, "w2"), (0, "w1")]
    with pytest.raises(ValueError, match="select returned 0, which is not the index of an unseen"):
        run(sentences, rng, select=lambda *_: (0, None))


@pytest.mark.parametrize("seed", range(5))
def test_uncertainty_agrees_with_a_sum_for_each_sentence(seed):
    rng = np.random.default_rng(seed)
    pool = Pool(sentences := random_pool(rng))
    doubts = [rng.random(len(words)) for words in sentences]
    prediction = Prediction(pool.blank_prediction().labels, 1 - np.sqrt(np.concatenate(doubts)))
    for _ in range(20):
        ahead, behind = Counter(), Counter()
        for i, words in enumerate(sentences):
            for word, doubt in zip(words, doubts[i]):
                (ahead if pool.unseen[i] else behind)[word] += doubt
        worth = [
            [doubt * (ahead[word] / (1 + behind[word])) ** 0.5 for word, doubt in zip(words, own)]
            for words, own in zip(sentences, doubts)
        ]
        best = np.argmax([sum(own) if unseen else -1 for own, unseen in zip(worth, pool.unseen)])
        assert by_uncertainty(pool, prediction, rng) == Choice(
            best, "uncertainty", sentences[best][np.argmax(worth[best])]
        )
        pool.unseen[best] = False

import numpy as np
import pytest

from minicomm.learning import check_gradients

W = np.random.default_rng(0).normal(size=(8, 8))
RIGHT = np.cos(W) + 2 * W


def changed(rows, factor):
    gradient = RIGHT.copy()
    gradient[rows] *= factor
    return gradient


@pytest.mark.parametrize(
    ("gradient", "cause", "where", "words"),
    [
        (changed(np.s_[2:4], -1), "sign", {"gate": ["f (forget)"]}, "flipped"),
        (changed(np.s_[:, 5], 2), "factor", {"time step": [5]}, "factor of 2"),
        (changed(np.s_[7, 1], 0), "zero", {"gate": ["g (candidate)"], "time step": [1]}, "W[7, 1] is"),
        (changed(np.s_[0], np.nan), "not finite", {"gate": ["i (input)"]}, "NaN"),
        (RIGHT.T, "transposed", {}, "transposed"),
        (RIGHT[[0, 1, 2, 3, 6, 7, 4, 5]], "gates swapped", {"gate": ["o (output)", "g (candidate)"]}, "order"),
        (np.cos(W), "missing term", {}, "missing"),
    ],
)
def test_a_bug_is_placed_and_named(gradient, cause, where, words):
    w = W.copy()
    check = check_gradients(lambda: (np.sin(w) + w**2).sum(), {"W": w}, {"W": gradient}, {"W": ["gate", "time step"]})
    [bug] = check.bugs
    assert (bug.cause, bug.where) == (cause, where) and words in str(check) and (w == W).all()


@pytest.mark.parametrize(
    ("function", "gradient", "cause"),
    [
        (lambda w: np.maximum(w, 0).sum(), [0, 1], "kink"),
        (lambda w: np.maximum(w, 0).sum(), [0, -1], "sign"),
        (lambda w: np.maximum(w, 0).sum(), [2, 1], "factor"),
        (lambda w: np.sin(3e4 * w).sum(), 3e4 * np.cos([0, 3e4]), "step"),
        (lambda w: 1e9 + (w**2 + w).sum(), [1, 3], "step"),
    ],
)
def test_a_kink_or_a_bad_step_is_told_from_a_bug(function, gradient, cause):
    w = np.array([0.0, 1.0])
    [finding] = check_gradients(lambda: function(w), {"w": w}, {"w": gradient}).findings
    assert finding.cause == cause and finding.is_bug == (cause not in ("kink", "step"))


def test_a_random_loss_is_refused(rng):
    w = np.ones(2)
    with pytest.raises(ValueError, match="dropout"):
        check_gradients(lambda: w @ rng.random(2), {"w": w}, {"w": w})

import numpy as np
import pytest

from minicomm.learning import check_problem

X, TRUTH = np.random.default_rng(0).normal(size=(12, 2)), [0, 1, 2] * 4


def faults(choose, loss=np.not_equal):
    def most_violated(w, x, y_true):
        return int(choose(w.reshape(3, 2) @ x, 1 - np.eye(3)[y_true]).argmax())

    return check_problem(X, TRUTH, lambda x, y: np.kron(np.eye(3)[y], x), loss, most_violated, [range(3)] * 12, rng=0)


@pytest.mark.parametrize(
    ("choose", "words"),
    [
        (lambda score, loss: score, "leave out the loss"),
        (lambda score, loss: score - loss, "subtract the loss"),
        (lambda score, loss: loss - score, "another phi"),
        (lambda score, loss: (score + loss)[:2], "but 2 has"),
    ],
)
def test_a_decoder_that_misses_the_argmax_is_found(choose, words):
    [fault] = faults(choose)
    assert words in fault


def test_a_right_decoder_passes_and_a_wrong_loss_does_not():
    assert faults(np.add) == []
    assert "the truth's loss must be 0" in faults(np.add, np.equal)[0]

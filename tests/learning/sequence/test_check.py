import numpy as np
import pytest

from minicomm.learning import check_problem, train_ssvm


class Classes:
    x, truth = np.random.default_rng(0).normal(size=(12, 2)), [0, 1, 2] * 4

    def __init__(self, choose):
        self.choose = choose

    def features(self, outputs):
        return np.array([np.kron(np.eye(3)[y], x) for x, y in zip(self.x, outputs)])

    def losses(self, outputs):
        return np.not_equal(outputs, self.truth) * 1.0

    def most_violating(self, w):
        return self.choose(self.x @ w.reshape(3, 2).T, 1 - np.eye(3)[self.truth]).argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("choose", "words"),
    [
        (lambda score, loss: score, "leave out the loss"),
        (lambda score, loss: score - loss, "subtract the loss"),
        (lambda score, loss: loss - score, "another phi"),
        (lambda score, loss: (score + loss)[:, :2], "but 2 has"),
    ],
)
def test_a_decoder_that_misses_the_argmax_is_found(choose, words):
    [fault] = check_problem(Classes(choose), [range(3)] * 12, rng=0)
    assert words in fault


def test_a_right_decoder_passes():
    assert check_problem(Classes(np.add), [range(3)] * 12, rng=0) == [] and train_ssvm(Classes(np.add), 10).converged


def test_the_solver_does_not_call_it_converged():
    with pytest.warns(UserWarning, match="did not return the argmax"):
        assert not train_ssvm(Classes(lambda score, loss: score), 10).converged

import numpy as np
import pytest

from minicomm.learning.neural import own_gradients
from minicomm.learning.neural.gradcheck import check_gradients
from minicomm.learning.neural.lstm import lstm_backward
from minicomm.learning.svm.newton import local_quadratic
from minicomm.tennis.watch import court


@pytest.mark.parametrize("seed", [1, 2])
def test_every_gradient_of_ours_passes(seed):
    checks = own_gradients.check_own_gradients(np.random.default_rng(seed))
    assert max(error for check in checks.values() for error in check.errors.values()) < 1e-6


def test_the_command_prints_every_tensor(minicomm):
    status, out, _ = minicomm("gradcheck")
    assert status == 0 and out.count(" ok\n") == 23


def test_the_command_catches_swapped_gates(minicomm, monkeypatch):
    def planted(dh, cache):
        return lstm_backward(dh, cache._replace(steps=[(h, c, f, i, *rest) for h, c, i, f, *rest in cache.steps]))

    monkeypatch.setattr(own_gradients, "lstm_backward", planted)
    status, out, _ = minicomm("gradcheck")
    assert status == 1 and [line[:10] for line in out.splitlines() if "FAILED" in line] == ["LSTM layer"] * 4


def test_the_command_catches_gradients_of_the_right_length_that_point_the_wrong_way(minicomm, monkeypatch):
    def planted(*arguments, **named):
        right = local_quadratic(*arguments, **named)
        return right._replace(gradient=right.gradient[::-1])

    jacobian = court.jacobian
    monkeypatch.setattr(own_gradients, "local_quadratic", planted)
    monkeypatch.setattr(court, "jacobian", lambda points, normals: jacobian(points, normals)[:, ::-1])
    status, out, _ = minicomm("gradcheck")
    assert status == 1 and [line.split()[0] for line in out.splitlines() if "FAILED" in line] == ["linear", "court"]


@pytest.mark.parametrize("slip", [1e-3, np.nan])
def test_one_wrong_entry_is_pinned_on_its_tensor(rng, slip):
    tensors = {"a": rng.normal(size=(3, 2)).T, "b": rng.normal(size=4)}
    before = {name: tensor.copy() for name, tensor in tensors.items()}
    gradients = {name: np.cos(tensor) for name, tensor in tensors.items()}
    gradients["b"][2] += slip
    check = check_gradients(lambda: sum(np.sin(tensor).sum() for tensor in tensors.values()), tensors, gradients)
    assert not check.passed and check.errors["a"] < 1e-9
    np.testing.assert_equal(tensors, before)


@pytest.mark.parametrize(
    ("tensor", "gradients", "message"),
    [
        (np.ones(2, np.float32), {"w": np.ones(2)}, "float64"),
        (np.ones(2), {"w": np.ones((2, 1))}, "shape"),
        (np.ones(2), {}, "a gradient for each"),
    ],
)
def test_refusals(tensor, gradients, message):
    with pytest.raises(ValueError, match=message):
        check_gradients(tensor.sum, {"w": tensor}, gradients)

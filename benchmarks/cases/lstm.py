"""The captioner's loss and gradients beside PyTorch's, in float64. The weights and the batch are always random."""

import numpy as np

from minicomm.learning.neural.captioner import initial_weights, loss_and_gradients, make_batch
from minicomm.learning.neural.losses import euclidean_loss

from . import Case

SIZE = "forward and backward at batch 50, 128 units and 800 clauses; the clauses grow"
BATCH, UNITS, CLAUSES, FEATURES, DIMENSIONS = 50, 128, 800, 30, 20


def problem(clauses):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(clauses, DIMENSIONS))
    weights = initial_weights(FEATURES, UNITS, Z, rng)
    weights.b[:] = rng.normal(size=4 * UNITS)
    sequences = [Z[rng.integers(1, clauses, size=rng.integers(1, 5))] for _ in range(BATCH)]
    batch = make_batch(rng.normal(size=(BATCH, FEATURES)), sequences, Z)
    keep = (rng.random((2, len(batch.z) + 1, BATCH, UNITS)) > 0.3) / 0.7
    return weights, batch, Z, euclidean_loss, keep


def beside_peer(data):
    import torch

    weights, batch, Z, _, keep = arguments = problem(CLAUSES)
    x, z, real, Z, keep = map(torch.tensor, (*batch, Z, keep))
    Wx, Wz, Wp, bp = (torch.tensor(w, requires_grad=True) for w in (weights.Wx, weights.Wz, weights.Wp, weights.bp))
    swap = np.arange(4 * UNITS).reshape(4, UNITS)[[0, 1, 3, 2]].ravel()  # PyTorch's gates are i, f, g, o
    lstm = torch.nn.LSTM(UNITS, UNITS, dtype=torch.float64)
    W, U, b, second_bias = lstm.parameters()
    for parameter, value in zip((W, U, b, second_bias), (weights.W.T, weights.U.T, weights.b, 0 * weights.b)):
        parameter.data = torch.tensor(value[swap])

    def pytorch():
        first = (x @ Wx)[None]
        h = lstm(torch.cat([first, torch.zeros_like(first), z[:-1] @ Wz]) * keep[0])[0] * keep[1]
        e = torch.softmax(torch.addmm(bp, h[1:][real], Wp), dim=1) @ Z  # it skips the padding, as ours does
        loss = 0.5 * ((e - z[real]) ** 2).sum(dim=1) @ (real.double() / real.sum(dim=0) / BATCH)[real]
        return loss.item(), torch.autograd.grad(loss, (Wx, Wz, W, U, b, Wp, bp))

    def check(ours, theirs):
        dWx, dWz, dW, dU, db, dWp, dbp = (gradient.numpy() for gradient in theirs[1])
        np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-6)
        for our, their in zip(ours[1], (dWx, dWz, dW[swap].T, dU[swap].T, db[swap], dWp, dbp), strict=True):
            assert np.linalg.norm(our - their) <= 1e-6 * np.linalg.norm(their)

    return Case(lambda: loss_and_gradients(*arguments), {"PyTorch": pytorch}, check, repeats=31)


def workload(scale):
    arguments = problem(round(CLAUSES * scale))
    return lambda: loss_and_gradients(*arguments)

"""The captioner's loss and gradients beside PyTorch's, in float64. The weights and the batch are always random."""

import numpy as np

from minicomm.learning.neural.captioner import Captioner, initial_weights, make_batch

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
    keep = (rng.random((2, len(batch.owners), UNITS)) > 0.3) / 0.7
    return Captioner(weights, Z, "euclidean"), batch, keep


def beside_peer(data):
    import torch
    from torch.nn.utils.rnn import PackedSequence

    model, batch, dropout = problem(CLAUSES)
    weights, owners = model.weights, batch.owners[BATCH:]
    shares = 1 / np.bincount(owners)[owners] / BATCH
    x, previous, z, sizes, shares, Z, keep = map(torch.tensor, (*batch[:3], batch.sizes, shares, model.Z, dropout))
    Wx, Wz, Wp, bp = (torch.tensor(w, requires_grad=True) for w in (weights.Wx, weights.Wz, weights.Wp, weights.bp))
    swap = np.arange(4 * UNITS).reshape(4, UNITS)[[0, 1, 3, 2]].ravel()  # PyTorch's gates are i, f, g, o
    lstm = torch.nn.LSTM(UNITS, UNITS, dtype=torch.float64)
    W, U, b, second_bias = lstm.parameters()
    for parameter, value in zip((W, U, b, second_bias), (weights.W, weights.U, weights.b, 0 * weights.b)):
        parameter.data = torch.tensor(value[swap])
    real = torch.arange(BATCH) < sizes[:, None]

    def packed(u):
        return lstm(PackedSequence(u, sizes))[0].data

    def padded(u):
        return lstm(u.new_zeros((*real.shape, UNITS)).index_put((real,), u))[0][real]

    def pytorch(layer):
        h = layer(torch.cat([x @ Wx.T, previous @ Wz.T]) * keep[0]) * keep[1]
        e = torch.softmax(torch.addmm(bp, h[BATCH:], Wp.T), dim=1) @ Z
        loss = 0.5 * ((e - z) ** 2).sum(dim=1) @ shares
        return loss.item(), torch.autograd.grad(loss, (Wx, Wz, W, U, b, Wp, bp))

    def check(ours, theirs):
        dWx, dWz, dW, dU, db, dWp, dbp = (gradient.numpy() for gradient in theirs[1])
        np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-6)
        for our, their in zip(ours[1], (dWx, dWz, dW[swap], dU[swap], db[swap], dWp, dbp), strict=True):
            assert np.linalg.norm(our - their) <= 1e-6 * np.linalg.norm(their)

    peers = {"PyTorch, padded": lambda: pytorch(padded), "PyTorch, packed": lambda: pytorch(packed)}
    return Case(lambda: model.loss_and_gradients(batch, dropout), peers, check, repeats=31)


def workload(scale):
    model, batch, keep = problem(round(CLAUSES * scale))
    return lambda: model.loss_and_gradients(batch, keep)

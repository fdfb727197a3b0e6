import numpy as np
import pytest

from minicomm.textbook.homography import fit_homography, normalising_transform, transform
from minicomm.vision.homography import transform_each

H = np.array([[1.1, 0.2, -30], [-0.1, 0.9, 20], [2e-4, -1e-4, 1]])
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
ON_A_LINE = [(k, 2 * k) for k in range(6)]


def plain_dlt(source, target):
    """The textbook form: raw coordinates, one pair at a time, the last right singular vector."""
    rows = []
    for (x, y), (u, v) in zip(source, target):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y, -u], [0, 0, 0, x, y, 1, -v * x, -v * y, -v]]
    return np.linalg.svd(rows).Vh[-1].reshape(3, 3)


@pytest.mark.parametrize("count", [4, 5, 100])
def test_exact_pairs_give_the_true_homography(rng, count):
    source = rng.uniform(0, 1000, (count, 2))
    assert np.allclose(fit_homography(source, transform(H, source)), H, rtol=1e-6)


def test_noisy_pairs_give_the_plain_dlt_of_the_normalised_points(rng):
    source = rng.uniform(0, 1000, (30, 2))
    target = transform(H, source) + rng.normal(0, 2, source.shape)
    T_source, T_target = normalising_transform(source), normalising_transform(target)
    p, q = transform(T_source, source), transform(T_target, target)
    assert np.allclose(p.mean(axis=0), 0) and np.isclose(np.hypot(*p.T).mean(), np.sqrt(2))
    plain = np.linalg.inv(T_target) @ plain_dlt(p, q) @ T_source
    assert np.allclose(fit_homography(source, target), plain / plain[2, 2])


def test_the_fit_depends_on_neither_origin_nor_unit_unlike_the_plain_dlt(rng):
    source = rng.uniform(0, 1000, (30, 2))
    target = transform(H, source) + rng.normal(0, 2, source.shape)

    def change(fit):
        moved = (transform(fit(source + 1e5, 7 * target + 1e5), source + 1e5) - 1e5) / 7
        return np.abs(moved - transform(fit(source, target), source)).max()

    assert change(fit_homography) < 1e-6 and change(plain_dlt) > 0.1


def test_a_homography_that_sends_the_origin_to_infinity(rng):
    swap = np.array([[0.0, 0, 1], [0, 1, 0], [1, 0, 0]])
    source = rng.uniform(1, 2, (8, 2))
    assert np.allclose(transform(fit_homography(source, transform(swap, source)), source), transform(swap, source))


def test_transform_keeps_any_leading_shape(rng):
    points = rng.random((3, 4, 2))
    x, y, w = H @ [*points[1, 2], 1]
    assert np.allclose(transform(H, points)[1, 2], [x / w, y / w])
    assert transform(H, (0, 0)).tolist() == [-30, 20]


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        (SQUARE[:3], SQUARE[:3], "N from 4"),
        (SQUARE, SQUARE[:3], r"shape \(N, 2\)"),
        (SQUARE, [(np.nan, 0), *SQUARE[1:]], "finite"),
        ([(1, 1)] * 4, SQUARE, "repeated"),
        (ON_A_LINE, ON_A_LINE, "collinear"),
        ([*SQUARE[:3], SQUARE[0]], [*SQUARE[:3], SQUARE[0]], "repeated"),
        (SQUARE, [(0, 0), (1, 0), (2, 0), (0, 1)], "collinear"),
    ],
)
def test_pairs_that_fix_no_homography_are_refused(source, target, cause):
    with pytest.raises(ValueError, match=cause):
        fit_homography(source, target)


def test_a_stack_of_homographies_maps_each_point_by_its_own(rng):
    stack, points = np.eye(3) + rng.normal(0, 0.1, (5, 3, 3)), rng.normal(size=(5, 4, 2))
    assert np.allclose(transform_each(stack[:, None], points), list(map(transform, stack, points)))

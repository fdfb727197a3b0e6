import numpy as np
import pytest

from minicomm.vision.vanishing import vanishing_points


def aimed_at(point, count, rng):
    starts = rng.uniform(0, 700, (count, 2))
    towards = point[:2] - point[2] * starts
    ends = starts + 300 * towards / np.linalg.norm(towards, axis=1, keepdims=True)
    return np.stack([starts, ends], axis=1) + rng.normal(0, 0.05, (count, 2, 2))


def test_a_finite_point_and_one_at_infinity_are_both_found(rng):
    finite, infinite = np.array([400.0, -500, 1]), np.array([1.0, 0.1, 0])
    ends = np.concatenate([aimed_at(finite, 6, rng), aimed_at(infinite, 4, rng)])
    first, second = vanishing_points(ends, np.ones(10), tolerance=1, count=2)
    assert np.array_equal(first.middles, ends[:6].mean(axis=1))
    assert np.array_equal(second.middles, ends[6:].mean(axis=1))
    assert np.allclose(first.point / first.point[2], finite, atol=2)
    assert np.allclose(second.point / second.point[0], infinite, atol=1e-3)


def test_weight_counts_and_not_number(rng):
    ends = np.concatenate([aimed_at(np.array([400.0, -500, 1]), 6, rng), aimed_at(np.array([1.0, 0, 0]), 3, rng)])
    [found] = vanishing_points(ends, np.array([1.0] * 6 + [5] * 3), tolerance=1, count=1)
    assert np.array_equal(found.middles, ends[6:].mean(axis=1))


@pytest.mark.parametrize("count", [0, 1, 3])
def test_segments_of_one_line_have_no_vanishing_point(count):
    ends = np.arange(2.0 * count).reshape(count, 2, 1) * [1, 0]
    assert vanishing_points(ends, np.ones(count), tolerance=1, count=3) == []

import numpy as np
import pytest

from minicomm.vision.homography import fit_homography, pair_equations, transform
from minicomm.vision.ransac import FIRST_BATCH, agreement, four_point_homographies, ransac_homography, samples_needed
from minicomm.vision.vanishing import homogeneous

H = np.array([[1.1, 0.2, -30], [-0.1, 0.9, 20], [2e-4, -1e-4, 1]])


def pairs(rng, count, wrong, noise=0.5):
    source = rng.uniform(0, 1000, (count, 2))
    target = transform(H, source) + rng.normal(0, noise, source.shape)
    target[:wrong] = rng.uniform(0, 1000, (wrong, 2))
    return source, target


def errors(homography, source, target):
    return np.linalg.norm(transform(homography, source) - target, axis=1)


@pytest.mark.parametrize("wrong", [0, 40, 100, 150])
@pytest.mark.parametrize("seed", range(5))
def test_the_right_pairs_are_found(seed, wrong):
    rng = np.random.default_rng(seed)
    source, target = pairs(rng, 200, wrong)
    found = ransac_homography(source, target, 3, rng)
    assert (found.inliers == (errors(H, source, target) < 3)).all()
    assert (found.inliers == (errors(found.homography, source, target) < 3)).all()
    assert errors(found.homography, source, transform(H, source)).mean() < 0.4


def test_the_closed_form_is_the_dlt_of_each_sample(rng):
    source, target = (points.reshape(4, 20, 2) for points in pairs(rng, 80, wrong=0, noise=0.01))
    fast = four_point_homographies(homogeneous(source), homogeneous(target))
    slow = [fit_homography(source[:, k], target[:, k]) for k in range(20)]
    assert np.allclose(fast / fast[:, 2:, 2:], slow, rtol=1e-5)


@pytest.mark.parametrize("target", [[(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (2, 0), (0, 1)]])
def test_a_twisted_or_collinear_sample_is_dropped(target):
    p, q = homogeneous(np.array([[(0.0, 0), (1, 0), (1, 1), (0, 1)], target]))[:, :, None]
    assert len(four_point_homographies(p, p)) == 1 and len(four_point_homographies(p, q)) == 0


def test_agreement_is_the_plain_distance_test(rng):
    source, target = pairs(rng, 100, wrong=20, noise=2)
    p, q = homogeneous(source), homogeneous(target)
    models = np.array([H, -5 * H, H + np.diag([0.003, 0, 0])])
    plain = [errors(model, source, target) < 3 for model in models]
    assert (agreement(models, pair_equations(p, q), p, 3) == plain).all()


def test_samples_needed_matches_hartley_and_zisserman_table_4_3():
    assert [samples_needed(1 - wrong, 0.99) for wrong in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)] == [3, 5, 9, 17, 34, 72]


def test_it_succeeds_about_as_often_as_the_confidence_says(rng):
    source, target = pairs(rng, 100, wrong=60, noise=0)

    def succeeds():
        return ransac_homography(source, target, 1, rng, confidence=0.9).inliers.sum() == 40

    assert np.mean([succeeds() for _ in range(100)]) >= 0.85


@pytest.mark.parametrize("count", [4, 100])
def test_with_every_pair_right_it_stops_early(rng, count):
    found = ransac_homography(*pairs(rng, count, wrong=0, noise=0), 1, rng)
    assert found.inliers.all() and np.allclose(found.homography, H) and found.iterations <= 3 * FIRST_BATCH


def test_with_no_pair_right_it_fails(rng):
    with pytest.raises(ValueError, match="no homography fits the 20 pairs"):
        ransac_homography(*pairs(rng, 20, wrong=20), 0.01, rng)


@pytest.mark.parametrize("points", [[(k, 2 * k) for k in range(20)], [(0, 0), (1, 0), (0, 1)] * 5, [(3, 3)] * 9])
def test_collinear_or_repeated_points_fail(rng, points):
    with pytest.raises(ValueError, match="no homography"):
        ransac_homography(points, points, 1, rng)


@pytest.mark.parametrize("seed", range(20))
def test_a_consensus_that_is_nearly_a_line_gives_a_valid_model_or_fails(seed):
    rng = np.random.default_rng(seed)
    source = np.outer(rng.uniform(0, 500, 30), [1, 0.5])
    source[:2] += rng.normal(0, 1, (2, 2))
    target = source + 50 + rng.normal(0, 0.3, source.shape)
    try:
        found = ransac_homography(source, target, 1, rng)
    except ValueError as error:
        assert "no homography" in str(error)
    else:
        assert found.inliers.sum() >= 5 and (errors(found.homography, source, target)[found.inliers] < 1).all()


@pytest.mark.parametrize(("threshold", "confidence"), [(0, 0.9), (np.nan, 0.9), (1, 1), (1, 0)])
def test_impossible_settings_are_refused(rng, threshold, confidence):
    with pytest.raises(ValueError, match="expected a threshold above 0"):
        ransac_homography(*pairs(rng, 10, 0), threshold, rng, confidence)

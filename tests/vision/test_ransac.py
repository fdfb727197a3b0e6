import numpy as np
import pytest

from minicomm import vision
from minicomm.textbook import ransac
from minicomm.textbook.homography import fit_homography, homogeneous, transform
from minicomm.vision.ransac import four_point_homographies, has_sound_sample

H = np.array([[1.1, 0.2, -30], [-0.1, 0.9, 20], [2e-4, -1e-4, 1]])


@pytest.fixture(params=[ransac.ransac_homography, vision.ransac_homography], ids=["textbook", "twin"])
def ransac_homography(request):
    return request.param


def pairs(rng, count, wrong, noise=0.5):
    source = rng.uniform(0, 1000, (count, 2))
    target = transform(H, source) + rng.normal(0, noise, source.shape)
    target[:wrong] = rng.uniform(0, 1000, (wrong, 2))
    return source, target


def errors(homography, source, target):
    return np.linalg.norm(transform(homography, source) - target, axis=1)


@pytest.mark.parametrize("wrong", [0, 40, 100, 150])
@pytest.mark.parametrize("seed", range(2))
def test_the_right_pairs_are_found(ransac_homography, seed, wrong):
    rng = np.random.default_rng(seed)
    source, target = pairs(rng, 200, wrong)
    found = ransac_homography(source, target, 3, rng)
    assert (found.inliers == (errors(H, source, target) < 3)).all()
    assert (found.inliers == (errors(found.H, source, target) < 3)).all()
    assert errors(found.H, source, transform(H, source)).mean() < 0.4


def test_the_closed_form_is_the_dlt_of_each_sample(rng):
    source, target = (points.reshape(4, 20, 2) for points in pairs(rng, 80, wrong=0, noise=0.01))
    fast = four_point_homographies(homogeneous(source), homogeneous(target))
    slow = [fit_homography(source[:, k], target[:, k]) for k in range(20)]
    assert np.allclose(fast / fast[:, 2:, 2:], slow, rtol=1e-5)


@pytest.mark.parametrize("target", [[(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (2, 0), (0, 1)]])
def test_a_twisted_or_collinear_sample_is_dropped(target):
    p, q = homogeneous(np.array([[(0.0, 0), (1, 0), (1, 1), (0, 1)], target]))[:, :, None]
    assert len(four_point_homographies(p, p)) == 1 and len(four_point_homographies(p, q)) == 0


def test_a_twisted_sample_is_not_sound():
    square = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
    assert has_sound_sample(square, square * (1, -1)) and not has_sound_sample(square, square[[0, 1, 3, 2]])


def test_samples_needed_matches_hartley_and_zisserman_table_4_3():
    needed = [ransac.samples_needed(1 - wrong, 0.99) for wrong in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5)]
    assert np.ceil(needed).tolist() == [
        3,
        5,
        9,
        17,
        34,
        72,
    ]


def test_it_succeeds_about_as_often_as_the_confidence_says(ransac_homography, rng):
    source, target = pairs(rng, 100, wrong=40, noise=0)

    def succeeds():
        return ransac_homography(source, target, 1, rng, p=0.9).inliers.sum() == 60

    assert np.mean([succeeds() for _ in range(200)]) >= 0.85


@pytest.mark.parametrize("count", [4, 100])
def test_with_every_pair_right_it_stops_early(ransac_homography, rng, count):
    fits = []

    def counted(source, target):
        fits.append(len(source))
        return fit_homography(source, target)

    found = ransac_homography(*pairs(rng, count, wrong=0, noise=0), 1, rng, fit_homography=counted)
    assert found.inliers.all() and np.allclose(found.H, H) and fits[-1] == count and len(fits) <= 2


def test_with_no_pair_right_only_a_sample_agrees_with_itself(ransac_homography, rng):
    source, target = pairs(rng, 12, wrong=12)
    found = ransac_homography(source, target, 0.01, rng)
    assert found.inliers.sum() == 4 and (errors(found.H, source, target)[found.inliers] < 0.01).all()


@pytest.mark.parametrize("offset, far", [(0, 1e6), (0, 1e15), (1e7, 1e9)])
def test_lists_far_origins_and_huge_outliers_do_not_hide_the_consensus(ransac_homography, rng, offset, far):
    source, target = (points + offset for points in pairs(rng, 30, wrong=0, noise=0))
    source[0], target[1:4] = far, -far
    assert ransac_homography(source.tolist(), target.tolist(), 1, 0).inliers.tolist() == [False] * 4 + [True] * 26


@pytest.mark.parametrize("points", [[(k, 2 * k) for k in range(20)], [(0, 0), (1, 0), (0, 1)] * 5, [(3, 3)] * 9])
def test_collinear_or_repeated_points_fail(ransac_homography, rng, points):
    with pytest.raises(ValueError, match="no homography"):
        ransac_homography(points, points, 1, rng, max_samples=200)
    assert not has_sound_sample(np.array(points), np.array(points))


@pytest.mark.parametrize("seed", range(20))
def test_a_consensus_that_is_nearly_a_line_gives_a_valid_model_or_fails(ransac_homography, seed):
    rng = np.random.default_rng(seed)
    source = np.outer(rng.uniform(0, 500, 30), [1, 0.5])
    source[:2] += rng.normal(0, 1, (2, 2))
    target = source + 50 + rng.normal(0, 0.3, source.shape)
    try:
        found = ransac_homography(source, target, 1, rng)
    except ValueError as error:
        assert "no homography" in str(error)
    else:  # a consensus of four is the sample alone, which tells the caller that no model was found
        assert found.inliers.sum() >= 4 and (errors(found.H, source, target)[found.inliers] < 1).all()


@pytest.mark.parametrize(("threshold", "confidence"), [(0, 0.9), (np.nan, 0.9), (1, 1), (1, 0)])
def test_impossible_settings_are_refused(ransac_homography, rng, threshold, confidence):
    with pytest.raises(ValueError, match="expected a threshold above 0"):
        ransac_homography(*pairs(rng, 10, 0), threshold, rng, confidence)

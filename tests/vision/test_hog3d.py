import numpy as np
import pytest

from minicomm.vision.hog3d import FACES, NEIGHBOUR, NOISE_FLOOR, face_votes, hog3d


def plain_hog3d(cube, cells):
    """The paper's twenty faces, voxel by voxel, with opposite faces added at the end."""
    normals = np.vstack([FACES, -FACES])
    gradients = np.stack(np.gradient(cube), axis=-1)
    histograms = np.zeros((*cells, 20))
    for voxel in np.ndindex(cube.shape):
        g = gradients[voxel]
        q = np.maximum(normals @ g / np.linalg.norm(g) - 1.29107 / np.sqrt(3), 0)
        histograms[tuple(np.multiply(voxel, cells) // cube.shape)] += np.linalg.norm(g) * q / np.linalg.norm(q)
    histograms = histograms[..., :10] + histograms[..., 10:]
    energy = (histograms**2).sum(axis=-1, keepdims=True)
    return histograms / np.sqrt(energy + NOISE_FLOOR * energy.mean())


def test_it_matches_a_loop_over_the_voxels(rng):
    cube = rng.random((4, 9, 8))
    np.testing.assert_allclose(hog3d(cube, (2, 3, 4)), plain_hog3d(cube, (2, 3, 4)), atol=1e-3)


def test_the_faces_are_an_icosahedrons():
    cosines = np.abs(FACES @ FACES.T)
    np.testing.assert_allclose(np.diag(cosines), 1)
    assert (np.isclose(cosines, NEIGHBOUR).sum(axis=1) == 3).all()


def test_votes_keep_the_length_and_a_normal_votes_for_its_face_alone(rng):
    g = rng.normal(size=(500, 3)).astype(np.float32)
    np.testing.assert_allclose(np.linalg.norm(face_votes(g), axis=1), np.linalg.norm(g, axis=1), rtol=1e-4)
    np.testing.assert_allclose(face_votes(FACES.astype(np.float32)), np.eye(10), atol=1e-5)


def test_it_tells_left_from_right_but_not_light_from_dark():
    t, _, x = np.mgrid[:6, :8, :16]
    rightwards = np.sin((x - t) / 2)
    np.testing.assert_allclose(hog3d(rightwards), hog3d(9 - 5 * rightwards), atol=1e-4)
    assert np.vdot(hog3d(rightwards), hog3d(rightwards[::-1])) < 0.1 * np.vdot(hog3d(rightwards), hog3d(rightwards))


def test_a_blank_cube_has_empty_histograms():
    assert not hog3d(np.ones((4, 8, 8))).any()


@pytest.mark.parametrize("shape", [(8, 8), (5, 8, 8), (0, 8, 8)])
def test_a_wrong_shape_is_refused(shape):
    with pytest.raises(ValueError, match="expected a cube"):
        hog3d(np.zeros(shape))

from minicomm.demos import run_demo


def test_only_the_cube_tells_the_direction(tmp_path):
    figures = run_demo("hog3d", tmp_path)
    assert figures["accuracy with HOG3D"] > 0.95
    assert figures["accuracy with HOG of one frame"] < 0.65
    assert (tmp_path / "hog3d.png").exists()

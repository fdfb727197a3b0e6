from minicomm.demos import hough


def test_the_lines_place_the_court(tmp_path):
    assert hough.run(tmp_path)["largest keypoint error (pixels)"] < 0.5
    assert (tmp_path / "hough.png").stat().st_size

from minicomm.demos import run_demo


def test_the_lines_place_the_court(tmp_path):
    assert run_demo("hough", tmp_path)["largest keypoint error (pixels)"] < 0.5
    assert (tmp_path / "hough.png").stat().st_size

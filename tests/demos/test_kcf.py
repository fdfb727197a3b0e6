from minicomm.demos import kcf
from minicomm.vision.kcf import LOST


def test_the_filter_follows_where_matching_pixels_fails(tmp_path):
    figures = kcf.run(tmp_path)
    assert figures["KCF's mean error (pixels)"] < 2
    assert figures["pixel matching's mean error (pixels)"] > 20
    assert figures["highest confidence while hidden"] < LOST
    assert (tmp_path / "kcf.png").exists()

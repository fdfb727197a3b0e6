from minicomm.demos import run_demo


def test_a_wide_pan_is_followed_to_a_pixel(tmp_path):
    results = run_demo("mosaic", tmp_path)
    assert results["pan (pixels)"] > 190 and results["largest error (pixels)"] < 1

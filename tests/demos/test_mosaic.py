from minicomm.demos import mosaic


def test_a_wide_pan_is_followed_to_a_pixel(tmp_path):
    results = mosaic.run(tmp_path)
    assert results["pan (pixels)"] > 190 and results["largest error (pixels)"] < 1

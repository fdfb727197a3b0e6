from minicomm.demos import run_demo


def test_ransac_succeeds_where_least_squares_fails(tmp_path):
    baseline_error, error, wrong_kept = run_demo("ransac", tmp_path).values()
    assert error < 1 and baseline_error > 50 and wrong_kept == 0
    assert (tmp_path / "ransac.png").stat().st_size

from minicomm.demos import hough


def test_peaks_name_the_court_in_far_fewer_lines_than_cells(tmp_path):
    peaks, cells, error = hough.run(tmp_path).values()
    assert 9 <= peaks <= 15 and cells > 2 * peaks
    assert error < 0.5
    assert (tmp_path / "hough.png").stat().st_size

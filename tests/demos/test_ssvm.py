from minicomm.demos import ssvm


def test_cutting_planes_beat_counting(tmp_path):
    rank, counting_rank, gap = ssvm.run(tmp_path).values()
    assert rank <= 2 and counting_rank > 10 and 0 <= gap <= 0.05
    assert (tmp_path / "ssvm.png").stat().st_size

from minicomm.demos import run_demo
from minicomm.tennis.tell.training import GAP


def test_cutting_planes_close_the_gap_and_rank_well(tmp_path):
    rank, gap = run_demo("ssvm", tmp_path).values()
    assert rank <= 2 and 0 <= gap <= GAP
    assert (tmp_path / "ssvm.png").stat().st_size

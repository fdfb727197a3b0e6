from minicomm.demos import run_demo
from minicomm.vision.kcf import LOST


def test_the_filter_follows_into_shadow_and_knows_when_it_is_blind(tmp_path):
    error, hidden_peak = run_demo("kcf", tmp_path).values()
    assert error < 2 and hidden_peak < LOST
    assert (tmp_path / "kcf.png").exists()

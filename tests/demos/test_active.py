import pytest

from minicomm.demos import run_demo


@pytest.mark.slow
def test_chosen_commentaries_teach_more_than_random_ones(tmp_path):
    f1 = run_demo("active", tmp_path)
    assert f1["random F1"] + 0.02 < min(f1["error-queue F1"], f1["uncertainty F1"])
    assert (tmp_path / "active.png").stat().st_size > 10_000

import pytest

from minicomm.demos import run_demo


@pytest.mark.slow
def test_the_plain_modules_see_what_the_tuned_ones_see_and_tell_the_ending(tmp_path):
    results = run_demo("textbook-tennis", tmp_path)
    assert results["the court's distance from the tuned one (pixels)"] < 8
    assert results["the player's distance from the tuned one (pixels)"] < 15
    assert "return" in results["LSTM"] and "out" in results["structured SVM"]

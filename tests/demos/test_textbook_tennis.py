import re

import pytest

from minicomm.demos import run_demo


@pytest.mark.slow
def test_the_textbooks_functions_run_and_the_ending_is_told(tmp_path):
    results = run_demo("textbook-tennis", tmp_path)
    assert results["calls of lstm_forward"] > 0 and results["calls of ransac_homography"] > 0
    assert re.search(r"P2.* forehand.* (out|long)", results["commentary"])

import pytest

from minicomm.demos import run_demo


@pytest.mark.slow
def test_the_real_pipeline_runs_on_the_textbooks_queue_and_svm(tmp_path):
    results = run_demo("textbook-soccer", tmp_path)
    assert results["calls of select"] == 24 and results["calls of train_svm"] > 100
    assert results["events F1 after 24 commentaries"] > 0.2

import pytest

from minicomm.demos import run_demo


@pytest.mark.slow
def test_the_error_queue_teaches_the_plain_tagger(tmp_path):
    results = run_demo("textbook-soccer", tmp_path)
    assert results["of them fetched by an error"] > 100 and results["F1, error queue"] > 0.3

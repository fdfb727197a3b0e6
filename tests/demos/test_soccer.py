from minicomm.demos import run_demo


def test_the_shipped_model_reads_unseen_matches(tmp_path):
    events, entities, links = run_demo("soccer", tmp_path).values()
    assert events > 0.72 and entities > 0.88 and links > 0.55
    assert (tmp_path / "soccer.png").stat().st_size and (tmp_path / "soccer.html").stat().st_size

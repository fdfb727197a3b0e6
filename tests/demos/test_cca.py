from minicomm.demos import run_demo


def test_cca_gathers_clauses_by_meaning(tmp_path):
    tfidf_share, cca_share = run_demo("cca", tmp_path).values()
    assert tfidf_share < 0.5 and cca_share > 0.95
    assert (tmp_path / "cca.png").stat().st_size

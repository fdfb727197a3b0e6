from minicomm.demos import cca


def test_cca_gathers_clauses_by_meaning(tmp_path):
    tfidf_share, cca_share = cca.run(tmp_path).values()
    assert tfidf_share < 0.5 and cca_share > 0.95
    assert (tmp_path / "cca.png").stat().st_size

from minicomm.demos import run_demo


def test_cca_embeddings_beat_one_hot(tmp_path):
    one_hot_rank, cca_rank = run_demo("lstm", tmp_path).values()
    assert one_hot_rank > 7 and cca_rank <= 2
    assert (tmp_path / "lstm.png").stat().st_size

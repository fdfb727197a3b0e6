from minicomm.demos import run_demo


def test_viterbi_follows_the_path_where_greedy_jumps(tmp_path):
    error, greedy_error = run_demo("viterbi", tmp_path).values()
    assert error < 0.2 and greedy_error > 0.8
    assert (tmp_path / "viterbi.png").stat().st_size

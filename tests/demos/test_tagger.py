from minicomm.demos import run_demo


def test_the_tagger_beats_a_word_list(tmp_path):
    f1, baseline = run_demo("tagger", tmp_path).values()
    assert f1 > 0.68 and baseline < f1 - 0.08
    assert (tmp_path / "tagger.png").stat().st_size

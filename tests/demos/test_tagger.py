from minicomm.demos import tagger


def test_the_tagger_beats_a_word_list_and_is_calibrated(tmp_path):
    f1, baseline, calibration_error = tagger.run(tmp_path).values()
    assert f1 > 0.68 and baseline < f1 - 0.08 and calibration_error < 0.02
    assert (tmp_path / "tagger.png").stat().st_size

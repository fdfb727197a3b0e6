from minicomm.demos import run_demo


def test_association_beats_the_likeliest_candidate(tmp_path):
    taken, by_likeliest, false = run_demo("association", tmp_path).values()
    assert taken > 0.95 and by_likeliest < 0.5 and false <= 2

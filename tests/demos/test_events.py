from minicomm.demos import run_demo


def test_the_model_finds_what_the_sharpest_turns_miss(tmp_path):
    figures = run_demo("events", tmp_path)
    assert figures["share of hits found"] == figures["share of bounces found"] == 1
    assert figures["events reported for each true one"] < 1.1
    assert figures["share of events at the sharpest turns"] < 0.7
    assert (tmp_path / "events.png").stat().st_size

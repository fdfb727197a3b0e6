import pytest


@pytest.mark.slow
def test_the_clip_is_seen_and_told(minicomm, tmp_path):
    status, out, _ = minicomm("demo", "tennis", "--out", tmp_path)
    assert status == 0 and (tmp_path / "tennis.png").exists()
    assert "shots played: 5\n  shots seen with the right stroke: 5\n" in out and "winner" in out.split("commentary:")[1]


def test_the_list_names_each_demo_first(minicomm):
    names = [line.split()[0] for line in minicomm("demo", "--list")[1].splitlines()]
    assert names[:2] == ["tennis", "soccer"] and {"hough", "lstm", "active"} < set(names) and len(names) >= 15
    assert minicomm("demo", "hugh")[0] == 1

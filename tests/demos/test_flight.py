from minicomm.demos import run_demo


def test_the_fit_places_an_unseen_bounce_that_the_nearest_sighting_misses(tmp_path):
    numbers = run_demo("flight", tmp_path)
    assert numbers["landing error (m)"] < 0.25
    assert numbers["naive landing error (m)"] > 1
    assert (tmp_path / "flight.png").stat().st_size > 10_000

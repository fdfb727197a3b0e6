from minicomm.demos.flight import run


def test_the_fit_places_an_unseen_bounce_that_the_nearest_sighting_misses(tmp_path):
    numbers = run(tmp_path)
    assert numbers["landing error (m)"] < 0.25
    assert numbers["naive landing error (m)"] > 1
    assert (tmp_path / "flight.png").stat().st_size > 10_000

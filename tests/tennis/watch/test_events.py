import json

import numpy as np
import pytest

from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.simulate.truth import ball_table
from minicomm.tennis.watch import events as module
from minicomm.tennis.watch.classifier import FernClassifier, calibrate
from minicomm.tennis.watch.events import EventModel, find_events, find_events_in_file
from minicomm.tennis.watch.model import load_vision_model
from minicomm.tennis.watch.order import BOUNCE, NEAR_HIT, NOTHING
from minicomm.tennis.watch.train.events import roughened, train_event_model
from minicomm.tennis.watch.train.labels import LabelledTrack, load_labelled_tracks


@pytest.fixture(scope="module")
def model():
    return load_vision_model().events


@pytest.fixture(scope="module")
def simulations():
    return [simulate_point(np.random.default_rng(seed), shots=5) for seed in range(16)]


def labelled(simulation, fps=30):
    positions = noisy_track(np.random.default_rng(0), simulation, fps, noise=0.7, lost=0.02, outliers=0)
    hits, bounces = ([event.time for event in kind] for kind in (simulation.point.shots, simulation.point.bounces))
    return LabelledTrack(simulation.frame_times(fps), positions, np.array(hits), np.array(bounces))


def worse_f1(model, tracks, tolerance=0.07):
    """The lower of the F1 of hits and that of bounces."""
    counts = np.zeros((2, 2))
    for track in tracks:
        events = find_events(model, track.times, track.positions)
        for count, true, found in zip(counts, (track.hits, track.bounces), (events.hits, events.bounces)):
            matched = (abs(true[:, None] - track.times[list(found)]) <= tolerance).any(axis=1).sum()
            count += 2 * matched, len(true) + len(found)
    return (counts[:, 0] / counts[:, 1]).min()


@pytest.mark.parametrize("fps", [25, 30, 60])
def test_the_shipped_model_finds_simulated_events_at_any_rate(model, simulations, fps):
    assert worse_f1(model, [labelled(simulation, fps) for simulation in simulations]) > 0.9


def test_it_bears_noise_strays_uneven_times_and_gaps_at_the_hits(model, simulations, rng):
    assert worse_f1(model, [roughened(labelled(simulation, 60), rng) for simulation in simulations], 0.1) > 0.85


def test_ends_are_right_in_the_labels_and_in_what_is_found(model, simulations):
    right = []
    for simulation in simulations:
        track, ends = labelled(simulation), tuple(shot.end for shot in simulation.point.shots)
        right.append(find_events(model, track.times, track.positions).ends == ends)
        assert [kind == NEAR_HIT for kind in track.events()[1] if kind != BOUNCE] == [end == "near" for end in ends]
    assert np.mean(right) >= 0.75


def test_probabilities_sum_to_one_and_do_not_depend_on_batches_or_storage(model, simulations, monkeypatch):
    track = labelled(simulations[0])
    whole = model.probabilities(track.times, track.ball)
    monkeypatch.setattr(module, "BATCH", 50)
    stored = EventModel(FernClassifier.from_arrays(model.classifier.arrays("a."), "a."), model.order)
    np.testing.assert_allclose(stored.probabilities(track.times, track.ball), whole)
    np.testing.assert_allclose(whole.sum(axis=1), 1)


@pytest.mark.parametrize("count", [0, 1, 2, 5, 90])
@pytest.mark.parametrize("place", [np.nan, 300.0])
def test_an_unseen_or_resting_ball_has_no_events(model, count, place):
    events = find_events(model, np.arange(count) / 30, np.full((count, 2), place))
    assert events.hits == events.bounces == ()
    assert (events.probabilities[:, NOTHING] > 0.5).all()


@pytest.mark.parametrize("times, shape", [([0, 1], (3, 2)), ([1, 1], (2, 2)), ([0, np.nan], (2, 2))])
def test_a_malformed_track_is_refused(model, times, shape):
    with pytest.raises(ValueError, match="expected"):
        find_events(model, times, np.zeros(shape))


def test_a_model_learns_from_a_few_points(simulations, rng):
    tracks = [labelled(simulation) for simulation in simulations]
    assert worse_f1(train_event_model(tracks[:10], rng, ferns=40), tracks[10:]) > 0.8
    with pytest.raises(ValueError, match="at least 3 tracks"):
        train_event_model(tracks[:1], rng)


def test_calibration_undoes_the_thinning_of_one_class(rng):
    scores = rng.normal(size=(20_000, 3))
    kinds = (2.5 * (scores + [1, 0, -1]) + rng.gumbel(size=scores.shape)).argmax(axis=1)  # a draw from the softmax
    chance = np.where(kinds == 0, 0.2, 1)
    kept = rng.random(len(kinds)) < chance
    inverse_temperature, shift = calibrate(scores[kept], kinds[kept], 1 / chance[kept])
    assert inverse_temperature == pytest.approx(2.5, rel=0.05)
    assert shift - shift.mean() == pytest.approx([1, 0, -1], abs=0.05)


def test_a_folder_s_camera_is_inferred_unless_it_is_stated(simulations, tmp_path):
    with pytest.raises(ValueError, match="holds no labelled tracks"):
        load_labelled_tracks(tmp_path)
    source = tmp_path / "tracks" / "drawn"
    source.mkdir(parents=True)
    for number, simulation in enumerate(simulations):
        (source / f"{number:02}.csv").write_text(ball_table(simulation))
    inferred = load_labelled_tracks(tmp_path)[0]
    assert inferred.name == "drawn/00"
    assert inferred.hits == pytest.approx(labelled(simulations[0]).hits, abs=1 / 60)

    (source / "camera.json").write_text('{"fps": 60, "height": 1440}')
    stated = load_labelled_tracks(tmp_path)[0]
    assert stated.hits == pytest.approx(inferred.hits / 2)
    np.testing.assert_allclose(stated.positions, inferred.positions / 2)
    (source / "camera.json").write_text('{"fps": 60}')
    with pytest.raises(ValueError, match="camera.json: expected two numbers"):
        load_labelled_tracks(tmp_path)


def test_the_command_gives_frames_and_goes_on_after_a_bad_file(minicomm, model, simulations, tmp_path):
    track, path = labelled(simulations[0], fps=50), tmp_path / "a.csv"
    rows = [f"{1000 + n}.jpg,{int(np.isfinite(x))},{x},{y}" for n, (x, y) in enumerate(1.5 * track.positions)]
    path.write_text("\n".join(["file name,visibility,x-coordinate,y-coordinate", *rows]))
    arguments = path, "--fps", 50, "--height", 1080
    status, out, err = minicomm("tennis", "events", tmp_path / "missing.csv", *arguments, "--json")
    failed, found = map(json.loads, out.splitlines())
    assert status == 1 and "error" in failed and "missing.csv" in err
    assert found["hits"] == [1000 + hit for hit in find_events(model, track.times, track.positions).hits]
    assert np.median(np.abs(found["hits"] - (1000 + 50 * track.hits))) < 1
    assert f"hits at frames {found['hits'][0]}, " in minicomm("tennis", "events", *arguments)[1]


def test_a_wrong_height_is_doubted_and_an_absurd_rate_refused(model, simulations, tmp_path):
    (tmp_path / "a.csv").write_text(ball_table(simulations[0]))
    with pytest.warns(UserWarning, match="below a picture 240 pixels high"):
        find_events_in_file(model, tmp_path / "a.csv", 30, 240)
    with pytest.raises(ValueError, match="frame rate of 1e.09 is outside the limits"):
        find_events_in_file(model, tmp_path / "a.csv", 1e9, 720)


@pytest.mark.slow
def test_real_tracks_get_their_cameras_and_an_unseen_source_is_read_well(data, rng):
    tracks = load_labelled_tracks(data / "tennis")
    garros, tracknet = ([track for track in tracks if track.name.startswith(name)] for name in ("garros", "tracknet"))
    assert [round(1 / np.diff(source[0].times)[0]) for source in (garros, tracknet)] == [50, 30]
    assert worse_f1(train_event_model(garros[::2], rng, ferns=60), tracknet) > 0.8

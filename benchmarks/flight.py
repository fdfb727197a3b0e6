"""How well `fit_flight` places a shot's impact: `python benchmarks/flight.py`.

Synthetic: the last shots of simulated points, from noisy tracks. Real, if MINICOMM_DATA is set: the TrackNet data set's
tracks of the two matches whose court a clip shows, against the bounces that its labellers marked.
"""

import os
import time
from collections import Counter
from pathlib import Path

import numpy as np

from minicomm.files.cells import parse_number
from minicomm.files.tables import read_table
from minicomm.files.video import open_video
from minicomm.tennis.camera import Camera
from minicomm.tennis.geometry import BASELINE
from minicomm.tennis.physics import RADIUS
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.simulate.rally import lands_inside
from minicomm.tennis.watch.court import find_court
from minicomm.tennis.watch.flight import fit_flight

FPS = 30
POINTS = 300
SEED = 1000  # the fit was developed on the seeds below this


def synthetic():
    calls, misses, scores, speeds, seconds = Counter(), [], [], [], 0.0
    for seed in range(SEED, SEED + POINTS):
        rng = np.random.default_rng(seed)
        truth = simulate_point(rng)
        shot, times, track = truth.point.shots[-1], truth.frame_times(FPS), noisy_track(rng, truth)
        feet = truth.joints(shot.time)[shot.end == "far"]["hips"][0, :2] + rng.normal(0, 0.4, 2)
        camera, hit, overhead = truth.camera(times), rng.normal(shot.time, 0.025), shot.stroke in ("serve", "overhead")
        started = time.process_time()
        flight = fit_flight(camera, times, track, hit, feet, overhead=overhead)
        seconds += time.process_time() - started
        if speed := flight.kmh:
            speeds.append(abs(speed / shot.speed - 1))
        inside = lands_inside(flight.impact, truth.ball(shot.time), shot.stroke == "serve")
        calls[truth.point.ending, "net" if flight.netted else "in" if inside else "out"] += 1
        if truth.point.ending != "net":
            miss = flight.impact[:2] - truth.point.bounces[-1].position
            misses.append(np.hypot(*miss))
            scores += list(np.abs(miss) / flight.impact_error[:2])
    print(f"Synthetic, {POINTS} last shots, {1000 * seconds / POINTS:.1f} ms a fit")
    print("  (truth, call):", dict(sorted(calls.items())))
    print("  landing error, median and 90th percentile:", np.percentile(misses, [50, 90]).round(2), "m")
    print(
        f"  {len(speeds)} have a speed; its error, median and 90th percentile:",
        np.percentile(speeds, [50, 90]).round(3),
    )
    print(f"  errors within two reported deviations: {np.mean(np.less(scores, 2)):.2f}")


def at_height(camera, pixel, z):
    """The point (x, y) at the height z that the pixel shows."""
    plane = camera.homography + np.outer(camera.matrix[:, 2], (0, 0, z))
    x, y, w = np.linalg.solve(plane, [*pixel, 1])
    return np.array([x, y]) / w


def returned_shots(path):
    """Times, pixels, the index of the bounce and whether it is a serve, for each hit, bounce, hit in a track."""
    rows = read_table(path, ["x_coordinate", "y_coordinate", "status"])
    pixels = np.array([[row.read(f"{axis}_coordinate", parse_number) for axis in "xy"] for row in rows], float)
    status = np.array([row.read("status", parse_number) or 0 for row in rows])
    events = np.flatnonzero((status > 0) & (status != np.r_[0, status[:-1]]))
    for hit, bounce, reply in zip(events, events[1:], events[2:]):
        if status[[hit, bounce, reply]].tolist() == [1, 2, 1]:
            tossed = hit == events[0] and hit >= 10 and abs(pixels[hit - 10, 0] - pixels[hit - 1, 0]) < 15
            yield np.arange(reply - hit) / FPS, pixels[hit:reply], bounce - hit, tossed


def real(data, match):
    video = open_video(data / f"tennis/clips/tracknet_{match}_clip1.mp4")
    camera = Camera.from_homography(find_court(next(video.pictures())).homography, video.size)
    rows = []
    for path in sorted((data / "tennis/tracks/tracknet").glob(f"{match}_*.csv")):
        for times, pixels, bounce, serve in returned_shots(path):
            x, y = at_height(camera, pixels[0], 2.7 if serve else 1.0)  # no players are labelled: guess from the ball
            feet, marked = (x, np.clip(y, -BASELINE - 3, BASELINE + 3)), at_height(camera, pixels[bounce], RADIUS)
            whole, cut = (
                fit_flight(camera, times[:stop], pixels[:stop], 0.0, feet, overhead=serve, feet_error=2.0)
                for stop in (len(times), max(bounce - 2, 8))
            )
            misses = [np.hypot(*(flight.impact[:2] - marked)) for flight in (whole, cut)]
            rows.append([*misses, whole.netted, abs(whole.time - times[bounce]) * FPS <= 1.5, whole.residual])
    whole, cut, netted, on_time, residual = np.transpose(rows)
    print(f"Real, {match}: {len(rows)} shots that bounced and were returned")
    print(f"  taken for a net: {netted.sum():.0f}; bounce within 1.5 frames of the label: {on_time.mean():.2f}")
    print("  distance from the labelled bounce, median and 90th percentile:", np.percentile(whole, [50, 90]).round(2))
    print("  the same, with the track cut three frames before the bounce:", np.percentile(cut, [50, 90]).round(2))
    print(f"  median residual: {np.median(residual):.1f} px")


if __name__ == "__main__":
    synthetic()
    if folder := os.environ.get("MINICOMM_DATA"):
        for match in "game1", "game10":
            real(Path(folder), match)

"""One camera and gravity place a shot in three dimensions, and say where it lands."""

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, RED, panels
from minicomm.tennis.geometry import BASELINE, NET_HEIGHT_AT_CENTRE
from minicomm.tennis.simulate import noisy_track, simulate_point
from minicomm.tennis.watch.flight import fit_flight
from minicomm.vision import transform

FPS = 30

rng = np.random.default_rng(1)
truth = simulate_point(rng, "out", shots=4, surface="clay")
shot, bounce = truth.point.shots[-1], truth.point.bounces[-1]
times, track = truth.frame_times(FPS), noisy_track(rng, truth, FPS)
track[np.abs(times - bounce.time) < 0.1] = np.nan  # the bounce itself is not seen
shown = (times > shot.time) & (times < bounce.time + 0.4)
times, track = times[shown], track[shown]

feet = truth.joints(shot.time)[shot.end == "far"]["hips"][0, :2] + rng.normal(0, 0.4, 2)
flight = fit_flight(truth.camera(times), times, track, shot.time, feet)
# The naive way: take the sighting nearest in time to the bounce, and suppose that the ball is on the ground.
nearest = np.where(np.isnan(track[:, 0]), np.inf, np.abs(times - bounce.time)).argmin()
naive = transform(np.linalg.inv(truth.camera(times[nearest]).homography).astype(float), track[nearest])

figure, (side, above) = panels("A shot's flight from its track (synthetic)", 1, 2, (5, 3.3))
fine = np.linspace(times[0], times[-1], 200)
side.plot(*truth.ball(fine).T[1:], color=ORANGE, linewidth=4, label="truth")
side.plot(*flight.at(fine).T[1:], color=BLUE, label="fit")
side.plot([-BASELINE, 0, 0, 0, BASELINE], [0, 0, NET_HEIGHT_AT_CENTRE, 0, 0], color=GREY, label="court and net")
side.set(title="From the side", xlabel="along the court (m)", ylabel="height (m)", ylim=(-0.1, 3.6))
side.legend(loc="upper center", ncols=3, columnspacing=0.8, handlelength=1.2)

above.axhline(np.copysign(BASELINE, bounce.position[1]), color=GREY, label="end of the court")
above.plot(*bounce.position, "o", color=ORANGE, markersize=10, label="truth")
error_x, error_y, _ = 2 * flight.impact_error
above.errorbar(flight.impact[0], flight.impact[1], error_y, error_x, ".", color=BLUE, label="fit, ±2 deviations")
above.plot(*naive, "x", color=RED, label="baseline: the\nnearest sighting")
above.set(title="The landing, from above", xlabel="across (m)", ylabel="along the court (m)")
above.axis("equal")
above.legend(loc="center left", fontsize="small")
results = {
    "landing error (m)": float(np.hypot(*(flight.impact[:2] - bounce.position))),
    "naive landing error (m)": float(np.hypot(*(naive - bounce.position))),
}

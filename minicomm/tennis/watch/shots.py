"""Who hit the ball, and when: three kinds of evidence, joined by the order of play.

At each frame and each end, the log odds of a shot add up what the ball's path says (events.py), whether the ball is
within the player's reach, and what his swing says (strokes.py). The peaks are the candidates, and order.py chooses
among them and the bounces. So a faint shot between two clear ones is kept, and a turn at the wrong end is not.
"""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from minicomm.arrays import Floats
from minicomm.tennis.point import End, Shot
from minicomm.tennis.watch.events import EventModel, SeenBall, find_peaks
from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, NEAR_HIT, Candidates, decode, in_turn
from minicomm.tennis.watch.strokes import StrokeModel, Tracks, cut_cube, stands_to_serve

FAINTEST = 0.004  # the least probability that the path gives a shot: it may be hidden, or outside the clip
WRONG_END, A_BOUNCE = 0.5, 0.03  # the shares of such turns that are this player's shot, as at the net or a half-volley
REACH, REACH_SPREAD = 1.25, 0.25  # player heights from the middle of his body to the ball, and how sharply that ends
AT_BODY = 3.5  # log odds for a turn with the ball at his body, from which the odds of reach fall
UNSEEN = 0.3  # seconds from the ball's nearest sighting, beyond which its place is only a guess
PEAK_FRAMES = 9
HOPELESS = -7.0  # log odds that no order of play makes up for
SWING_WEIGHT = 0.6  # below 1, since the swing's SVM has seen the ball too
SERVE = 4.5  # log odds for a clear serve
LAGS = 0.0, 0.03, 0.06  # seconds by which the turn may be seen after the contact; one frame alone is a poor judge
OPENING = 0.1  # seconds: clips are often trimmed to the serve, whose turn then cannot be seen
UNSEEN_TURN = -1.5  # the log odds that stand for that turn


def find_rallies(tracks: Tracks, steadied: Floats, events: EventModel, strokes: StrokeModel) -> list[list[Shot]]:
    """The shots of each rally, those at a dead ball included. `steadied` is the ball as a still camera would see it."""
    times, ball = tracks.times, SeenBall.of(tracks.times, steadied)
    if not len(ball.times):
        return []
    probabilities = events.probabilities(times, ball)
    hits = [hit for end in tracks.players for hit in _hits(tracks, ball, probabilities, strokes, end)]
    found = Candidates.of([*hits, *(peak for peak in find_peaks(times, ball, probabilities) if peak[1] == BOUNCE)])
    rallies = [rally[found.kinds[rally] != BOUNCE] for rally in found.rallies(decode(in_turn(events.order), found))]
    return [[_shot(tracks, strokes, found, j) for j in rally] for rally in rallies if len(rally)]


def _hits(tracks: Tracks, ball: SeenBall, p: Floats, strokes: StrokeModel, end: End) -> Iterator[tuple[float, ...]]:
    """A player's candidates, as `Candidates.of` takes them."""
    own, other = (NEAR_HIT, FAR_HIT) if end == "near" else (FAR_HIT, NEAR_HIT)
    turn = _logit(p[:, own] + WRONG_END * p[:, other] + A_BOUNCE * p[:, BOUNCE])
    odds = turn + _reach(tracks, end)
    for t in np.flatnonzero((odds == maximum_filter1d(odds, PEAK_FRAMES)) & (odds > HOPELESS)):
        time = tracks.times[t]
        cube, (_, row) = cut_cube(tracks, time, end), ball.at(time)
        total = odds[t] + SWING_WEIGHT * _logit(strokes.shot_probability(cube)) + AT_BODY
        if t >= 2:  # any sooner, and a ball already on its way would look the same
            yield time, own, total, row, False
        if not stands_to_serve(tracks.players[end], time):
            continue
        serve = np.mean([strokes.overarm_probability(cut_cube(tracks, time - lag, end)) for lag in LAGS])
        if serve > 0.5:
            unseen = max(UNSEEN_TURN - turn[t], 0) if time - tracks.times[0] < OPENING else 0
            yield time, own, total + unseen + SERVE * serve, row, True


def _logit(p: Floats | float) -> Floats:
    return np.asarray(np.log((p + FAINTEST) / (1 - p + FAINTEST)))


def _reach(tracks: Tracks, end: End) -> Floats:
    """Log odds at each frame: 0 with the ball at his body, falling gently to his reach and then steeply."""
    player, seen = tracks.players[end], ~np.isnan(tracks.ball[:, 0])
    ball = SeenBall(tracks.times[seen], tracks.ball[seen])
    distance = np.hypot(*(ball.at(tracks.times) - player.centres).T) / player.boxes[:, 3]
    odds = -(distance**2) / 2 - (np.maximum(distance - REACH, 0) / REACH_SPREAD) ** 2 / 2
    sure = (ball.waits(tracks.times).min(axis=1) <= UNSEEN) & player.seen
    return np.asarray(np.where(sure, odds, np.maximum(odds, -2) - 0.5))


def _shot(tracks: Tracks, strokes: StrokeModel, found: Candidates, j: int) -> Shot:
    end: End = "near" if found.kinds[j] == NEAR_HIT else "far"
    time = float(found.times[j])
    stroke = "serve" if found.serves[j] else strokes.stroke(cut_cube(tracks, time, end))
    return Shot(time, end, stroke, tuple(tracks.players[end].centres[tracks.times.searchsorted(time)].tolist()))

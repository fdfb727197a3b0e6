"""Who hit the ball, and when: three kinds of evidence, joined by the order of play.

At each frame and each end, the log odds of a shot add up what the ball's path says (`find_events`), whether the
ball is within the player's reach, and what his swing says (strokes.py). The peaks are the candidates. A rally is a
chain of them in which the ends alternate and only the first may be a serve; dynamic programming finds the best set.
So a faint shot between two clear ones is kept, and a clear turn of the ball at the wrong end is not.

>>> near, far = np.array([0, -12]), np.array([0, 12])
>>> shots = [(1, "near", near, 6, True), (2, "far", far, -3, False), (3, "near", near, 5, False)]
>>> [[shot.time for shot in rally] for rally in best_rallies([Candidate(*shot) for shot in shots])]
[[1, 2, 3]]
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from minicomm.tennis.point import End, Shot
from minicomm.tennis.watch.events import Events
from minicomm.tennis.watch.order import BOUNCE, FAR_HIT, NEAR_HIT
from minicomm.tennis.watch.strokes import StrokeModel, Tracks, stands_to_serve
from minicomm.vision.arrays import Floats

FAINTEST = 0.004  # the least probability that the path gives a shot: it may be hidden, or outside the clip
DECODED = 0.25  # the least probability of a hit that `find_events` keeps: the bounces around it vouch for a faint one
WRONG_END, A_BOUNCE = 0.5, 0.03  # the shares of such turns that are this player's shot, as at the net or a half-volley
REACH, REACH_SPREAD = 1.25, 0.25  # player heights from the middle of his body to the ball, and how sharply that ends
UNSEEN = 0.3  # seconds from the ball's nearest sighting, beyond which its place is only a guess
PEAK_FRAMES = 9
HOPELESS = -7.0  # log odds that no order of play makes up for
SWING_WEIGHT = 0.6  # below 1, since the swing's SVM has seen the ball too
SERVE = 4.5  # log odds for a clear serve
OPENING = 0.1  # seconds: clips are often trimmed to the serve, whose turn then cannot be seen
UNSEEN_TURN = -1.5  # the log odds that stand for that turn
NEW_RALLY = -1.0
REPLY = 3.0  # log odds for a shot in turn: most shots are answered
QUICKEST = 60.0  # metres a second, from one player to the other
USUAL_GAP, LONGEST_GAP = 2.2, 4.5  # seconds between shots; the odds fall from the first to the second, a very high lob


@dataclass(frozen=True)
class Candidate:
    time: float
    end: End
    position: Floats  # the player's feet, in metres
    log_odds: float
    serve: bool


class _Step(NamedTuple):
    score: float  # of all the shots so far
    before: int  # the shot before, or -1 if there is none
    replies: bool  # to that shot; otherwise this one opens a rally


def find_rallies(tracks: Tracks, events: Events, strokes: StrokeModel) -> list[list[Shot]]:
    """The shots of each rally, those at a dead ball included."""
    if np.isnan(tracks.ball).all():
        return []
    candidates = [candidate for end in tracks.players for candidate in _candidates(tracks, events, strokes, end)]
    return [[_shot(tracks, strokes, candidate) for candidate in rally] for rally in best_rallies(candidates)]


def _candidates(tracks: Tracks, events: Events, strokes: StrokeModel, end: End) -> list[Candidate]:
    player = tracks.players[end]
    own, other = (NEAR_HIT, FAR_HIT) if end == "near" else (FAR_HIT, NEAR_HIT)
    p = events.probabilities
    turn = p[:, own] + WRONG_END * p[:, other] + A_BOUNCE * p[:, BOUNCE]
    decoded = [hit for hit, hitter in zip(events.hits, events.ends) if hitter == end]
    turn[decoded] = np.maximum(turn[decoded], DECODED)
    odds = _logit(turn) + _reach(tracks, end)
    peaks = np.flatnonzero((odds == maximum_filter1d(odds, PEAK_FRAMES)) & (odds > HOPELESS))
    found = []
    for t in peaks:
        time, position = float(player.times[t]), player.positions[t]
        total = float(odds[t] + SWING_WEIGHT * _logit(strokes.shot_probability(tracks, time, end)))
        if t >= 2:  # any sooner, and a ball already on its way would look the same
            found.append(Candidate(time, end, position, total, serve=False))
        if not stands_to_serve(player, time):
            continue
        if (serve := strokes.stroke_probabilities(tracks, time, end, may_serve=True)["serve"]) > 0.5:
            unseen = max(UNSEEN_TURN - float(_logit(turn[t])), 0) if time - player.times[0] < OPENING else 0
            found.append(Candidate(time, end, position, total + unseen + SERVE * serve, serve=True))
    return found


def _logit(p: Floats | float) -> Floats:
    odds: Floats = np.log((p + FAINTEST) / (1 - p + FAINTEST))
    return odds


def _reach(tracks: Tracks, end: End) -> Floats:
    """Log odds at each frame: 0 with the ball at his body, falling gently to his reach and then steeply."""
    player, seen = tracks.players[end], ~np.isnan(tracks.ball[:, 0])
    ball = np.column_stack([np.interp(player.times, player.times[seen], column) for column in tracks.ball[seen].T])
    distance = np.hypot(*(ball - player.centres).T) / player.boxes[:, 3]
    odds = -(distance**2) / 2 - (np.maximum(distance - REACH, 0) / REACH_SPREAD) ** 2 / 2
    sure = maximum_filter1d(seen, 1 + 2 * round(UNSEEN * (len(seen) - 1) / np.ptp(player.times))) & player.seen
    return np.asarray(np.where(sure, odds, np.maximum(odds, -2) - 0.5))


def best_rallies(candidates: list[Candidate]) -> list[list[Candidate]]:
    """The chains with the highest sum of log odds, those of their steps included."""
    ordered = sorted(candidates, key=lambda candidate: candidate.time)
    best: list[_Step] = []  # for each candidate, the last step of the best rallies that end with it
    for j, shot in enumerate(ordered):
        steps = [_Step(NEW_RALLY, before=-1, replies=False)]
        for i, before in enumerate(ordered[:j]):
            if shot.time - before.time > (USUAL_GAP if shot.serve else LONGEST_GAP):
                steps.append(_Step(best[i].score + NEW_RALLY, i, replies=False))
            if shot.time - before.time <= LONGEST_GAP:
                steps.append(_Step(best[i].score + reply_odds(before, shot), i, replies=True))
        step = max(steps)
        best.append(step._replace(score=step.score + shot.log_odds))

    # Trace back from the best end. No shot at all scores 0.
    _, j = max([(0.0, -1), *((step.score, j) for j, step in enumerate(best))])
    rallies: list[list[Candidate]] = []
    answered = False
    while j >= 0:
        if not answered:  # so it is the last shot of its rally
            rallies.insert(0, [])
        rallies[0].insert(0, ordered[j])
        j, answered = best[j].before, best[j].replies
    return rallies


def reply_odds(before: Candidate, shot: Candidate) -> float:
    gap = shot.time - before.time
    if shot.serve or shot.end == before.end or gap < max(np.hypot(*(shot.position - before.position)) / QUICKEST, 0.3):
        return -np.inf
    return float(np.interp(gap, (USUAL_GAP, LONGEST_GAP), (REPLY, -2)))


def _shot(tracks: Tracks, strokes: StrokeModel, candidate: Candidate) -> Shot:
    time, end = candidate.time, candidate.end
    stroke = "serve" if candidate.serve else strokes.stroke(tracks, time, end, may_serve=False)
    x, y = tracks.players[end].centres[np.searchsorted(tracks.players[end].times, time)]
    return Shot(time, end, stroke, (float(x), float(y)), position=tuple(candidate.position.tolist()))

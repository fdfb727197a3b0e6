"""The track of one small, quick object among many false detections: layered data association.

Source: Yan, Christmas and Kittler (2008), "Layered data association using graph-theoretic formulation".

    T  frames                  positions  (T, K, 2)  candidates, NaN where a frame has fewer than K
    K  candidates in a frame   rewards    (T, K)     the log odds that each is the object
    S  tracklets               supports   (S, W)     the candidate that a tracklet takes in each frame of its window
    W  frames in a window

Three layers each keep what the one below cannot tell. Candidates that line up in three frames are seeds. Each seed
grows into a tracklet, a short parabola with the candidates that lie on it. The track is the best path through the
tracklets: it earns their candidates' rewards, and pays for each sudden turn and each fresh start.

>>> times = np.arange(20) / 25
>>> ball = np.column_stack([300 * times, 200 * np.abs(times - 0.4)])  # it bounces
>>> clutter = np.random.default_rng(0).uniform(0, 400, (20, 2))
>>> associate(times, np.stack([clutter, ball], axis=1), np.ones((20, 2))).chosen.tolist() == [1] * 20
True
"""

from dataclasses import dataclass, field

import numpy as np

from minicomm.arrays import Flags, Floats, Indices

NONE = -1
GROWTH = (2, 3, 5, 7, 7)  # frames on each side of the seed, step by step; a parabola holds for about half a second
HALF_WINDOW = GROWTH[-1]
ACROSS = 3.0  # pixels that a candidate may lie beside the parabola
ALONG = 0.4  # of a frame's motion that it may lie ahead or behind as well: converted video is unevenly timed
MAX_STEP = 90.0  # pixels a frame
STIFFNESS = 2.0  # frames⁴: a ridge on the acceleration, without which three noisy points bend the parabola wildly
QUICK = 8.0  # pixels a frame at which a support earns a whole extra unit: clutter seldom lines up at such a speed
TURN = 3.0  # the cost of passing between tracklets that share no candidate
PER_FRAME_UNSEEN = 0.25  # the cost of each frame of a gap
SPEED_UP = 1.3  # in a gap, the object may be this many times quicker than on either side
FRESH_START = 14.0  # the cost of beginning anywhere, which a stray tracklet cannot earn back
LONGEST_GAP = FRESH_START / PER_FRAME_UNSEEN  # frames: across a longer one, a fresh start is cheaper


@dataclass(frozen=True)
class Tracklets:
    frames: Indices  # (S, W), each window's frames, which may run past either end of the clip
    supports: Indices  # (S, W), NONE where the tracklet has no candidate
    speeds: Floats  # (S, W), pixels a frame


@dataclass(frozen=True)
class Association:
    chosen: Indices = field(repr=False)  # (T,), the track's candidate in each frame, or NONE
    pieces: Indices = field(repr=False)  # (T,), the unbroken piece that each is in; a fresh start begins one
    tracklets: Tracklets = field(repr=False)
    path: list[int]  # the tracklets that the track passes through
    score: float  # rewards less costs


def associate(times: Floats, positions: Floats, rewards: Floats) -> Association:
    """Choose at most one candidate in each frame. `times` rise, and need not be evenly spaced."""
    times, positions, rewards = (np.asarray(array, dtype=float) for array in (times, positions, rewards))
    if positions.shape != (*rewards.shape, 2) or rewards.shape[:1] != times.shape:
        raise ValueError(
            f"expected shapes (T,), (T, K, 2), (T, K), not {times.shape}, {positions.shape}, {rewards.shape}"
        )
    if not (np.diff(times) > 0).all():
        raise ValueError("expected times that rise from each frame to the next")
    clock = times / np.median(np.diff(times)) if len(times) > 1 else times  # in frames
    tracklets = grow(clock, positions, *seeds(clock, positions))
    path, fresh, score = best_path(tracklets, positions, rewards)
    chosen, pieces = np.full((2, len(times)), NONE)
    reached = NONE
    for s, piece in zip(path, np.cumsum(fresh[path]) - 1):
        new = (tracklets.frames[s] > reached) & (tracklets.supports[s] != NONE)
        chosen[tracklets.frames[s, new]] = tracklets.supports[s, new]
        pieces[tracklets.frames[s, new]] = piece
        reached = tracklets.frames[s, new][-1]
    return Association(chosen, pieces, tracklets, path, score)


def misfit(error: Floats, step: Floats) -> Floats:
    """An error's square as a share of what is allowed, across and along the motion in one frame. Above 1 is a miss."""
    speed = np.hypot(step[..., 0], step[..., 1]) + 1e-9
    along = (error[..., 0] * step[..., 0] + error[..., 1] * step[..., 1]) / speed
    across_squared = error[..., 0] ** 2 + error[..., 1] ** 2 - along**2
    share: Floats = (along / (ACROSS + ALONG * speed)) ** 2 + across_squared / (ACROSS + 0.02 * speed) ** 2
    return np.nan_to_num(share, nan=np.inf)


def seeds(clock: Floats, positions: Floats) -> tuple[Indices, Indices]:
    """Layer 1: the frames (S,) and candidates (S, 3) of triplets whose middle lies between the other two."""
    # Candidates i, j and k lie in the frames t, t + 1 and t + 2. First pair the outer two, then look between them.
    t, i, k = np.nonzero(np.linalg.norm(positions[:-2, :, None] - positions[2:, None], axis=3) < 2 * MAX_STEP)
    step = (positions[t + 2, k] - positions[t, i]) / (clock[t + 2] - clock[t])[:, None]
    between = positions[t, i] + step * (clock[t + 1] - clock[t])[:, None]
    pair, j = np.nonzero(misfit(positions[t + 1] - between[:, None], step[:, None]) < 1)
    return t[pair] + 1, np.column_stack([i[pair], j, k[pair]])


def grow(clock: Floats, positions: Floats, middles: Indices, triplets: Indices) -> Tracklets:
    """Layer 2: fit a parabola to each seed's supports, take the nearest candidates in a wider window, and repeat."""
    offsets = np.arange(-HALF_WINDOW, HALF_WINDOW + 1)
    frames = middles[:, None] + offsets
    t = frames.clip(0, len(clock) - 1)
    tau = clock[t] - clock[middles, None]
    A = np.stack([np.ones_like(tau), tau, tau**2], axis=2)  # the parabola is A @ coefficients
    supports = np.full(frames.shape, NONE)
    supports[:, HALF_WINDOW - 1 : HALF_WINDOW + 2] = triplets
    for reach in GROWTH:
        taken = (supports != NONE)[:, :, None]
        At = (A * taken).transpose(0, 2, 1)
        ridge = np.diag([1e-6, 1e-6, STIFFNESS])
        coefficients = np.linalg.solve(At @ A + ridge, At @ np.where(taken, positions[t, supports], 0))
        step = coefficients[:, None, 1] + 2 * tau[:, :, None] * coefficients[:, None, 2]
        misfits = misfit(positions[t] - (A @ coefficients)[:, :, None], step[:, :, None])
        fits = (misfits.min(axis=2, initial=np.inf) < 1) & (frames == t) & (np.abs(offsets) <= reach)
        supports = np.where(fits, misfits.argmin(axis=2), NONE)
    keep = (supports != NONE).sum(axis=1) >= 3
    return Tracklets(frames[keep], supports[keep], np.linalg.norm(step[keep], axis=2))


def best_path(tracklets: Tracklets, positions: Floats, rewards: Floats) -> tuple[list[int], Flags, float]:
    """Layer 3: the best path, which tracklets it would enter by a fresh start, and its score.

    Time orders the graph, so one sweep of dynamic programming finds it. A path that goes from tracklet i to j takes
    those of j's supports that come after i's last.
    """
    frames, supports, speeds = tracklets.frames, tracklets.supports, tracklets.speeds
    t, taken = frames.clip(0, len(rewards) - 1), supports != NONE
    rows, columns = np.arange(len(frames)), np.arange(frames.shape[1])

    # From each column of a window onwards, (S, W): what the tracklet earns, and the column of its next support.
    earned = np.where(taken, rewards[t, supports] + np.minimum(speeds / QUICK, 1), 0)
    earned_from = earned[:, ::-1].cumsum(axis=1)[:, ::-1]
    next_from = np.minimum.accumulate(np.where(taken, columns, columns[-1])[:, ::-1], axis=1)[:, ::-1]

    # Each tracklet's last support, (S,). The sweep takes the tracklets in the order in which they end.
    last = (taken * columns).argmax(axis=1)
    end_frame, end_support, end_speed = frames[rows, last], supports[rows, last], speeds[rows, last]
    order = np.argsort(end_frame, kind="stable")
    ends = end_frame[order]

    score = np.zeros(len(order) + 1)  # of the best path that ends with each tracklet; score[NONE] stays 0
    came_from, fresh = np.full(len(order), NONE), np.ones(len(order), bool)
    leader = [NONE]  # leader[k] has the highest score among the first k tracklets to end
    for j in order:
        # Either start afresh, after the best path that has ended before j begins...
        came_from[j] = leader[np.searchsorted(ends, frames[j, next_from[j, 0]])]
        score[j] = score[came_from[j]] + earned_from[j, 0] - FRESH_START

        # ...or go on from one of the tracklets i that ended lately, and enter j at the column w.
        first, stop = np.searchsorted(ends, [frames[j, 0] - LONGEST_GAP, end_frame[j]])
        i = order[first:stop]
        at_end = end_frame[i] - frames[j, 0]  # the column of j's window in which i ends, if not negative
        w = next_from[j, np.maximum(at_end + 1, 0)]
        gap = frames[j, w] - end_frame[i]
        distance = np.hypot(*(positions[t[j, w], supports[j, w]] - positions[end_frame[i], end_support[i]]).T)
        pace = SPEED_UP * np.maximum(end_speed[i], speeds[j, w]) + 2 * ACROSS
        within_reach = distance < np.minimum(pace * gap, 2 * MAX_STEP)
        shared = (at_end >= 0) & (supports[j, np.maximum(at_end, 0)] == end_support[i])
        cost = np.where(shared, 0, np.where(within_reach, TURN + PER_FRAME_UNSEEN * gap, FRESH_START))
        through = score[i] + earned_from[j, w] - cost
        if through.max(initial=-np.inf) > score[j]:
            best = through.argmax()
            came_from[j], score[j], fresh[j] = i[best], through[best], cost[best] >= FRESH_START
        leader.append(j if score[j] > score[leader[-1]] else leader[-1])

    path = [leader[-1]]
    while path[-1] != NONE:
        path.append(came_from[path[-1]])
    return [int(s) for s in reversed(path[:-1])], fresh, float(score[leader[-1]])

"""Which hand a player holds his racket in. The paper is told; here it is found from his groundstrokes.

The ball shows on which side of him a stroke is played. Each cube is mirrored so that this side is on the right, and an
SVM says from the swing alone whether it is a forehand. A forehand on his left, or a backhand on his right, speaks for a
left-hander. Mirroring makes every right-hander an example of both, so no left-hander need be labelled.
"""

from collections.abc import Sequence

import numpy as np

from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.tennis.point import End, Shot
from minicomm.tennis.watch.strokes import Tracks, cut_cube, describe
from minicomm.vision.arrays import Floats

C = 0.3
JITTER = (-0.06, -0.03, 0.0, 0.03, 0.06)  # seconds from the contact
LOG_ODDS = (
    2.3  # for each unit of the SVM's score; on matches left out the scores fit 2.8, but shots are not independent
)
COARSE = 6, 10, 10  # cells of the silhouette, along time, height and width


def left_evidence(model: LinearSVM, tracks: Tracks, shots: Sequence[Shot]) -> dict[End, float]:
    """Each player's log-likelihood ratio of left-handed to right-handed."""
    evidence: dict[End, float] = {"near": 0.0, "far": 0.0}
    for shot in filter(_is_groundstroke, shots):
        forehand = float(model.scores(_features(tracks, shot))[:, -1].mean())
        evidence[shot.end] -= LOG_ODDS * forehand * _side(tracks, shot)
    return evidence


def train_hand_model(examples: Sequence[tuple[Tracks, Sequence[Shot]]]) -> LinearSVM | None:
    """Learn from views with their labelled shots; None unless they hold both a forehand and a backhand."""
    strokes = [(tracks, shot) for tracks, shots in examples for shot in filter(_is_groundstroke, shots)]
    forehands = np.repeat([shot.stroke == "forehand" for _, shot in strokes], len(JITTER))
    if len(set(forehands)) < 2:
        return None
    return train_classifier(
        np.vstack([_features(*stroke) for stroke in strokes]), forehands, C=C, class_weight="balanced"
    )


def _is_groundstroke(shot: Shot) -> bool:
    return shot.stroke in ("forehand", "backhand")


def _side(tracks: Tracks, shot: Shot) -> int:
    """1 if the stroke is played on his own right, and -1 on his left."""
    return 1 if (shot.stroke == "forehand") == (tracks.hands.get(shot.end, "right") == "right") else -1


def _features(tracks: Tracks, shot: Shot) -> Floats:
    """A row for each jitter: HOG3D, his silhouette, and how far he stands towards the side of the stroke."""
    player, facing = tracks.players[shot.end], 1 if shot.end == "near" else -1
    across = np.interp(shot.time, player.times, player.positions[:, 0]) * facing * _side(tracks, shot)
    rows = []
    for offset in JITTER:
        cube = cut_cube(tracks, shot.time + offset, shot.end)
        cube = cube if shot.stroke == "forehand" else cube.mirrored()
        blocks = [size for whole, cells in zip(cube.pictures.shape, COARSE) for size in (cells, whole // cells)]
        silhouette = cube.pictures.reshape(blocks).mean(axis=(1, 3, 5)).ravel()
        swing = np.concatenate([describe(cube), 6 * silhouette / (np.linalg.norm(silhouette) + 1e-9)])
        rows.append(np.concatenate([swing, 0.7 * facing * swing, [np.tanh(across / 2)]]))  # the ends may differ
    return np.array(rows)

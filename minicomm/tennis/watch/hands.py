"""Which hand a player holds his racket in. The paper is told; here it is found from his serves and groundstrokes.

The ball shows on which side of him a stroke is played. Each cube is mirrored so that this side is on the right, and an
SVM says from the swing alone whether it is a forehand. A forehand on his left, or a backhand on his right, speaks for a
left-hander. A second SVM tells a right-hander's serve from its mirror image. Mirroring makes every right-hander an
example of both, so no left-hander need be labelled, and neither hand is favoured.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import shift

from minicomm.arrays import Floats
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.tennis.point import End, Shot
from minicomm.tennis.watch.strokes import Cube, Tracks, by_end, cut_cube, describe

C = 0.3
JITTER = (-0.06, -0.03, 0.0, 0.03, 0.06)  # seconds from the contact
STROKE_ODDS, SERVE_ODDS = 2.3, 5.0  # log odds for each unit of the SVMs' scores, as they fit matches left out
ONE_STROKE = 1.2  # log odds at most: a lunge or a block can look like anything, so one stroke settles nothing
COARSE = 6, 2, 10, 4, 10, 4  # along time, height and width: the cells of the silhouette, and the size of each
FAINT = 4  # the root of a difference from the background that is only noise


class HandModel(NamedTuple):
    forehand: LinearSVM
    serve: LinearSVM


def left_evidence(model: HandModel, tracks: Tracks, shots: Sequence[Shot]) -> dict[End, float]:
    """Each player's log-likelihood ratio of left-handed to right-handed."""
    evidence: dict[End, float] = {"near": 0.0, "far": 0.0}
    for shot in shots:
        if shot.stroke == "serve":
            assumed = SERVE_ODDS * model.serve.scores(_serve_features(tracks, shot))[:, -1].mean()
        elif shot.stroke in ("forehand", "backhand"):
            forehand = STROKE_ODDS * model.forehand.scores(_stroke_features(tracks, shot))[:, -1].mean()
            assumed = np.clip(forehand if shot.stroke == "forehand" else -forehand, -ONE_STROKE, ONE_STROKE)
        else:
            continue
        evidence[shot.end] += float(assumed if tracks.hands.get(shot.end) == "left" else -assumed)
    return evidence


def train_hand_model(examples: Sequence[tuple[Tracks, Sequence[Shot]]], otherwise: HandModel) -> HandModel:
    """Learn from views with their labelled shots. Without serves, or both strokes, that SVM is `otherwise`'s."""
    shots = [(tracks, shot) for tracks, shots in examples for shot in shots]
    forehand, serve = otherwise
    strokes = [(tracks, shot) for tracks, shot in shots if shot.stroke in ("forehand", "backhand")]
    forehands = np.repeat([shot.stroke == "forehand" for _, shot in strokes], len(JITTER))
    if len(set(forehands)) == 2:
        forehand = train_classifier(np.vstack([_stroke_features(*each) for each in strokes]), forehands, C, "balanced")
    if serves := [_serve_features(tracks, shot) for tracks, shot in shots if shot.stroke == "serve"]:
        X = np.vstack(serves)
        serve = train_classifier(np.vstack([X, -X]), np.repeat([True, False], len(X)), C)
    return HandModel(forehand, serve)


def _serve_features(tracks: Tracks, shot: Shot) -> Floats:
    """A row for each jitter: the swing less its mirror image, so that a mirrored serve has the opposite score."""
    cubes = [cut_cube(tracks, shot.time + offset, shot.end).without_ball() for offset in JITTER]
    return np.array([_swing(cube) - _swing(cube.mirrored()) for cube in cubes])


def _stroke_features(tracks: Tracks, shot: Shot) -> Floats:
    """A row for each jitter: the swing, and how far he stands towards the side of the stroke."""
    player, forehand = tracks.players[shot.end], shot.stroke == "forehand"
    side = 1 if forehand == (tracks.hands.get(shot.end, "right") == "right") else -1
    across = np.interp(shot.time, player.times, player.positions[:, 0]) * side * (1 if shot.end == "near" else -1)
    cubes = [cut_cube(tracks, shot.time + offset, shot.end) for offset in JITTER]
    return np.array([[*_swing(cube if forehand else cube.mirrored()), np.tanh(across / 2)] for cube in cubes])


def _swing(cube: Cube) -> Floats:
    """HOG3D and his silhouette. He is centred first, or an SVM would learn on which side the tracker's box errs."""
    width = cube.pictures.shape[2]
    columns = (np.maximum(cube.pictures - FAINT, 0) ** 2).sum(axis=(0, 1)) * np.hanning(width)
    off_centre = columns @ (np.arange(width) - (width - 1) / 2) / (columns.sum() + 1e-9)
    centred = replace(cube, pictures=shift(cube.pictures, (0, 0, -off_centre), order=1, mode="nearest"))
    silhouette = centred.pictures.reshape(COARSE).mean(axis=(1, 3, 5)).ravel()
    return by_end(np.r_[describe(centred), 6 * silhouette / (np.linalg.norm(silhouette) + 1e-9)], cube.end)

"""The tennis paper (Yan, Mikolajczyk and Kittler 2016) from the textbook modules: see a clip, then learn to tell it.

Borrowed from the tuned side: the bundled samples and the court's measures; and the ball's events, which give the
clip's attributes and the place where the player starts. Everything else is here, or in this folder.
"""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from scipy.ndimage import white_tophat

from minicomm.tennis.geometry import BASELINE, DOUBLES, SERVICE_LINE, SINGLES
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import words
from minicomm.tennis.tell.features import raw_features
from minicomm.tennis.tell.table import PointRow
from minicomm.textbook import embedding_loss, kcf
from minicomm.textbook.cca import fit_cca
from minicomm.textbook.homography import transform
from minicomm.textbook.hough import hough_lines
from minicomm.textbook.ransac import Consensus, ransac_homography
from minicomm.textbook.ssvm import train_ssvm
from minicomm.textbook.viterbi import viterbi

ALONG = -DOUBLES, -SINGLES, SINGLES, DOUBLES  # metres: the x of each sideline, from the left
ACROSS = BASELINE, SERVICE_LINE, -SERVICE_LINE, -BASELINE  # and the y of each line across it, from the far end
LENGTH = 3  # clauses in a commentary; a shorter one ends in empty ones

Commentator = Callable[[Attributes], str]


class Commentators(NamedTuple):
    lstm: Commentator
    ssvm: Commentator


def find_court(grey: np.ndarray) -> Consensus:
    """From metres on the court to pixels: pair the crossings of the lines found with the court's, in their order."""
    rho, theta, _, _ = hough_lines(
        white_tophat(grey, (9, 9)) > 0.3, count=10
    )  # eight long lines, and the net's two halves
    lines = np.column_stack([np.cos(theta), np.sin(theta), -rho])  # homogeneous: line . (x, y, 1) = 0
    level, (y, x) = np.abs(theta - np.pi / 2) < 0.2, np.divide(grey.shape, 2)
    across = sorted(lines[level], key=lambda line: -(line[0] * x + line[2]) / line[1])
    along = sorted(lines[~level], key=lambda line: -(line[1] * y + line[2]) / line[0])
    court, pixels = [], []
    for (X, line), (k, Y), skip in product(zip(ALONG, along), enumerate(ACROSS), (0, 1, 2)):
        u, v, w = np.cross(line, across[k + skip])  # the net's lines upset the order, so let RANSAC choose
        court.append((X, Y))
        pixels.append((u / w, v / w))
    return ransac_homography(np.array(court), np.array(pixels), 6.0, np.random.default_rng(0))


def follow_player(frames: np.ndarray, centre: np.ndarray, size: np.ndarray, H: np.ndarray) -> np.ndarray:
    """The player's feet in each frame, in metres on the court."""
    return transform(np.linalg.inv(H), kcf.track(frames, centre, size).centres + [0, size[1] / 2])


def train_commentators(rows: list[PointRow]) -> Commentators:
    """Both of the paper's models, on commentaries of at most LENGTH clauses. A whole clause is one token."""
    clauses = ["", *sorted({clause for row in rows for clause in row.clauses})]
    sequences = [[clauses.index(clause) for clause in row.clauses] for row in rows]

    def x_of(attributes: Attributes) -> np.ndarray:
        return np.append(np.nan_to_num(raw_features(attributes, "full")), 1)

    def text(tokens: list[int]) -> str:
        return ", ".join(clauses[token] for token in tokens if token)

    # Embed each clause's bag of words by CCA with the attributes: clauses that tell like points come out near.
    X, vocabulary = np.array([x_of(row.attributes) for row in rows]), sorted({*words(" ".join(clauses))})
    bags = np.array([[word in words(clause) for word in vocabulary] for clause in clauses], dtype=float)
    points, tokens = np.array([(i, token) for i, sequence in enumerate(sequences) for token in sequence]).T
    Z = bags @ fit_cca(bags[tokens], X[points], k=16, ridge=0.01).A
    Z[1:] /= np.linalg.norm(Z[1:], axis=1, keepdims=True)
    captioner = embedding_loss.train_captioner(X, sequences, Z, np.random.default_rng(0), epochs=40)

    # The structured SVM scores each clause against x, at its position, and against the clause before it.
    def phi(x: np.ndarray, y: list[int]) -> np.ndarray:
        return np.append([np.outer(x, Z[token]) for token in y], sum(np.outer(Z[a], Z[b]) for a, b in pairwise(y)))

    def decode(w: np.ndarray, x: np.ndarray, y_true: list[int] | None = None) -> list[int]:
        Wx, Wz = np.split(w, [-(Z.shape[1] ** 2)])
        unary = x @ Wx.reshape(LENGTH, len(x), -1) @ Z.T
        losses = ((Z[y_true, None] - Z) ** 2).sum(axis=2) if y_true else 0  # they add up by position, as Viterbi needs
        return viterbi(unary + losses, Z @ Wz.reshape(Z.shape[1], -1) @ Z.T).labels

    padded = [sequence + [0] * (LENGTH - len(sequence)) for sequence in sequences]
    w = train_ssvm(list(X), padded, phi, lambda a, b: ((Z[a] - Z[b]) ** 2).sum(), decode, C=100, tolerance=0.1).w
    return Commentators(
        lambda attributes: text(embedding_loss.generate(captioner, x_of(attributes), Z, LENGTH)),
        lambda attributes: text(decode(w, x_of(attributes))),
    )

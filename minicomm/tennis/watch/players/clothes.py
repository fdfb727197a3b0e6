"""What a player wears, by which he is known again at the other end of the court."""

import numpy as np

from minicomm.files.video import Frame
from minicomm.tennis.watch.players.tracking import PlayerTrack
from minicomm.vision.arrays import Floats

EVERY = 6  # frames
SHIRT, SHORTS = np.linspace(-0.28, -0.1, 5), np.linspace(0.02, 0.14, 5)  # player heights below the middle of his box
ACROSS = np.linspace(-0.06, 0.06, 5)  # player heights: well inside the body, so that the court is left out


def clothes(frames: list[Frame], player: PlayerTrack) -> Floats:
    """(T, 6): the median luma, blueness and redness of his shirt and of his shorts; NaN in the frames passed over."""
    colours = np.full((len(frames), 6), np.nan)
    for t in np.flatnonzero(player.seen)[::EVERY]:
        (x, y, _, height), frame = player.boxes[t], frames[t]
        rows = (y + height * np.array([SHIRT, SHORTS])).clip(0, frame.luma.shape[0] - 1).astype(int)[..., None]
        columns = (x + height * ACROSS).clip(0, frame.luma.shape[1] - 1).astype(int)
        planes = np.stack([frame.luma[rows, columns], *frame.chroma[:, rows // 2, columns // 2]], axis=1)
        colours[t] = np.median(planes, axis=(2, 3)).ravel()
    return colours

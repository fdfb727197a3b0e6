"""What was seen in the frames of one point: all that an overlay draws."""

from dataclasses import dataclass, field

from minicomm.files.subtitles import Caption
from minicomm.tennis.point import Point
from minicomm.vision.arrays import Floats


@dataclass(frozen=True)
class Scene:
    """Pixels are the clip's own, and NaN stands for unseen. The T frames need not come at the clip's rate."""

    times: Floats = field(repr=False)  # (T,) seconds from the clip's start, rising
    courts: Floats = field(repr=False)  # (T, 3, 3) from metres on the ground to pixels
    boxes: Floats = field(repr=False)  # (T, 2, 4) the near player, then the far one: left, top, right, bottom
    ball: Floats = field(repr=False)  # (T, 2)
    point: Point
    captions: tuple[Caption, ...] = ()

    def __post_init__(self) -> None:
        frames, shapes = len(self.times), (self.courts.shape, self.boxes.shape, self.ball.shape)
        if not frames or shapes != ((frames, 3, 3), (frames, 2, 4), (frames, 2)):
            raise ValueError(f"expected courts (T, 3, 3), boxes (T, 2, 4), ball (T, 2) for T = {frames}, not {shapes}")


@dataclass(frozen=True)
class Finding:
    """What was found in T frames that gave no point: a court with players and candidates, or mere lines."""

    times: Floats = field(repr=False)  # (T,)
    homographies: Floats = field(repr=False)  # (T, 3, 3) from the plane of the lines to the clip's pixels
    lines: Floats = field(repr=False)  # (L, 2 ends, 2)
    boxes: Floats | None = field(default=None, repr=False)  # (T, 2, 4), as in a Scene
    candidates: Floats | None = field(default=None, repr=False)  # (T, K, 2), what may be the ball

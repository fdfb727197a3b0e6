"""What watching gives out, in the video's own pixels and at its own rate: a point, or why there was none."""

from dataclasses import dataclass, field, replace

import numpy as np

from minicomm.arrays import Floats, Indices
from minicomm.files.subtitles import Caption
from minicomm.files.video import Video
from minicomm.tennis.geometry import LINES
from minicomm.tennis.point import Point
from minicomm.tennis.watch.background import View, working_format
from minicomm.tennis.watch.ball import positions_at
from minicomm.tennis.watch.court import MIN_SUPPORT, NoCourt
from minicomm.tennis.watch.detections import Detections
from minicomm.tennis.watch.players import is_doubles
from minicomm.vision.homography import enlargement, transform

MIN_FPS = 10  # at fewer frames a second, a ball's flight from a hit to its bounce shows in too few to be linked
SHORT = 1.5  # seconds: about the least that shows a swing and the ball's flight after it


@dataclass(frozen=True)
class Scene:
    """All that an overlay draws of one point, in T frames at any rate. Pixels are the clip's; NaN is unseen."""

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


@dataclass(frozen=True)
class Watched:
    """One point, in the pixels and at the frame rate of the video."""

    scene: Scene
    warnings: tuple[str, ...]
    clothes: Floats | None = field(default=None, repr=False)  # (2, 6), the near player's and the far one's


class Refusal(ValueError):
    """A clip that shows no point. `findings` are for an overlay to draw."""

    def __init__(self, message: str, findings: tuple[Finding, ...] = ()) -> None:
        super().__init__(message)
        self.findings = findings


def as_shown(point: Point, span: tuple[float, float], detections: Detections, ball: Floats, video: Video) -> Watched:
    """A point between the seconds of `span`. `ball` (T, 2) is in each frame of the detections."""
    during = (detections.times >= span[0]) & (detections.times <= span[1])
    worn = [player.clothes[during & np.isfinite(player.clothes[:, 0])] for player in detections.players.values()]
    clothes = np.array([np.median(colours, axis=0) if len(colours) else np.full(6, np.nan) for colours in worn])
    in_play = (detections.times >= point.shots[0].time) & (detections.times <= point.decided)
    doubts = {
        "this looks like doubles; one player at each end is followed, and the singles lines are used": (
            is_doubles(detections.players)
        ),
        "the ball was lost for much of the point, so shots may be missing": np.isnan(ball[in_play]).mean() > 0.5,
        "how the point ended was not seen clearly, and its last shots may be missing": point.ending == "unknown",
        "the last bounce is a close call": point.attributes.close_call,
    }
    warnings = *detections.warnings, *point.warnings, *(text for text, holds in doubts.items() if holds)
    return Watched(_scene(point, span, detections, ball, video), warnings, clothes)


def _scene(point: Point, span: tuple[float, float], detections: Detections, ball: Floats, video: Video) -> Scene:
    shown, to_video = _in_video(detections.numbers, video)
    start, end = np.interp(span, detections.times, shown)
    times = np.arange(round(start * video.fps), round(end * video.fps) + 1) / video.fps
    on_show = (np.searchsorted(shown, times + 1e-6) - 1).clip(0)
    repeat = np.diff(detections.numbers, append=detections.numbers[-1])[on_show] > 1  # which shows the same ball
    filmed = np.where(repeat, detections.times[on_show], np.interp(times, shown, detections.times))

    boxes = _boxes(detections, to_video)[on_show]
    ball = transform(to_video, positions_at(filmed, detections.times, ball))
    shots = tuple(replace(shot, player=tuple(transform(to_video, shot.player).tolist())) for shot in point.shots)
    return Scene(times, to_video @ detections.courts[on_show], boxes, ball, replace(point, shots=shots))


def _in_video(numbers: Indices, video: Video) -> tuple[Floats, Floats]:
    """The seconds at which these frames are shown, and the homography from the working size to the video's own."""
    size, fps = working_format(video)
    return numbers / fps, enlargement(*np.divide(video.size, size))


def _boxes(detections: Detections, to_video: Floats) -> Floats:
    """(T, 2, 4): the near and the far player's left, top, right and bottom in the video's pixels; NaN if unseen."""
    bodies = np.stack([np.where(each.seen[:, None], each.boxes, np.nan) for each in detections.players.values()], 1)
    return np.dstack([transform(to_video, bodies[..., :2] + side * bodies[..., 2:]) for side in (-0.5, 0.5)])


def frame_rate(times: Floats) -> float:
    """Distinct frames a second."""
    return round(float(1 / np.median(np.diff(times))), 1) if len(times) > 1 else np.inf


@dataclass
class Log:
    """What watching a video has met since its last point."""

    video: Video
    damage: list[str] = field(default_factory=list)  # to the file
    findings: list[Finding] = field(default_factory=list)
    no_court: list[NoCourt] = field(default_factory=list)
    warnings: tuple[str, ...] = ()  # about the last court

    def add_lines(self, view: View, why: NoCourt) -> None:
        shown, to_video = _in_video(view.numbers, self.video)
        self.findings.append(Finding(shown, to_video @ view.to_frames(np.eye(3)), why.lines))
        self.no_court.append(why.with_traceback(None))  # which would keep the frames in memory

    def add_court(self, found: Detections) -> None:
        shown, to_video = _in_video(found.numbers, self.video)
        candidates = transform(to_video, found.candidates.positions)
        self.findings.append(Finding(shown, to_video @ found.courts, LINES, _boxes(found, to_video), candidates))
        self.warnings = found.warnings

    def clear(self) -> None:
        for entries in self.damage, self.findings, self.no_court:
            entries.clear()

    def refusal(self) -> Refusal:
        courts = [finding.times for finding in self.findings if finding.boxes is not None]
        seconds, rate = sum(map(np.ptp, courts)), min(self.video.fps, max(map(frame_rate, courts), default=np.inf))
        likeliest = max(self.no_court, key=lambda why: why.support, default=None)
        if rate < MIN_FPS:
            cause = f"{rate:.3g} frames a second is too few to follow a ball; {MIN_FPS} are needed"
            cause += ", not counting repeats" if rate < self.video.fps else ""
        elif likeliest and (not courts or (likeliest.support >= MIN_SUPPORT and seconds < SHORT)):
            cause = str(likeliest)
        elif seconds < SHORT:
            cause = f"no shots seen: the clip is too short, with {seconds:.1f} s of moving pictures of a court"
        else:
            cause = "no shots seen on the court"
        return Refusal(f"{self.video.path}: {'; '.join([cause, *self.warnings, *self.damage])}", tuple(self.findings))

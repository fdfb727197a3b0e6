"""Why a clip gave no point, and what was found in it all the same."""

from dataclasses import dataclass, field

import numpy as np

from minicomm.files.video import Video
from minicomm.tennis.geometry import LINES
from minicomm.tennis.scene import Finding
from minicomm.tennis.watch.background import View, working_format
from minicomm.tennis.watch.court.detection import MIN_SUPPORT, NoCourt
from minicomm.tennis.watch.detections import Detections
from minicomm.vision.homography import enlargement, transform

MIN_FPS = 10  # at fewer frames a second, a ball's flight from a hit to its bounce shows in too few to be linked
SHORT = 1.5  # seconds: about the least that shows a swing and the ball's flight after it


class Refusal(ValueError):
    """A clip that shows no point. `findings` are for an overlay to draw."""

    def __init__(self, message: str, findings: tuple[Finding, ...] = ()) -> None:
        super().__init__(message)
        self.findings = findings


@dataclass
class Log:
    """What watching a video has met since its last point."""

    video: Video
    damage: list[str] = field(default_factory=list)  # to the file
    findings: list[Finding] = field(default_factory=list)
    no_court: list[NoCourt] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)  # of each view of a court, in distinct frames a second
    seconds: float = 0.0  # for which a court was in view
    warnings: tuple[str, ...] = ()  # about the last court

    def add_lines(self, view: View, why: NoCourt) -> None:
        size, fps = working_format(self.video)
        to_video = enlargement(*np.divide(self.video.size, size)) @ np.linalg.inv(view.to_mosaic)
        self.findings.append(Finding(view.numbers / fps, to_video, why.lines))
        self.no_court.append(why.with_traceback(None))  # which would keep the frames in memory

    def add_court(self, found: Detections) -> None:
        size, fps = working_format(self.video)
        to_video = enlargement(*np.divide(self.video.size, size))
        boxes, candidates = found.boxes_in(to_video), transform(to_video, found.candidates.positions)
        self.findings.append(Finding(found.numbers / fps, to_video @ found.courts, LINES, boxes, candidates))
        self.rates.append(round(fps / np.median(np.diff(found.numbers)), 1) if len(found.numbers) > 1 else fps)
        self.seconds, self.warnings = self.seconds + np.ptp(found.times), found.warnings

    def clear(self) -> None:
        for entries in self.damage, self.findings, self.no_court:
            entries.clear()

    def refusal(self) -> Refusal:
        likeliest = max(self.no_court, key=lambda why: why.support, default=None)
        if (rate := min(self.video.fps, max(self.rates, default=np.inf))) < MIN_FPS:
            cause = f"{rate:.3g} frames a second is too few to follow a ball; {MIN_FPS} are needed"
            cause += ", not counting repeats" * bool(rate < self.video.fps)
        elif likeliest and (not self.rates or (likeliest.support >= MIN_SUPPORT and self.seconds < SHORT)):
            cause = str(likeliest)
        elif self.seconds < SHORT:
            cause = f"no shots seen: the clip is too short, with {self.seconds:.1f} s of moving pictures of a court"
        else:
            cause = "no shots seen on the court"
        return Refusal(f"{self.video.path}: {'; '.join([cause, *self.warnings, *self.damage])}", tuple(self.findings))

"""Watching joined to telling: a clip or a table of points goes in, and a commentary comes out for each point."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from minicomm.files.subtitles import Caption
from minicomm.files.text import SPREADSHEET_SUFFIXES
from minicomm.files.video import Video, open_video
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.point import OTHER_END, Attributes, End, Hand
from minicomm.tennis.tell import Commentator, load_commentator, name_players, read_points, wording
from minicomm.tennis.watch.events import RATES
from minicomm.tennis.watch.match import MatchPoint, MatchScore, follow_match
from minicomm.tennis.watch.model import VisionModel, load_vision_model
from minicomm.tennis.watch.pipeline import watch
from minicomm.tennis.watch.results import Scene

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", *SPREADSHEET_SUFFIXES)  # if only to be refused as tables
MIN_SIDE = 100  # pixels; a court's lines have vanished well before that
MAX_ASPECT = 6  # long side over short; a phone's or a cinema's picture is under 3
MIN_FPS, MAX_FPS = RATES  # those at which hits and bounces can be found
READING_TIME = 0.7  # seconds that a clause needs
LEAST_SHOWN = 0.2  # seconds for which any caption is shown
UNNAMED = ("Player A", "Player B")  # P1 and P2 will not do, since they change with the serve


@dataclass(frozen=True)
class Options:
    """How to commentate. The models that are left out are those that come with minicomm."""

    commentator: Commentator | None = None
    vision: VisionModel | None = None
    players: tuple[str, str] | None = None  # the first point's server and receiver; with no serve, the near one first
    near_hand: Hand | None = None  # in the first point; a hand that is not given is found from the pictures
    far_hand: Hand | None = None
    seed: int | None = None  # varies the wording; without it, the same point always gets the same words
    folder_fps: float = 30.0  # the rate of a folder of frames
    score: str | None = None  # before the first point, with its server first: "6-4 3-2 30-15"
    grounded: bool = True  # false turns constrained decoding off, as in the paper
    methods: Methods = DEFAULT

    def __post_init__(self) -> None:
        for name, hand in (("near_hand", self.near_hand), ("far_hand", self.far_hand)):
            if hand not in ("left", "right", None):
                raise ValueError(f"expected {name} to be 'left' or 'right', but got {hand!r}")
        if self.players is not None:
            names = {name.strip() for name in self.players if isinstance(name, str)} - {""}
            if isinstance(self.players, str) or not len(self.players) == len(names) == 2:
                raise ValueError(f"expected two different names for the players, but got {self.players!r}")
            if any(re.search(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]", name) for name in names):
                raise ValueError(f"expected names without escape codes or control characters, but got {self.players!r}")
        for model, kind in ((self.commentator, Commentator), (self.vision, VisionModel), (self.methods, Methods)):
            if model is not None and not isinstance(model, kind):
                raise ValueError(f"expected a loaded {kind.__name__}, but got {model!r:.80}")
        if self.score is not None:
            MatchScore.parse(self.score)
        if not MIN_FPS <= self.folder_fps <= MAX_FPS:
            raise ValueError(f"expected {MIN_FPS} to {MAX_FPS} frames a second, but got {self.folder_fps:g}")


@dataclass(frozen=True)
class Commentary:
    """One point's words, and what they rest on. A table's row has no `size` or `scene`."""

    input: str
    text: str
    attributes: Attributes
    warnings: tuple[str, ...] = ()
    size: tuple[int, int] | None = None
    scene: Scene | None = field(default=None, repr=False)
    names: Mapping[End, str] = field(default_factory=dict, hash=False)  # of the player at each end
    winner: str | None = None  # one of the names
    replay_of: int | None = None  # the number of the input's commentary that this one repeats, from 0
    score: str | None = None  # after the point
    fault: Scene | None = field(default=None, repr=False)  # the first serve, if the point began with the second

    @property
    def ending(self) -> str | None:
        """The point's, or "fault" for a missed serve that no second serve followed."""
        if not self.scene:
            return None
        return "fault" if self.scene.point.is_fault and not self.fault else self.scene.point.ending

    @property
    def clock(self) -> str:
        """When its first shot is played, as minutes and seconds."""
        minutes, seconds = divmod(round(self.scene.point.shots[0].time) if self.scene else 0, 60)
        return f"{minutes}:{seconds:02}"

    def record(self) -> dict[str, Any]:
        """As `minicomm tennis commentate --json` prints it."""
        record: dict[str, Any] = {"input": self.input, "commentary": self.text, "attributes": asdict(self.attributes)}
        if scene := self.scene:
            ball = np.column_stack([scene.times, scene.ball.round(1)])
            record |= {"size": self.size, "start": scene.times[0], "end": scene.times[-1], "ending": self.ending}
            record |= {"miss": scene.point.miss, "winner": self.winner, "names": dict(self.names)}
            record |= {"hands": dict(scene.point.hands), "replay_of": self.replay_of, "score": self.score}
            record |= {"shots": list(map(asdict, scene.point.shots)), "bounces": list(map(asdict, scene.point.bounces))}
            record |= {"ball": ball[~np.isnan(ball[:, 1])].tolist(), "warnings": self.warnings}
        return {key: _rounded(value) for key, value in record.items()}


@dataclass(frozen=True)
class Failure:
    """Why an input gave no commentary, or no more."""

    input: str
    error: Exception


def commentate(source: str | Path, options: Options | None = None) -> Iterator[Commentary]:
    """The commentary of each point in a clip, a folder of frames or a points table.

    Raises ValueError or OSError if the source cannot be read, or shows no point; RuntimeError if the fault is ours.
    """
    options = options or Options()
    commentator = options.commentator or load_commentator()
    rng = None if options.seed is None else np.random.default_rng(options.seed)
    if is_table(source):
        for row in read_points(source):
            clauses = commentator.clauses(row.attributes, rng, options.grounded, options.methods)
            yield Commentary(str(source), wording(clauses, row.attributes, options.players), row.attributes)
        return

    video = open_video(source, options.folder_fps)
    for number, point in enumerate(_follow(video, options)):
        attributes, first = replace(point.scene.point.attributes, faults=point.faults), point.scene.point.first_end
        clauses = commentator.clauses(attributes, rng, options.grounded, options.methods)
        names = {end: (options.players or UNNAMED)[player] for end, player in point.players.items()}
        in_order = options.players and (names[first], names[OTHER_END[first]])
        warnings = point.warnings
        if options.players and not number and not attributes.serve_seen:
            warnings += (f"no serve is seen, so {options.players[0]} is taken to be the near player",)
        fault, scene = _captioned(point, [name_players(clause, attributes, in_order) for clause in clauses])
        yield Commentary(
            str(source),
            wording(clauses, attributes, in_order),
            attributes,
            warnings,
            video.size,
            scene,
            names,
            winner=names[point.winner] if point.winner else None,
            replay_of=point.replay_of,
            score=str(point.score) if point.score else None,
            fault=fault,
        )


def commentate_many(
    sources: Iterable[str | Path], options: Options | None = None, executor: Executor | None = None
) -> Iterator[Commentary | Failure]:
    """The commentaries of all the sources, in order. One that fails gives a Failure, and the rest go on.

    With an `executor`, such as a pool of processes or a Dask client's, the sources are shared out among its workers.
    """
    if isinstance(sources, str | Path):
        raise ValueError("expected a list of sources, but got one path; put it in a list")
    options = options or Options()
    if executor is None:
        for source in sources:
            yield from _guarded(source, options)
        return
    jobs = [(source, executor.submit(_listed, source, options)) for source in sources]
    try:
        for source, job in jobs:
            if isinstance(error := job.exception(), Exception):  # such as a worker that ran out of memory
                yield Failure(str(source), error)
                continue
            results, process, usage = job.result()
            if process != os.getpid():  # a thread has counted in our own `methods`
                for own, (calls, seconds) in zip(options.methods.user_functions(), usage):
                    own.calls, own.seconds = own.calls + calls, own.seconds + seconds
            yield from results
    finally:
        for _, job in jobs:
            job.cancel()


def is_table(source: str | Path) -> bool:
    return Path(source).suffix.lower() in TABLE_SUFFIXES and not Path(source).is_dir()


def _follow(video: Video, options: Options) -> Iterator[MatchPoint]:
    """The video's points. A refusal begins with the name of a file; any other ValueError is a fault of ours."""
    if min(video.size) < MIN_SIDE or max(video.size) > MAX_ASPECT * min(video.size):
        width, height = video.size
        raise ValueError(f"{video.path}: {width} x {height} pixels is too small or too thin to show a tennis court")
    given: dict[End, Hand | None] = {"near": options.near_hand, "far": options.far_hand}
    hands = {end: hand for end, hand in given.items() if hand}
    score = None if options.score is None else MatchScore.parse(options.score)
    vision = options.vision or load_vision_model()
    try:
        yield from follow_match(watch(video, vision, hands, options.methods), hands, score)
    except ValueError as error:
        if str(error).startswith(tuple(f"{path}: " for path in (video.path, *video.stills))):
            raise
        raise RuntimeError(f"{video.path}: watching failed ({error}), {options.methods.suspects()}") from error


def _captioned(point: MatchPoint, clauses: list[str]) -> tuple[Scene | None, Scene]:
    """The fault's scene and the point's, with their captions. The first clause is the fault's, if there was one."""
    if point.replay_of is not None:
        return None, point.scene
    if point.fault and len(clauses) > 1:
        return _with_captions(point.fault, clauses[:1]), _with_captions(point.scene, clauses[1:])
    return point.fault, _with_captions(point.scene, clauses)


def _with_captions(scene: Scene, clauses: list[str]) -> Scene:
    """Each clause is shown with its shot, and an ending not before the ball lands."""
    point, end = scene.point, float(scene.times[-1])
    shots = [shot.time for shot in point.shots]
    landing = next((bounce.time for bounce in point.bounces if bounce.time > shots[-1]), point.decided)
    # The serve and the return have the first two clauses. The others sum up the rally, and come with its last shots.
    skipped = max(len(shots) - len(clauses), 0)
    starts = [shots[min(k + skipped * (k >= 2), len(shots) - 1)] for k in range(len(clauses) - 1)]
    starts.append(shots[-1] if point.ending == "unfinished" else min(landing, end - LEAST_SHOWN))
    for k in range(1, len(starts)):
        starts[k] = max(starts[k], starts[k - 1] + LEAST_SHOWN)
    ends = [*starts[1:], max(end, starts[-1] + LEAST_SHOWN)]
    # Shots come faster than one reads, so each caption keeps the clause before it until that has had its time.
    texts = [
        f"{clauses[k - 1]}, {clause}" if k and starts[k] - starts[k - 1] < READING_TIME else clause
        for k, clause in enumerate(clauses)
    ]
    return replace(scene, captions=tuple(map(Caption, starts, ends, texts)))


def _guarded(source: str | Path, options: Options) -> Iterator[Commentary | Failure]:
    try:
        yield from commentate(source, options)
    except (ValueError, OSError, RuntimeError) as error:
        yield Failure(str(source), error)
    except Exception as error:  # whatever one source sets off, the others go on
        why = f"{source}: commentating failed ({error!r}), {options.methods.suspects()}"
        yield Failure(str(source), RuntimeError(why))


def _listed(source: str | Path, options: Options) -> tuple[list[Commentary | Failure], int, list[tuple[int, float]]]:
    """A worker's results, its process, and the calls and time of the user's functions there."""
    results = list(_guarded(source, options))
    return results, os.getpid(), [(own.calls, own.seconds) for own in options.methods.user_functions()]


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(float(value), 3) if isinstance(value, float) else value

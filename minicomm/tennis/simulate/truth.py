"""What a simulation knows, in the forms that real labels and real trackers take, and its clips with that truth.

A programme is many points in one video, with faults, lets, changes of ends, replays and cut-aways.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import zoom

from minicomm.arrays import Floats, Indices, Pixels
from minicomm.files.text import write_text
from minicomm.files.tracks import BOUNCE, HIT
from minicomm.files.video import write_video
from minicomm.progress import progress
from minicomm.tennis.geometry import KEYPOINTS
from minicomm.tennis.physics import net_height
from minicomm.tennis.simulate.frames import render
from minicomm.tennis.simulate.play import Simulation, simulate_point

VERSION = 1  # of NAME.programme.json, and of the keys that NAME.shots.json has beyond those of the real labels
FPS = 30
LABELLED = ("time", "end", "stroke", "player")
ATTRIBUTES = 11  # those up to `close_call` are labelled; the simulator names no direction or kind of shot
OUTSIDE, VISIBLE, HIDDEN = 0, 1, 3  # TrackNet's visibility classes
TRUNK = 0.17  # m: half the width of a body

OUTFITS = (1, 2), (0, 3)  # each player's shirt and shorts, as indices into CLOTHES
CUT_AWAY = 1.0  # seconds
SKIMS = 0.07  # metres over the tape; a let is drawn as a serve that low, which the net does not deflect
SCRIPT = ("winner", "replay", "fault", "net", "let", "out", "change", "fault", "fault", "winner", "slow replay", "ace")


def ball_pixels(simulation: Simulation, times: Floats) -> tuple[Floats, Indices]:
    """Where the ball is in the picture (T, 2), and whether it is VISIBLE, HIDDEN by a player or OUTSIDE (T,)."""
    camera, ball = simulation.camera(times), simulation.ball(times)
    pixels, visibility = camera.project(ball), np.full(len(times), VISIBLE)
    for joints in simulation.joints(times):
        beside, top = camera.project(joints["middle"] + (TRUNK, 0, 0)), camera.project(joints["head"])
        middle, bottom = camera.project(joints["middle"]), camera.project(joints["knee 1"])
        across = np.abs(pixels - middle)[:, 0] < (beside - middle)[:, 0]
        behind = camera.depth(ball) > camera.depth(joints["middle"])
        visibility[across & behind & (top[:, 1] < pixels[:, 1]) & (pixels[:, 1] < bottom[:, 1])] = HIDDEN
    visibility[((pixels < 0) | (pixels > np.subtract(simulation.size, 1))).any(axis=1)] = OUTSIDE
    return pixels, visibility


def noisy_track(
    rng: np.random.Generator,
    simulation: Simulation,
    fps: float = FPS,
    noise: float = 1.5,
    lost: float = 0.1,
    outliers: float = 0.02,
) -> Floats:
    """The ball in each frame (T, 2) as a tracker might report it, with NaN where it has nothing.

    `noise` is a deviation in pixels. A share `lost` of the frames is dropped in runs of three, besides those in which
    the ball cannot be seen, and in a share `outliers` the tracker takes something else nearby for the ball.
    """
    pixels, visibility = ball_pixels(simulation, simulation.frame_times(fps))
    deviation = np.where(rng.random(len(pixels)) < outliers, simulation.size[1] / 30, noise)
    pixels += deviation[:, None] * rng.normal(size=pixels.shape)
    dropped = np.repeat(rng.random(len(pixels)) < lost, 3)[: len(pixels)]
    pixels[dropped | (visibility != VISIBLE)] = np.nan
    return pixels


def labels(simulation: Simulation) -> dict[str, Any]:
    """The contents of NAME.shots.json."""
    point, location = simulation.point, simulation.point.serve_location
    return {
        "version": VERSION,
        "size": simulation.size,
        "hands": {player.end: player.hand for player in simulation.players},
        "shots": [{**{key: getattr(shot, key) for key in LABELLED}, "sure": True} for shot in point.shots],
        "serve_direction": None if location is None else ("T", "body", "wide")[min(int(3 * location), 2)],
        "ending": point.ending,
        "note": f"Synthetic: {simulation.outcome}, on {simulation.surface}.",
        "decided": point.decided,
        "bounces": [asdict(bounce) for bounce in point.bounces],
        "attributes": dict(list(asdict(point.attributes).items())[:ATTRIBUTES]),
        "keypoints": simulation.camera(0.0).project(np.pad(KEYPOINTS, ((0, 0), (0, 1)))).tolist(),
    }


def ball_table(simulation: Simulation) -> str:
    """The contents of NAME.ball.csv: TrackNet's table, with the frames nearest to each hit and bounce marked."""
    pixels, visibility = ball_pixels(simulation, simulation.frame_times(FPS))
    bounces = [impact.time - simulation.start for impact in simulation.path.impacts if impact.on == "ground"]
    status = {round(time * FPS): BOUNCE for time in bounces}
    status |= {round(shot.time * FPS): HIT for shot in simulation.point.shots}
    lines = ["file name,visibility,x-coordinate,y-coordinate,status"]
    for frame, (x, y) in enumerate(pixels):
        cells = ",," if visibility[frame] == OUTSIDE else f"{x:.1f},{y:.1f},{status.get(frame, 0)}"
        lines.append(f"{frame:04}.jpg,{visibility[frame]},{cells}")
    return "\n".join(lines) + "\n"


def write_clip(path: str | Path, simulation: Simulation, crf: int = 20) -> None:
    """Write the clip NAME.mp4 and, beside it, NAME.shots.json and NAME.ball.csv."""
    path = Path(path)
    write_video(path, progress(render(simulation, FPS), path.name, round(simulation.duration * FPS)), FPS, crf)
    rounded = json.loads(json.dumps(labels(simulation)), parse_float=lambda number: round(float(number), 3))
    entries = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in rounded.items()]
    write_text(path.with_suffix(".shots.json"), "{\n" + ",\n".join(entries) + "\n}\n")
    write_text(path.with_suffix(".ball.csv"), ball_table(simulation))


def write_points(folder: str | Path, points: int, seed: int = 0) -> Iterator[Path]:
    """Write random points into the folder, and yield each clip's path. A larger `points` only adds to the clips."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number in range(1, points + 1):
        path = Path(folder, f"simulated_{seed}_{number:03}.mp4")
        write_clip(path, simulate_point(np.random.default_rng([seed, number])))
        yield path


class Segment(NamedTuple):
    kind: str  # a word of the script
    simulation: Simulation
    near: int  # the player at the near end; player 0 serves throughout
    slowed: int = 1


def plan_programme(rng: np.random.Generator, script: Sequence[str] = SCRIPT) -> list[Segment]:
    """The script's words are outcomes, "let", "change" of ends, and "replay" or "slow replay" of the play before."""
    venue, segments = simulate_point(rng), list[Segment]()
    near, deuce_court, second_serve = 0, True, False
    for word in script:
        if word == "change":
            near = 1 - near
        elif word.endswith("replay"):
            segments.append(segments[-1]._replace(kind=word, slowed=1 + word.startswith("slow")))
        else:
            play = _draw(rng, word, venue, near == 0, deuce_court)
            play = replace(play, tripod=venue.tripod, pan_reach=venue.pan_reach, scenery=venue.scenery)
            segments.append(Segment(word, replace(play, outfits=(OUTFITS[near], OUTFITS[1 - near])), near))
            again = word == "let" or (word == "fault" and not second_serve)
            deuce_court, second_serve = deuce_court == again, again and (second_serve or word == "fault")
    return segments


def _draw(rng: np.random.Generator, word: Any, venue: Simulation, near_serves: bool, deuce_court: bool) -> Simulation:
    """Points are drawn until one has two right-handers, and its server at the given end and side."""
    while True:
        shots = 1 if word in ("ace", "fault", "let") else int(rng.integers(3, 6))
        play = simulate_point(rng, "ace" if word == "let" else word, shots=shots, surface=venue.surface)
        x, y, z = play.ball(play.swings[0].time + np.linspace(0, 0.6, 200)).T
        crossing = np.abs(y).argmin()
        skims = word == "fault" or (z[crossing] - net_height(x[crossing]) < SKIMS) == (word == "let")
        placed = (y[0] < 0) == near_serves and ((x[0] > 0) == near_serves) == deuce_court
        if placed and skims and all(player.hand == "right" for player in play.players):
            return play


def programme_truth(segments: Sequence[Segment]) -> list[dict[str, Any]]:
    """Each segment's kind, its start in the video, who is at which end, and its labels on its own clock."""
    truth, start = [], 0.0
    for kind, simulation, near, slowed in segments:
        players = {"near": near, "far": 1 - near}
        truth.append({"kind": kind, "start": start, "slowed": slowed, "players": players, "play": labels(simulation)})
        start += len(simulation.frame_times(FPS * slowed)) / FPS + CUT_AWAY
    return truth


def write_programme(path: str | Path, segments: Sequence[Segment]) -> None:
    """Write the video NAME.mp4 and, beside it, NAME.programme.json."""
    write_video(path, progress(_pictures(segments), Path(path).name), FPS)
    truth = {"version": VERSION, "note": "Synthetic.", "segments": programme_truth(segments)}
    write_text(Path(path).with_suffix(".programme.json"), json.dumps(truth) + "\n")


def _pictures(segments: Sequence[Segment]) -> Iterator[Pixels]:
    for number, segment in enumerate(segments):
        yield from render(segment.simulation, FPS * segment.slowed)
        width, height = segment.simulation.size
        blots = np.random.default_rng(number).integers(256, size=(9, 17, 3), dtype=np.uint8)  # a crowd, out of focus
        crowd = zoom(blots, (height / 9, (width + FPS * CUT_AWAY) / 17, 1), order=1)
        yield from (crowd[:, left : left + width] for left in range(round(FPS * CUT_AWAY)))

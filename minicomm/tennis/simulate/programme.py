"""A programme: many points in one video, with faults, lets, changes of ends, replays and cut-aways, and its truth."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import zoom

from minicomm.files.text import write_text
from minicomm.files.video import write_video
from minicomm.progress import progress
from minicomm.tennis.physics import net_height
from minicomm.tennis.point import End
from minicomm.tennis.simulate.frames import render
from minicomm.tennis.simulate.play import Outcome, Simulation, simulate_point
from minicomm.tennis.simulate.truth import FPS, labels
from minicomm.vision.arrays import Pixels

VERSION = 1  # of NAME.programme.json
OUTFITS = (1, 2), (0, 3)  # each player's shirt and shorts, as indices into CLOTHES
CUT_AWAY = 1.0  # seconds
SKIMS = 0.07  # metres over the tape; a let is drawn as a serve that low, which the net does not deflect
PLAYS: dict[str, Outcome] = {
    "ace": "ace",
    "fault": "fault",
    "let": "ace",
    "winner": "winner",
    "out": "out",
    "net": "net",
}
SCRIPT = ("winner", "replay", "fault", "net", "let", "out", "change", "fault", "fault", "winner", "slow replay", "ace")


class Segment(NamedTuple):
    kind: str  # a word of the script
    simulation: Simulation
    near: int  # the player at the near end; player 0 serves throughout
    slowed: int = 1


def plan_programme(rng: np.random.Generator, script: Sequence[str] = SCRIPT) -> list[Segment]:
    """The script's words are those of PLAYS, "change" of ends, and "replay" or "slow replay" of the play before."""
    venue, segments = simulate_point(rng), list[Segment]()
    near, deuce_court, second_serve = 0, True, False
    for word in script:
        if word == "change":
            near = 1 - near
        elif word.endswith("replay"):
            segments.append(segments[-1]._replace(kind=word, slowed=1 + word.startswith("slow")))
        else:
            play = _draw(rng, word, venue, "far" if near else "near", deuce_court)
            play = replace(play, tripod=venue.tripod, pan_reach=venue.pan_reach, scenery=venue.scenery)
            segments.append(Segment(word, replace(play, outfits=(OUTFITS[near], OUTFITS[1 - near])), near))
            again = word == "let" or (word == "fault" and not second_serve)
            deuce_court, second_serve = deuce_court == again, again and (second_serve or word == "fault")
    return segments


def _draw(rng: np.random.Generator, word: str, venue: Simulation, server: End, deuce_court: bool) -> Simulation:
    """Points are drawn until one has two right-handers, and its server at the given end and side."""
    while True:
        shots = 1 if PLAYS[word] in ("ace", "fault") else int(rng.integers(3, 6))
        play = simulate_point(rng, PLAYS[word], shots=shots, surface=venue.surface, size=venue.size)
        serve = play.point.shots[0]
        x, y, z = play.ball(serve.time + np.linspace(0, 0.6, 200)).T
        crossing = np.abs(y).argmin()
        skims = word == "fault" or (z[crossing] - net_height(x[crossing]) < SKIMS) == (word == "let")
        placed = serve.end == server and ((x[0] > 0) == (server == "near")) == deuce_court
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

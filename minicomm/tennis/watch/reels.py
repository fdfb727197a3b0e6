"""What is kept of a stretch once its frames are let go: a few kilobytes a frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from minicomm.tennis.watch.background.views import Stretch
from minicomm.tennis.watch.ball.candidates import find_candidates
from minicomm.tennis.watch.ball.tracking import BallModel, Shortlist, shortlist
from minicomm.tennis.watch.players.clothes import clothes
from minicomm.tennis.watch.players.tracking import Players, follow_players, join_players
from minicomm.vision.arrays import Floats

BLINK = 0.25  # seconds that may be missing at a cut that the play runs across, such as a flash or a jolt of the camera
STRIDE = 2.0  # metres that a player may seem to move meanwhile


@dataclass(frozen=True)
class Reel:
    """T frames of unbroken play, in the pixels of the working size."""

    numbers: NDArray[np.int64]  # (T,), as in a Stretch
    times: Floats  # (T,)
    courts: Floats  # (T, 3, 3)
    players: Players
    candidates: Shortlist
    clothes: Floats  # (T, 2, 6), the near player first
    size: tuple[int, int]
    takes: tuple[int, int]  # the first and the last
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, stretch: Stretch, players: Players, candidates: Shortlist) -> "Reel":
        height, width = stretch.frames[0].luma.shape
        worn = np.stack([clothes(stretch.frames, player) for player in players.values()], axis=1)
        kept = stretch.numbers, stretch.times, stretch.courts, players, candidates, worn
        return cls(*kept, (width, height), (stretch.take, stretch.take), stretch.court.warnings)

    def runs_on_from(self, earlier: "Reel") -> bool:
        """Whether the play goes on: it is the same take, or both players stand where the cut left them."""
        if self.times[0] - earlier.times[-1] > BLINK:
            return False
        moved = [self.players[end].positions[0] - earlier.players[end].positions[-1] for end in self.players]
        return self.takes[0] == earlier.takes[1] or bool(np.linalg.norm(moved, axis=1).max() < STRIDE)

    def steadied(self, ball: Floats) -> Floats:
        """A track as a camera that never panned or zoomed would see it."""
        to_still = self.courts[len(ball) // 2] @ np.linalg.inv(self.courts)
        steady = np.einsum("tij,tj->ti", to_still, np.column_stack([ball, np.ones(len(ball))]))
        return np.asarray(steady[:, :2] / steady[:, 2:])


def with_players(stretches: Iterable[Stretch]) -> Iterator[tuple[Stretch, Players]]:
    take, players = None, None
    for stretch in stretches:
        take, players = stretch.take, follow_players(stretch, players if stretch.take == take else None)
        yield stretch, players
        del stretch  # or its frames would stay in memory beside the next one's


def with_ball_candidates(tracked: Iterable[tuple[Stretch, Players]], model: BallModel) -> Iterator[Reel]:
    for stretch, players in tracked:
        reel = Reel.of(stretch, players, shortlist(find_candidates(stretch, players), len(stretch.times), model))
        del stretch
        yield reel


def join_reels(reels: Sequence[Reel]) -> Reel:
    columns = ([getattr(reel.candidates, field.name) for reel in reels] for field in fields(Shortlist))
    return Reel(
        numbers=np.concatenate([reel.numbers for reel in reels]),
        times=np.concatenate([reel.times for reel in reels]),
        courts=np.concatenate([reel.courts for reel in reels]),
        players=join_players([reel.players for reel in reels]),
        candidates=Shortlist(*map(np.concatenate, columns)),
        clothes=np.concatenate([reel.clothes for reel in reels]),
        size=reels[0].size,
        takes=(reels[0].takes[0], reels[-1].takes[1]),
        warnings=tuple(dict.fromkeys(warning for reel in reels for warning in reel.warnings)),
    )

"""Hits and bounces on real tracks, whole matches left out of training: `python benchmarks/events.py`.

The tracks are those of the folder named by MINICOMM_DATA. A track named MATCH_clip belongs to that match. A source
whose names give no match is one match, and is left out in blocks of consecutive points. Takes about five minutes.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from minicomm.arrays import Floats
from minicomm.tennis.watch.events import AT_EVENT, EventModel, Events, find_events
from minicomm.tennis.watch.order import NOTHING
from minicomm.tennis.watch.train.events import SIMULATED, roughened, train_event_model
from minicomm.tennis.watch.train.labels import LabelledTrack, load_labelled_tracks

FOLDS = 4
FRAMES = 2  # that a found event may be from the labelled one
BANDS = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001)  # of probability

Result = tuple[LabelledTrack, Events]


def assign_folds(tracks: Sequence[LabelledTrack]) -> list[int]:
    """The fold of each track. A match is never divided, unless it is its source's only one."""
    groups = [track.name.rsplit("_", 1)[0] for track in tracks]
    folds = {}
    for source in {track.source for track in tracks}:
        names = sorted({group for group, track in zip(groups, tracks) if track.source == source})
        folds |= {name: rank * FOLDS // len(names) for rank, name in enumerate(names)}
    return [folds[group] for group in groups]


def held_out(tracks: Sequence[LabelledTrack]) -> Iterator[tuple[LabelledTrack, EventModel]]:
    """Each track, with a model that has not seen its fold."""
    folds = assign_folds(tracks)
    for fold in sorted(set(folds)):
        model = train_event_model([t for t, f in zip(tracks, folds) if f != fold], np.random.default_rng(0), SIMULATED)
        yield from ((track, model) for track, f in zip(tracks, folds) if f == fold)


def count_matches(true: Floats, found: Floats, tolerance: float) -> int:
    """The pairs of a true and a found time, each used once."""
    free = list(found)
    for time in true:
        if near := [other for other in free if abs(other - time) <= tolerance]:
            free.remove(near[0])
    return len(found) - len(free)


def scores(results: Sequence[Result], kind: str) -> str:
    """The number of labelled "hits" or "bounces", and the precision, recall and F1."""
    matched = true = found = 0
    for track, events in results:
        times, labels = track.times[list(getattr(events, kind))], getattr(track, kind)
        matched += count_matches(labels, times, (FRAMES + 0.01) * float(np.median(np.diff(track.times))))
        true, found = true + len(labels), found + len(times)
    return f"{true} | {matched / found:.3f} | {matched / true:.3f} | {2 * matched / (true + found):.3f}"


def print_calibration(results: Sequence[Result]) -> None:
    """How often a kind of event is at a sample, by the probability given to it."""
    given, happened = [], []
    for track, events in results:
        times, kinds = track.events()
        for kind in range(NOTHING + 1, events.probabilities.shape[1]):
            given += list(events.probabilities[:, kind])
            happened += list((np.abs(track.times[:, None] - times[kinds == kind]) < AT_EVENT).any(axis=1))
    band = np.digitize(given, BANDS) - 1
    for name, values in (("Mean probability", given), ("Share true", happened)):
        print(f"| {name} |", *(f"{mean:.3f} |" for mean in np.bincount(band, values) / np.bincount(band)))


def main() -> None:
    if not os.environ.get("MINICOMM_DATA"):
        sys.exit("set MINICOMM_DATA to the folder of real data")
    rng = np.random.default_rng(0)
    results: dict[str, list[Result]] = {}
    for track, model in held_out(load_labelled_tracks(Path(os.environ["MINICOMM_DATA"], "tennis"))):
        for name, copy in (track.source, track), (f"{track.source}, roughened", roughened(track, rng)):
            results.setdefault(name, []).append((copy, find_events(model, copy.times, copy.positions)))

    print("| Tracks | Event | Labelled | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for name in sorted(results):
        for kind in ("hits", "bounces"):
            print(f"| {name} | {kind} | {scores(results[name], kind)} |")
    print("\nAll the roughened tracks, by band of probability:")
    print_calibration([result for name in results if name.endswith("roughened") for result in results[name]])


if __name__ == "__main__":
    main()

"""When each clause of a commentary is shown: with its shot, and an ending not before the ball lands."""

from dataclasses import replace

from minicomm.files.subtitles import Caption
from minicomm.tennis.watch.results import Scene

READING_TIME = 0.7  # seconds that a clause needs
LEAST = 0.2  # seconds for which any caption is shown


def time_clauses(clauses: list[str], fault: Scene | None, scene: Scene) -> tuple[Scene | None, Scene]:
    """The scenes with their captions. The first clause is the fault's, if there was one."""
    if fault and len(clauses) > 1:
        return _captioned(clauses[:1], fault), _captioned(clauses[1:], scene)
    return fault, _captioned(clauses, scene)


def _captioned(clauses: list[str], scene: Scene) -> Scene:
    point, end = scene.point, float(scene.times[-1])
    shots = [shot.time for shot in point.shots]
    landing = next((bounce.time for bounce in point.bounces if bounce.time > shots[-1]), point.decided)
    # The serve and the return have the first two clauses. The others sum up the rally, and come with its last shots.
    skipped = max(len(shots) - len(clauses), 0)
    starts = [shots[min(k + skipped * (k >= 2), len(shots) - 1)] for k in range(len(clauses) - 1)]
    starts.append(shots[-1] if point.ending == "unfinished" else min(landing, end - LEAST))
    for k in range(1, len(starts)):
        starts[k] = max(starts[k], starts[k - 1] + LEAST)
    ends = [*starts[1:], max(end, starts[-1] + LEAST)]
    # Shots come faster than one reads, so each caption keeps the clause before it until that has had its time.
    texts = [
        f"{clauses[k - 1]}, {clause}" if k and starts[k] - starts[k - 1] < READING_TIME else clause
        for k, clause in enumerate(clauses)
    ]
    return replace(scene, captions=tuple(map(Caption, starts, ends, texts)))

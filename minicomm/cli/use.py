"""`--use`: a learner's files, or the textbook's, in the place of the methods that a command calls."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.console import REFUSALS, say
from minicomm.cli.parser import Options

if TYPE_CHECKING:
    from minicomm.methods import Methods

RUNS_IN = {
    "tennis commentate CLIP": ("hough", "homography", "ransac", "kcf", "lstm"),
    "tennis train POINTS.csv --out M": ("tfidf", "cca", "embedding_loss"),
    "tennis train POINTS.csv --method ssvm --out M": ("ssvm", "viterbi", "joint_features"),
    "tag train FILE.conll --out M": ("svm", "tagger"),
    "soccer simulate POOL --test GOLD --language it --strategy error-queue": ("error_queue",),
}


def use_methods(options: Options, calls: Collection[str]) -> "Methods":
    """The methods for a command that `calls` these exercises. A named file that it would never call is refused."""
    from minicomm.methods import exercise_of, load_methods, method_files

    files: list[Path] = []
    for source in options.use or ():
        paths = method_files(source)
        called = [path for path in paths if exercise_of(path) in calls]
        if not called and source != "textbook":
            known = {exercise_of(path) for path in paths}
            if other := next((command for command, names in RUNS_IN.items() if known & set(names)), None):
                raise ValueError(f"{source}: this command would never call it; `minicomm {other} --use {source}` does")
            raise ValueError(f"{source}: expected a file named for its exercise, here {'.py or '.join(calls)}.py")
        if source != "textbook" and (others := [path.name for path in paths if path not in called]):
            say(f"{source}: not used by this command: {', '.join(others)}")
        files += called
    options.methods = methods = load_methods(*files)
    return methods


@contextmanager
def accounting(options: Options) -> Iterator[None]:
    """After a command, say how often each of the user's functions ran, and how long."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (*REFUSALS, MemoryError)) or "methods" not in options or not options.use:
            raise
        raise RuntimeError(f"{error!r}, {options.methods.suspects()}") from error
    finally:
        for line in options.methods.usage() if "methods" in options else ():
            say(line)

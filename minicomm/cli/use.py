"""`--use`: a learner's files, or the textbook's, in the place of the methods that a command calls."""

import argparse
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from minicomm.cli.common import REFUSALS, Options, expanded, say

RUNS_IN = {
    "tennis commentate CLIP": ("hough", "homography", "ransac", "kcf", "lstm"),
    "tennis train POINTS.csv --out M": ("tfidf", "cca", "embedding_loss"),
    "tennis train POINTS.csv --method ssvm --out M": ("ssvm", "viterbi", "joint_features"),
    "tag train FILE.conll --out M": ("svm", "tagger"),
    "soccer simulate POOL --test GOLD --language it --strategy error-queue": ("error_queue",),
}


def add_use(parser: argparse.ArgumentParser, calls: Collection[str] | Callable[[Options], Collection[str]]) -> None:
    """`calls` names the exercises that the command calls, or finds them from its other options."""
    about = "run your own file of an exercise, a folder of them, or the textbook's; of several, the later one wins"
    parser.add_argument("--use", action="extend", type=expanded, metavar="FILE|FOLDER|textbook", help=about)
    parser.set_defaults(calls=calls)


@contextmanager
def using(options: Options) -> Iterator[None]:
    """Set `options.methods`. Afterwards, say how often each of the user's functions ran, and how long."""
    from minicomm.methods import DEFAULT, FUNCTIONS, exercise_of, load_methods

    options.methods = load_methods(*_called_files(options)) if options.use else DEFAULT
    own = options.methods.user_functions()
    try:
        yield
    except Exception as error:
        if isinstance(error, (*REFUSALS, MemoryError)) or not own:
            raise
        raise RuntimeError(f"{error!r}, {options.methods.suspects()}") from error
    finally:
        for function in own:
            calls = f"{function.calls:,} call{'s' * (function.calls != 1)}"
            say(f"{function.name} of {function.path}: {calls}, {function.seconds:.2f} s")
        for path in dict.fromkeys(function.path for function in own):
            for name in set(FUNCTIONS[str(exercise_of(path))]) - {function.name for function in own}:
                say(f"{path}: has no {name}, so minicomm's own stood in its place")


def _called_files(options: Options) -> list[Path]:
    """A file that was named and would never be called is refused. A folder's are listed."""
    from minicomm.methods import exercise_of, method_files

    calls = options.calls(options) if callable(options.calls) else options.calls
    files = []
    for source in options.use:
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
    return files

"""`minicomm tennis commentate` and `train-vision`."""

import argparse
import os
import signal
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.report import Commands, count, positive, print_json, report_failure, seed, show_warnings_plainly, warn
from minicomm.cli.tennis_tell import add_grounding

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from minicomm.tennis.commentary import Commentary


def add_commands(commands: Commands) -> None:
    summary = "write the commentary of each point in clips, folders of frames or points tables"
    parser = commands.add_parser("commentate", help=summary, description=summary)
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each point")
    parser.add_argument("--model", metavar="M", help="a commentator from `tennis train`")
    parser.add_argument("--vision-model", metavar="M", help="a model from `tennis train-vision`")
    names = "the players' names; where no serve is seen, the near player's first"
    parser.add_argument("--players", nargs=2, metavar=("SERVER", "RECEIVER"), help=names)
    for end in ("near", "far"):
        hand = f"the {end} player's racket hand in the first point (default: from the pictures)"
        parser.add_argument(f"--{end}-hand", type=str.lower, choices=("left", "right"), help=hand)
    parser.add_argument("--overlay", metavar="OUT", help="write the clip with what was seen drawn on it, as OUT.mp4")
    corners = ("top-right", "top-left", "bottom-right", "bottom-left", "none")
    parser.add_argument("--map", choices=corners, default=corners[0], help="where the overlay's map of the court goes")
    parser.add_argument("--subtitles", metavar="OUT.srt", help="write the clauses with their times")
    parser.add_argument("--report", metavar="OUT.html", help="write a page with the points, a summary and maps")
    parser.add_argument("--score", help="the score before the first point, its server first, as '6-4 3-2 30-15'")
    add_grounding(parser)
    parser.add_argument("--jobs", type=count, default=1, metavar="N", help="work on N inputs at once")
    parser.add_argument("--sample", type=seed, metavar="SEED", help="vary the wording")
    parser.add_argument("--fps", type=positive, default=30.0, help="the rate of a folder of frames (default: 30)")
    parser.set_defaults(run=run_commentate)

    summary = "train the ball, event and stroke classifiers"
    parser = commands.add_parser("train-vision", help=summary, description=summary)
    parser.add_argument("folder", metavar="DIR", help="holds clips/NAME.shots.json and tracks/SOURCE/NAME.csv")
    parser.add_argument("--out", required=True, metavar="M", help="the model file to write")
    parser.set_defaults(run=run_train_vision)


def run_commentate(options: argparse.Namespace) -> int:
    # The matrices here are small. Threads of linear algebra would only spin, on the core that the decoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from minicomm.tennis.commentary import Failure, Options, commentate_many
    from minicomm.tennis.summary import Summary
    from minicomm.tennis.tell import load_commentator
    from minicomm.tennis.watch.model import load_vision_model

    check_outputs(options)
    settings = Options(
        commentator=load_commentator(options.model),
        vision=load_vision_model(options.vision_model),
        players=options.players and tuple(options.players),
        near_hand=options.near_hand,
        far_hand=options.far_hand,
        seed=options.sample,
        folder_fps=options.fps,
        score=options.score,
        grounded=options.grounding != "none",
    )
    status, kept, summaries = 0, [], defaultdict[str, Summary](Summary)
    with processes(min(options.jobs, len(options.inputs))) as executor:
        for result in commentate_many(options.inputs, settings, executor):
            if isinstance(result, Failure):
                report_failure(result.input, result.error, options.json)
                status = 1
                continue
            print_commentary(result, options)
            summaries[result.input].add(result)
            if options.overlay or options.subtitles or options.report:
                kept.append(result)
    for name, summary in summaries.items():
        if summary.count > 1 and not options.json:
            print(f"\n{name}\n{summary}" if len(summaries) > 1 else f"\n{summary}")
    if status == 0:
        write_outputs(kept, options)
    return status


@contextmanager
def processes(workers: int) -> Iterator["Executor | None"]:
    """A pool, if more than one worker is wanted. After Ctrl-C or a closed pipe, its work is dropped at once."""
    if workers == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    with ProcessPoolExecutor(workers, get_context("spawn"), start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    show_warnings_plainly()


def check_outputs(options: argparse.Namespace) -> None:
    from minicomm.files.atomic import check_writable
    from minicomm.files.video import check_video_name
    from minicomm.tennis.commentary import is_table

    outputs = [path for path in (options.overlay, options.subtitles, options.report) if path]
    if outputs and (len(options.inputs) > 1 or is_table(options.inputs[0])):
        raise ValueError("--overlay, --subtitles and --report need one clip or folder of frames as the input")
    for path in outputs:
        check_writable(path, keep=[*options.inputs, options.model, options.vision_model])
    if options.report and Path(options.report).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{options.report}: the name of a report must end in .html")
    if options.overlay:
        check_video_name(options.overlay)
    if options.subtitles and Path(options.subtitles).suffix.lower() != ".srt":
        raise ValueError(f"{options.subtitles}: the name of a subtitle file must end in .srt")


def print_commentary(commentary: "Commentary", options: argparse.Namespace) -> None:
    for warning in commentary.warnings:
        warn(f"{commentary.input}: {warning}")
    if options.json:
        print_json(commentary.record())
        return
    name = f"{commentary.input}: " if len(options.inputs) > 1 else ""
    clock = f"[{commentary.clock}] " if commentary.scene and commentary.scene.times[0] > 1 else ""
    text = commentary.text if commentary.replay_of is None else f"(a replay of line {commentary.replay_of + 1})"
    print(f"{name}{clock}{text}" + f" [{commentary.score}]" * bool(commentary.score), flush=True)


def write_outputs(commentaries: list["Commentary"], options: argparse.Namespace) -> None:
    scenes = [scene for told in commentaries for scene in (told.fault, told.scene) if scene]
    scenes.sort(key=lambda scene: scene.times[0])
    if options.report:
        from minicomm.files.text import write_text
        from minicomm.tennis.report import render_report

        write_text(options.report, render_report(commentaries, Path(options.inputs[0]).name))
    if options.subtitles:
        from minicomm.files.subtitles import write_subtitles

        write_subtitles(options.subtitles, [caption for scene in scenes for caption in scene.captions])
    if options.overlay:
        from minicomm.figures.overlay import write_overlay
        from minicomm.files.video import open_video

        write_overlay(options.overlay, open_video(options.inputs[0], options.fps), scenes, options.map)


def run_train_vision(options: argparse.Namespace) -> int:
    from minicomm.files.atomic import check_writable
    from minicomm.tennis.watch.train.vision import train_vision_model

    check_writable(options.out, keep=[*Path(options.folder).glob("clips/*"), *Path(options.folder).glob("tracks/*/*")])
    train_vision_model(options.folder).save(options.out)
    print(f"wrote {options.out}")
    return 0

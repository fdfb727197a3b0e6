"""`minicomm tennis`: watching a clip, telling its points, and training the models that do."""

import argparse
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.common import (
    VISIBLE,
    Commands,
    Input,
    Options,
    add_command,
    add_group,
    add_output,
    count,
    for_each,
    naming,
    positive,
    print_json,
    processes,
    report_failure,
    seed,
    warn,
)
from minicomm.cli.use import add_use

if TYPE_CHECKING:
    from minicomm.tennis import Commentary
    from minicomm.tennis.watch import Refusal

COURT_METHODS = ("hough", "homography", "ransac")
STUDY_FILES = ("results.json", "tables.md", "training.png", "clauses.png")
LINES = "far baseline", "near baseline", "left singles line", "right singles line"  # the keypoints are their ends
SERVICE_LINES = "far service line", "near service line", "centre service line"


def add_commands(commands: Commands) -> None:
    commands = add_group(commands, "tennis", "watch a tennis clip and write its commentary")
    vision_model, table = "a model from `tennis train-vision`", "a points table, with commentaries"

    summary = "write the commentary of each point in clips, folders of frames or points tables"
    parser = add_command(commands, "commentate", commentate, summary)
    parser.add_argument("inputs", action=Input, nargs="+", metavar="INPUT")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each point")
    parser.add_argument("--vision-model", action=Input, metavar="M", help=vision_model)
    add_commentator(parser)
    names = "the players' names; where no serve is seen, the near player's first"
    parser.add_argument("--players", nargs=2, metavar=("SERVER", "RECEIVER"), help=names)
    for end in ("near", "far"):
        hand = f"the {end} player's racket hand in the first point (default: from the pictures)"
        parser.add_argument(f"--{end}-hand", type=str.lower, choices=("left", "right"), help=hand)
    add_output(parser, "--overlay", metavar="OUT", help="write the clip with what was seen drawn on it, as OUT.mp4")
    corners = ("top-right", "top-left", "bottom-right", "bottom-left", "none")
    parser.add_argument("--map", choices=corners, default=corners[0], help="where the overlay's map of the court goes")
    add_output(parser, "--subtitles", metavar="OUT.srt", help="write the clauses with their times")
    add_output(parser, "--report", metavar="OUT.html", help="write a page with the points, a summary and maps")
    parser.add_argument("--score", help="the score before the first point, its server first, as '6-4 3-2 30-15'")
    parser.add_argument("--jobs", type=count, default=1, metavar="N", help="work on N inputs at once")
    parser.add_argument("--sample", type=seed, metavar="SEED", help="vary the wording")
    parser.add_argument("--fps", type=positive, default=30.0, help="the rate of a folder of frames (default: 30)")
    add_use(parser, called_by_commentate)

    summary = "find the court's 14 keypoints in pictures taken from behind a baseline"
    parser = add_command(commands, "court", court, summary)
    parser.add_argument("images", action=Input, nargs="+", metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each picture")
    add_output(parser, "--overlay", metavar="OUT", help="draw each court on its picture, all in one .png or .jpg")
    add_use(parser, COURT_METHODS)

    parser = add_command(commands, "events", events, "find the hits and bounces in ball tracks")
    parser.add_argument("tracks", action=Input, nargs="+", metavar="TRACK.csv", help="a track, in TrackNet's columns")
    parser.add_argument("--fps", type=positive, default=30, help="frames a second (default: 30)")
    parser.add_argument("--height", type=positive, default=720, help="the picture's height in pixels (default: 720)")
    parser.add_argument("--vision-model", action=Input, metavar="M", help=vision_model)
    parser.add_argument("--json", action="store_true", help="one JSON object for each track")

    parser = add_command(commands, "train", train, "train a commentator on a points table")
    parser.add_argument("points", action=Input, metavar="POINTS.csv", help=table)
    add_output(parser, "--out", "commentator", required=True, metavar="M", help="the model to write")
    for option, choices, meaning in (
        ("--method", ("lstm", "ssvm"), "an LSTM or a structured SVM"),
        ("--embedding", ("cca", "tfidf", "onehot"), "how a clause becomes a vector"),
        ("--loss", ("euclidean", "nll"), "the LSTM's loss: between embeddings, or the likelihood"),
        ("--features", ("full", "paper"), "the paper's six attributes, or all of a table's"),
    ):
        parser.add_argument(option, choices=choices, default=choices[0], help=f"{meaning} (default: {choices[0]})")
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="the LSTM's randomness (default: 0)")
    add_use(parser, called_by_train)

    summary = "rank a table's commentaries with a commentator, and judge its own words"
    parser = add_command(commands, "evaluate", evaluate, summary)
    parser.add_argument("points", action=Input, metavar="POINTS.csv", help=table)
    add_commentator(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    add_output(parser, "--affinities", metavar="OUT.npy", help="save how well commentary j fits point i")

    parser = add_command(commands, "study", study, "rerun the paper's tables and figures, leaving out each match")
    parser.add_argument("points", action=Input, metavar="POINTS.csv", help=table)
    add_output(
        parser, "--out", files=lambda _: STUDY_FILES, required=True, metavar="DIR", help="the folder to write to"
    )
    parser.add_argument("--seeds", type=count, default=3, metavar="N", help="runs of each LSTM (default: 3)")
    meaning = "simulated clips on which to measure the vision's mistakes; 0 skips detected attributes (default: 24)"
    parser.add_argument("--clips", type=seed, default=24, metavar="N", help=meaning)

    parser = add_command(commands, "train-vision", train_vision, "train the ball, event and stroke classifiers")
    about = "holds clips/NAME.shots.json and tracks/SOURCE/NAME.csv"
    parser.add_argument("folder", action=Input, metavar="DIR", help=about)
    add_output(parser, "--out", "vision", required=True, metavar="M", help="the model file to write")

    summary = "render random points as clips, each with its true shots and ball track"
    parser = add_command(commands, "simulate", simulate, summary)
    add_output(parser, "--out", files=simulated_files, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--points", type=count, default=4, metavar="N", help="how many clips (default: 4)")
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="one seed, one set of points (default: 0)")
    about = "render one video of many points, with faults, a let, a change of ends, replays and cut-aways"
    parser.add_argument("--programme", action="store_true", help=about)


def add_commentator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", action=Input, metavar="M", help="from `tennis train` (default: the shipped one)")
    about = "none leaves the choice of clauses to the model alone, as in the paper (default: table)"
    parser.add_argument("--grounding", type=str.lower, choices=("table", "none"), default="table", help=about)


def called_by_commentate(options: Options) -> list[str]:
    from minicomm.learning.sequence.chain import Chain
    from minicomm.tennis.commentary import is_table
    from minicomm.tennis.tell import load_commentator

    decoder = "viterbi" if isinstance(load_commentator(options.model).model, Chain) else "lstm"
    return [decoder] + [*COURT_METHODS, "kcf"] * (not all(map(is_table, options.inputs)))


def called_by_train(options: Options) -> list[str]:
    embedding = ["tfidf", "cca"] if options.embedding == "cca" else ["tfidf"]
    if options.method == "ssvm":
        return [*embedding, "ssvm", "viterbi", "joint_features"]
    return [*embedding, "lstm"] + ["embedding_loss"] * (options.loss == "euclidean")


def simulated_files(options: Options) -> list[str]:
    if options.programme:
        return [f"programme_{options.seed}.{suffix}" for suffix in ("mp4", "programme.json")]
    clips = (f"simulated_{options.seed}_{number:03}" for number in range(1, options.points + 1))
    return [f"{clip}.{suffix}" for clip in clips for suffix in ("mp4", "shots.json", "ball.csv")]


def commentate(options: Options) -> int:
    from minicomm import tennis
    from minicomm.tennis.summary import Summary
    from minicomm.tennis.tell import load_commentator
    from minicomm.tennis.watch import Refusal, load_vision_model

    check_outputs(options)
    settings = tennis.Options(
        commentator=load_commentator(options.model),
        vision=load_vision_model(options.vision_model),
        players=options.players and tuple(options.players),
        near_hand=options.near_hand,
        far_hand=options.far_hand,
        seed=options.sample,
        folder_fps=options.fps,
        score=options.score,
        grounded=options.grounding != "none",
        methods=options.methods,
    )
    status, kept, summaries = 0, [], defaultdict[str, Summary](Summary)
    with processes(min(options.jobs, len(options.inputs))) as executor:
        for result in tennis.commentate_many(options.inputs, settings, executor):
            if isinstance(result, tennis.Failure):
                report_failure(result.input, result.error, options.json)
                if options.overlay and isinstance(result.error, Refusal):
                    write_refusal(result.error, options)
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


def check_outputs(options: Options) -> None:
    from minicomm.files.video import check_video_name
    from minicomm.tennis.commentary import is_table

    outputs = [path for path in (options.overlay, options.subtitles, options.report) if path]
    if outputs and (len(options.inputs) > 1 or is_table(options.inputs[0])):
        raise ValueError("--overlay, --subtitles and --report need one clip or folder of frames as the input")
    if options.report and Path(options.report).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{options.report}: the name of a report must end in .html")
    if options.overlay:
        check_video_name(options.overlay)
    if options.subtitles and Path(options.subtitles).suffix.lower() != ".srt":
        raise ValueError(f"{options.subtitles}: the name of a subtitle file must end in .srt")


def print_commentary(commentary: "Commentary", options: Options) -> None:
    for warning in commentary.warnings:
        warn(f"{commentary.input}: {warning}")
    if options.json:
        print_json(commentary.record())
        return
    name = f"{commentary.input}: ".translate(VISIBLE) if len(options.inputs) > 1 else ""
    clock = f"[{commentary.clock}] " if commentary.scene and commentary.scene.times[0] > 1 else ""
    text = commentary.text if commentary.replay_of is None else f"(a replay of line {commentary.replay_of + 1})"
    print(f"{name}{clock}{text}" + f" [{commentary.score}]" * bool(commentary.score), flush=True)


def write_outputs(commentaries: list["Commentary"], options: Options) -> None:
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


def write_refusal(refusal: "Refusal", options: Options) -> None:
    from minicomm.figures.overlay import write_findings
    from minicomm.files.video import open_video

    write_findings(options.overlay, open_video(options.inputs[0], options.fps), refusal.findings)
    warn(f"{options.overlay}: shows what was found in the clip")


def court(options: Options) -> int:
    from minicomm.files.images import read_image
    from minicomm.tennis.watch import find_court

    if options.overlay:
        from minicomm.figures.court import check_overlay, save_overlay

        check_overlay(options.overlay, options.images)
    found = []

    def find(image: str) -> None:
        court = find_court(read_image(image), options.methods)
        found.append((Path(image), court))
        for warning in court.warnings:
            warn(f"{image}: {warning}")
        if options.json:
            fit = {"homography": court.homography.tolist(), "support": round(court.support, 3)}
            print_json(
                {"input": image, "keypoints": court.keypoints.round(2).tolist(), **fit, "warnings": court.warnings}
            )
            return
        print(f"{image}: {court.support:.0%} of the court's lines lie on white pixels".translate(VISIBLE))
        for name, ends in zip(LINES + SERVICE_LINES, court.keypoints.reshape(-1, 2, 2)):
            print(f"  {name:20}" + "  to ".join(f"{x:8.1f},{y:7.1f}" for x, y in ends))

    status = for_each(options.images, find, options.json)
    if options.overlay and found:
        save_overlay(options.overlay, found)
    return status


def events(options: Options) -> int:
    from minicomm.tennis.watch import load_vision_model
    from minicomm.tennis.watch.events import find_events_in_file

    model = load_vision_model(options.vision_model).events

    def find(path: str) -> None:
        hits, bounces = find_events_in_file(model, path, options.fps, options.height)
        if options.json:
            print_json({"input": path, "hits": hits, "bounces": bounces})
            return
        print(path.translate(VISIBLE))
        for name, frames in (("hits", hits), ("bounces", bounces)):
            print(f"  {name} at frames {', '.join(map(str, frames))}" if frames else f"  no {name}")

    return for_each(options.tracks, find, options.json)


def train(options: Options) -> int:
    import numpy as np

    from minicomm.tennis.tell import Settings, read_points, train_commentator
    from minicomm.textbook.ssvm import SSVM

    settings = Settings(options.method, options.embedding, options.loss, options.features)
    rows = read_points(options.points, commentaries=True)
    with naming(options.points):
        training = train_commentator(rows, settings, np.random.default_rng(options.seed), options.methods)
    training.commentator.save(options.out)

    print(f"{options.out}: {len(training.commentator.vocabulary)} clauses from {len(rows)} points")
    least = training.validation[training.chosen]
    if isinstance(training.fit, SSVM):
        print(f"C = {training.chosen:g}, with a mean validation rank of {least:.1f}")
        print(f"an objective of {training.fit.objective:.5g}: {'' if training.fit.converged else 'not '}converged")
    else:
        print(f"{training.chosen:g} epochs, with a validation loss of {least:.4f}")
    return 0


def evaluate(options: Options) -> int:
    import numpy as np

    from minicomm.files.atomic import replacing
    from minicomm.tennis.tell import evaluate_commentator, load_commentator, read_points

    rows, model = read_points(options.points, commentaries=True), load_commentator(options.model)
    with naming(options.points):
        scores = asdict(evaluate_commentator(model, rows, grounded=options.grounding != "none"))
    affinities = scores.pop("affinities")
    if options.affinities:
        with replacing(options.affinities) as scratch, scratch.open("wb") as file:
            np.save(file, affinities)

    if options.json:
        print_json({"input": options.points, "points": len(rows), **scores})
        return 0
    print(f"{f'{len(rows)} points':<16}{'R@1':>6}{'R@10':>6}{'median rank':>13}")
    for name in ("point_to_words", "words_to_point", "chance"):
        first, ten, rank = scores[name].values()
        print(f"{name.replace('_', ' '):<16}{first:>6.0%}{ten:>6.0%}{rank:>13g}")
    agreement, own = scores["agreement"], scores["table_agreement"]
    print(f"{agreement:.0%} of the generated commentaries agree with the attributes, and {own:.0%} of the table's own")
    print(f"{scores['distinct']:.0%} of the generated commentaries are distinct")
    return 0


def study(options: Options) -> int:
    from minicomm.figures.study import draw_study
    from minicomm.files.text import write_text
    from minicomm.tennis.sightings import sight_simulated_points
    from minicomm.tennis.tell import read_points
    from minicomm.tennis.tell.study.experiments import check_study, run_study
    from minicomm.tennis.tell.study.tables import study_json, study_tables

    rows = read_points(options.points, commentaries=True)
    with naming(options.points):
        check_study(rows)
    options.out.mkdir(parents=True, exist_ok=True)
    sightings = sight_simulated_points(options.clips)
    with naming(options.points):
        found = run_study(rows, options.seeds, sightings)
    write_text(options.out / "results.json", study_json(found))
    write_text(options.out / "tables.md", tables := study_tables(found))
    draw_study(found, options.out)
    print(tables, end="")
    return 0


def train_vision(options: Options) -> int:
    from minicomm.tennis.watch import train_vision_model

    train_vision_model(options.folder).save(options.out)
    print(f"wrote {options.out}")
    return 0


def simulate(options: Options) -> int:
    import numpy as np

    from minicomm.tennis.simulate import write_points
    from minicomm.tennis.simulate.programme import plan_programme, write_programme

    if options.programme:
        options.out.mkdir(parents=True, exist_ok=True)
        path = options.out / f"programme_{options.seed}.mp4"
        write_programme(path, plan_programme(np.random.default_rng(options.seed)))
        print(path)
        return 0
    for path in write_points(options.out, options.points, options.seed):
        print(path, flush=True)
    return 0

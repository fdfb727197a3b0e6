"""`minicomm tennis`: watching a clip, telling its points, and training the models that do."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from minicomm.cli.console import VISIBLE, failing_alone, naming, print_json, report_failure, warn
from minicomm.cli.parser import Options, Parser, positive, whole
from minicomm.cli.use import use_methods
from minicomm.files import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from minicomm.tennis import Commentary

COURT_METHODS = ["hough", "homography", "ransac"]
MAX_OVERLAYS = 64  # pictures in one overlay; more would be too small to judge
LINES = "far baseline", "near baseline", "left singles line", "right singles line"  # the keypoints are their ends
SERVICE_LINES = "far service line", "near service line", "centre service line"


def add_commands(top: Parser) -> None:
    group = top.add_command("tennis", "watch a tennis clip and write its commentary")
    vision_model, table = "a model from `tennis train-vision`", "a points table, with commentaries"

    parser = group.add_command("commentate", "write the commentary of each point", commentate)
    parser.add_input("inputs", "INPUT", "a clip, a folder of frames or a points table", nargs="+")
    parser.add_flag("--json", "print one JSON object for each point")
    parser.add_input("--vision-model", "M", vision_model)
    add_commentator(parser)
    names = "the players' names; where no serve is seen, the near player's first"
    parser.add_argument("--players", nargs=2, metavar=("SERVER", "RECEIVER"), help=names)
    for end in ("near", "far"):
        hand = f"the {end} player's racket hand in the first point (default: from the pictures)"
        parser.add_argument(f"--{end}-hand", type=str.lower, choices=("left", "right"), help=hand)
    parser.add_output("--overlay", "OUT.mp4", "write the clip with what was seen drawn on it", *VIDEO_SUFFIXES)
    parser.add_choice("--map", ("top-right", "top-left", "bottom-right", "bottom-left", "none"), "the overlay's map")
    parser.add_output("--subtitles", "OUT.srt", "write the clauses with their times", ".srt")
    parser.add_output("--report", "OUT.html", "write a page with the points, a summary and maps", ".html", ".htm")
    parser.add_argument("--score", help="the score before the first point, its server first, as '6-4 3-2 30-15'")
    parser.add_number("--jobs", whole(1), 1, "inputs to work on at once")
    parser.add_argument("--sample", type=whole(0), metavar="SEED", help="vary the wording")
    parser.add_number("--fps", positive, 30, "the rate of a folder of frames")
    parser.add_use()

    parser = group.add_command("court", "find the court's 14 keypoints in pictures", court)
    parser.add_input("images", "IMAGE", "a picture taken from behind a baseline", nargs="+")
    parser.add_flag("--json", "print one JSON object for each picture")
    parser.add_output("--overlay", "OUT.png", "draw each court on its picture", ".png", ".jpg", ".jpeg", ".pdf", ".svg")
    parser.add_use()

    parser = group.add_command("events", "find the hits and bounces in ball tracks", events)
    parser.add_input("tracks", "TRACK.csv", "a track, in TrackNet's columns", nargs="+")
    parser.add_number("--fps", positive, 30, "frames a second")
    parser.add_number("--height", positive, 720, "the picture's height in pixels")
    parser.add_input("--vision-model", "M", vision_model)
    parser.add_flag("--json", "print one JSON object for each track")

    parser = group.add_command("train", "train a commentator on a points table", train)
    parser.add_input("points", "POINTS.csv", table)
    parser.add_model_output("commentator")
    parser.add_choice("--method", ("lstm", "ssvm"), "an LSTM or a structured SVM")
    parser.add_choice("--embedding", ("cca", "tfidf", "onehot"), "how a clause becomes a vector")
    parser.add_choice("--loss", ("euclidean", "nll"), "the LSTM's loss: between embeddings, or the likelihood")
    parser.add_choice("--features", ("full", "paper"), "all of a table's attributes, or the paper's six")
    parser.add_number("--seed", whole(0), 0, "the LSTM's randomness")
    parser.add_use()

    parser = group.add_command("evaluate", "rank a table's commentaries with a model, and judge its own", evaluate)
    parser.add_input("points", "POINTS.csv", table)
    add_commentator(parser)
    parser.add_flag("--json", "print one line of JSON")
    parser.add_output("--affinities", "OUT.npy", "save how well commentary j fits point i")

    parser = group.add_command("study", "rerun the paper's tables and figures, leaving out each match", study)
    parser.add_input("points", "POINTS.csv", table)
    parser.add_folder_output(lambda _: ("results.json", "tables.md", "training.png", "clauses.png"))
    parser.add_number("--seeds", whole(1), 3, "runs of each LSTM")
    parser.add_number("--clips", whole(0), 24, "simulated clips to measure the vision's mistakes on; 0 skips that")

    parser = group.add_command("train-vision", "train the ball, event and stroke classifiers", train_vision)
    parser.add_input("folder", "DIR", "holds clips/NAME.shots.json and tracks/SOURCE/NAME.csv")
    parser.add_model_output("vision")

    parser = group.add_command("simulate", "render random points, each with its true shots and ball track", simulate)
    parser.add_folder_output(simulated_files)
    parser.add_number("--points", whole(1), 4, "how many clips")
    parser.add_number("--seed", whole(0), 0, "one seed, one set of points")
    parser.add_flag("--programme", "render one video of many points, with faults, a let, replays and a change of ends")


def add_commentator(parser: Parser) -> None:
    parser.add_input("--model", "M", "from `tennis train` (default: the shipped one)")
    parser.add_choice("--grounding", ("table", "none"), "none leaves the clauses to the model alone, as in the paper")


def simulated_files(options: Options) -> list[str]:
    if options.programme:
        return [f"programme_{options.seed}.{suffix}" for suffix in ("mp4", "programme.json")]
    clips = (f"simulated_{options.seed}_{number:03}" for number in range(1, options.points + 1))
    return [f"{clip}.{suffix}" for clip in clips for suffix in ("mp4", "shots.json", "ball.csv")]


def commentate(options: Options) -> None:
    from minicomm import tennis
    from minicomm.cli.jobs import processes
    from minicomm.files.video import open_video
    from minicomm.learning.sequence.chain import Chain
    from minicomm.tennis.commentary import is_table
    from minicomm.tennis.report import Summary
    from minicomm.tennis.tell import load_commentator
    from minicomm.tennis.watch import Refusal, load_vision_model

    has_outputs = options.overlay or options.subtitles or options.report
    if has_outputs and (len(options.inputs) > 1 or is_table(options.inputs[0])):
        raise ValueError("--overlay, --subtitles and --report need one clip or folder of frames as the input")
    commentator = load_commentator(options.model)
    decoder = "viterbi" if isinstance(commentator.model, Chain) else "lstm"
    watchers = [] if all(map(is_table, options.inputs)) else [*COURT_METHODS, "kcf"]
    settings = tennis.Options(
        commentator=commentator,
        vision=load_vision_model(options.vision_model),
        players=options.players and tuple(options.players),
        near_hand=options.near_hand,
        far_hand=options.far_hand,
        seed=options.sample,
        folder_fps=options.fps,
        score=options.score,
        grounded=options.grounding != "none",
        methods=use_methods(options, [decoder, *watchers]),
    )
    kept, summaries = [], defaultdict[str, Summary](Summary)
    with processes(min(options.jobs, len(options.inputs))) as executor:
        for result in tennis.commentate_many(options.inputs, settings, executor):
            if isinstance(result, tennis.Failure):
                report_failure(result.input, result.error, options)
                if options.overlay and isinstance(result.error, Refusal):
                    from minicomm.figures.overlay import write_findings

                    write_findings(options.overlay, open_video(result.input, options.fps), result.error.findings)
                    warn(f"{options.overlay}: shows what was found in the clip")
                continue
            print_commentary(result, options)
            summaries[result.input].add(result)
            if has_outputs:
                kept.append(result)
    for name, summary in summaries.items():
        if summary.count > 1 and not options.json:
            print(f"\n{name}\n{summary}" if len(summaries) > 1 else f"\n{summary}")
    if not options.failed:
        write_outputs(kept, options)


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


def court(options: Options) -> None:
    from minicomm.files.images import read_image
    from minicomm.tennis.watch import find_court

    if options.overlay and len(options.images) > MAX_OVERLAYS:
        raise ValueError(f"{options.overlay}: an overlay holds up to {MAX_OVERLAYS} pictures")
    methods, found = use_methods(options, COURT_METHODS), []
    for image in options.images:
        with failing_alone(image, options):
            court = find_court(read_image(image), methods)
            found.append((Path(image), court))
            for warning in court.warnings:
                warn(f"{image}: {warning}")
            if options.json:
                fit = {"keypoints": court.keypoints.round(2).tolist(), "homography": court.homography.tolist()}
                print_json({"input": image, **fit, "support": round(court.support, 3), "warnings": court.warnings})
                continue
            print(f"{image}: {court.support:.0%} of the court's lines lie on white pixels".translate(VISIBLE))
            for name, ends in zip(LINES + SERVICE_LINES, court.keypoints.reshape(-1, 2, 2)):
                print(f"  {name:20}" + "  to ".join(f"{x:8.1f},{y:7.1f}" for x, y in ends))
    if options.overlay and found:
        from minicomm.figures.tennis import save_overlay

        save_overlay(options.overlay, found)


def events(options: Options) -> None:
    from minicomm.tennis.watch import load_vision_model
    from minicomm.tennis.watch.events import find_events_in_file

    model = load_vision_model(options.vision_model).events
    for path in options.tracks:
        with failing_alone(path, options):
            hits, bounces = find_events_in_file(model, path, options.fps, options.height)
            if options.json:
                print_json({"input": path, "hits": hits, "bounces": bounces})
                continue
            print(path.translate(VISIBLE))
            for name, frames in (("hits", hits), ("bounces", bounces)):
                print(f"  {name} at frames {', '.join(map(str, frames))}" if frames else f"  no {name}")


def train(options: Options) -> None:
    import numpy as np

    from minicomm.tennis.tell import Settings, read_points, train_commentator
    from minicomm.textbook.ssvm import SSVM

    settings = Settings(options.method, options.embedding, options.loss, options.features)
    embedding = ["tfidf", "cca"] if options.embedding == "cca" else ["tfidf"]
    lstm = ["lstm", "embedding_loss"] if options.loss == "euclidean" else ["lstm"]
    ssvm = ["ssvm", "viterbi", "joint_features"]
    methods = use_methods(options, embedding + (ssvm if options.method == "ssvm" else lstm))
    rows = read_points(options.points, commentaries=True)
    with naming(options.points):
        training = train_commentator(rows, settings, np.random.default_rng(options.seed), methods)
    training.commentator.save(options.out)

    print(f"{options.out}: {len(training.commentator.vocabulary)} clauses from {len(rows)} points")
    least = training.validation[training.chosen]
    if isinstance(training.fit, SSVM):
        print(f"C = {training.chosen:g}, with a mean validation rank of {least:.1f}")
        print(f"an objective of {training.fit.objective:.5g}: {'' if training.fit.converged else 'not '}converged")
    else:
        print(f"{training.chosen:g} epochs, with a validation loss of {least:.4f}")


def evaluate(options: Options) -> None:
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
        return
    print(f"{f'{len(rows)} points':<16}{'R@1':>6}{'R@10':>6}{'median rank':>13}")
    for name in ("point_to_words", "words_to_point", "chance"):
        first, ten, rank = scores[name].values()
        print(f"{name.replace('_', ' '):<16}{first:>6.0%}{ten:>6.0%}{rank:>13g}")
    agreement, own = scores["agreement"], scores["table_agreement"]
    print(f"{agreement:.0%} of the generated commentaries agree with the attributes, and {own:.0%} of the table's own")
    print(f"{scores['distinct']:.0%} of the generated commentaries are distinct")


def study(options: Options) -> None:
    from minicomm.figures.tennis import draw_study
    from minicomm.files.text import write_text
    from minicomm.tennis.sightings import sight_simulated_points
    from minicomm.tennis.tell import read_points
    from minicomm.tennis.tell.study import check_study, run_study, study_json, study_tables

    rows = read_points(options.points, commentaries=True)
    with naming(options.points):
        check_study(rows)
        options.out.mkdir(parents=True, exist_ok=True)
        found = run_study(rows, options.seeds, list(sight_simulated_points(options.clips)))
    write_text(options.out / "results.json", study_json(found))
    write_text(options.out / "tables.md", tables := study_tables(found))
    draw_study(found, options.out)
    print(tables, end="")


def train_vision(options: Options) -> None:
    from minicomm.tennis.watch import train_vision_model

    train_vision_model(options.folder).save(options.out)
    print(f"wrote {options.out}")


def simulate(options: Options) -> None:
    import numpy as np

    from minicomm.tennis.simulate import write_points
    from minicomm.tennis.simulate.truth import plan_programme, write_programme

    if options.programme:
        options.out.mkdir(parents=True, exist_ok=True)
        path = options.out / f"programme_{options.seed}.mp4"
        write_programme(path, plan_programme(np.random.default_rng(options.seed)))
        print(path)
        return
    for path in write_points(options.out, options.points, options.seed):
        print(path, flush=True)

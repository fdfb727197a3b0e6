"""The commands that learn to tell a point: `minicomm tennis train`, `evaluate` and `study`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from minicomm.cli.report import Commands, count, print_json, seed


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument("points", type=Path, metavar="POINTS.csv", help="a points table, with commentaries")
        return parser

    parser = command("train", "train a commentator on a points table")
    parser.add_argument("--out", type=Path, required=True, metavar="M", help="the model to write")
    for option, choices, meaning in (
        ("--method", ("lstm", "ssvm"), "an LSTM or a structured SVM"),
        ("--embedding", ("cca", "tfidf", "onehot"), "how a clause becomes a vector"),
        ("--loss", ("euclidean", "nll"), "the LSTM's loss: between embeddings, or the likelihood"),
        ("--features", ("full", "paper"), "the paper's six attributes, or also the shots and the last hitter"),
    ):
        parser.add_argument(option, choices=choices, default=choices[0], help=f"{meaning} (default: {choices[0]})")
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="the LSTM's randomness (default: 0)")
    parser.set_defaults(run=train)

    parser = command("evaluate", "rank a table's commentaries with a commentator, and judge its own words")
    parser.add_argument("--model", type=Path, metavar="M", help="a trained commentator (default: the shipped one)")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument("--affinities", type=Path, metavar="OUT.npy", help="save how well commentary j fits point i")
    add_grounding(parser)
    parser.set_defaults(run=evaluate)

    parser = command("study", "rerun the paper's tables and figures, leaving out one match at a time")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--seeds", type=count, default=3, metavar="N", help="runs of each LSTM (default: 3)")
    meaning = "simulated clips on which to measure the vision's mistakes; 0 skips detected attributes (default: 24)"
    parser.add_argument("--clips", type=seed, default=24, metavar="N", help=meaning)
    parser.set_defaults(run=study)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the table's name on a refusal of its points as a whole."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def train(options: argparse.Namespace) -> int:
    import numpy as np

    from minicomm.files.atomic import check_writable
    from minicomm.learning.sequence.ssvm import SSVMFit
    from minicomm.tennis.tell import Settings, read_points, train_commentator

    settings = Settings(options.method, options.embedding, options.loss, options.features)
    rows = read_points(options.points, commentaries=True)
    check_writable(options.out, keep=[options.points])
    with naming(options.points):
        training = train_commentator(rows, settings, np.random.default_rng(options.seed))
    training.commentator.save(options.out)

    print(f"{options.out}: {len(training.commentator.repertoire)} clauses from {len(rows)} points")
    least = training.validation[training.chosen]
    if isinstance(training.fit, SSVMFit):
        last = training.fit.history[-1]
        print(f"C = {training.chosen:g}, with a mean validation rank of {least:.1f}")
        outcome = "converged" if last.converged else "not converged"
        print(f"primal {last.primal:.5g}, dual {last.dual:.5g}: {outcome} after {len(training.fit.history)} iterations")
    else:
        print(f"{training.chosen:g} epochs, with a validation loss of {least:.4f}")
    return 0


def evaluate(options: argparse.Namespace) -> int:
    import numpy as np

    from minicomm.files.atomic import check_writable, replacing
    from minicomm.tennis.tell import evaluate_commentator, load_commentator, read_points
    from minicomm.tennis.tell.evaluation import Ungrounded

    rows, commentator = read_points(options.points, commentaries=True), load_commentator(options.model)
    if options.affinities:
        check_writable(options.affinities, keep=[options.points, options.model])
    with naming(options.points):
        scores = asdict(
            evaluate_commentator(Ungrounded(commentator) if options.grounding == "none" else commentator, rows)
        )
    affinities = scores.pop("affinities")
    if options.affinities:
        with replacing(options.affinities) as scratch, scratch.open("wb") as file:
            np.save(file, affinities)

    if options.json:
        print_json({"input": str(options.points), "points": len(rows), **scores})
        return 0
    print(f"{f'{len(rows)} points':<16}{'R@1':>6}{'R@10':>6}{'median rank':>13}")
    for name in ("point_to_words", "words_to_point", "chance"):
        first, ten, rank = scores[name].values()
        print(f"{name.replace('_', ' '):<16}{first:>6.0%}{ten:>6.0%}{rank:>13g}")
    agreement, own = scores["agreement"], scores["table_agreement"]
    print(f"{agreement:.0%} of the generated commentaries agree with the attributes, and {own:.0%} of the table's own")
    print(f"{scores['distinct']:.0%} of the generated commentaries are distinct")
    return 0


def study(options: argparse.Namespace) -> int:
    from minicomm.figures.study import draw_study
    from minicomm.files.atomic import check_writable
    from minicomm.files.text import write_text
    from minicomm.tennis.sightings import sight_simulated_points
    from minicomm.tennis.tell import read_points
    from minicomm.tennis.tell.study.experiments import check_study, run_study
    from minicomm.tennis.tell.study.tables import study_json, study_tables

    rows = read_points(options.points, commentaries=True)
    with naming(options.points):
        check_study(rows)
    options.out.mkdir(parents=True, exist_ok=True)
    for name in ("results.json", "tables.md"):
        check_writable(options.out / name, keep=[options.points])
    sightings = sight_simulated_points(options.clips)
    with naming(options.points):
        found = run_study(rows, options.seeds, sightings)
    write_text(options.out / "results.json", study_json(found))
    write_text(options.out / "tables.md", tables := study_tables(found))
    draw_study(found, options.out)
    print(tables, end="")
    return 0


def add_grounding(parser: argparse.ArgumentParser) -> None:
    about = "none leaves the choice of clauses to the model alone, as in the paper (default: table)"
    parser.add_argument("--grounding", type=str.lower, choices=("table", "none"), default="table", help=about)

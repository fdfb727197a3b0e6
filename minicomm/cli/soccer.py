"""`minicomm soccer extract`, `train` and `evaluate`."""

import argparse
from typing import TYPE_CHECKING

from minicomm.cli.report import Commands, print_json, report_failure

if TYPE_CHECKING:
    from minicomm.soccer.tagging.extractor import Extractor

ENOUGH_WORDS = 30  # to doubt a text's language; a shorter one may be all names


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
    summary = "find the events, entities and argument links of commentaries"
    parser = commands.add_parser("extract", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", help="a commentary a line, a table with a text column, or JSON Lines")
    add_model_choice(parser)
    parser.add_argument("--json", action="store_true", help="print doccano's JSON Lines, with confidences")
    parser.add_argument(
        "--html", metavar="OUT", help="also write a page with the match sheet, a timeline and the spans"
    )
    parser.set_defaults(run=extract)

    summary = "learn all three layers from labelled commentaries"
    parser = commands.add_parser("train", help=summary, description=summary)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="doccano's JSON Lines; name one twice to weigh it double"
    )
    parser.add_argument("--language", type=str.lower, required=True, metavar="it|en", help="the language pack")
    parser.add_argument("--unlabelled", nargs="+", default=[], metavar="FILE", help="more text, for word classes")
    parser.add_argument("--out", required=True, metavar="M", help="the model to write")
    parser.set_defaults(run=train)

    summary = "score a model on labelled commentaries, or measure the agreement of two labellings"
    parser = commands.add_parser("evaluate", help=summary, description=summary)
    parser.add_argument("file", metavar="GOLD", help="doccano's JSON Lines")
    add_model_choice(parser).add_argument("--against", metavar="OTHER", help="another labelling of the same texts")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=evaluate)


def add_model_choice(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    choice = parser.add_mutually_exclusive_group()
    shipped = "use its shipped model (default: the text's language)"
    choice.add_argument("--language", type=str.lower, metavar="it|en", help=shipped)
    choice.add_argument("--model", metavar="M", help="use a model from `minicomm soccer train`")
    return choice


def chosen_model(options: argparse.Namespace, path: str, texts: list[str]) -> "Extractor":
    import warnings

    from minicomm.soccer.languages import guess_language
    from minicomm.soccer.tagging.extractor import load_extractor, shipped_extractor

    guess = guess_language(texts)
    if options.model:
        model = load_extractor(options.model)
    elif language := options.language or guess:
        model = shipped_extractor(language)
    else:
        raise ValueError(f"{path}: cannot tell its language; give --language it or --language en")
    code = model.vocabulary.language.code
    if guess != code and (guess or sum(len(text.split()) for text in texts) >= ENOUGH_WORDS):
        looks = f"language {guess!r}" if guess else "another language"
        warnings.warn(f"{path}: looks like {looks}, but the model reads {code!r}", stacklevel=1)
    return model


def extract(options: argparse.Namespace) -> int:
    from pathlib import Path

    from minicomm.files.atomic import check_writable
    from minicomm.files.text import write_text
    from minicomm.soccer.corpus import try_commentaries
    from minicomm.soccer.doccano import to_record
    from minicomm.soccer.report.listing import list_commentary
    from minicomm.soccer.report.page import render_page

    if options.html:
        check_writable(options.html, keep=[options.file, options.model])
    items = list(try_commentaries(options.file))
    readable = [item for item in items if not isinstance(item, ValueError)]
    found = []
    if readable:
        model = chosen_model(options, options.file, [item.text for item in readable])
        found = model.extract(readable)
        if options.html:
            write_text(options.html, render_page(found, Path(options.file).name, model.vocabulary.language.code))
    results = iter(found)
    for item in items:
        if isinstance(item, ValueError):
            report_failure(options.file, item, options.json)
        elif options.json:
            print_json(to_record(next(results)))
        else:
            print(list_commentary(next(results)), end="\n\n")
    return int(len(readable) < len(items))


def train(options: argparse.Namespace) -> int:
    from minicomm.files.atomic import check_writable
    from minicomm.soccer.corpus import read_commentaries, read_corpus
    from minicomm.soccer.tagging.extractor import train_extractor

    check_writable(options.out, keep=options.files + options.unlabelled)
    corpus = [commentary for path in options.files for commentary in read_corpus(path)]
    if not (events := sum(len(commentary.events) for commentary in corpus)):
        raise ValueError(f"{', '.join(options.files)}: no event is labelled, so there is nothing to learn")
    unlabelled = [commentary.text for path in options.unlabelled for commentary in read_commentaries(path)]
    train_extractor(corpus, options.language, unlabelled).save(options.out)
    print(f"{options.out}: learned from {len(corpus):,} commentaries with {events:,} events")
    return 0


def evaluate(options: argparse.Namespace) -> int:
    from minicomm.soccer import evaluation
    from minicomm.soccer.corpus import read_corpus
    from minicomm.soccer.report.listing import evaluation_record, list_evaluation

    truth = read_corpus(options.file)
    if options.against:
        found = read_corpus(options.against)
    else:
        found = chosen_model(options, options.file, [commentary.text for commentary in truth]).extract(truth)
    try:
        result = evaluation.evaluate(truth, found)
    except ValueError as error:
        raise ValueError(f"{options.file} and {options.against}: {error}") from None
    if options.json:
        print_json(evaluation_record(result))
    else:
        print(list_evaluation(result, "Dice" if options.against else "F1"))
    return 0

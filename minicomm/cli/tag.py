"""`minicomm tag`: the token tagger on CoNLL files."""

import argparse
import sys

from minicomm.cli.report import Commands

KIND, VERSION = "column tagger", 1  # the version covers the templates, which the file does not hold


def add_commands(commands: Commands) -> None:
    """Register this module's commands."""
    summary = "learn the last column of a CoNLL file from the others"
    parser = commands.add_parser("train", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE.conll", help="a token a line: the word first, and the label last")
    parser.add_argument("--out", required=True, metavar="M", help="the model to write")
    parser.set_defaults(run=train)

    summary = "print the lines of a CoNLL file, each with its predicted label"
    parser = commands.add_parser("apply", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE.conll", help="the columns of training; with the label, it is also scored")
    parser.add_argument("--model", required=True, metavar="M", help="a model from `minicomm tag train`")
    parser.set_defaults(run=apply)


def train(options: argparse.Namespace) -> int:
    from minicomm.files.archive import save_archive
    from minicomm.files.atomic import check_writable
    from minicomm.files.conll import read_conll
    from minicomm.learning.sequence.columns import train_column_tagger

    check_writable(options.out, keep=[options.file])
    sentences = read_conll(options.file).sentences
    labels = [row[-1] for sentence in sentences for row in sentence]
    try:
        model = train_column_tagger([[row[:-1] for row in sentence] for sentence in sentences], labels)
    except ValueError as error:
        raise ValueError(f"{options.file}: {error}") from None
    save_archive(options.out, KIND, VERSION, {}, model.arrays())
    print(f"{options.out}: {len(model.tagger.classes)} labels, learned from {len(labels):,} tokens")
    return 0


def apply(options: argparse.Namespace) -> int:
    from minicomm.files.archive import open_archive
    from minicomm.files.conll import read_conll
    from minicomm.learning.sequence.columns import ColumnTagger
    from minicomm.learning.sequence.metrics import chunk_score

    with open_archive(options.model, KIND, VERSION) as (_, arrays):
        model = ColumnTagger.from_arrays(arrays)
    file = read_conll(options.file)
    if file.width not in (model.width, model.width + 1):
        raise ValueError(
            f"{options.file}: has {file.width} columns, but the model reads {model.width}, which a label may follow"
        )
    labels = model.tag(file.sentences).labels.tolist()
    print(*file.with_column(labels), sep="\n")
    if file.width > model.width:
        remaining = iter(labels)
        true = [[row[-1] for row in sentence] for sentence in file.sentences]
        score = chunk_score(true, [[next(remaining) for _ in sentence] for sentence in true])
        print(f"precision {score.precision:.4f}, recall {score.recall:.4f}, F1 {score.f1:.4f}", file=sys.stderr)
    return 0

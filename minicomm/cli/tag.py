"""`minicomm tag`: the token tagger on CoNLL files."""

import sys

from minicomm.cli.common import Commands, Input, Options, add_command, add_group, add_output, naming
from minicomm.cli.use import add_use

KIND, VERSION = "column tagger", 1  # the version covers the templates, which the file does not hold


def add_commands(commands: Commands) -> None:
    commands = add_group(commands, "tag", "train and apply the token tagger on CoNLL files")
    parser = add_command(commands, "train", train, "learn the last column of a CoNLL file from the others")
    about = "a token a line: the word first, and the label last"
    parser.add_argument("file", action=Input, metavar="FILE.conll", help=about)
    add_output(parser, "--out", KIND, required=True, metavar="M", help="the model to write")
    add_use(parser, ("svm", "tagger"))

    parser = add_command(commands, "apply", apply, "print the lines of a CoNLL file, each with its predicted label")
    about = "the columns of training; with the label, it is also scored"
    parser.add_argument("file", action=Input, metavar="FILE.conll", help=about)
    parser.add_argument("--model", action=Input, required=True, metavar="M", help="a model from `minicomm tag train`")


def train(options: Options) -> int:
    from minicomm.files.archive import save_archive
    from minicomm.files.conll import read_conll
    from minicomm.learning.sequence.columns import train_column_tagger

    sentences = read_conll(options.file).sentences
    labels = [row[-1] for sentence in sentences for row in sentence]
    with naming(options.file):
        model = train_column_tagger([[row[:-1] for row in sentence] for sentence in sentences], labels)
    save_archive(options.out, KIND, VERSION, {}, model.arrays())
    print(f"{options.out}: {len(model.tagger.classes)} labels, learned from {len(labels):,} tokens")
    return 0


def apply(options: Options) -> int:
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

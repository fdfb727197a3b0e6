"""`minicomm tag`: the token tagger on CoNLL files."""

import sys

from minicomm.cli.common import Commands, Input, Options, add_command, add_group, add_output
from minicomm.cli.use import add_use


def add_commands(commands: Commands) -> None:
    commands = add_group(commands, "tag", "train and apply the token tagger on CoNLL files")
    parser = add_command(commands, "train", train, "learn the last column of a CoNLL file from the others")
    about = "a token a line: the word first, and the label last"
    parser.add_argument("file", action=Input, metavar="FILE.conll", help=about)
    add_output(parser, "--out", "column tagger", required=True, metavar="M", help="the model to write")
    add_use(parser, ("svm", "tagger"))

    parser = add_command(commands, "apply", apply, "print the lines of a CoNLL file, each with its predicted label")
    about = "the columns of training; with the label, it is also scored"
    parser.add_argument("file", action=Input, metavar="FILE.conll", help=about)
    parser.add_argument("--model", action=Input, required=True, metavar="M", help="a model from `minicomm tag train`")
    add_use(parser, ("tagger",))


def train(options: Options) -> int:
    from minicomm.tagging import train_conll

    labels = train_conll(options.file, options.out, options.methods)
    print(f"{options.out}: {len(set().union(*labels))} labels, learned from {sum(map(len, labels)):,} tokens")
    return 0


def apply(options: Options) -> int:
    from minicomm.learning.sequence.metrics import chunk_score
    from minicomm.tagging import tag_conll

    file, width, found = tag_conll(options.file, options.model, options.methods)
    print(*file.with_column(label for labels in found for label in labels), sep="\n")
    if file.width > width:
        score = chunk_score([[row[-1] for row in rows] for rows in file.sentences], found)
        print(f"precision {score.precision:.4f}, recall {score.recall:.4f}, F1 {score.f1:.4f}", file=sys.stderr)
    return 0

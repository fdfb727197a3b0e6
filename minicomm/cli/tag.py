"""`minicomm tag`: the token tagger on CoNLL files."""

import sys

from minicomm.cli.parser import Options, Parser
from minicomm.cli.use import use_methods


def add_commands(top: Parser) -> None:
    group = top.add_command("tag", "train and apply the token tagger on CoNLL files")
    parser = group.add_command("train", "learn the last column of a CoNLL file from the others", train)
    parser.add_input("file", "FILE.conll", "a token a line: the word first, and the label last")
    parser.add_model_output("column tagger")
    parser.add_use()

    parser = group.add_command("apply", "print the lines of a CoNLL file, each with its predicted label", apply)
    parser.add_input("file", "FILE.conll", "the columns of training; with the label, it is also scored")
    parser.add_input("--model", "M", "a model from `minicomm tag train`", required=True)
    parser.add_use()


def train(options: Options) -> None:
    from minicomm.tagging import train_conll

    labels = train_conll(options.file, options.out, use_methods(options, ["svm", "tagger"]))
    print(f"{options.out}: {len(set().union(*labels))} labels, learned from {sum(map(len, labels)):,} tokens")


def apply(options: Options) -> None:
    from minicomm.learning.sequence.metrics import chunk_score
    from minicomm.tagging import tag_conll

    file, width, found = tag_conll(options.file, options.model, use_methods(options, ["tagger"]))
    print(*file.with_column(label for labels in found for label in labels), sep="\n")
    if file.width > width:
        score = chunk_score([[row[-1] for row in rows] for rows in file.sentences], found)
        print(f"precision {score.precision:.4f}, recall {score.recall:.4f}, F1 {score.f1:.4f}", file=sys.stderr)

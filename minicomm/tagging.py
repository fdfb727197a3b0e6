"""Any tagging task in CoNLL columns, from file to model and back: `minicomm tag`, with our tagger or your own.

Your tagger's model is stored as plain data, never as code. So the file also holds a probe, some made-up sentences with
the labels that your `tag` gave them, and only a `tag` that gives the same labels may use the model.
"""

import warnings
from collections import namedtuple
from functools import partial
from inspect import unwrap
from pathlib import Path
from typing import Any

import numpy as np

from minicomm.files.archive import Arrays, Header, open_archive, save_archive
from minicomm.files.conll import Conll, read_conll
from minicomm.learning.sequence.tagger import Tagger, column_features
from minicomm.methods import DEFAULT, Function, Methods
from minicomm.textbook import tagger as textbook

KIND, VERSION = "column tagger", 2  # the version covers our templates, which the file does not hold
C = 0.1
MAX_LABELS = 200  # each is one SVM; more suggests that the last column holds words
MAX_COLUMNS = 12
PROBE = 200, 10  # sentences, and words in each
UNSTORABLE = "your model cannot be stored: use arrays, numbers, strings, lists, dicts and records without methods"

Rows = list[list[str]]  # a word or a label for each token of each sentence


def train_conll(path: str | Path, out: str | Path, methods: Methods = DEFAULT) -> Rows:
    """Learn the last column of a file from the others, and write the model to `out`. Returns the file's labels."""
    file = read_conll(path)
    width, labels = file.width - 1, [[row[-1] for row in rows] for rows in file.sentences]
    if not 1 <= width <= MAX_COLUMNS:
        raise ValueError(f"{path}: expected 1 to {MAX_COLUMNS} columns before the label, but there are {width}")
    if (count := len(set().union(*labels))) > MAX_LABELS:
        raise ValueError(f"{path}: expected at most {MAX_LABELS} different labels, but there are {count}")
    if count == 1:
        raise ValueError(f"{path}: every token has the label {labels[0][0][:40]!r}; put the labels in the last column")
    yours = {function.name for function in methods.user_functions()}
    if yours & {"train_tagger", "tag"}:  # if you wrote only one of the two, the other is the textbook's
        if width > 1:
            warnings.warn(f"{path}: your tagger is given the words alone, without the other columns", stacklevel=2)
        plain = partial(textbook.train_tagger, train_svm=methods.train_svm)
        train = methods.train_tagger if "train_tagger" in yours else plain
        words = [[row[0] for row in rows] for rows in file.sentences]
        header, arrays = _train_yours(words, labels, train, methods.tag if "tag" in yours else textbook.tag)
    else:
        model = methods.train_tagger([[row[:-1] for row in rows] for rows in file.sentences], labels, C)
        header, arrays = {}, model.tagger.arrays()
    save_archive(out, KIND, VERSION, header, {**arrays, "width": width})
    return labels


def _train_yours(sentences: Rows, labels: Rows, train: Function, tag: Function) -> tuple[Header, Arrays]:
    model, tokens = train(sentences, labels, C), [word for words in sentences for word in words]
    probe = np.random.default_rng(0).choice(np.array(tokens, object), PROBE).tolist()
    arrays: Arrays = {}
    header = {"model": _packed(model, arrays), "probe": probe, "answers": _tag_all(tag, model, probe)}
    if not _passes(tag, _unpacked(header["model"], arrays), header):
        raise ValueError(UNSTORABLE)
    rows = (textbook.features(words, t, truth) for words, truth in zip(sentences, labels) for t in range(len(words)))
    header["plain"] = _passes(textbook.tag, model, header) and set(model.columns) == set().union(*rows)
    return header, arrays


def tag_conll(path: str | Path, model_path: str | Path, methods: Methods = DEFAULT) -> tuple[Conll, int, Rows]:
    """The file, how many of its columns the model reads, and each sentence's predicted labels."""
    with open_archive(model_path, KIND, VERSION) as (header, arrays):
        width, is_ours = int(arrays["width"]), "model" not in header
        model = Tagger.from_arrays(arrays) if is_ours else _unpacked(header["model"], arrays)
    file = read_conll(path)
    if file.width not in (width, width + 1):
        raise ValueError(f"{path}: has {file.width} columns, but the model reads {width}, which a label may follow")
    if is_ours and methods.tag is DEFAULT.tag:
        if file.width == width > 1 and {row[-1] for rows in file.sentences for row in rows} <= set(model.classes):
            warnings.warn(f"{path}: column {width} holds labels, but the model reads it as a feature", stacklevel=2)
        labels = iter(model.tag(column_features(file.sentences, width)).labels.tolist())
        return file, width, [[next(labels) for _ in rows] for rows in file.sentences]
    if is_ours:
        raise ValueError(f"{model_path}: was learned by minicomm's own tagger, so leave out --use or train it again")
    tag = textbook.tag if methods.tag is DEFAULT.tag else methods.tag
    if (unwrap(tag) is textbook.tag and not header["plain"]) or not _passes(tag, model, header):
        raise ValueError(
            f"{model_path}: was learned by a tagger with other features or another model than this one's;"
            " give --use the tagger.py that trained it"
        )
    return file, width, _tag_all(tag, model, [[row[0] for row in rows] for rows in file.sentences])


def _tag_all(tag: Function, model: Any, sentences: Rows) -> Rows:
    found = [list(map(str, tag(model, words))) for words in sentences]
    for words, labels in zip(sentences, found):
        if len(labels) != len(words):
            raise ValueError(f"expected tag to give a label for each word, but it gave {len(labels)} for {len(words)}")
    return found


def _passes(tag: Function, model: Any, header: Header) -> bool:
    try:
        return bool(_tag_all(tag, model, header["probe"]) == header["answers"])
    except (AttributeError, LookupError, TypeError, ValueError):  # the textbook's `tag`, on a model of another shape
        return False


def _packed(value: Any, arrays: Arrays) -> Any:
    """A model as JSON, with its arrays put aside in `arrays`."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if value is None or isinstance(value, str | int | float | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, dict):
        return {"dict": _packed([list(item) for item in value.items()], arrays)}
    if hasattr(value, "_asdict") or (hasattr(value, "__dict__") and not callable(value)):
        return {"record": _packed(value._asdict() if hasattr(value, "_asdict") else vars(value), arrays)}
    if isinstance(value, list | tuple):
        items = [_packed(item, arrays) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    raise ValueError(f"{UNSTORABLE}; it holds a {type(value).__name__}")


def _unpacked(value: Any, arrays: Arrays) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"dict": pairs}:
            return dict(_unpacked(pairs, arrays))
        case {"record": packed}:
            fields = _unpacked(packed, arrays)
            return namedtuple("Record", fields, rename=True)(*fields.values())
        case {"tuple": items}:
            return tuple(_unpacked(items, arrays))
    return [_unpacked(item, arrays) for item in value] if isinstance(value, list) else value

from pathlib import Path

import pytest

from minicomm.textbook import svm, tagger

TRAINING = "Neri N B-PER\ntira V O\n\nPassa V O\nDe N B-PER\nGalli N I-PER\n\n" * 5


@pytest.fixture
def model(minicomm, tmp_path):
    (tmp_path / "train.conll").write_text(TRAINING)
    assert minicomm("tag", "train", tmp_path / "train.conll", "--out", tmp_path / "m.npz")[0] == 0
    return tmp_path / "m.npz"


def apply(minicomm, tmp_path, model, text):
    (tmp_path / "new.conll").write_bytes(text.encode())
    return minicomm("tag", "apply", tmp_path / "new.conll", "--model", model)


def test_the_same_lines_come_back_with_a_label(minicomm, tmp_path, model):
    text = "\ufeff# sent_id = 1\r\nSan Siro\tN\r\ntira\tV\r\n\r\n\r\n#\tV"
    assert apply(minicomm, tmp_path, model, text) == (
        0,
        "# sent_id = 1\nSan Siro\tN\tB-PER\ntira\tV\tO\n\n\n#\tV\tO\n",
        "",
    )


def test_a_true_label_is_scored_and_not_read(minicomm, tmp_path, model):
    _, out, err = apply(minicomm, tmp_path, model, "Neri N B-PER\ntira V B-PER\n")
    assert out == "Neri N B-PER B-PER\ntira V B-PER O\n" and "precision 1.0000, recall 0.5000" in err


def test_a_model_of_the_first_format_still_tags(minicomm, tmp_path, fixtures):
    out = apply(minicomm, tmp_path, fixtures / "column_tagger_v1.npz", "Passa V\nDe N\nLuca N\n")[1]
    assert out.split()[2::3] == ["O", "B-PER", "I-PER"]


def test_labels_in_place_of_a_missing_column_get_a_warning(minicomm, tmp_path, model):
    assert "column 2 holds labels" in apply(minicomm, tmp_path, model, "Neri B-PER\ntira O\n")[2]


def test_other_columns_than_the_models_are_refused(minicomm, tmp_path, model):
    status, _, err = apply(minicomm, tmp_path, model, "Neri\n")
    assert status == 1 and "new.conll: has 1 columns, but the model reads 2" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "holds no tokens"),
        ("a O\nb\n", "line 2 has 1 columns"),
        ("a\nb\n", "columns before the label"),
        ("a B-PER _\nb O _\n", "every token has the label '_'"),
        ("".join(f"a w{i}\n" for i in range(300)), "at most 200 different labels"),
    ],
    ids=["empty", "ragged", "no label", "one label", "words last"],
)
def test_a_bad_training_file_is_refused(minicomm, tmp_path, text, message):
    (tmp_path / "bad.conll").write_text(text)
    status, _, err = minicomm("tag", "train", tmp_path / "bad.conll", "--out", tmp_path / "m.npz")
    assert status == 1 and "bad.conll" in err and message in err and not (tmp_path / "m.npz").exists()


SUFFIX = ("return window + history", "return window + history + [f'suffix={words[t][-1]}']")
LOOKUP = """
def train_tagger(sentences, labels, C):
    return {(word[-1],): label for pair in zip(sentences, labels) for word, label in zip(*pair)}, "O"

def tag(model, words):
    return [model[0].get((word[-1],), model[1]) for word in words]
"""


def train_with(minicomm, tmp_path, name, source):
    (tmp_path / name).write_text(source)
    (tmp_path / "train.conll").write_text(TRAINING.replace(" N ", " ").replace(" V ", " "))
    return minicomm("tag", "train", tmp_path / "train.conll", "--out", tmp_path / "m.npz", "--use", tmp_path / name)


def apply_with(minicomm, tmp_path, *use):
    (tmp_path / "new.conll").write_text("Passa\nDe\nGalli\n")
    return minicomm("tag", "apply", tmp_path / "new.conll", "--model", tmp_path / "m.npz", *use)


@pytest.mark.parametrize("module", [svm, tagger], ids=["svm", "tagger"])
def test_a_learners_solution_trains_a_model_that_needs_no_flag(minicomm, tmp_path, module):
    path = Path(module.__file__)
    status, _, err = train_with(minicomm, tmp_path, path.name, path.read_text())
    assert status == 0 and f"train_{path.stem} of" in err and " 0 calls" not in err
    assert apply_with(minicomm, tmp_path)[1].split()[1::2] == ["O", "B-PER", "I-PER"]


@pytest.mark.parametrize("source", [Path(tagger.__file__).read_text().replace(*SUFFIX), LOOKUP], ids=["more", "other"])
def test_a_model_of_other_features_needs_the_tagger_that_trained_it(minicomm, tmp_path, source):
    assert train_with(minicomm, tmp_path, "tagger.py", source)[0] == 0
    for use in [], ["--use", "textbook"]:
        status, out, err = apply_with(minicomm, tmp_path, *use)
        assert (status, out) == (1, "") and "other features" in err
    status, out, _ = apply_with(minicomm, tmp_path, "--use", tmp_path / "tagger.py")
    assert status == 0 and out.split()[1::2] == ["O", "B-PER", "I-PER"]


def test_a_model_that_is_code_is_not_stored(minicomm, tmp_path):
    source = "def train_tagger(sentences, labels, C): return str.upper\ndef tag(model, words): return map(model, words)"
    status, _, err = train_with(minicomm, tmp_path, "tagger.py", source)
    assert status == 1 and "cannot be stored" in err and not (tmp_path / "m.npz").exists()


def test_our_model_is_not_given_to_a_learners_tag(minicomm, tmp_path, model):
    (tmp_path / "new.conll").write_text("Neri N\n")
    status, _, err = minicomm("tag", "apply", tmp_path / "new.conll", "--model", model, "--use", "textbook")
    assert status == 1 and "minicomm's own tagger" in err


def test_a_learners_model_of_the_second_format_still_tags(minicomm, tmp_path, fixtures):
    assert apply(minicomm, tmp_path, fixtures / "column_tagger_v2.npz", "Neri\ntira\n")[1].split()[1::2] == [
        "B-PER",
        "O",
    ]

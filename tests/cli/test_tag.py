import pytest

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


def test_other_columns_than_the_models_are_refused(minicomm, tmp_path, model):
    status, _, err = apply(minicomm, tmp_path, model, "Neri\n")
    assert status == 1 and "new.conll: has 1 columns, but the model reads 2" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "holds no tokens"),
        ("a O\nb\n", "line 2 has 1 columns"),
        ("a\nb\n", "columns before the label"),
        ("".join(f"a w{i}\n" for i in range(300)), "at most 200 different labels"),
    ],
    ids=["empty", "ragged", "no label", "words last"],
)
def test_a_bad_training_file_is_refused(minicomm, tmp_path, text, message):
    (tmp_path / "bad.conll").write_text(text)
    status, _, err = minicomm("tag", "train", tmp_path / "bad.conll", "--out", tmp_path / "m.npz")
    assert status == 1 and "bad.conll" in err and message in err and not (tmp_path / "m.npz").exists()

import pytest

from minicomm.files.conll import read_conll

pytestmark = pytest.mark.filterwarnings("ignore:.*the label is read from column")
NAMES = [[["Ada", "B-PER"], ["Reed", "I-PER"], ["serves", "O"]]]


def read(tmp_path, text):
    (tmp_path / "a.conll").write_text(text, encoding="utf-8")
    return read_conll(tmp_path / "a.conll")


def conllu(*rows):
    return "# sent_id = 1\n" + "".join(f"{n}\t{word}\t_\t{tag}\t_\t_\t0\troot\t_\t_\n" for n, word, tag in rows)


@pytest.mark.parametrize(
    "text",
    [
        "#\thttps://example.org\t[2009-10-17]\t\n1\tAda\tB-PER\tO\n2\tReed\tI-PER\tB-LOC\n3\tserves\tO\tO\n",
        "# text = Ada Reed serves\n1\tAda\tB-PER\t-\tann\n2\tReed\tI-PER\t-\tann\n3\tserves\tO\t-\tbea\n",
        "0 Ada B-PER\n1 Reed I-PER\n2 serves O\n",
        '"Ada"\t"B-PER"\n"Reed"\t"I-PER"\n"serves"\t"O"\n',
        "B-PER\tAda\nI-PER\tReed\nO\tserves\n",
    ],
    ids=["GermEval", "Universal NER", "numbered", "quoted", "label first"],
)
def test_the_word_comes_first_and_the_label_last_wherever_they_stood(tmp_path, text):
    file = read(tmp_path, text)
    assert (file.sentences, file.width) == (NAMES, 2)


def test_conllu_gives_each_word_its_part_of_speech_and_keeps_its_other_lines(tmp_path):
    text = conllu(("1-2", "del", "_"), (1, "di", "ADP"), (2, "il", "DET"), ("2.1", "è", "AUX"), (3, "#", "SYM"))
    file = read(tmp_path, text)
    assert file.sentences == [[["di", "ADP"], ["il", "DET"], ["#", "SYM"]]]
    added = [new.removeprefix(old) for old, new in zip(text.splitlines(), file.with_column("abc"), strict=True)]
    assert added == ["", "", "\ta", "\tb", "", "\tc"]
    assert read(tmp_path, conllu((1, "di", "_"))).sentences == [[["di"]]]


def test_a_quotation_mark_is_a_word_in_plain_and_in_quoted_files(tmp_path):
    assert read(tmp_path, '" "\n"Gol" O\n').sentences == [[['"', '"'], ['"Gol"', "O"]]]
    assert read(tmp_path, '"""" "O"\n"\\"" "O"\n').sentences == [[['"', "O"]] * 2]


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_unicodes_other_spaces_belong_to_the_word(tmp_path, separator):
    words = ["10\u00a0000", "\u3000", "a\u2009b\u2028c\x85"]
    file = read(tmp_path, "".join(f"{word}{separator}O\n" for word in words))
    assert file.sentences == [[[word, "O"] for word in words]]


@pytest.mark.filterwarnings("error")
def test_a_choice_of_column_that_could_be_wrong_is_told(tmp_path):
    assert read(tmp_path, "1990 B-NP B-DATE\nends B-VP O\n").width == 3
    with pytest.warns(UserWarning, match="a.conll: the label is read from column 3 of 3"):
        read(tmp_path, "Ada B-PER NNP\nserves O VBZ\n")

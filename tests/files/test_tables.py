import pytest

from minicomm.files.cells import parse_flag, parse_number
from minicomm.files.tables import read_table


def read(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    rows = read_table(tmp_path / "t.csv", ["serve_speed", "net"])
    return [(row.read("serve_speed", parse_number), row.read("net", parse_flag)) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        "serve_speed,net\n0.5,1\n,0\n",
        "\ufeffServe Speed;NET\r\n0,5;yes\r\n;FALSE\r\n",
        "Final, day 2\n\nnet\tserve-speed\n\nTRUE\t0.5\n\t\nno\t\n",
        '"","serve.speed","net"\n"1",0.5,TRUE\n"2",NA,FALSE\n',
        "serve_speed|net\n.5|1\n#N/A|0\n",
        ',serve_speed, net,\n0, "0,5", 1,\n,serve_speed,net,\n1,,0,',
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert read(tmp_path, content) == [(0.5, True), (None, False)]


@pytest.mark.parametrize(
    "content, why",
    [
        ("", "the file is empty"),
        ("serve_speed\n1\n", "no column named net"),
        ("net,serve_speed,Net\n", "two columns are named 'net'"),
        ("Title\nserve_speed,net\n\ninf,1\n", "row 4, column serve_speed: 'inf' is not a number"),
        ("serve_speed,net\n1,maybe\n", "row 2, column net"),
        ("serve_speed,net\n0,5,1\n", "row 2 has more cells"),
        ('serve_speed,net,note\n1,1,"wide\n2,0,T\n', "row 2: runs on into the next lines; is a quotation mark"),
        ('serve_speed,net,note\n1,1,"wide\n2,0,"T, just"\n', "row 2: runs on"),
        pytest.param(f"serve_speed,net\n{'x' * 99_000},1\n", r"row 2, .*'x{40}...' is not a number$", id="quoted"),
        pytest.param(f"serve_speed,net\n{'x' * 140_000},1\n", "row 2: a cell is past the limit of 131,072", id="cell"),
        ("serve_speed,net\n1\n", "row 2 has 1 cells"),
        ("serve_speed,net\né,1\n".encode("latin-1"), "not UTF-8"),
        ("serve_speed,net\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, content, why):
    with pytest.raises(ValueError, match=f"t.csv: {why}"):
        read(tmp_path, content)

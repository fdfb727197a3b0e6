"""Whatever has happened to a file, its reader gives a result or one short line of error. Players are invented."""

import json

import pytest

from minicomm.files.conll import read_conll
from minicomm.files.samples import sample_path
from minicomm.files.tracks import read_track
from minicomm.soccer import load_extractor, read_commentaries, read_corpus
from minicomm.soccer.annotate.decisions import Decisions
from minicomm.soccer.sheet.inputs import read_lineups
from minicomm.tennis.tell import load_commentator, read_points

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROUNDS = 150
PIECES = [*(bytes([byte]) for byte in b'\0\xff\n\r\t ,;"{}[]-'), b"null", b"NaN", b"1e999", b"9" * 30, b"x" * 5000]
VALUES = [None, True, -1, 0, 10**30, 1.5, float("nan"), "", "x" * 5000, [], [[]], [None], {}, {"a": 1}]


def damaged(content, rng):
    """A few bytes cut, repeated or replaced."""
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(content) + 1)
        end = start + rng.choice([0, 1, 5, 50, len(content)], p=[0.3, 0.3, 0.2, 0.15, 0.05])
        content = (
            content[:start] + [b"", content[start:end] * 2, *PIECES][rng.integers(len(PIECES) + 2)] + content[end:]
        )
    return content


def mistyped(value, rng):
    """Valid JSON still, but with one value of another type."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.1:
        return VALUES[rng.integers(len(VALUES))]
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key, changed = keys[rng.integers(len(keys))], value.copy()
    changed[key] = mistyped(value[key], rng)
    return changed


def count_refusals(read, path, contents):
    refusals = 0
    for content in contents:
        path.write_bytes(content)
        try:
            read(path)
        except ValueError as error:
            message = str(error)
            assert message.startswith(str(path)) and "\n" not in message and len(message) < 600, message[:300]
            refusals += 1
    return refusals


def head(name):
    return b"".join(sample_path(name).read_bytes().splitlines(keepends=True)[:4])


def read_journal(path):
    Decisions(path.parent, "it").close()


CORPUS = head("soccer/it_test.jsonl")
TEXTS = {
    "points.csv": (read_points, head("tennis/points.csv")),
    "track.csv": (read_track, b"file name,visibility,x-coordinate,y-coordinate,status\n0.jpg,1,5,6,0\n1.jpg,1,7,8,1\n"),
    "corpus.jsonl": (read_corpus, CORPUS),
    "feed.jsonl": (read_commentaries, CORPUS),
    "feed.csv": (read_commentaries, b'minute,text\n3,"Neri tira, ma fuori"\n45+1,Galli crossa in mezzo\n'),
    "lineups.csv": (read_lineups, b"team,player\nOstwick,Tom Reed\nCorvia,Al Dunn\n"),
    "words.conll": (read_conll, b"# a match\nAda N B-PER\nReed N E-PER\nserves V O\n\nBea N S-PER\n"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_damaged_text(name, tmp_path, rng):
    read, content = TEXTS[name]
    assert count_refusals(read, tmp_path / name, [content]) == 0
    assert count_refusals(read, tmp_path / name, (damaged(content, rng) for _ in range(ROUNDS))) > 0


@pytest.mark.parametrize("read", [read_corpus, read_commentaries])
def test_mistyped_records(read, tmp_path, rng):
    record = json.loads(CORPUS.splitlines()[1])
    contents = (json.dumps(mistyped(record, rng)).encode() for _ in range(3 * ROUNDS))
    assert count_refusals(read, tmp_path / "corpus.jsonl", contents) > 0


def test_damaged_and_mistyped_journals(fixtures, tmp_path, rng):
    content = (fixtures / "session_v1.jsonl").read_bytes()
    records = list(map(json.loads, content.splitlines()))
    changed = ([mistyped(record, rng) if rng.random() < 0.4 else record for record in records] for _ in range(ROUNDS))
    contents = ["\n".join(map(json.dumps, lines)).encode() for lines in changed]
    contents += [damaged(content, rng) for _ in range(ROUNDS)]
    assert count_refusals(read_journal, tmp_path / "journal.jsonl", contents) > 0


@pytest.mark.parametrize(
    ("name", "load"), [("soccer_extractor_v1.npz", load_extractor), ("commentator_lstm_v1.npz", load_commentator)]
)
def test_damaged_models(name, load, fixtures, tmp_path, rng):
    content = (fixtures / name).read_bytes()
    assert count_refusals(load, tmp_path / name, (damaged(content, rng) for _ in range(ROUNDS))) > 0

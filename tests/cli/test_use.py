"""`--use`: each solution runs in its command, and a learner's code is never passed over in silence."""

import json
import re

import imageio.v3 as iio
import pytest

from minicomm.exercises import EXERCISES, exercise_source
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video

CLIP, TABLE = sample_path("tennis/ace.mp4"), sample_path("tennis/points.csv")
RUNS_IN = {
    "tennis commentate {clip}": "hough homography ransac kcf lstm",
    "tennis court {still}": "hough homography ransac",
    "tennis train {table} --out {out}": "tfidf cca embedding_loss lstm",
    "tennis train {table} --method ssvm --out {out}": "ssvm viterbi joint_features",
    "tag train {conll} --out {out}": "svm tagger",
    "soccer train {corpus} --language it --out {out}": "svm",
    "soccer simulate {corpus} --test {corpus} --language it --strategy error-queue --budget 30": "error_queue",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    paths = {name: folder / name for name in ("still.png", "table.csv", "conll.conll", "corpus.jsonl")}
    iio.imwrite(paths["still.png"], next(open_video(CLIP).pictures()))
    paths["conll.conll"].write_text("Ada B-PER\nserves O\n\nBea B-PER\nreturns O\n\n" * 3)
    for name, sample in ("table.csv", TABLE), ("corpus.jsonl", sample_path("soccer/it_test.jsonl")):
        paths[name].write_bytes(b"".join(sample.read_bytes().splitlines(True)[:40]))
    return {"clip": CLIP} | {path.stem: path for path in paths.values()}


def solved(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / f"{name}.py").write_text(exercise_source(name, solved=True), encoding="utf-8")
    return folder


def calls(err):
    """For each of the user's files, the most calls of any of its functions."""
    counts = re.findall(r"(\w+)\.py: ([\d,]+) calls?, [\d.]+ s", err)
    return {name: max(int(n.replace(",", "")) for own, n in counts if own == name) for name, _ in counts}


def test_every_exercise_has_a_command():
    assert set(" ".join(RUNS_IN.values()).split()) == set(EXERCISES)


@pytest.mark.slow
@pytest.mark.parametrize("command", RUNS_IN)
def test_each_solution_runs_in_its_command(minicomm, files, tmp_path, command):
    arguments = [word.format(out=tmp_path / "m.npz", **files) for word in command.split()]
    status, _, err = minicomm(*arguments, "--use", solved(tmp_path / "mine", *EXERCISES))
    assert status == 0 and {name for name, count in calls(err).items() if count} >= set(RUNS_IN[command].split()), err
    assert "not used by this command" in err


@pytest.mark.slow
def test_the_textbook_sees_the_same_point_and_its_calls_are_counted_across_processes(minicomm):
    default = json.loads(minicomm("tennis", "commentate", CLIP, "--json")[1])
    status, out, err = minicomm("tennis", "commentate", CLIP, CLIP, "--json", "--jobs", 2, "--use", "textbook")
    assert status == 0 and calls(err)["hough"] == 2
    for found in map(json.loads, out.splitlines()):
        assert (found["ending"], len(found["shots"])) == (default["ending"], len(default["shots"]))


def test_a_structured_svm_is_decoded_by_the_learners_viterbi(minicomm, files, fixtures, tmp_path):
    model, mine = fixtures / "commentator_ssvm_v1.npz", solved(tmp_path, "viterbi")
    status, _, err = minicomm("tennis", "commentate", files["table"], "--model", model, "--use", mine / "viterbi.py")
    assert status == 0 and calls(err)["viterbi"]


def test_a_file_that_would_not_be_called_is_refused_with_the_command_that_calls_it(minicomm, files, tmp_path):
    status, out, err = minicomm("tennis", "court", files["still"], "--use", solved(tmp_path, "cca") / "cca.py")
    assert (status, out) == (1, "") and "never call it" in err and "tennis train" in err


@pytest.mark.parametrize("command", ["court still", "commentate clip"])
def test_a_learners_value_error_is_theirs_and_no_missing_court(minicomm, files, tmp_path, command):
    (tmp_path / "hough.py").write_text("def hough_lines(mask, count):\n    return int('many')\n")
    name, source = command.split()
    status, _, err = minicomm("tennis", name, files[source], "--use", tmp_path / "hough.py")
    assert status == 1 and "hough.py, line 2, in hough_lines: ValueError" in err and "no tennis court" not in err


def test_the_later_file_wins(minicomm, files, tmp_path):
    (tmp_path / "ransac.py").write_text("def ransac_homography(*arguments):\n    raise NotImplementedError\n")
    court = "tennis", "court", files["still"]
    assert minicomm(*court, "--use", tmp_path / "ransac.py", "--use", "textbook")[0] == 0
    assert "still to be written" in minicomm(*court, "--use", "textbook", "--use", tmp_path / "ransac.py")[2]

import json

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.tennis import sightings
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import training
from minicomm.tennis.tell.study import Sighting


@pytest.fixture
def table(tmp_path, monkeypatch):
    """One match that is large enough to test on and two that are not, with short training."""
    monkeypatch.setattr(training, "C_GRID", [10.0])
    monkeypatch.setattr("minicomm.learning.neural.captioner.PATIENCE", 1)
    lines = sample_path("tennis/points.csv").read_text().splitlines()
    (tmp_path / "points.csv").write_text("\n".join(lines[:23] + lines[300:309] + lines[-9:]))
    return tmp_path / "points.csv"


@pytest.mark.parametrize(("method", "report"), [("lstm", "epochs"), ("ssvm", "converged")])
def test_train_then_evaluate(minicomm, table, tmp_path, method, report):
    model, matrix = tmp_path / "model", tmp_path / "affinities.npy"
    status, out, _ = minicomm("tennis", "train", table, "--out", model, "--method", method)
    assert status == 0 and "from 40 points" in out and report in out
    status, out, _ = minicomm("tennis", "evaluate", table, "--model", model, "--json", "--affinities", matrix)
    scores = json.loads(out)
    assert status == 0 and np.load(matrix).shape == (40, 40)
    assert scores["words_to_point"]["median_rank"] < scores["chance"]["median_rank"] == 20.5


def test_one_seed_gives_one_model(minicomm, table, tmp_path):
    for number, seed in enumerate((1, 1, 2)):
        minicomm("tennis", "train", table, "--out", tmp_path / f"{number}.npz", "--seed", seed)
    first, again, other = (np.load(tmp_path / f"{number}.npz")["Wx"] for number in range(3))
    assert (first == again).all() and (first != other).any()


def test_evaluate_prints_chance_beside_the_shipped_models_scores(minicomm, table):
    status, out, _ = minicomm("tennis", "evaluate", table)
    assert status == 0 and out.splitlines()[3].split() == ["chance", "2%", "25%", "20.5"]


@pytest.mark.slow
def test_study_writes_its_tables_and_figures(minicomm, table, tmp_path, monkeypatch):
    blind = Sighting(Attributes("forehand", "forehand", 0.5, "in", False, 99, 3, "P1"), sightings.NOTHING_SEEN)
    monkeypatch.setattr(sightings, "sight_simulated_points", lambda clips: [blind] * clips)
    status, out, _ = minicomm("tennis", "study", table, "--out", tmp_path / "study", "--seeds", 1, "--clips", 2)
    assert status == 0 and out == (tmp_path / "study/tables.md").read_text(encoding="utf-8")
    assert out.count("| CCA alone |") == out.count("| Chance |") == 2 and "on 2 simulated clips" in out
    assert {path.name for path in (tmp_path / "study").glob("*.png")} == {"clauses.png", "training.png"}
    results = json.loads((tmp_path / "study/results.json").read_text())["results"]
    for result in results:  # a model that sees nothing cannot tell the points apart
        if result["attributes"] == "detected":
            assert result["words_to_point"]["recall_at_1"] <= 1 / result["points"]
    assert len(results) == 2 * 9


def test_refusals_name_the_file_and_write_nothing(minicomm, table, tmp_path):
    lines, few, out = table.read_text().splitlines(), tmp_path / "few.csv", tmp_path / "out"
    few.write_text("\n".join(lines[:5]))
    for arguments, message in (
        (("train", few, "--out", out), "few.csv: training takes 10 to"),
        (("study", few, "--out", out), "few.csv: a study needs two matches"),
        (("train", table, "--out", out / "model"), "folder does not exist"),
        (("train", table, "--out", table), "also an input"),
        (("evaluate", table, "--model", few), "few.csv: not a minicomm model"),
    ):
        status, printed, error = minicomm("tennis", *arguments)
        assert (status, printed, error.count("\n")) == (1, "", 1) and message in error
    assert not out.exists() and table.read_text().splitlines() == lines

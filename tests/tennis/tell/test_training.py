import re
from dataclasses import replace

import numpy as np
import pytest

from minicomm.files.archive import open_archive, save_archive
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell import (
    PointRow,
    Settings,
    evaluate_commentator,
    load_commentator,
    read_points,
    train_commentator,
    training,
)
from minicomm.tennis.tell.completion import complete
from minicomm.tennis.tell.embedding import fit_embedding
from minicomm.tennis.tell.evaluation import disagreements
from minicomm.tennis.tell.features import ending, fit_encoder


def assert_claims_nothing_unseen(commentator, points):
    for point in points[:400]:
        if point.serve_seen != point.finished or (not point.finished and point.shots > 2):
            clauses = commentator.clauses(point)
            wrong = disagreements(point, clauses)
            assert "unseen serve" not in wrong and (point.finished or "ending" not in wrong), clauses
            assert point.shots > 1 or point.finished or not re.search("P2|return", ", ".join(clauses))


def test_a_model_of_whole_points_claims_nothing_unseen(corpus, every_kind):
    whole = [row for row in corpus if row.attributes.serve_seen and ending(row.attributes) in ("in", "out", "net")]
    assert_claims_nothing_unseen(train_commentator(whole[:120], Settings(units=16)).commentator, every_kind)


def test_real_commentaries_of_another_match_are_ranked_and_told(data, every_kind):
    rows = read_points(data / "tennis/points.csv", commentaries=True)
    commentator = train_commentator([row for row in rows if row.match != "V010"]).commentator
    scores = evaluate_commentator(commentator, [row for row in rows if row.match == "V010" and ending(row.attributes)])
    assert max(scores.point_to_words.median_rank, scores.words_to_point.median_rank) <= 4
    assert scores.agreement >= 0.9
    assert_claims_nothing_unseen(commentator, every_kind)
    for row in rows:
        if ending(row.attributes) is None:
            assert not re.search(
                r"\b(winner|ace|net|outside|unable|fails)\b", " ".join(commentator.clauses(row.attributes))
            )


@pytest.mark.parametrize(
    "settings",
    [Settings(units=8), Settings("lstm", "onehot", "nll", "paper", units=8), Settings("ssvm", "tfidf")],
    ids=["default", "one-hot", "ssvm"],
)
def test_a_saved_model_behaves_the_same(corpus, tmp_path, monkeypatch, settings):
    monkeypatch.setattr(training, "C_GRID", [10.0])
    trained = train_commentator(corpus[:20], settings).commentator
    trained.save(tmp_path / "model.npz")
    before, after = (evaluate_commentator(m, corpus[-9:]) for m in (trained, load_commentator(tmp_path / "model.npz")))
    np.testing.assert_array_equal(before.affinities, after.affinities)
    assert (before.agreement, before.distinct) == (after.agreement, after.distinct)


@pytest.mark.parametrize("method", ["lstm", "ssvm"])
@pytest.mark.parametrize("version", [1, 2])
def test_models_of_every_format_open(fixtures, method, version):
    commentator = load_commentator(fixtures / f"commentator_{method}_v{version}.npz")
    points = [Attributes(last_bounce="in", net=net) for net in (False, True)]
    assert [commentator.clauses(point)[-1] for point in points] == ["P1 hits a winner", "P1 finds the net"]
    assert (commentator.affinities(points, ["Serve, a winner.", "Serve, the net."]).argmax(axis=1) == [0, 1]).all()


def test_a_point_that_no_closing_clause_fits_is_told_without_one():
    winner, netted = Attributes(None, "forehand", None, "in", False), Attributes(None, "backhand", None, "in", True)
    rows = [PointRow(winner, "", "Serve, forehand winner."), PointRow(netted, "", "Serve, backhand netted.")] * 15
    assert train_commentator(rows, Settings(units=4)).commentator.clauses(replace(winner, net=True)) == ["serve"]


def test_the_papers_features_ignore_shots_and_hitter_and_unknowns_are_zero(corpus):
    points = [row.attributes for row in corpus[:50]]
    blind = [replace(point, shots=None, last_hitter=None) for point in points]
    paper, full = fit_encoder(points, "paper"), fit_encoder(blind, "full")
    np.testing.assert_array_equal(paper.encode(points), paper.encode(blind))
    np.testing.assert_array_equal(full.encode(points), full.encode(blind))  # what training never saw has no effect
    assert not paper.encode([Attributes()])[0, :18].any()


@pytest.mark.parametrize("kind", ["cca", "tfidf"])
def test_a_new_clause_is_embedded_near_its_meaning(corpus, kind):
    points = [row.attributes for row in corpus[:300]]
    embedding = fit_embedding(kind, fit_encoder(points, "full").encode(points), [row.clauses for row in corpus[:300]])
    new, same, other = embedding.embed(["P1 dumps a backhand in the net", "P1's backhand finds the net", "P1 serves"])
    assert np.linalg.norm(new - same) < np.linalg.norm(new - other)


def test_hidden_cells_are_filled_from_the_words_and_silent_ones_are_not(corpus):
    rows = corpus[:500]
    hidden = [replace(row, attributes=replace(row.attributes, last_bounce=None, net=None)) for row in rows[300:]]
    filled = complete(rows[:300] + hidden)
    assert np.mean([ending(a.attributes) == ending(b.attributes) for a, b in zip(rows[300:], filled[300:])]) > 0.95
    assert [row.attributes.net for row in filled[:300]] == [row.attributes.net for row in rows[:300]]


def test_one_recorded_ending_does_not_fill_the_others():
    rows = [PointRow(Attributes(last_bounce="in"), "", "P1 hits a winner.")] * 9
    rows.append(PointRow(Attributes(), "", "P1 hits a forehand out."))
    assert complete(rows) == rows


def test_validation_is_a_whole_match_or_else_the_last_rows(corpus):
    kept, held_out = training.split_validation(corpus)
    assert len(kept) == 1440 and not {row.match for row in kept} & {row.match for row in held_out}
    assert training.split_validation(corpus[:60]) == (corpus[:50], corpus[50:60])


def test_C_is_the_best_on_validation(corpus, monkeypatch):
    monkeypatch.setattr(training, "C_GRID", [10.0, 1e-3])
    trained = train_commentator(corpus[:48], Settings("ssvm"))
    assert trained.chosen == 10 and trained.validation[1e-3] > trained.validation[10] and trained.fit.converged


@pytest.mark.parametrize(
    ("count", "clause", "settings", "message"),
    [
        (9, "ace {}", {}, "takes 10 to"),
        (12, "", {}, "needs a commentary"),
        (12, "ace", {}, "nothing to learn"),
        (2600, "serve {0}, ace {0}", {}, "distinct clauses"),
        (800, "ace {}", {"method": "ssvm", "embedding": "tfidf"}, "embed by cca"),
        (12, "ace", {"method": "ssvm", "loss": "nll"}, "only the Euclidean"),
        (12, "ace", {"embedding": "bert"}, "none of cca"),
    ],
)
def test_refusals(count, clause, settings, message):
    with pytest.raises(ValueError, match=message):
        train_commentator([PointRow(Attributes(), "", clause.format(i)) for i in range(count)], Settings(**settings))


@pytest.mark.parametrize("rows", [15, 30, 60])
def test_a_small_table_tells_no_false_ending(corpus, every_kind, rows):
    commentator = train_commentator(corpus[:rows], Settings(units=8)).commentator
    words = {
        "in": r"winner|\bace\b",
        "net": r"(?<!forward to the )(?<!approaches the )\bnets?\b",
        "out": r"\bout$|outside",
    }
    for point in every_kind[:150]:
        last = commentator.clauses(point)[-1]
        assert {how for how in words if re.search(words[how], last)} <= {ending(point)}, last


@pytest.mark.parametrize("rows", [60, 100])
def test_a_small_table_gives_an_ace_no_stroke(corpus, rows):
    ace = Attributes("none", "none", 0.9, "in", False, 30, 1, "P1")
    assert "hand" not in " ".join(train_commentator(corpus[:rows], Settings(units=8)).commentator.clauses(ace))


@pytest.mark.parametrize("name", ["W", "Wx", "Wp", "Z", "mean", "idf", "projection", "places", "penalties", "closes"])
def test_a_model_whose_parts_do_not_fit_is_called_damaged(fixtures, tmp_path, name):
    with open_archive(fixtures / "commentator_lstm_v2.npz", "commentator", 2, ["mean"]) as (header, arrays):
        pass
    save_archive(tmp_path / "m.npz", "commentator", 2, header, arrays | {name: arrays[name][:-1]})
    with pytest.raises(ValueError, match="a damaged model"):
        load_commentator(tmp_path / "m.npz")


@pytest.mark.parametrize(
    "change", [{"features": "paper"}, {"embedding": "tfidf"}, {"method": "ssvm"}, {"clauses": []}, {"loss": "hinge"}]
)
def test_a_model_whose_header_does_not_fit_is_called_damaged(fixtures, tmp_path, change):
    with open_archive(fixtures / "commentator_lstm_v2.npz", "commentator", 2, ["mean"]) as (header, arrays):
        save_archive(tmp_path / "m.npz", "commentator", 2, header | change, arrays)
    with pytest.raises(ValueError, match="a damaged model"):
        load_commentator(tmp_path / "m.npz")

import errno
import json
import os
import shutil
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from minicomm.files.samples import sample_path
from minicomm.learning.sequence import tagger
from minicomm.learning.sequence.metrics import Score
from minicomm.learning.svm import newton
from minicomm.learning.svm.linear import train_classifier
from minicomm.methods import Methods
from minicomm.soccer.annotate import decisions, session, suggestions
from minicomm.soccer.annotate.session import OutOfDate, Session, running_f1
from minicomm.soccer.corpus import read_corpus
from minicomm.soccer.schema import Commentary, Link, Span
from minicomm.soccer.tagging.extractor import shipped_extractor

CORPUS = read_corpus(sample_path("soccer/it_test.jsonl"))[:40]
GOLD = {commentary.text: commentary for commentary in CORPUS}


def accept(opened, count=1):
    """Correct the next commentaries to their gold labels."""
    accepted = []
    for _ in range(count):
        accepted.append(GOLD[opened.offer.commentary.text])
        opened.accept(accepted[-1])
        opened.wait()
    return accepted


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def opened(tmp_path):
    with Session(CORPUS, "it", tmp_path) as fresh:
        yield fresh


def test_from_nothing_the_pools_own_labels_are_not_shown(opened):
    assert opened.offer.commentary.spans == () and opened.state()["offer"]["reason"] == "random"


def test_a_session_resumes_with_its_corpus_queue_and_scores(opened, tmp_path):
    text = next(commentary.text for commentary in CORPUS if " per " in commentary.text)
    accepted = [replace(GOLD[text], spans=(Span("Goal", text.index(" per ") + 1, text.index(" per ") + 4),), links=())]
    opened.accept(accepted[0])  # a mistake of the model's, on a word that the pool has again
    opened.skip(opened.offer.commentary.text)
    accepted += accept(opened, 3)
    before = opened.state()
    opened.close()
    (tmp_path / "corpus.jsonl").unlink()
    with Session(CORPUS[::-1], "it", tmp_path) as resumed:
        after = resumed.state()
    assert before["queue"] and (before["accepted"], before["skipped"], before["left"]) == (4, 1, 35)
    assert after | {"offer": None} == before | {"offer": None}
    assert read_corpus(tmp_path / "corpus.jsonl") == accepted


def test_corrections_outlive_a_change_of_pool(opened, tmp_path):
    accepted = accept(opened, 2)
    opened.close()
    with Session([Commentary("Tutto nuovo")], "it", tmp_path) as resumed:
        assert resumed.offer.commentary.text == "Tutto nuovo"
    assert read_corpus(tmp_path / "corpus.jsonl") == accepted


def test_undo_restores_the_queue_and_returns_the_work_even_after_a_restart(opened, tmp_path):
    kept = accept(opened)
    queue, fetched = dict(opened.state()["queue"]), opened.offer.choice.word
    second, third = accept(opened, 2)
    opened.undo(third.text)
    opened.undo(second.text)
    assert dict(opened.state()["queue"]).keys() | {fetched} == queue.keys() | {fetched}
    assert read_corpus(tmp_path / "corpus.jsonl") == kept
    opened.close()
    with Session(CORPUS, "it", tmp_path) as resumed:
        for commentary in second, third:
            assert resumed.offer.commentary == commentary and resumed.state()["offer"]["reason"] == "undo"
            resumed.accept(commentary)
    assert read_corpus(tmp_path / "corpus.jsonl") == [*kept, second, third]


def test_a_page_that_is_behind_cannot_overwrite_or_undo_other_work(opened, tmp_path):
    first, second = accept(opened, 2)
    opened.accept(second)  # the same again is harmless
    for stale in (
        lambda: opened.accept(Commentary(first.text, (Span("Coach", 0, 1),))),
        lambda: opened.skip(first.text),
        lambda: opened.undo(first.text),
        lambda: opened.accept(Commentary("from another pool")),
    ):
        with pytest.raises(OutOfDate):
            stale()
    assert read_corpus(tmp_path / "corpus.jsonl") == [first, second]


def test_a_page_left_open_over_a_restart_can_accept_what_it_shows(opened, tmp_path):
    shown = next(commentary for commentary in CORPUS if commentary.text != opened.offer.commentary.text)
    opened.accept(shown)
    assert read_corpus(tmp_path / "corpus.jsonl") == [shown]


def test_a_full_disk_changes_nothing_and_the_correction_can_be_sent_again(opened, tmp_path, monkeypatch):
    before = opened.state()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="journal.jsonl"):
        patch.setattr(os, "fsync", no_space)
        accept(opened)
    assert opened.state() == before
    assert accept(opened) == read_corpus(tmp_path / "corpus.jsonl")


def test_a_corpus_that_cannot_be_written_is_reported_and_catches_up(opened, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(decisions, "write_text", no_space)
        accepted = accept(opened)
    assert "corpus.jsonl is out of date" in opened.state()["warning"]
    assert accepted + accept(opened) == read_corpus(tmp_path / "corpus.jsonl") and not opened.state()["warning"]


def test_the_annotator_goes_on_while_the_model_learns_after_each_batch(opened, monkeypatch):
    release, sizes = threading.Event(), []
    monkeypatch.setattr(
        suggestions.Suggester, "learn", lambda _, corrected: (release.wait(60), sizes.append(len(corrected)))
    )
    for _ in range(3):
        opened.accept(opened.offer.commentary)
    assert opened.state()["training"] and opened.state()["batch"] == {"done": 1, "size": 2} and not sizes
    release.set()
    opened.wait()
    accept(opened, 32)
    assert sizes == [*range(2, 25, 2), 34]


def test_uncertainty_chooses_by_the_newest_model(tmp_path):
    with Session(CORPUS, "it", tmp_path, "uncertainty") as opened:
        assert opened.offer.choice.reason == "random"
        accept(opened, 5)
        assert opened.offer.choice.reason == "uncertainty" and opened.state()["offer"]["triggers"]


def test_every_layer_is_trained_by_the_svm_of_its_methods(tmp_path, monkeypatch):
    methods = Methods(train_svm=partial(newton.train_svm))
    calls = []
    monkeypatch.setattr(tagger, "train_classifier", lambda *a, **k: calls.append(k) or train_classifier(*a, **k))
    with Session(CORPUS, "it", tmp_path, methods=methods) as session:
        for _ in range(2):
            session.accept(next(item for item in CORPUS if item.text == session.offer.commentary.text))
        session.wait()
    assert len(calls) >= 3 and all(call["train_svm"] is methods.train_svm for call in calls)


def test_a_failure_to_learn_is_shown(opened, monkeypatch):
    monkeypatch.setattr(suggestions.Suggester, "learn", no_space)
    with pytest.raises(OSError):
        accept(opened, 2)
    assert "could not learn" in opened.state()["warning"] and opened.state()["accepted"] == 2


@pytest.mark.parametrize("shipped", [False, True])
def test_corrections_teach_every_layer_and_the_shipped_model_keeps_the_rest(shipped, tmp_path):
    """No model could know that "zufola" is a protest and "Brunello" a coach."""
    endings = ["oggi", "ancora", "bene", "male", "forte", "piano", "subito", "adesso", "dentro", "fuori"]
    pool = [Commentary(f"Brunello zufola {ending}. Ammonito Galli") for ending in endings]
    spans, links = (Span("Coach", 0, 8), Span("NoBall", 9, 15)), (Link(1, 0, "ARG0"),)
    with Session(pool, "it", tmp_path, start=shipped_extractor("it") if shipped else None) as opened:
        assert not set(spans) & set(opened.offer.commentary.spans)
        for _ in range(8):
            offered = opened.offer.commentary
            opened.accept(Commentary(offered.text, (*spans, *(s for s in offered.spans if s.start > 15)), links))
            opened.wait()
        found = opened.offer.commentary
    assert found.spans[:2] == spans and found.links[:1] == links
    assert [span.label for span in found.spans[2:]] == (["RefereeDecision.YellowCard", "Player"] if shipped else [])


@pytest.mark.parametrize("texts", [[], ["⚽", " "], ["Neri tira", "Neri tira", "NERI TIRA", "⚽"]])
def test_empty_and_repeated_commentaries_are_not_offered(texts, tmp_path):
    with Session([Commentary(text) for text in texts], "it", tmp_path) as opened:
        if "Neri tira" in texts:
            opened.accept(opened.offer.commentary)
        assert opened.offer is None and opened.state()["left"] == 0


def test_a_folder_in_use_or_of_another_language_is_refused(opened, tmp_path):
    with pytest.raises(ValueError, match="in use by another process"):
        Session(CORPUS, "it", tmp_path)
    opened.close()
    with pytest.raises(ValueError, match="language is 'it', not 'en'"), pytest.warns(match="looks like"):
        Session(CORPUS, "en", tmp_path)


def test_a_mistyped_language_leaves_no_session_behind(tmp_path):
    with pytest.raises(ValueError, match="no language pack"):
        Session(CORPUS, "ita", tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("name", ["corpus.jsonl", "editor.json", "editor.token", "journal.jsonl"])
@pytest.mark.parametrize("empty_journal", [False, True])
def test_somebody_elses_file_is_not_overwritten(tmp_path, name, empty_journal):
    if empty_journal:
        (tmp_path / "journal.jsonl").touch()
    (tmp_path / name).write_text("precious")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=name):
        Session(CORPUS, "it", tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("edit", [lambda _: "precious", lambda line: line.replace("{", '{"note": "mine", ', 1)])
def test_a_corpus_that_is_changed_during_a_sitting_is_left_alone(opened, tmp_path, edit):
    path = tmp_path / "corpus.jsonl"
    opened.accept(opened.offer.commentary)
    path.write_text(mine := edit(path.read_text("utf-8")), "utf-8")
    opened.accept(opened.offer.commentary)
    assert path.read_text("utf-8") == mine and "move this file" in opened.state()["warning"]
    path.rename(tmp_path / "mine.jsonl")
    opened.accept(opened.offer.commentary)
    assert len(path.read_bytes().splitlines()) == 3 and not opened.state()["warning"]


def two_accepted(folder):
    with Session(CORPUS, "it", folder) as session:
        for _ in range(2):
            session.accept(session.offer.commentary)
    return (folder / "journal.jsonl").read_bytes(), (folder / "corpus.jsonl").read_bytes()


@pytest.mark.filterwarnings("ignore:.*cut short")
@pytest.mark.parametrize("kept", [0, 10, 100, -20])
def test_a_journal_cut_short_does_not_wipe_the_corpus(tmp_path, kept):
    journal, corpus = two_accepted(tmp_path)
    (tmp_path / "journal.jsonl").write_bytes(journal[:kept])
    for _ in range(2):
        with pytest.raises(
            ValueError, match="the journal lacks [12] of its commentaries" if kept else "would overwrite"
        ):
            Session(CORPUS, "it", tmp_path)
    assert (tmp_path / "corpus.jsonl").read_bytes() == corpus


@pytest.mark.parametrize("fixes", [["Goal", "NoBall"], ["Goal", "NoBall", "Goal"]], ids=str)
def test_a_journal_cut_after_a_fix_does_not_bring_old_labels_back(opened, tmp_path, fixes):
    text = opened.offer.commentary.text
    start, end = opened.state()["offer"]["tokens"][0]
    for label in fixes:
        journal = (tmp_path / "journal.jsonl").read_bytes()
        opened.accept(Commentary(text, (Span(label, start, end),)))
        opened.reopen(text)
    opened.close()
    (tmp_path / "journal.jsonl").write_bytes(journal)
    with pytest.raises(ValueError, match="the journal lacks 1 of"):
        Session(CORPUS, "it", tmp_path)
    (tmp_path / "corpus.jsonl").rename(tmp_path / "kept.jsonl")
    Session(CORPUS, "it", tmp_path).close()


def test_a_corpus_that_lags_behind_a_fix_catches_up(opened, tmp_path, monkeypatch):
    [first] = accept(opened)
    opened.reopen(first.text)
    with monkeypatch.context() as patch:
        patch.setattr(decisions, "write_text", no_space)
        opened.accept(fixed := replace(first, spans=(), links=()))
    opened.close()
    Session(CORPUS, "it", tmp_path).close()
    assert read_corpus(tmp_path / "corpus.jsonl") == [fixed] != [first]


def test_accepting_again_is_scored_against_the_first_suggestion(opened, tmp_path):
    last = accept(opened, 6)[-1]
    before = opened.state()["f1"]
    opened.undo(last.text)
    opened.accept(last)
    assert opened.state()["f1"] == before
    opened.close()
    with Session(CORPUS, "it", tmp_path) as resumed:
        resumed.undo(last.text)
        resumed.accept(last)
        assert resumed.state()["f1"] == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_other_accounts_can_read_neither_a_new_session_nor_a_released_one(fixtures, tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(fixtures / "session_v1.jsonl", tmp_path / "old/journal.jsonl")
    for name in "new", "old":
        with Session(CORPUS, "it", tmp_path / name) as opened:
            opened.accept(opened.offer.commentary)
        assert [path.stat().st_mode & 0o777 for path in (tmp_path / name).iterdir()] == [0o600] * 4
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("content", ["", "[1]", '{"next": [1], "open": [], "lines": "x"}'])
def test_a_damaged_bookmark_costs_no_work(tmp_path, content):
    _, corpus = two_accepted(tmp_path)
    (tmp_path / "editor.json").write_text(content)
    with Session(CORPUS, "it", tmp_path) as resumed:
        assert resumed.offer and (tmp_path / "corpus.jsonl").read_bytes() == corpus


def test_a_repeated_line_of_the_journal_counts_once(tmp_path):
    journal, corpus = two_accepted(tmp_path)
    (tmp_path / "journal.jsonl").write_bytes(journal + journal.splitlines(keepends=True)[1])
    with Session(CORPUS, "it", tmp_path) as session:
        session.accept(session.offer.commentary)
    assert (tmp_path / "corpus.jsonl").read_bytes().splitlines()[:-1] == corpus.splitlines()


def test_a_pool_past_the_limit_is_refused(tmp_path):
    with pytest.raises(ValueError, match="past the limit"):
        Session(CORPUS[:1] * (session.MAX_POOL + 1), "it", tmp_path)


def test_a_damaged_record_is_refused_by_its_line(opened, tmp_path):
    opened.close()
    with (tmp_path / "journal.jsonl").open("a") as journal:
        journal.write(json.dumps({"action": "accept"}) + "\n")
    with pytest.raises(ValueError, match="journal.jsonl: line 2 is damaged"):
        Session(CORPUS, "it", tmp_path)


def test_a_released_session_resumes(fixtures, tmp_path):
    shutil.copy(fixtures / "session_v1.jsonl", tmp_path / "journal.jsonl")
    with Session([Commentary("Galli tira ancora")], "it", tmp_path) as resumed:
        state = resumed.state()
        assert (state["accepted"], state["skipped"], state["queue"]) == (1, 1, [("tira", 0.0)])
        assert resumed.offer.commentary == Commentary("Fallo di Riva", (Span("RefereeDecision.Foul", 0, 5),))
        resumed.skip("Fallo di Riva")
        assert resumed.offer.choice.word == "tira"
    spans = (Span("Player", 2, 6), Span("Kick.Shot", 7, 11))
    assert read_corpus(tmp_path / "corpus.jsonl") == [
        Commentary("⚽ Neri tira", spans, (Link(1, 0, "ARG0"),), "A-B", "7")
    ]


def test_running_f1_agrees_with_summing_each_window(rng):
    scores = [Score(m, m + t, m + f) for m, t, f in rng.integers(0, 3, (120, 3)).tolist()]
    windows = [np.sum([list(vars(s).values()) for s in scores[max(n - 50, 0) : n]], axis=0) for n in range(1, 121)]
    assert running_f1(scores) == pytest.approx([2 * m / (t + f) for m, t, f in windows], abs=0.001)
    assert running_f1([]) == running_f1([Score(0, 0, 0)]) == []


def test_what_is_shown_is_what_is_scored_and_corrected(tmp_path):
    names = ("Neri", "Galli", "Conti", "Bassi", "Riva", "Sala")
    pool = [Commentary(f"Bel cross dalla destra, {name} tira") for name in names]
    with Session(pool, "it", tmp_path / "agreed", start=shipped_extractor("it")) as session:
        while session.offer:
            session.accept(session.offer.commentary)
        assert set(session.state()["f1"]["curve"]) == {1.0} and not session.state()["queue"]
    with Session(pool, "it", tmp_path / "corrected", start=shipped_extractor("it")) as session:
        shown = []
        while session.offer:
            offer = session.offer.commentary
            shown.append([offer.words(span) for span in offer.events])
            session.accept(Commentary(offer.text, tuple(span for span in offer.spans if span.start > 20)))
            session.wait()
    assert len(shown[0]) > 1 and shown[-1] == ["tira"]

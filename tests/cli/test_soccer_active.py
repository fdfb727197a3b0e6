import http.client
import json
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from minicomm.cli import soccer as commands
from minicomm.files.samples import sample_path
from minicomm.learning.active.loop import STRATEGIES
from minicomm.soccer.corpus import read_corpus, write_corpus
from minicomm.soccer.languages import load_language
from minicomm.soccer.schema import Commentary


@pytest.fixture
def files(tmp_path):
    for name in "train", "test":
        write_corpus(tmp_path / f"{name}.jsonl", read_corpus(sample_path(f"soccer/it_{name}.jsonl"))[:30])
    return tmp_path / "train.jsonl", "--test", tmp_path / "test.jsonl", "--language", "it"


def test_the_help_names_every_strategy():
    assert tuple(STRATEGIES) == commands.STRATEGIES


@pytest.mark.slow
def test_simulate_prints_a_line_for_each_strategy_and_seed_and_draws_them(minicomm, files, tmp_path):
    options = "--strategy", "random", "--strategy", "uncertainty", "--budget", 5, "--seeds", 2, "--json"
    status, out, _ = minicomm("soccer", "simulate", *files, *options, "--plot", tmp_path / "curves.svg")
    runs = [json.loads(line) for line in out.splitlines()]
    assert status == 0 and "tokens labelled" in (tmp_path / "curves.svg").read_text("utf-8")
    assert [(run["strategy"], run["seed"]) for run in runs] == [
        (s, n) for s in ("random", "uncertainty") for n in (0, 1)
    ]
    assert [point["commentaries"] for point in runs[0]["curve"]] == [2, 4, 5]
    assert list(runs[0]["curve"][0]) == ["commentaries", "tokens", "corrections", "precision", "recall", "f1"]
    assert runs[0]["curve"] != runs[1]["curve"]
    assert minicomm("soccer", "simulate", *files, *options)[1] == out


def test_simulate_prints_a_table_and_warns_of_a_poor_test_set(minicomm, files):
    write_corpus(files[2], [Commentary("Piove", match=read_corpus(files[0])[0].match), Commentary("⚽")])
    status, out, err = minicomm("soccer", "simulate", *files, "--budget", 2)
    assert status == 0 and "holds no events" in err and "share a match" in err
    assert [line.split()[:2] for line in out.splitlines()[1:]] == [[name, "0.000"] for name in STRATEGIES]


@pytest.mark.parametrize(("name", "why"), [("curves.txt", "must end in"), ("absent/curves.png", "does not exist")])
def test_simulate_refuses_a_bad_plot_before_any_work(minicomm, files, tmp_path, name, why):
    status, out, err = minicomm("soccer", "simulate", *files, "--json", "--plot", tmp_path / name)
    assert (status, out) == (1, "") and why in err


def test_simulate_runs_a_learners_error_queue(minicomm, files, tmp_path):
    minicomm("exercise", "start", "error_queue", "--solution", "--out", tmp_path)
    mine, command = tmp_path / "error_queue.py", ("soccer", "simulate", *files, "--budget", 6, "--json", "--strategy")
    usual = minicomm(*command, "error-queue")[1]
    status, out, err = minicomm(*command, "error-queue", "--use", mine)
    assert (status, out) == (0, usual) and err.count(": 6 calls") == 3
    mine.write_text(mine.read_text() + "def select(queue, pool, unseen, rng): return unseen[0], None")
    curve = json.loads(minicomm(*command, "error-queue", "--use", mine)[1])["curve"]
    assert curve[-1]["tokens"] == sum(len(load_language("it").tokenise(c.text)) for c in read_corpus(files[0])[:6])
    assert "would never call it" in minicomm(*command, "random", "--use", mine)[2]


def test_annotate_stops_cleanly_on_an_empty_pool(minicomm, tmp_path):
    (tmp_path / "pool.txt").write_text("\n")
    status, _, err = minicomm(
        "soccer", "annotate", tmp_path / "pool.txt", "--language", "it", "--session", tmp_path / "s"
    )
    assert status == 1 and "pool.txt" in err and not (tmp_path / "s").exists()


@pytest.mark.slow
def test_annotate_resumes_after_a_kill_and_refuses_a_second_process(minicomm, files, tmp_path):
    arguments = "soccer", "annotate", files[0], "--language", "it", "--session", tmp_path / "s", "--port", "0"

    @contextmanager
    def running():
        with subprocess.Popen([sys.executable, "-m", "minicomm", *arguments], stdout=subprocess.PIPE, text=True) as job:
            try:
                with closing(http.client.HTTPConnection(urlsplit(job.stdout.readline().strip()).netloc)) as connection:
                    yield connection
            finally:
                job.kill()

    def ask(connection, action, record=None):
        method, body = ("POST", json.dumps(record)) if record else ("GET", None)
        token = (tmp_path / "s/editor.token").read_text()
        connection.request(method, f"/api/{action}?token={token}", body, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())["state"]

    with running() as connection:
        state, texts = ask(connection, "state"), []
        status, _, err = minicomm(*arguments)
        assert status == 1 and "in use by another process" in err
        for _ in range(4):  # the kill then comes while the model is learning
            texts.append(state["offer"]["text"])
            state = ask(connection, "accept", state["offer"])
    with (tmp_path / "s/journal.jsonl").open("a") as journal:
        journal.write('{"action": "acc')
    with running() as connection:
        assert ask(connection, "state")["accepted"] == 4
    assert [commentary.text for commentary in read_corpus(tmp_path / "s/corpus.jsonl")] == texts
    assert (
        minicomm("soccer", "train", tmp_path / "s/corpus.jsonl", "--language", "it", "--out", tmp_path / "m.npz")[0]
        == 0
    )

"""The editor at the paper's size, and its screenshot: the figures of docs/annotate.md.

python benchmarks/active_editor.py                 timings; reads the folder named by MINICOMM_DATA
python benchmarks/active_editor.py OUT.png         the screenshot, on the samples; needs Playwright and chromium
"""

import contextlib
import http.client
import json
import os
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from minicomm.files.samples import sample_path
from minicomm.soccer.annotate.decisions import Decision, Decisions
from minicomm.soccer.annotate.editor.server import EditorServer
from minicomm.soccer.annotate.session import Session
from minicomm.soccer.corpus import read_commentaries, read_corpus, to_record
from minicomm.soccer.schema import Commentary
from minicomm.soccer.tagging.extractor import shipped_extractor

POOL, LABELLED = 6500, 1404  # commentaries


@contextlib.contextmanager
def served(session):
    with EditorServer(session, 0) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextlib.contextmanager
def timed(name):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{name:40} {time.perf_counter() - wall:6.2f} s, {time.process_time() - cpu:6.2f} s of CPU", flush=True)


def timings(data):
    """The real commentaries are too few, so the pool is filled up with the halves of two, joined."""
    labelled = read_corpus(data / "en_train.jsonl") + read_corpus(data / "en_dev.jsonl")
    pool = labelled + read_commentaries(data / "en_unlabelled.txt")
    halves = [np.array_split(commentary.text.split(), 2) for commentary in pool]
    pool += [Commentary(" ".join([*a, *b])) for (a, _), (_, b) in zip(halves, halves[1:])][: POOL - len(pool)]
    distinct = list({commentary.text: commentary for commentary in labelled}.values())
    with contextlib.ExitStack() as stack:
        with contextlib.closing(Decisions(stack.enter_context(tempfile.TemporaryDirectory()), "en")) as earlier:
            for commentary in distinct[:LABELLED]:
                earlier.add(Decision(True, commentary, "random", None))
        with timed(f"resuming {LABELLED} of {len(pool)}"):
            session = stack.enter_context(
                Session(pool, "en", earlier.corpus_path.parent, start=shipped_extractor("en"))
            )
        connection = http.client.HTTPConnection(*stack.enter_context(served(session)).server_address)

        def accept():
            began, record = time.perf_counter(), json.dumps(to_record(session.offer.commentary))
            connection.request(
                "POST", f"/api/accept?token={session.decisions.token}", record, {"Content-Type": "application/json"}
            )
            assert "error" not in json.load(connection.getresponse())
            return time.perf_counter() - began

        with timed("nine commentaries"):
            idle, busy = [accept() for _ in range(9)], []
        for _ in range(3):
            with timed("the last of a batch, and retraining"):
                accept()
                session.wait()
            idle += [accept() for _ in range(9)]
        for _ in range(30):
            (busy if session.state()["training"] else idle).append(accept())
        for name, seconds in ("the next commentary", idle), ("the same, while retraining", busy):
            print(f"{name:40} {np.median(seconds):6.2f} s, at worst {max(seconds):.2f} s")


def screenshot(out):
    from playwright.sync_api import sync_playwright

    pool = read_corpus(sample_path("soccer/it_train.jsonl"))
    gold = {commentary.text: commentary for commentary in pool}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        Session(pool, "it", "season") as session,
        served(session) as server,
        sync_playwright() as playwright,
    ):
        while (
            len(session.decisions.made) < 80 or not session.offer.choice.word or len(session.offer.commentary.links) < 4
        ):
            session.accept(gold[session.offer.commentary.text])
            session.wait()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 790})
        page.goto(server.url)
        page.locator(".event .word").first.click()
        page.screenshot(path=out)


if __name__ == "__main__":
    if sys.argv[1:]:
        screenshot(Path(sys.argv[1]).resolve())
    elif "MINICOMM_DATA" in os.environ:
        timings(Path(os.environ["MINICOMM_DATA"], "soccer"))
    else:
        sys.exit("set MINICOMM_DATA to the folder of real data")

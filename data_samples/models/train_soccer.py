"""Train the two shipped soccer models. MINICOMM_DATA names the folder of real data.

    python data_samples/models/train_soccer.py [en|it]

Two tables add model-labelled annotations to the real text, which they name by its hash. soccer_statuses.csv has the
statuses that the real corpora lack. soccer_labels.csv has every layer of some English entries that came unlabelled:
those of which the model was least certain, in four rounds of active learning.
"""

import csv
import hashlib
import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from distant import corrected

from minicomm.soccer import Commentary, Extractor, Link, Span, read_commentaries, read_corpus, train_extractor
from minicomm.soccer.sheet.inputs import iter_matches

HERE = Path(__file__).parent
SOURCES = ("opta", "flashscore", "goal")
SPOKEN_WEIGHT = 3  # copies of the real Italian passages, which are few beside the model-written ones


def sample(*names: str) -> list[Commentary]:
    """The project's own corpora."""
    return [commentary for name in names for commentary in read_corpus(HERE.parent / f"soccer/{name}.jsonl")]


def real_path(name: str) -> Path:
    if "MINICOMM_DATA" not in os.environ:
        raise SystemExit("set MINICOMM_DATA to the folder of real data")
    return Path(os.environ["MINICOMM_DATA"], name)


def text_hash(commentary: Commentary) -> str:
    return hashlib.sha1(commentary.text.encode()).hexdigest()[:10]


def actively_labelled() -> list[Commentary]:
    """The entries of soccer_labels.csv. None is from a match of en_dev, or from an odd one of en_champions."""
    files = "en_unlabelled.txt", "matches/en_goal.jsonl", "matches/en_champions.jsonl"
    texts = {text_hash(item): item.text for name in files for item in read_commentaries(real_path(f"soccer/{name}"))}
    corpus = []
    with (HERE / "soccer_labels.csv").open() as file:
        for row in csv.DictReader(file):
            span_cells, link_cells = ([item.split(":") for item in row[name].split()] for name in ("spans", "links"))
            spans = (Span(label, int(start), int(end), None, *status) for start, end, label, *status in span_cells)
            links = (Link(int(event), int(argument), role) for event, argument, role in link_cells)
            corpus.append(Commentary(texts[row["text_sha1"]], tuple(spans), tuple(links)))
    return corpus


def real(name: str) -> list[Commentary]:
    """A real corpus, with its statuses."""
    with (HERE / "soccer_statuses.csv").open() as file:
        statuses = {(row["text_sha1"], int(row["offset"])): row["status"] for row in csv.DictReader(file)}

    def marked(commentary: Commentary) -> Commentary:
        key = text_hash(commentary)
        spans = (replace(span, status=statuses.get((key, span.start), span.status)) for span in commentary.spans)
        return replace(commentary, spans=tuple(spans))

    return [marked(commentary) for commentary in read_corpus(real_path(f"soccer/{name}.jsonl"))]


def whole_matches(name: str, parity: int) -> list[tuple[list[Commentary], dict[str, Any]]]:
    """A source's even or odd matches, with their facts. The even ones are for training and the odd ones for scoring."""
    lines = real_path(f"soccer/matches/{name}.facts.jsonl").read_text(encoding="utf-8").splitlines()
    facts = {record["match"]: record for record in map(json.loads, lines)}
    matches = iter_matches(real_path(f"soccer/matches/{name}.jsonl"))
    return [(match, facts[match[0].match]) for match in matches if int(match[0].match[1:]) % 2 == parity]


def train_english(labelled: list[Commentary], sources: tuple[str, ...] = SOURCES) -> Extractor:
    """Learn the labelled commentaries, and then also what the facts of whole matches make of that model's labels."""
    matches = [pair for source in sources for pair in whole_matches(f"en_{source}", parity=0)]
    texts = [item.text for item in read_commentaries(real_path("soccer/en_unlabelled.txt"))]
    texts += [item.text for match, _ in matches for item in match]
    corpus = sample("en", "en_formulas") + labelled
    first, known = train_extractor(corpus, "en", texts), {item.text for item in labelled}
    silver = [item for match, facts in matches for item in corrected(first.extract(match), facts)]
    return train_extractor(corpus + [item for item in silver if item.text not in known], "en", texts)


if __name__ == "__main__":
    if "en" in (sys.argv[1:] or ["en"]):
        train_english(real("en_train") + real("en_dev") + actively_labelled()).save(HERE / "soccer_en.npz")
    if "it" in (sys.argv[1:] or ["it"]):
        written = sample("it_train", "it_broadcast", "it_formulas") + real("it_written")
        train_extractor(written + SPOKEN_WEIGHT * real("it_spoken"), "it").save(HERE / "soccer_it.npz")

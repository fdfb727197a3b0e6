"""Train the two shipped soccer models. MINICOMM_DATA names the folder of real data.

    python data_samples/models/train_soccer.py

The real corpora mark no status. soccer_statuses.csv holds model-labelled ones for their goals, cards and penalties,
each by the hash of its commentary and its offset there.
"""

import csv
import hashlib
import os
from dataclasses import replace
from pathlib import Path

from minicomm.soccer import Commentary, read_commentaries, read_corpus, train_extractor

HERE = Path(__file__).parent
SPOKEN_WEIGHT = 3  # copies of the real Italian passages, which are few beside the model-written ones


def sample(*names: str) -> list[Commentary]:
    """The project's own corpora."""
    return [commentary for name in names for commentary in read_corpus(HERE.parent / f"soccer/{name}.jsonl")]


def real_path(name: str) -> Path:
    if "MINICOMM_DATA" not in os.environ:
        raise SystemExit("set MINICOMM_DATA to the folder of real data")
    return Path(os.environ["MINICOMM_DATA"], name)


def real(name: str) -> list[Commentary]:
    """A real corpus, with its statuses."""
    with (HERE / "soccer_statuses.csv").open() as file:
        statuses = {(row["text_sha1"], int(row["offset"])): row["status"] for row in csv.DictReader(file)}

    def marked(commentary: Commentary) -> Commentary:
        key = hashlib.sha1(commentary.text.encode()).hexdigest()[:10]
        spans = (replace(span, status=statuses.get((key, span.start), span.status)) for span in commentary.spans)
        return replace(commentary, spans=tuple(spans))

    return [marked(commentary) for commentary in read_corpus(real_path(f"soccer/{name}.jsonl"))]


def unlabelled_english(sources: tuple[str, ...] = ("opta", "flashscore", "goal")) -> list[str]:
    """Text for the word classes. Of the whole matches it takes the even ones; the odd ones are for scoring."""
    texts = [item.text for item in read_commentaries(real_path("soccer/en_unlabelled.txt"))]
    for source in sources:
        matches = read_commentaries(real_path(f"soccer/matches/en_{source}.jsonl"))
        texts += [item.text for item in matches if int(item.match[1:]) % 2 == 0]
    return texts


if __name__ == "__main__":
    english = sample("en", "en_formulas") + real("en_train") + real("en_dev")
    train_extractor(english, "en", unlabelled_english()).save(HERE / "soccer_en.npz")
    italian = sample("it_train", "it_broadcast", "it_formulas") + real("it_written") + SPOKEN_WEIGHT * real("it_spoken")
    train_extractor(italian, "it").save(HERE / "soccer_it.npz")

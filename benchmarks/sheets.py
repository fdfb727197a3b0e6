"""Match sheets against the official facts: the figures of docs/sheet.md. It needs the real matches in MINICOMM_DATA.

python benchmarks/sheets.py [shipped] [sources] [scaling]
"""

import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

from minicomm.soccer import match_sheet, shipped_extractor
from minicomm.soccer.report.sheet import sheet_record
from minicomm.soccer.sheet.names import key

sys.path.insert(0, str(Path(__file__).parents[1] / "data_samples/models"))
from train_soccer import SOURCES, real, train_english, whole_matches

LAYERS = {
    "scorers": [("goals", "player")],
    "cards": [("yellow", "player"), ("red", "player")],
    "substitutions": [("subs", "on"), ("subs", "off")],
}


def alike(first, second):
    """Whether two names share a word: official ones are longer than a commentator's."""
    return any(len(word) > 2 for word in set(key(first or "")) & set(key(second or "")))


def score_matches(extractor, matches):
    """The share of exact scores, and the F1 of each kind of fact. A fact needs the right player and the right team."""
    right, total, exact = Counter(), Counter(), 0
    for match, truth in matches:
        found = sheet_record(match_sheet(extractor.extract(match), "en"))
        overlap = {a: {b: len(set(key(a)) & set(key(b))) for b in truth["score"]} for a in found["score"]}
        team = {name: max(shared, key=shared.get) for name, shared in overlap.items() if any(shared.values())}
        exact += {team.get(name): goals for name, goals in found["score"].items()} == truth["score"]
        for layer, columns in LAYERS.items():
            for kind, role in columns:
                left = [fact for fact in truth[kind] if fact[role]]
                total[layer] += len(left) + sum(bool(fact[role]) for fact in found[kind])
                for fact in found[kind]:
                    same = [x for x in left if x["team"] == team.get(fact["team"]) and alike(x[role], fact[role])]
                    if same:
                        left.remove(same[0])
                        right[layer] += 1
    return {"score": exact / len(matches)} | {layer: 2 * right[layer] / total[layer] for layer in LAYERS}


def left_out_source(source):
    """All of a source's matches, after learning nothing from it. The labelled English is goal.com's too."""
    labelled = [] if source == "goal" else real("en_train") + real("en_dev")
    extractor = train_english(labelled, tuple(other for other in SOURCES if other != source))
    return score_matches(extractor, whole_matches(f"en_{source}", 0) + whole_matches(f"en_{source}", 1))


def show(source, scores):
    print(f"  {source:<12}" + "  ".join(f"{name} {value:.2f}" for name, value in scores.items()))


def shipped():
    """The shipped model on the odd matches, whose facts it has not learned."""
    for source in SOURCES:
        show(source, score_matches(shipped_extractor("en"), whole_matches(f"en_{source}", 1)))


def sources():
    """Learn from two sources, and score the third."""
    for source in SOURCES:
        show(source, left_out_source(source))


def scaling():
    """Time and peak memory as the matches grow in number."""
    extractor, matches = shipped_extractor("en"), whole_matches("en_opta", 1)
    for count in 15, 60:
        tracemalloc.start()
        start = time.perf_counter()
        for number in range(count):
            match_sheet(extractor.extract(matches[number % len(matches)][0]), "en")
        seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"  {count} matches: {seconds / count:.2f} s each while traced, {peak / 1e6:.0f} MB at most")


if __name__ == "__main__":
    for part in shipped, sources, scaling:
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            print(part.__doc__)
            part()

"""Match sheets against the official facts: the figures of docs/sheet.md. It needs the real matches in MINICOMM_DATA.

python benchmarks/sheets.py
"""

import gc
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from minicomm.soccer import match_sheet, shipped_extractor
from minicomm.soccer.sheet.model import SheetModel

sys.path.insert(0, str(Path(__file__).parents[1] / "data_samples/models"))
from sheet_matches import FOLDS, all_matches, marked, right_score, same_person
from train_sheet import calibrate, collect, cross_validate, fit_all, judged, sheet_of

LAYERS = {
    "scorers": [("goals", "player")],
    "cards": [("yellow", "player"), ("red", "player")],
    "substitutions": [("subs", "on"), ("subs", "off")],
}
OUTLETS = ("en_champions", "en_goal"), ("en_flashscore",), ("en_opta", "it_blog")  # the first two are both goal.com


def f1(tallies):
    """From pairs of marks and a count of true facts. It is NaN where nothing is true and nothing was found."""
    marks = [mark for own, _ in tallies for mark in own if mark is not None]
    return 2 * sum(marks) / (len(marks) + sum(count for _, count in tallies) or np.nan)


def show(sheets):
    """A row for each source, and how the warnings did."""
    rows = defaultdict(list)
    for match, sheet in sheets:
        rows[match.source].append((sheet, match.facts))
        if match.source == "en_champions" and match.number % 2:
            rows["  its odd ones"].append((sheet, match.facts))
    for source, pairs in rows.items():
        layers = {name: f1([marked(*pair, *own) for pair in pairs for own in lists]) for name, lists in LAYERS.items()}
        figures = {"score": np.mean([right_score(*pair) for pair in pairs])} | layers
        print(f"  {source:15}{len(pairs):4}", *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ")
    for label, warned in ("no warning", False), ("a warning", True):
        right = [right_score(sheet, match.facts) for match, sheet in sheets if bool(sheet["warnings"]) == warned]
        print(f"  {label}: {len(right)} sheets, {sum(right)} with the right score")


def show_calibration(sheets):
    said = np.array([own[1:] for match, sheet in sheets for own in judged(sheet, match.facts) if own[0] != "score"])
    for low, high in (0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 1.01):
        own = said[(low <= said[:, 0]) & (said[:, 0] < high)]
        print(f"  confidence from {low}: {len(own)} facts, mean {own[:, 0].mean():.3f}, right {own[:, 1].mean():.3f}")


def show_details(sheets):
    """Only en_champions records assists and penalties, and its minutes give the half-time score."""
    assists, penalties, breaks = [], [], []
    for match, sheet in (pair for pair in sheets if pair[0].source == "en_champions"):
        goals, true = sheet["goals"], match.facts["goals"]
        assists.append(
            marked({"assists": [goal | {"player": goal["assist"]} for goal in goals]}, match.facts, "assists")
        )
        scored = [goal["player"] for goal in true if goal["penalty"]]
        penalties.append(
            ([any(same_person(g["player"], p) for p in scored) for g in goals if g["penalty"]], len(scored))
        )
        early = [goal["team"] for goal in true if int(match.entries[goal["line"] - 1].minute.split("+")[0] or 0) <= 45]
        breaks.append(
            right_score(
                sheet,
                {**match.facts, "half_time": {team: early.count(team) for team in match.facts["score"]}},
                "half_time",
            )
        )
    print(f"  assists {f1(assists):.3f}  penalties {f1(penalties):.3f}  half-time score {np.mean(breaks):.3f}")


def report(matches, examples, weights, uncalibrated):
    real = [match for match in matches if match.real]
    print(f"Cross-validation by match, in {FOLDS} folds")
    calibrations = [calibrate(pair for pair in uncalibrated if pair[0].fold != k) for k in range(FOLDS)]
    sheets = [(own, sheet_of(own, SheetModel(weights[own.fold], calibrations[own.fold]))) for own in real]
    for part in show, show_calibration, show_details:
        part(sheets)

    print("Each outlet left out of training")
    sheets = []
    for outlet in OUTLETS:
        calibration = calibrate(pair for pair in uncalibrated if pair[0].source not in outlet)
        model = SheetModel(fit_all(examples, lambda own, outlet=outlet: own.source not in outlet), calibration)
        sheets += [(own, sheet_of(own, model)) for own in real if own.source in outlet]
    show(sheets)

    extractor, seconds = shipped_extractor("en"), []
    for match in real[:-1:5]:
        start = time.process_time()
        match_sheet(extractor.extract(match.entries), "en")
        seconds.append(time.process_time() - start)
    print(f"CPU seconds for a match, with extraction: median {np.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    gc.disable()
    matches = all_matches()
    examples = collect(matches)
    report(matches, examples, *cross_validate(matches, examples))

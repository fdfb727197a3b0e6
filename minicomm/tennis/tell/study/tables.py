"""A study's results as Markdown tables, and as JSON for other programs."""

import json
from collections.abc import Sequence
from dataclasses import asdict, astuple

import numpy as np

from minicomm.learning.text.retrieval import chance_retrieval
from minicomm.tennis.tell.study.experiments import DROPOUTS, UNITS, Result, Study
from minicomm.tennis.tell.study.mistakes import error_rates

VERSION = 1
COLUMNS = ("Point to words: R@1", "R@10", "median rank", "Words to point: R@1", "R@10", "median rank", "Words agree")


def study_json(study: Study) -> str:
    """Every run, with the numbers behind the figures."""
    record = {
        "version": VERSION,
        "results": [asdict(result) for result in study.results],
        "sightings": [asdict(sighting) for sighting in study.sightings],
        "validation_loss_by_epoch": study.curves,
        "grid": {"units": UNITS, "dropouts": DROPOUTS, "validation_loss": study.grid.tolist()},
    }
    return json.dumps(record, indent=1, allow_nan=False) + "\n"


def study_tables(study: Study) -> str:
    matches = {result.match: result for result in study.results}.values()
    sizes = ", ".join(str(match.points) for match in matches)
    lines = [
        f"Test matches of {sizes} points. Figures are means over matches and seeds, ± a standard deviation.",
        f"Of the table's own commentaries, {np.mean([m.table_agreement for m in matches]):.0%} agree with it.",
    ]
    chance = np.mean([astuple(chance_retrieval(match.points)) for match in matches], axis=0)
    for view in dict.fromkeys(result.attributes for result in study.results):
        results = [result for result in study.results if result.attributes == view]
        lines += ["", f"### {view.capitalize()} attributes", "", *_header("Model", *COLUMNS)]
        for model in dict.fromkeys(result.model for result in results):
            lines.append(_line(model, *_cells([result for result in results if result.model == model])))
        lines.append(_line("Chance", *[f"{chance[0]:.0%}", f"{chance[1]:.0%}", f"{chance[2]:.1f}"] * 2, ""))
    if study.sightings:
        rates = error_rates(study.sightings)
        lines += ["", f"### Errors of the vision on {len(study.sightings)} simulated clips", "", *_header(*rates)]
        lines.append(_line(*(f"{v:.2f}" if name == "serve_location" else f"{v:.0%}" for name, v in rates.items())))
    return "\n".join(lines) + "\n"


def _cells(results: Sequence[Result]) -> list[str]:
    cells = []
    for scores in zip(*((astuple(each.point_to_words), astuple(each.words_to_point)) for each in results)):
        first, ten, rank = np.transpose(scores)
        cells += [f"{first.mean():.0%}", f"{ten.mean():.0%}", f"{rank.mean():.1f} ± {rank.std():.1f}"]
    return [*cells, f"{np.mean([each.agreement for each in results]):.0%}"]


def _header(*names: str) -> list[str]:
    return [_line(*names), _line(*["---"] * len(names))]


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"

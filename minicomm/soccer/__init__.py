"""Words to events: the actions, players and argument links of live soccer commentaries (Minard et al. 2016)."""

from minicomm.soccer.corpus import read_commentaries, read_corpus, write_corpus
from minicomm.soccer.evaluation import Evaluation, evaluate
from minicomm.soccer.schema import Commentary, Link, Span
from minicomm.soccer.sheet.build import match_sheet
from minicomm.soccer.sheet.facts import Sheet
from minicomm.soccer.tagging.extractor import Extractor, load_extractor, shipped_extractor, train_extractor

__all__ = [
    "Commentary",
    "Evaluation",
    "Extractor",
    "Link",
    "Sheet",
    "Span",
    "evaluate",
    "load_extractor",
    "match_sheet",
    "read_commentaries",
    "read_corpus",
    "shipped_extractor",
    "train_extractor",
    "write_corpus",
]

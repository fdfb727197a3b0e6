"""From a point's attributes to words.

>>> from minicomm.tennis.point import Attributes
>>> ace = Attributes("none", "none", serve_location=0.1, last_bounce="in", net=False, shots=1, last_hitter="P1")
>>> commentary = wording(load_commentator().clauses(ace), ace, players=("Ada", "Bea"))
>>> "Ada" in commentary and "ace" in commentary
True
"""

from minicomm.tennis.tell.clauses import name_players, wording
from minicomm.tennis.tell.commentator import Commentator, load_commentator
from minicomm.tennis.tell.evaluation import Evaluation, evaluate_commentator
from minicomm.tennis.tell.table import PointRow, read_points
from minicomm.tennis.tell.training import Settings, Training, train_commentator

__all__ = [
    "Commentator",
    "Evaluation",
    "PointRow",
    "Settings",
    "Training",
    "evaluate_commentator",
    "load_commentator",
    "name_players",
    "read_points",
    "train_commentator",
    "wording",
]

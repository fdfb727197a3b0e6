"""Methods that learn from arrays or tokens. They know no sport, file or plot."""

from minicomm.learning.active.loop import active_learning
from minicomm.learning.neural.captioner import Captioner, Recipe, train_captioner
from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward
from minicomm.learning.sequence.check import check_problem
from minicomm.learning.sequence.columns import tag, train_tagger
from minicomm.learning.sequence.features import window_features
from minicomm.learning.sequence.ssvm import Problem, train_ssvm
from minicomm.learning.sequence.tagger import Tagger, fit_tagger
from minicomm.learning.sequence.viterbi import viterbi
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.learning.svm.newton import train_svm
from minicomm.learning.text.cca import CCA, fit_cca
from minicomm.learning.text.tfidf import Tfidf, fit_tfidf

__all__ = [
    "CCA",
    "Captioner",
    "GradientCheck",
    "LinearSVM",
    "Problem",
    "Recipe",
    "Tagger",
    "Tfidf",
    "active_learning",
    "check_gradients",
    "check_problem",
    "fit_cca",
    "fit_tfidf",
    "lstm_backward",
    "lstm_forward",
    "train_captioner",
    "train_ssvm",
    "train_svm",
    "train_classifier",
    "fit_tagger",
    "tag",
    "train_tagger",
    "viterbi",
    "window_features",
]

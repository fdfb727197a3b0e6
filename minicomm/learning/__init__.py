"""Methods that learn from arrays or tokens. They know no sport, file or plot."""

from minicomm.learning.active import active_learning
from minicomm.learning.captioner import Captioner, Recipe, train_captioner
from minicomm.learning.cca import CCA, fit_cca
from minicomm.learning.features import window_features
from minicomm.learning.gradcheck import GradientCheck, check_gradients
from minicomm.learning.lstm import lstm_backward, lstm_forward
from minicomm.learning.ssvm import Problem, train_ssvm
from minicomm.learning.svm import LinearSVM, train_svm
from minicomm.learning.tagger import Tagger, train_tagger
from minicomm.learning.tfidf import Tfidf, fit_tfidf
from minicomm.learning.viterbi import viterbi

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
    "fit_cca",
    "fit_tfidf",
    "lstm_backward",
    "lstm_forward",
    "train_captioner",
    "train_ssvm",
    "train_svm",
    "train_tagger",
    "viterbi",
    "window_features",
]

"""Methods that learn from arrays or tokens. They know no sport, file or plot."""

from minicomm.learning.active.loop import active_learning
from minicomm.learning.neural.captioner import Captioner, train_captioner
from minicomm.learning.neural.gradcheck import GradientCheck, check_gradients
from minicomm.learning.neural.lstm import lstm_backward, lstm_forward
from minicomm.learning.sequence.check import check_problem
from minicomm.learning.sequence.features import window_features
from minicomm.learning.sequence.tagger import Tagger, fit_tagger, tag, train_tagger
from minicomm.learning.svm.linear import LinearSVM, train_classifier
from minicomm.learning.svm.newton import train_svm
from minicomm.textbook.cca import CCA, fit_cca
from minicomm.textbook.embedding_loss import euclidean_loss
from minicomm.textbook.joint_features import joint_features, loss_augmented_viterbi, sequence_loss
from minicomm.textbook.ssvm import train_ssvm
from minicomm.textbook.tfidf import Tfidf, fit_tfidf, tfidf_vectors
from minicomm.textbook.viterbi import viterbi

__all__ = [
    "CCA",
    "Captioner",
    "GradientCheck",
    "LinearSVM",
    "Tagger",
    "Tfidf",
    "active_learning",
    "check_gradients",
    "check_problem",
    "euclidean_loss",
    "fit_cca",
    "fit_tfidf",
    "joint_features",
    "loss_augmented_viterbi",
    "lstm_backward",
    "lstm_forward",
    "sequence_loss",
    "tfidf_vectors",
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

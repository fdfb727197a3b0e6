"""A trained commentator: it tells a point in clauses that it has learned, and says how well any commentary fits one."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.files.archive import open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.neural.captioner import Captioner
from minicomm.learning.sequence.chain import Chain
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import split_clauses
from minicomm.tennis.tell.details import detail_doubts, with_details, with_faults, without_direction
from minicomm.tennis.tell.doubts import CLOSING
from minicomm.tennis.tell.embedding import Embedding
from minicomm.tennis.tell.features import Encoder
from minicomm.tennis.tell.grounding import Grounding
from minicomm.textbook.embedding_loss import Weights
from minicomm.textbook.joint_features import STOP

KIND, VERSION = "commentator", 2
MAX_FREE_CLAUSES = 6  # in a commentary without grounding; real ones have one to five
GROUNDING_ARRAYS = [field.name for field in fields(Grounding) if field.name != "pairs"]


@dataclass(frozen=True, repr=False)
class Commentator:
    vocabulary: tuple[str, ...]  # the training clauses; clause i is token i + 1
    encoder: Encoder
    embedding: Embedding
    grounding: Grounding
    model: Captioner | Chain

    def clauses(
        self,
        attributes: Attributes,
        rng: np.random.Generator | None = None,
        grounded: bool = True,
        methods: Methods = DEFAULT,
    ) -> list[str]:
        """The commentary's clauses, about P1 and P2. They are always the same, unless `rng` varies the wording.

        Without `grounded` the model alone chooses them, as in the paper, and any clause may follow any other.
        """
        x, feature_set = self.encoder.encode([attributes])[0], self.encoder.feature_set
        model = (
            replace(self.model, viterbi=methods.viterbi)
            if isinstance(self.model, Chain)
            else replace(self.model, lstm_forward=methods.lstm_forward)
        )
        if not grounded:
            allowed = np.ones((len(self.vocabulary) + 1,) * 2, bool)
            allowed[STOP, STOP] = False
            return [self.vocabulary[token - 1] for token in model.generate(x, allowed, MAX_FREE_CLAUSES, rng)]
        full = feature_set == "full"
        details = detail_doubts(self.vocabulary, self.grounding.places == CLOSING, attributes) if full else 0
        steps = len(np.unique(self.grounding.places))  # no allowed path is longer
        tokens = model.generate(x, self.grounding.allowed(attributes, feature_set, details), steps, rng)
        if self.grounding.contradicting(attributes, feature_set)[np.subtract(tokens, 1)].any():
            warnings.warn("the model has no fitting clause for a point, so its words may be wrong", stacklevel=2)
        said = [self.vocabulary[token - 1] for token in tokens]
        if full:
            last = self.grounding.places[np.subtract(tokens, 1)] == CLOSING
            said = [with_details(one, attributes) if ends else without_direction(one) for one, ends in zip(said, last)]
        return with_faults(said, attributes)

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> NDArray[np.floating[Any]]:
        """Entry i, j is how well commentary j fits point i; higher is better. The grounding has no part in it."""
        sequences = self.embedding.embed_each([split_clauses(commentary) for commentary in commentaries])
        return self.model.affinities(self.encoder.encode(points), sequences)

    def save(self, path: str | Path) -> None:
        model, embedding = self.model, self.embedding
        header = {
            "clauses": self.vocabulary,
            "features": self.encoder.feature_set,
            "embedding": embedding.kind,
            "vocabulary": embedding.vocabulary,
            "pairs": self.grounding.pairs,
        }
        arrays: dict[str, Any] = {"mean": self.encoder.mean, "idf": embedding.idf, "Z": model.Z}
        arrays |= {name: getattr(self.grounding, name) for name in GROUNDING_ARRAYS}
        if embedding.projection is not None:
            arrays["projection"] = embedding.projection
        if isinstance(model, Captioner):
            header |= {"method": "lstm", "loss": model.loss}
            arrays |= model.weights._asdict()
        else:
            header |= {"method": "ssvm"}
            arrays |= {"Wx": model.Wx, "Wz": model.Wz, "centre": model.centre}
        save_archive(path, KIND, VERSION, header, arrays)


def load_commentator(path: str | Path | None = None) -> Commentator:
    """A commentator that `save` wrote, or the one that comes with minicomm."""
    path = path or sample_path("models/commentator.npz")
    with open_archive(path, KIND, VERSION, with_nan=["mean"]) as (header, arrays):
        if header["version"] == 1:  # its LSTM multiplied rows by its matrices, where today's multiplies columns
            header["clauses"] = header["repertoire"]
            arrays |= {name: arrays[name].T for name in Weights._fields if header["method"] == "lstm"}
        model: Captioner | Chain
        if header["method"] == "lstm":
            model = Captioner(Weights(*(arrays[name] for name in Weights._fields)), arrays["Z"], header["loss"])
        else:
            model = Chain(arrays["Wx"], arrays["Wz"], arrays["Z"], arrays["centre"])
        return Commentator(
            tuple(header["clauses"]),
            Encoder(header["features"], arrays["mean"]),
            Embedding(header["embedding"], tuple(header["vocabulary"]), arrays["idf"], arrays.get("projection")),
            Grounding(tuple(map(tuple, header["pairs"])), *(arrays[name] for name in GROUNDING_ARRAYS)),
            model,
        )

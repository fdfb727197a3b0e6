"""A trained commentator: it tells a point in clauses that it has learned, and says how well any commentary fits one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minicomm.files.archive import Arrays, Header, open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.neural.captioner import Captioner
from minicomm.learning.sequence.chain import Chain
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import SLOTS, fill_slots, split_clauses
from minicomm.tennis.tell.constraints import CLOSING, Constraints
from minicomm.tennis.tell.details import detail_penalty, with_details, with_faults, without_direction
from minicomm.tennis.tell.embedding import Embedding
from minicomm.tennis.tell.features import Encoder
from minicomm.tennis.tell.penalties import NEVER
from minicomm.textbook.embedding_loss import Weights
from minicomm.textbook.joint_features import STOP

KIND, VERSION = "commentator", 2
MAX_FREE_CLAUSES = 6  # in a commentary without constraints; real ones have one to five
NOTHING_FITS = "the ball is played"  # said where no clause of the table is true
GUESS_IN_1 = 2.0  # the penalty that format 1 gave a plain guess, and the least for a plain contradiction
CONSTRAINT_ARRAYS = [field.name for field in fields(Constraints) if field.name != "pairs"]


@dataclass(frozen=True, repr=False)
class Commentator:
    vocabulary: tuple[str, ...]  # the training clauses; clause i is token i + 1
    encoder: Encoder
    embedding: Embedding
    constraints: Constraints
    model: Captioner | Chain

    def clauses(
        self,
        attributes: Attributes,
        rng: np.random.Generator | None = None,
        grounded: bool = True,
        methods: Methods = DEFAULT,
    ) -> list[str]:
        """The commentary's clauses, about P1 and P2. They are always the same, unless `rng` varies the wording.

        Without `grounded` there are no constraints: the model alone chooses, as in the paper.
        """
        x, full = self.encoder.encode([attributes])[0], self.encoder.feature_set == "full"
        model = (
            replace(self.model, viterbi=methods.viterbi)
            if isinstance(self.model, Chain)
            else replace(self.model, lstm_forward=methods.lstm_forward)
        )
        if not grounded:
            allowed = np.ones((len(self.vocabulary) + 1,) * 2, bool)
            allowed[STOP, STOP] = False
            tokens = model.generate(x, allowed, MAX_FREE_CLAUSES, rng)
            return [fill_slots(self.vocabulary[token - 1], attributes) for token in tokens]

        closing, unknown = self.constraints.places == CLOSING, [slot for slot in SLOTS if not getattr(attributes, slot)]
        penalty = self.constraints.penalty(attributes, self.encoder.feature_set)
        for i in np.flatnonzero(np.isfinite(penalty)):
            if any(f"{{{slot}}}" in self.vocabulary[i] for slot in unknown):
                penalty[i] = np.inf
            elif full:
                penalty[i] += detail_penalty(self.vocabulary[i], closing[i], attributes)
        allowed = self.constraints.allowed(attributes, penalty)
        if not allowed[STOP].any():
            return with_faults([NOTHING_FITS], attributes)
        chosen = np.subtract(model.generate(x, allowed, len(set(self.constraints.places)), rng), 1)
        said = [fill_slots(self.vocabulary[i], attributes) for i in chosen]
        if full:
            last = closing[chosen]
            said = [with_details(one, attributes) if ends else without_direction(one) for one, ends in zip(said, last)]
        return with_faults(said, attributes)

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> NDArray[np.floating[Any]]:
        """Entry i, j is how well commentary j fits point i; higher is better. The constraints have no part in it."""
        sequences = self.embedding.embed_each([split_clauses(commentary) for commentary in commentaries])
        return self.model.affinities(self.encoder.encode(points), sequences)

    def save(self, path: str | Path) -> None:
        model, embedding = self.model, self.embedding
        header = {
            "clauses": self.vocabulary,
            "features": self.encoder.feature_set,
            "embedding": embedding.kind,
            "vocabulary": embedding.vocabulary,
            "pairs": self.constraints.pairs,
        }
        arrays: dict[str, Any] = {"mean": self.encoder.mean, "idf": embedding.idf, "Z": model.Z}
        arrays |= {name: getattr(self.constraints, name) for name in CONSTRAINT_ARRAYS}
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
        if header["version"] == 1:
            _migrate_from_1(header, arrays)
        model: Captioner | Chain
        if header["method"] == "lstm":
            model = Captioner(Weights(*(arrays[name] for name in Weights._fields)), arrays["Z"], header["loss"])
        else:
            model = Chain(arrays["Wx"], arrays["Wz"], arrays["Z"], arrays["centre"])
        commentator = Commentator(
            tuple(header["clauses"]),
            Encoder(header["features"], arrays["mean"]),
            Embedding(header["embedding"], tuple(header["vocabulary"]), arrays["idf"], arrays.get("projection")),
            Constraints(tuple(map(tuple, header["pairs"])), *(arrays[name] for name in CONSTRAINT_ARRAYS)),
            model,
        )
        # Parts that do not fit each other are found here, where they are reported as damage.
        commentator.constraints.penalty(Attributes(shots=2), header["features"]) + np.zeros(len(commentator.vocabulary))
        commentator.affinities([Attributes()], commentator.vocabulary[len(model.Z) - 2 :])
        return commentator


def _migrate_from_1(header: Header, arrays: Arrays) -> None:
    """Its LSTM multiplied rows by its matrices, and its tables did not tell a ball in play from an unseen ending."""
    header["clauses"] = header["repertoire"]
    arrays |= {name: arrays[name].T for name in Weights._fields if header["method"] == "lstm"}
    places, needs_ending = arrays["places"], arrays["needs_ending"]
    arrays |= {"penalties": np.where(arrays["doubts"] < GUESS_IN_1, arrays["doubts"], NEVER)}
    arrays |= {"earliest": np.where(arrays["opens"], 0, places.clip(1))}
    arrays["needs"] = np.column_stack([arrays["needs_serve"], needs_ending, (places == CLOSING) & ~needs_ending])

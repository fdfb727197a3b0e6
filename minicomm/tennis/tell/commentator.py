"""A trained commentator: it tells a point in clauses that it has learned, and says how well any commentary fits one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from minicomm.arrays import Reals
from minicomm.files.archive import Arrays, Header, open_archive, save_archive
from minicomm.files.samples import sample_path
from minicomm.learning.neural.captioner import TEMPERATURES, Captioner
from minicomm.learning.sequence.chain import Chain
from minicomm.methods import DEFAULT, Methods
from minicomm.tennis.point import Attributes
from minicomm.tennis.tell.clauses import fill_slots, slots_are_known, split_clauses
from minicomm.tennis.tell.constraints import CLOSING, NEVER, Constraints
from minicomm.tennis.tell.details import detail_penalty, known_details, with_details, with_faults
from minicomm.tennis.tell.embedding import Embedding
from minicomm.tennis.tell.features import Encoder, raw_features
from minicomm.textbook.embedding_loss import Weights
from minicomm.textbook.joint_features import STOP

KIND, VERSION = "commentator", 2
MAX_FREE_CLAUSES = 6  # in a commentary without constraints; real ones have one to five
NOTHING_FITS = "the ball is played"  # said where no clause of the table is true
GUESS_IN_1 = 2.0  # the penalty that format 1 gave a plain guess, and the least for a plain contradiction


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
        if isinstance(self.model, Chain):
            generate = replace(self.model, viterbi=methods.viterbi).generate
        else:
            generate = replace(self.model, lstm_forward=methods.lstm_forward).generate
        if not grounded:
            allowed = np.ones((len(self.vocabulary) + 1,) * 2, bool)
            allowed[STOP, STOP] = False
            return [fill_slots(self.vocabulary[k - 1], attributes) for k in generate(x, allowed, MAX_FREE_CLAUSES, rng)]

        # Only the last shot's details are known, so no earlier clause may name any.
        known = known_details(attributes)
        details = [known if place == CLOSING else {} for place in self.constraints.places.tolist()]
        penalty = self.constraints.penalty(attributes, self.encoder.feature_set)
        for i in np.flatnonzero(np.isfinite(penalty)):
            if not slots_are_known(self.vocabulary[i], attributes):
                penalty[i] = np.inf
            elif full:
                penalty[i] += detail_penalty(self.vocabulary[i], details[i])
        allowed = self.constraints.allowed(attributes, penalty)
        if not allowed[STOP].any():
            return with_faults([NOTHING_FITS], attributes)
        chosen = [token - 1 for token in generate(x, allowed, len(set(self.constraints.places)), rng)]
        said = [with_details(self.vocabulary[i], details[i]) if full else self.vocabulary[i] for i in chosen]
        return with_faults([fill_slots(clause, attributes) for clause in said], attributes)

    def affinities(self, points: Sequence[Attributes], commentaries: Sequence[str]) -> Reals:
        """Entry i, j is how well commentary j fits point i; higher is better. The constraints have no part in it."""
        sequences = self.embedding.embed_each([split_clauses(commentary) for commentary in commentaries])
        return self.model.affinities(self.encoder.encode(points), sequences)

    def save(self, path: str | Path) -> None:
        model, embedding = self.model, self.embedding
        arrays = asdict(self.constraints) | {"mean": self.encoder.mean, "idf": embedding.idf, "Z": model.Z}
        header = {"clauses": self.vocabulary, "features": self.encoder.feature_set, "pairs": arrays.pop("pairs")}
        header |= {"embedding": embedding.kind, "vocabulary": embedding.vocabulary}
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
    with open_archive(path or sample_path("models/commentator.npz"), KIND, VERSION, ["mean"]) as (header, arrays):
        if header["version"] == 1:
            _migrate_from_1(header, arrays)
        words = [*header["clauses"], *header["vocabulary"]]
        if header.get("loss", "nll") not in TEMPERATURES or not all(isinstance(word, str) for word in words):
            raise ValueError("its loss is unknown, or its clauses are not text")
        for name, shape in _shapes(header, arrays).items():
            if arrays[name].shape != shape:
                raise ValueError(f"{name} has the shape {arrays[name].shape}, where the other parts need {shape}")
        if header["method"] == "lstm":
            weights = Weights(*(arrays[name] for name in Weights._fields))
            model: Captioner | Chain = Captioner(weights, arrays["Z"], header["loss"])
        else:
            model = Chain(arrays["Wx"], arrays["Wz"], arrays["Z"], arrays["centre"])
        embedding = Embedding(header["embedding"], tuple(header["vocabulary"]), arrays["idf"], arrays.get("projection"))
        pairs = tuple(map(tuple, header["pairs"]))
        constraints = Constraints(pairs, arrays["penalties"], arrays["places"], arrays["earliest"], arrays["closes"])
        encoder = Encoder(header["features"], arrays["mean"])
        return Commentator(tuple(header["clauses"]), encoder, embedding, constraints, model)


def _shapes(header: Header, arrays: Arrays) -> dict[str, tuple[int, ...]]:
    """What the arrays must be for N clauses, M pairs, V terms, F features, K dimensions and H units."""
    N, M, V, H = len(header["clauses"]), len(header["pairs"]), len(header["vocabulary"]), len(arrays["Wx"])
    F = 1 + min(len(arrays["mean"]), len(raw_features(Attributes(), header["features"])))  # format 1 has fewer
    K = 1 + (arrays["projection"].shape[1] if header["embedding"] == "cca" else V)
    shapes = {"mean": (F - 1,), "idf": (V,), "Z": (N + 1, K), "penalties": (N, M)}
    shapes |= dict.fromkeys(("places", "earliest", "closes"), (N,))
    if "projection" in arrays:
        shapes["projection"] = V, K - 1
    if header["method"] == "ssvm":
        return shapes | {"Wx": (F, K), "Wz": (K, K), "centre": (K,)}
    return shapes | dict(zip(Weights._fields, [(H, F), (H, K), (4 * H, H), (4 * H, H), (4 * H,), (N + 1, H), (N + 1,)]))


def _migrate_from_1(header: Header, arrays: Arrays) -> None:
    """Its LSTM multiplied rows by its matrices, and its tables did not tell a ball in play from an unseen ending."""
    arrays |= {name: arrays[name].T for name in Weights._fields if header["method"] == "lstm"}
    places, doubts, ends = arrays["places"], arrays["doubts"], arrays["needs_ending"]
    barred = {("start", "serve"): np.zeros_like(ends), ("start", None): arrays["needs_serve"]}
    barred |= {("end", how): (places == CLOSING) & ~ends for how in ("in", "out", "net")}
    barred |= {("end", "unfinished"): ends, ("end", None): (places == CLOSING) | ends}
    header |= {"clauses": header["repertoire"], "pairs": [*header["pairs"], *barred]}
    doubts = np.where(doubts < GUESS_IN_1, doubts, NEVER)
    arrays["penalties"] = np.column_stack([doubts, *(NEVER * column for column in barred.values())])
    arrays["earliest"] = np.where(arrays["opens"], 0, places.clip(1))

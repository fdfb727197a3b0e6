"""The token tagger finds soccer events by their context, where a word list cannot, and knows when to doubt."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from minicomm.figures.canvas import BLUE, GREY, ORANGE, panels, save
from minicomm.files.samples import sample_path
from minicomm.learning.sequence.metrics import count_confusions
from minicomm.learning.sequence.tagger import fit_tagger
from minicomm.soccer import read_corpus
from minicomm.soccer.languages import load_language
from minicomm.soccer.tagging.events import categories, event_features, event_labels
from minicomm.soccer.tagging.words import learn_vocabulary

TRAINING = 600  # commentaries
WORD = "bandierina"  # "flag": a corner, an offside, or only a place


def run(out: Path) -> dict[str, float]:
    training = read_corpus(sample_path("soccer/it_train.jsonl"))[:TRAINING]
    test = read_corpus(sample_path("soccer/it_test.jsonl"))
    vocabulary = learn_vocabulary(load_language("it"), [item.text for item in training])
    seen, unseen = (vocabulary.read(item.text for item in corpus) for corpus in (training, test))
    labels, truth = categories(event_labels(seen, training)), categories(event_labels(unseen, test))

    tagger = fit_tagger(event_features(seen), labels)
    found = tagger.tag(event_features(unseen))

    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)  # the baseline gives a word its commonest label
    for token, label in zip((token for tokens in seen.tokens for token in tokens), labels):
        votes[token.word][label] += 1
    words = [token.word for tokens in unseen.tokens for token in tokens]
    listed = [votes[word].most_common(1)[0][0] if word in votes else "O" for word in words]
    ours, baseline = count_confusions(truth, found.labels), count_confusions(truth, listed)

    figure, (context, scores, doubt) = panels("The token tagger (model-written commentaries)", 1, 3, (4.8, 3.6))
    rows = [i for i, word in enumerate(words) if word == WORD][:8]
    image = context.imshow(found.probabilities[rows], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    context.plot(np.searchsorted(tagger.classes, truth[rows]), range(len(rows)), "*", color=ORANGE, markersize=11)
    context.set_xticks(range(len(tagger.classes)), tagger.classes, rotation=35, ha="right")
    context.set_yticks(range(len(rows)), [" ".join(words[i - 2 : i + 2]) for i in rows])
    context.set_title("One word, many contexts (★ truth)")
    figure.colorbar(image, label="probability")

    places = np.arange(len(ours.labels))
    scores.barh(places - 0.2, [ours.score(name).f1 for name in ours.labels], 0.4, color=BLUE, label="tagger")
    scores.barh(places + 0.2, [baseline.score(name).f1 for name in ours.labels], 0.4, color=ORANGE, label="word list")
    scores.set(title="On four other matches", xlabel="F1", xlim=(0, 1), yticks=places, yticklabels=ours.labels)
    scores.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2)

    bins = np.digitize(found.confidence, [0.5, 0.65, 0.8, 0.9, 0.97])
    claimed, right = (
        np.bincount(bins, value) / np.bincount(bins) for value in (found.confidence, found.labels == truth)
    )
    doubt.plot([0.3, 1], [0.3, 1], color=GREY, linestyle=":")
    doubt.plot(claimed, right, "o-", color=BLUE)
    doubt.set(title="Its confidence is calibrated", xlabel="confidence of a token", ylabel="share of them right")
    save(figure, out / "tagger.png")

    return {
        "tagger's event F1": ours.score().f1,
        "word list's event F1": baseline.score().f1,
        "calibration error": float(np.average(np.abs(claimed - right), weights=np.bincount(bins))),
    }

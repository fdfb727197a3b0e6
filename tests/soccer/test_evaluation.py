import pytest

from minicomm.learning.sequence.metrics import Score
from minicomm.soccer import Commentary, Link, Span, evaluate

TEXT = "De Neri apre per Galli che tira"
TRUE = Commentary(
    TEXT,
    (Span("Player", 0, 7), Span("Kick.Pass", 8, 12), Span("Player", 17, 22), Span("Kick.Shot", 27, 31)),
    (Link(1, 0, "ARG0"), Link(1, 2, "ARG2"), Link(3, 2, "ARG0")),
)
FOUND = Commentary(
    TEXT,
    (
        Span("Goal", 27, 31),
        Span("Kick.Cross", 8, 12),
        Span("Player", 0, 2),
        Span("Player", 3, 7),
        Span("Player", 17, 22),
    ),
    (Link(1, 2, "ARG0"), Link(1, 4, "ARG1"), Link(0, 4, "ARG0")),
)


def test_counts_worked_out_on_paper():
    result = evaluate([TRUE], [FOUND])
    assert result.events.counts == {("Kick", "Kick"): 1, ("Kick", "Goal"): 1}
    assert result.subcategories.counts == {("Kick.Pass", "Kick.Cross"): 1}
    assert result.entities.score() == Score(matched=2, true=2, found=3)
    assert result.links.score() == Score(matched=1, true=3, found=3)
    assert result.links_on_shared_spans.score() == Score(matched=1, true=2, found=2)


def test_dice_is_symmetric_and_one_for_a_copy():
    there, back, same = (vars(evaluate([a], [b])) for a, b in ((TRUE, FOUND), (FOUND, TRUE), (TRUE, TRUE)))
    assert all(there[layer].score().f1 == back[layer].score().f1 < same[layer].score().f1 == 1 for layer in same)


def test_gold_data_with_no_events_has_defined_scores():
    assert evaluate([Commentary(TEXT)], [TRUE]).events.score() == Score(0, 0, 2)
    assert evaluate([Commentary(TEXT)], [Commentary(TEXT)]).events.score().f1 == 0


@pytest.mark.parametrize("other", [[], [Commentary("another text")]])
def test_other_commentaries_are_refused(other):
    with pytest.raises(ValueError, match="the same commentaries"):
        evaluate([TRUE], other)

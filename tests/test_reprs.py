"""What a user holds can be printed at a prompt without filling the screen."""

import numpy as np

from minicomm.soccer import evaluate, shipped_extractor
from minicomm.tennis import Options
from minicomm.tennis.simulate import simulate_point
from minicomm.tennis.tell import load_commentator
from minicomm.tennis.watch import load_vision_model


def test_models_and_results_print_in_a_few_lines():
    extractor, vision = shipped_extractor("it"), load_vision_model()
    found = extractor.extract(["Neri apre per Galli"])
    held = [
        extractor,
        extractor.entities,
        evaluate(found, found),
        Options(load_commentator(), vision),
        vision.ball.svm,
        simulate_point(np.random.default_rng(0)),
    ]
    assert [type(thing).__name__ for thing in held if len(repr(thing)) > 500] == []

"""The error queue, against the paper's rules."""

from typing import Any

import numpy as np

from minicomm.exercises.checks import equal, expect, require


def check_add_errors(module: Any) -> None:
    queue = {"a": 0.3, "b": 0.9}
    module.add_errors(queue, list("abcde"), list("OOOKK"), [0.5, 0.6, 0.7, 0.1, 0.8], list("KKKKO"))
    given = "the queue {a: 0.3, b: 0.9}, and the words a, b, c, e wrong at 0.5, 0.6, 0.7, 0.8, with d right"
    expected = {"a": 0.3, "b": 0.6, "c": 0.7, "e": 0.8}
    equal(given, expected, queue, "change the queue in place, and keep the lower confidence")


def check_select(module: Any) -> None:
    pool, rng = [["gone", "high"], ["high", "bygones"], ["low", "x"], ["x"], ["low"]], np.random.default_rng(0)
    queue = {"high": 0.9, "gone": 0.1, "low": 0.4}
    given = f"the queue {queue}, and the sentences 1, 2, 3 of {pool}"
    got = tuple(module.select(queue, pool, [1, 2, 3], rng))
    equal(given, (2, "low"), got, "take the least confident word that an unseen sentence holds")
    equal(f"{given}; the queue afterwards", {"high": 0.9}, queue, "a word that was tried leaves")
    drawn = {tuple(module.select({}, pool, [1, 3], rng)) for _ in range(30)}
    equal("an empty queue, 30 times", {(1, None), (3, None)}, drawn, "draw at random")


def check_batch_ends(module: Any) -> None:
    got = [n for n in range(1, 60) if module.batch_ends(n)]
    expect("1 to 59; those that end a batch", [*range(2, 25, 2), 34, 44, 54], got, "count the tens from 24")


def check_active_learning(module: Any) -> None:
    pool = [[f"name{i}", "shoots" if i % 2 else "waits"] for i in range(9)]
    truth = [["O", "Kick" if i % 2 else "O"] for i in range(9)]
    for seed, budget in (0, 7), (1, 7), (2, 7), (3, 1), (4, 50):
        shown: list[tuple[int, list[str]]] = []

        def annotate(i: int, suggestion: list[str], shown: list[tuple[int, list[str]]] = shown) -> list[str]:
            shown.append((i, list(suggestion)))
            return truth[i]

        run = module.active_learning(pool, annotate, budget, np.random.default_rng(seed))
        given = f"9 sentences, the odd ones with the event 'shoots', and a budget of {budget}"
        asked = [i for i, _ in shown]
        require(len(asked) == len(set(asked)) == min(budget, 9), given, "as many, none twice", asked, "the loop's end")
        require(run.labelled == {i: truth[i] for i in asked}, given, "the corrections", run.labelled, "keep the truth")
        require(shown[0][1] == ["O", "O"], f"{given}; the first suggestion", ["O", "O"], shown[0][1], "no model yet")
        require(run.model is not None, given, "a model", None, "retrain at the end, too")
        if budget > 1:
            first = next(k for k, i in enumerate(asked) if i % 2)
            equal(f"{given}; the reason after one miss", "shoots", run.reasons[first + 1], "errors join the queue")
            last, suggestion = shown[-1]
            equal(f"{given}; the last suggestion", truth[last], suggestion, "retrain")

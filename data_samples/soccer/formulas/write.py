"""Fill the formulas of this folder with invented names, and write them as the corpora `*_formulas.jsonl`.

python data_samples/soccer/formulas/write.py

[feed]                      the style of the lines below, which becomes their `match`
<one|other>                 a choice
@a @T @r @k                 a player, a team, the referee, a coach; @d, @e and @f play for @U, the others for @T
@a+                         the player, usually with the team in brackets
{fires Goal wished 0a =s}   a word, its label, any status, ARG0 to the nearest `a`, and its own letter for links
# and %                     a number and a score
^^...^^                     in capitals
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from minicomm.soccer import Commentary, Link, Span, write_corpus
from minicomm.soccer.schema import ENTITIES, EVENTS, STATUSES

LABELS = {label.partition(".")[2] or label: label for label in EVENTS} | {label: label for label in EVENTS + ENTITIES}
MARK = re.compile(r"(\{[^}]*\}|@\w|\^\^)")
MOST_COPIES = 7
NAMES = {  # invented; some are ordinary words too, as real ones are
    "en": (
        "Tom Ben Will Mark Rob Jack Luka Kofi Joao Jean-Luc Emre Sam Ali Nico Max Pat Andrés Bo Ryo Chris Drew Miles",
        "Pellow,Ashdowne,McQuarrie,Okanlawon,Tibbs,Garrity,Lindqvar,Da Cunhal,Fenwright,Marlby,O'Tarrell,van der Holk,"
        "Orrin-Smythe,Kovalenc,Ndiamé,Çelikor,De Brael,Takemuro,El Harrak,March,Long,Cross,Ball,Price,Day,Chance,Wall,"
        "Power,May,Banks,Rush,Post,Stone,Bright,Field,Le Marchal,Szabolt,Yarnell,Quill,Mbarra Diop,Hope,Read,Walker",
        "Harbury Rovers,Kelderby Town,Marlow Vale,Ostwick,Dunmere United,AFC Tarnley,Brackwater County,Eastmoor City,"
        "Norlandia,Valdoria,Real Montesa,Port Ellery,Sporting Alvora,Wexcombe,"
        "Ashby Green Wanderers,St Orrin,Lowther Athletic,"
        "Pendle & Holt Albion,MK Tors,Corvia,North Sarland,Redmere Wednesday,Stanlow Orient,Ferrow Alexandra",
    ),
    "it": (
        "Luca Marco Andrea Nicolò Gian Pablo Ivan Moussa Davide Leo",
        "Bellandri,Corvasce,De Lorri,Di Maso,Fontanesi,Galdieri,Lo Prete,Marzocca,Kovalenc,Ndiamé,D'Orsino,Tavella,"
        "Zanforlin,"
        "Bianco,Forte,Piano,Porta,Palo,Campo,Bassi,Longo,Piccolo,Monte,Van Holk,Quarta,Serra,Ferro,Okanla,Pace,Lancia",
        "Valdorsa,Montecalvo,Real Torrena,Portosole,Atletico Riva,Castelmare,Pro Selva,Virtus Lanza,San Vero,Albarese",
    ),
}


def cast(language: str, rng: np.random.Generator) -> dict[str, tuple[str, str]]:
    """A label and a name for each letter. One line calls all its people by full names, or all by surnames."""
    first, last, teams = NAMES[language]
    full = rng.random() < (0.65 if language == "en" else 0.3)
    surnames = rng.permutation(last.split(","))
    people = [f"{rng.choice(first.split())} {name}" if full and rng.random() < 0.9 else str(name) for name in surnames]
    labels = dict.fromkeys("abcdefghi", "Player") | {"r": "Referee", "k": "Coach"}
    roles = {letter: (label, name) for (letter, label), name in zip(labels.items(), people)}
    return roles | {letter: ("Team", str(name)) for letter, name in zip("TU", rng.permutation(teams.split(",")))}


def choose(formula: str, rng: np.random.Generator) -> str:
    """Settle the choices, the brackets and the numbers."""
    formula = re.sub(r"<([^<>]*)>", lambda choice: str(rng.choice(choice[1].split("|"))), formula).strip()
    team = {True: " (@U)", False: " (@T)"}
    formula = re.sub(r"@(\w)\+", lambda who: f"@{who[1]}" + team[who[1] in "def"] * (rng.random() < 0.7), formula)
    formula = formula.replace("%", str(rng.choice(["#-#", "#-#", "#:#"])))
    return re.sub("#", lambda _: str(rng.integers(4)), formula)


def fill(formula: str, roles: dict[str, tuple[str, str]], style: str) -> Commentary:
    """The labelled commentary of a formula that has no choices left."""
    text, shouted = "", False
    spans: list[Span] = []
    letters: list[str] = []
    wanted: list[tuple[int, str]] = []
    for part in MARK.split(formula):
        if part == "^^":
            shouted = not shouted
            continue
        if MARK.fullmatch(part):
            words, label, *notes = (*roles[part[1]][::-1], f"={part[1]}") if part[0] == "@" else part[1:-1].split()
            status = next((note for note in notes if note in STATUSES), "happened")
            wanted += [(len(spans), note) for note in notes if note[0].isdigit()]
            letters.append(next((note[1] for note in notes if note[0] == "="), ""))
            spans.append(Span(LABELS[label], len(text), len(text) + len(words), status=status))
            part = words
        text += part.upper() if shouted else part
    links = []
    for event, (role, letter) in ((event, (note[0], note[1])) for event, note in wanted):
        if mentions := [i for i, own in enumerate(letters) if own == letter]:
            links.append(Link(event, min(mentions, key=lambda i: abs(i - event)), f"ARG{role}"))
    return Commentary(text, tuple(spans), tuple(links), match=style)


def corpus(language: str) -> list[Commentary]:
    """Each formula several times, and more often the more choices it has."""
    rng, style, written = np.random.default_rng(0), "", {}
    for formula in Path(__file__).with_name(f"{language}.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if formula.startswith("["):
            style = formula.strip("[]")
            continue
        for _ in range(min(3 + formula.count("|"), MOST_COPIES + formula.count("|") // 3)):
            filled = fill(choose(formula, rng), cast(language, rng), style)
            written[filled.text] = replace(filled, text=filled.text[0].upper() + filled.text[1:])
    return list(written.values())


if __name__ == "__main__":
    for code in NAMES:
        write_corpus(Path(__file__).parents[1] / f"{code}_formulas.jsonl", corpus(code))

"""Synthetic live blogs with known facts, in many outlets' styles. They teach the match sheet what few real ones do.

python data_samples/soccer/blogs/write.py en 3      prints the blog of seed 3

en.txt and it.txt list sentences under [headings]. Each blog keeps to a few of each heading, as an outlet does.

    <a|b>  one of these      ^a^  in capitals, if the outlet shouts      a // b  two entries      a+  q assists
    {H} {A}  home and away   {T} {U}  the team that acts, and the other  {W} {L}  winner and loser   {X} {Y}  others
    {p} {q}  players of T   {P}  p in full    {pT} {pU}  p, perhaps with the team in brackets       {n} {o}  substitutes
    {d} {k}  a player and the keeper of U      {c}  a coach      {z}  someone who is not playing     {G}  a place
    {s} {h} {a}  the score   {lead} {trail} {own}  the higher, lower or T's first   {next}  if T scored   {x}  another
"""

import random
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from minicomm.soccer import Commentary

# Invented names. Some are ordinary words too, as real ones are.
FIRST = "Tom Ben Will Mark Jack Luka Kofi Joao Jean-Luc Emre Sam Ali Nico Max Andrés Bo Ryo Luca Marco Ivan Moussa Leo"
STEMS = "Pell Ash Gar Lind Fen Marl Kov Tak Szab Yarn Bell Corv Font Gald Marz Tav Zan Okan Brav Dul Hest Mor Quen Rud"
ENDINGS = {
    "en": "ow down rity qvar wright by enc emuro olt ell son ez",
    "it": "andri asce esi ieri occa ella in etti ic",
}
PARTICLES = ["De ", "van ", "Di ", "O'", "Mc", "El ", "Orrin-", *[""] * 40]
WORDS = {"en": "Long Cross Ball Price Day Wall Banks Stone Young Walker", "it": "Bianco Forte Porta Campo Longo Serra"}
TOWNS = (
    "Harbury Kelderby Ostwick Dunmere Tarnley Eastmoor Valdoria Montesa Alvora Wexcombe Corvia Redmere Valdorsa Torrena"
)
CLUBS = {
    "en": "@,@,@,@,@ United,@ City,@ Town,@ Rovers,Real @,Sporting @,FC @,@ 04,@ and Holt,West @,Dynamo @,@ Athletic",
    "it": "@,@,@,@,@,@,Real @,Atletico @,Virtus @,Pro @,@ 1908",
}


@cache
def sentences(language: str) -> dict[str, list[str]]:
    parts = re.split(
        r"^\[(\w+)\]\n", Path(__file__).with_name(f"{language}.txt").read_text(encoding="utf-8"), flags=re.M
    )
    return {heading: lines.splitlines() for heading, lines in zip(parts[1::2], parts[2::2])}


class Blog:
    """One match, written as it is played."""

    def __init__(self, language: str, seed: int) -> None:
        self.rng = rng = random.Random(f"{language} {seed}")
        names = rng.sample([stem + end for stem in STEMS.split() for end in ENDINGS[language].split()], 38)
        names = [rng.choice(PARTICLES) + name for name in names] + rng.sample(WORDS[language].split(), 2)
        people = [(rng.choice(FIRST.split()), name) for name in rng.sample(names, 40)]
        self.playing, self.bench = [people[:11], people[11:22]], [people[22:28], people[28:34]]
        self.coaches, self.absent = people[34:36], people[36:]
        self.towns = rng.sample(TOWNS.split(), 7)
        self.clubs = [rng.choice(CLUBS[language].split(",")).replace("@", town) for town in self.towns]
        whole = ("preview", "play", "aside", "goal", "no_goal", "recap", "afterwards")
        self.style = {
            heading: own if heading in whole else rng.sample(own, min(len(own), 1 if heading == "heading" else 2))
            for heading, own in sentences(language).items()
        }
        odds = {"capitals": 0.6, "brackets": 0.3, "full names": 0.3, "short clubs": 0.5, "headings": 0.75, "apart": 0.4}
        odds |= {"some unheaded": 0.25, "bare": 0.25}  # a bare blog has little but the goals, cards and changes
        self.habits = {habit for habit, odd in odds.items() if rng.random() < odd}
        self.dash, self.wordy = rng.choice(["-"] * 6 + [":", " - ", "–"]), rng.choice([0.01, 0.04, 0.15, 0.3, 0.55])
        self.wordy *= "bare" not in self.habits
        self.entries: list[tuple[str, str]] = []
        self.score, self.kicks, self.minute = [0, 0], [0, 0], 0
        self.scorers: list[tuple[int, dict[str, Any]]] = []
        self.booked: list[tuple[int, tuple[str, str]]] = []
        self.facts: dict[str, Any] = {kind: [] for kind in ("goals", "assists", "yellow", "red", "subs")}
        self.facts["players"] = {self.clubs[i]: [" ".join(p) for p in self.playing[i] + self.bench[i]] for i in (0, 1)}

    def cast(self, side: int, **given: Any) -> dict[str, Any]:
        rng = self.rng
        p, q = rng.sample([own for own in self.playing[side][1:] if own != given.get("p")], 2)
        n, o = rng.sample(self.bench[side], 2)
        others = {"d": rng.choice(self.playing[1 - side][1:]), "k": self.playing[1 - side][0], "c": self.coaches[side]}
        return {"side": side, "p": p, "q": q, "n": n, "o": o, "z": rng.choice(self.absent), **others, **given}

    def words(self, heading: str, cast: dict[str, Any]) -> str:
        """One sentence of this heading, filled in."""
        rng, side, (h, a), (kh, ka) = self.rng, cast["side"], self.score, self.kicks
        text = rng.choice(self.style[heading])
        if "{verdict}" in text:
            text = text.replace("{verdict}", rng.choice(self.style["won" if h != a else "drawn"]))
        while "<" in text:
            text = re.sub("<([^<>]*)>", lambda found: rng.choice(found[1].split("|")), text)
        club = self.towns if "short clubs" in self.habits and heading not in ("welcome", "full_time") else self.clubs
        slots = {k: " ".join(v) if "full names" in self.habits else v[1] for k, v in cast.items() if type(v) is tuple}
        slots |= dict(
            zip("HATUWLXY", (club[i] for i in (0, 1, side, 1 - side, h < a, h >= a, *rng.sample(range(2, 6), 2))))
        )
        scores = {"s": (h, a), "lead": (max(h, a), min(h, a)), "trail": (min(h, a), max(h, a)), "kicks": (kh, ka)}
        scores |= {
            "own": (a, h) if side else (h, a),
            "next": (h + 1 - side, a + side),
            "klead": sorted(self.kicks)[::-1],
        }
        slots |= {name: f"{one}{self.dash}{other}" for name, (one, other) in scores.items()}
        for team in "TU":
            slots["p" + team] = slots["p"] + f" ({slots[team]})" * ("brackets" in self.habits)
        for name, people in ("eleven", self.playing), ("bench", self.bench):
            slots[name] = ", ".join(" ".join(own) if self.wordy > 0.5 else own[1] for own in people[side])
        text = re.sub("{x}", lambda _: f"{rng.randint(0, 4)}{self.dash}{rng.randint(0, 2)}", text).format(
            **slots, h=h, a=a, kh=kh, ka=ka, KW=club[kh < ka], KL=club[kh >= ka], m=self.minute, G=self.towns[6],
            P=" ".join(cast["p"]), mark=cast.get("mark", ""),
        )  # fmt: skip
        return re.sub(r"\^(.*?)\^", lambda found: found[1].upper() if "capitals" in self.habits else found[1], text)

    def post(self, text: str, timed: bool = True) -> int:
        """Add the entry or entries, and return the first one's line."""
        self.entries += [(str(self.minute) * timed, part) for part in text.split(" // ")]
        return len(self.entries) - text.count(" // ")

    def say(self, heading: str, odds: float = 1, cast: dict[str, Any] | None = None, timed: bool = True) -> int:
        framing = "bare" in self.habits and heading in ("welcome", "kick_off", "half_time", "second_half")
        if self.rng.random() < (odds / 4 if framing else odds):
            self.post(self.words(heading, cast or self.cast(self.rng.randrange(2))), timed)
        return len(self.entries)

    def note(self, kind: str, side: int, line: int, **about: Any) -> None:
        about = {name: " ".join(own) if type(own) is tuple else own for name, own in about.items()}
        self.facts[kind].append({"team": self.clubs[side], "line": line, **about})

    def goal(self, side: int) -> None:
        rng, cast = self.rng, self.cast(side)
        [kind] = rng.choices(["goal", "penalty", "own_goal"], [82, 11, 7])
        self.say("awarded", 0.8 * (kind == "penalty"), cast)
        cast["mark"] = {"goal": "", "penalty": " pen", "own_goal": " og"}[kind]
        self.score[side] += 1
        lead = self.score[side] - self.score[1 - side]
        state = "narrows" if lead < 0 else ["levels", "leads", "extends"][min(lead, 2)]
        cast["p"] = cast["d"] if kind == "own_goal" else cast["p"]
        body, headed = self.words(kind, cast), "headings" in self.habits
        headed = headed and ("some unheaded" not in self.habits or rng.random() < 0.6)
        told = [body.rstrip("+")] + [self.words(state, cast)] * (
            kind != "own_goal" and rng.random() < 0.9 - 0.4 * headed
        )
        told = [self.words("heading", cast)] * headed + [" ".join(rng.sample(told, len(told)))]
        if bare := headed and self.wordy < 0.1 and cast["p"][1].upper() in told[0].upper() and kind == "goal":
            told.pop()
        line = self.post((" // " if "apart" in self.habits else " ").join(told))
        self.note("goals", side, line, player=cast["p"], own_goal=kind == "own_goal", penalty=kind == "penalty")
        if body.endswith("+") and not bare:
            self.note("assists", side, line, player=cast["q"])
        self.scorers += [(side, cast["p"])] * (kind != "own_goal")
        self.say("recap", self.wordy * (kind != "own_goal"), cast)

    def card(self, side: int) -> None:
        booked = [player for own, player in self.booked if own == side and player in self.playing[side]]
        cast = self.cast(side, p=booked[0]) if booked and self.rng.random() < 0.2 else self.cast(side)
        again = (side, cast["p"]) in self.booked
        if again or self.rng.random() < 0.1:
            self.note("red", side, self.say("second_yellow" if again else "red", 1, cast), player=cast["p"])
            self.playing[side].remove(cast["p"])
            self.say("after_red", self.wordy, cast)
        else:
            self.note("yellow", side, self.say("yellow", 1, cast), player=cast["p"])
            self.booked.append((side, cast["p"]))

    def change(self, side: int) -> None:
        cast, double = self.cast(side), self.rng.random() < 0.3
        line = self.say("changes" if double else "change", 1, cast)
        for on, off in ("np", "oq")[: 1 + double]:
            self.note("subs", side, line, on=cast[on], off=cast[off])
            self.playing[side][self.playing[side].index(cast[off])] = cast[on]
            self.bench[side].remove(cast[on])

    def play(self, first: int, last: int, goals: float) -> None:
        rng = self.rng
        for self.minute in range(first, last + 1):
            side, draw = rng.randrange(2), rng.random()
            if draw < goals:
                self.goal(side)
                self.say("no_goal", 0.06, self.cast(1 - side))
            elif draw > 0.994:
                self.say("cancelled", 1, self.cast(side))
            elif draw < goals + 0.035 and len(self.playing[side]) > 9:
                self.card(side)
            elif draw > 0.9 and self.minute > 55 and len(self.bench[side]) > 3:
                self.change(side)
            elif rng.random() < self.wordy:
                [heading] = rng.choices(["play", "aside", "no_goal", "recap", "booked_already"], [55, 30, 4, 4, 5])
                known = {"recap": self.scorers, "booked_already": self.booked}.get(heading)
                if known:
                    side, player = rng.choice(known)
                self.say(heading, known != [], self.cast(side, p=player) if known else self.cast(side))

    def shoot_out(self) -> None:
        self.say("extra_time", 0.7)
        self.play(91, 120, 0)
        self.facts["end"] = self.say("shoot_out")
        timed, told, taken = self.rng.random() < 0.5, self.rng.random() < 0.8, 0
        while taken < 8 or taken % 2 or self.kicks[0] == self.kicks[1]:
            self.kicks[taken % 2] += (scored := self.rng.random() < 0.72)
            self.say("kick_in" if scored else "kick_out", told, self.cast(taken % 2), timed)
            taken += 1
        self.facts["first kick"] = self.facts["end"] + 1 if told else None
        self.facts["shoot_out"] = dict(zip(self.clubs, self.kicks))
        self.say("kicks_won", timed=timed)


def write_blog(language: str, seed: int) -> tuple[list[Commentary], dict[str, Any]]:
    """A match's entries, oldest first, and its facts as `minicomm soccer sheet --json` has them."""
    blog = Blog(language, seed)
    rng, goals = blog.rng, blog.rng.choice([0.02, 0.03, 0.045])
    blog.say("welcome", 0.4 + blog.wordy, timed=False)
    for _ in range(rng.choice([0, 1, int(20 * blog.wordy)])):
        blog.say("preview", timed=False)
    for side in (0, 1) * (rng.random() < blog.wordy + 0.1):
        blog.say("line_up", 1, blog.cast(side), timed=False)
    blog.minute = 1
    blog.say("kick_off", 0.5 + blog.wordy)
    blog.play(2, 45, goals)
    blog.say("half_time", 0.5 + blog.wordy, timed=rng.random() < 0.6)
    blog.facts["half_time"], blog.minute = dict(zip(blog.clubs, blog.score)), 46
    blog.say("second_half", 0.3 + blog.wordy)
    blog.play(47, 90, goals)
    stated = 0  # the line that gives the teams and the result
    if abs(blog.score[0] - blog.score[1]) == 1 and rng.random() < 0.2:
        blog.goal(blog.score[1] < blog.score[0])
    if blog.score[0] == blog.score[1] and rng.random() < 0.7:
        blog.shoot_out()
    elif rng.random() < (0.4 if "bare" in blog.habits else 0.85) or not blog.entries:
        line = blog.say("full_time", timed=rng.random() < 0.6)
        stated = line * all(town.upper() in blog.entries[-1][1].upper() for town in blog.towns[:2])
    for side, player in blog.scorers:
        blog.minute = rng.randint(4, 90)
        blog.say("summary", blog.wordy / 2, blog.cast(side, p=player), timed=False)
    for _ in range(3):
        blog.say("afterwards", blog.wordy, timed=False)
    timed = rng.random() < 0.75
    match = [Commentary(text, minute=minute * timed, line=i) for i, (minute, text) in enumerate(blog.entries, 1)]
    facts = blog.facts | {"score": dict(zip(blog.clubs, blog.score))}
    if stated and rng.random() < 0.2:  # it starts late
        first = rng.randrange(stated)
        facts |= {kind: [own for own in facts[kind] if own["line"] > first] for kind in ("yellow", "red", "subs")}
        facts["goals"] = [own | ({} if own["line"] > first else {"player": None}) for own in facts["goals"]]
        return match[first:], facts | {"half_time": None}
    return match, facts


if __name__ == "__main__":
    for item in write_blog(sys.argv[1], int(sys.argv[2]))[0]:
        print(f"{item.minute}' " * bool(item.minute) + item.text)

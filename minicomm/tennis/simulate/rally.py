"""The play: who hits what, where it goes, and who runs where.

Each shot is drawn at random, flown, and drawn again until it does what the script wants of it: stay in play within the
opponent's reach, win, miss the court, or hit the net. The truth is therefore what the physics did.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from minicomm.tennis.geometry import BASELINE, SERVICE_LINE, SINGLES
from minicomm.tennis.physics import RADIUS, Surface, net_height
from minicomm.tennis.point import Stroke
from minicomm.tennis.simulate.ball import SIDE_WALL, BallPath, aim, fly, spin_vector
from minicomm.tennis.simulate.player import Player, Swing
from minicomm.vision.arrays import Floats

Fate = Literal["returned", "winner", "out", "net", "dead"]  # a dead ball lands out, and is hit back all the same

SERVE_TIME = 1.5  # s: the wind-up comes first
TOSS = 0.85  # s from the hand to the racket
REACTION = 0.12  # s from the opponent's hit to the first step
SPRINT, JOG = 4.5, 2.8  # m/s, averaged over a run from rest to rest
FORECOURT = 8.5  # m from the net: a player nearer than this takes the ball in the air
ATTEMPTS = 40  # draws of one shot, before the rally is given up as a dead end


@dataclass(frozen=True)
class Contact:
    swing: Swing
    position: Floats


def play_rally(
    rng: np.random.Generator, fates: list[Fate], server: Player, receiver: Player, surface: Surface, odd: float
) -> tuple[Player, Player, BallPath] | None:
    """The near player, the far player and the ball in a rally of one shot for each fate. None after a dead end."""
    hitter, opponent, contact, ball = _toss(rng, server, receiver, surface)
    for fate in fates:
        unusual = odd > 0 and rng.random() < odd
        if (shot := _draw_shot(rng, fate, contact, opponent, surface, unusual)) is None:
            return None
        path, reply = shot
        ball = ball.then(path)
        hitter = _recover(rng, hitter, contact, reply.swing.time if reply else contact.swing.time + 1.5)
        if reply and fate != "winner":
            stance = opponent.stance(reply.swing.stroke, reply.position)
            opponent = replace(_go(opponent, reply.swing.time, stance), swings=(*opponent.swings, reply.swing))
            contact = reply
        else:
            opponent = _chase_in_vain(opponent, path)
        hitter, opponent = opponent, hitter
    return (hitter, opponent, ball) if hitter.end == "near" else (opponent, hitter, ball)


def lands_inside(position: Floats, start: Floats, serve: bool) -> bool:
    """Whether a ball hit from `start` is good at `position`: over the net, and for a serve in the box across."""
    side, depth = position[:2] * -np.sign(start[:2])
    if serve:
        return bool(-RADIUS <= side <= SINGLES + RADIUS and 0 < depth <= SERVICE_LINE + RADIUS)
    return bool(abs(side) <= SINGLES + RADIUS and 0 < depth <= BASELINE + RADIUS)


def _toss(
    rng: np.random.Generator, server: Player, receiver: Player, surface: Surface
) -> tuple[Player, Player, Contact, BallPath]:
    """The server, the receiver, the serve's contact, and the ball until then."""
    side, forward = rng.choice([-1, 1]), server.axes[1]
    position = np.array([side * rng.uniform(0.5, 1.4), -forward * (BASELINE - 0.2), rng.uniform(2.65, 2.9)])
    swing, stance = Swing(SERVE_TIME, "serve", position[2]), server.stance("serve", position)
    server = _go(replace(server, swings=(swing,)), SERVE_TIME - 0.3, stance - (0, 0.25 * forward))
    server = _go(server, SERVE_TIME, stance)
    waiting = np.array([-side * rng.uniform(2.6, 3.5), forward * (BASELINE + rng.uniform(0.4, 2.0))])
    receiver = _go(_go(receiver, 0.0, waiting + (0, 0.7 * forward)), SERVE_TIME + REACTION, waiting)

    times = np.linspace(0, SERVE_TIME - TOSS, 20)
    held, no_spin = BallPath(times, server.joints(times)["hand 2"]), np.zeros(3)
    tossed = fly(times[-1], held.positions[-1], aim(held.positions[-1], position, TOSS, no_spin), no_spin, surface)
    return server, receiver, Contact(swing, position), held.then(tossed)


def _draw_shot(
    rng: np.random.Generator, fate: Fate, contact: Contact, opponent: Player, surface: Surface, unusual: bool
) -> tuple[BallPath, Contact | None] | None:
    """A shot that meets its fate, and where the opponent would meet it."""
    start, serve = contact.position, contact.swing.stroke == "serve"
    for _ in range(ATTEMPTS):
        target = _target(rng, fate, start, serve)
        speed, topspin = _pace(rng, fate, contact, opponent)
        if unusual and (serve or rng.random() < 0.2):  # it may land on the very line
            target[:2] += rng.normal(0, 0.5, 2) * (1, fate != "net")
        elif unusual:  # a drop shot, a block, a lob or a mishit, which lands anywhere
            target[:2] *= rng.uniform((0.3, 0.15), (1.6, 1.5))
            speed, topspin = rng.uniform(5, 20), rng.uniform(-0.2, 0.2)
        spin = spin_vector(target - start, topspin, rng.normal(0, 0.06 if serve else 0.025))
        velocity = aim(start, target, float(np.linalg.norm(target - start)) / speed, spin)
        path = fly(contact.swing.time, start, velocity, spin, surface)
        if len(path.impacts) < 2:  # so high a lob that it is not followed to its end
            continue
        if (first := path.impacts[0]).on != ("net" if fate == "net" else "ground"):
            continue
        if fate != "net" and lands_inside(path.at(first.time), start, serve) == (fate in ("out", "dead")):
            continue
        if fate in ("net", "out"):
            return path, None
        reply = _meet(rng, path, opponent)
        if reply and (_speed_needed(opponent, reply) <= SPRINT) == (fate != "winner"):
            return path, reply
    return None


def _target(rng: np.random.Generator, fate: Fate, start: Floats, serve: bool) -> Floats:
    """Where the shot is sent: a spot on the ground, or in the net."""
    across, forward = -np.sign(start[:2])
    left, length = (0.0, SERVICE_LINE) if serve else (-SINGLES, BASELINE)
    x, y = rng.uniform(left + 0.3, SINGLES - 0.4), length * rng.uniform(0.7 if serve else 0.5, 0.96)
    line, inward = (left, 1) if rng.random() < 0.5 else (SINGLES, -1)
    if fate == "net":
        x = start[0] + (across * x - start[0]) * abs(start[1]) / (abs(start[1]) + y)
        return np.array([x, 0, net_height(x) - rng.uniform(0.05, 0.55)])
    if fate == "winner":
        x = line + inward * rng.uniform(0.1, 0.6 if serve else 1.2)
    elif fate != "returned" and rng.random() < 0.6:
        y = length + rng.uniform(0.15, 1.6)
    elif fate != "returned":
        x = line - inward * rng.uniform(0.15, 1.0)
    return np.array([across * x, forward * y, RADIUS])


def _pace(rng: np.random.Generator, fate: Fate, contact: Contact, opponent: Player) -> tuple[float, float]:
    """The shot's mean speed in m/s, and its topspin as a lift coefficient."""
    if contact.swing.stroke == "serve":
        return rng.uniform(40, 49) if fate == "winner" else rng.uniform(30, 45), rng.uniform(0.04, 0.18)
    if contact.swing.stroke == "overhead":
        return rng.uniform(22, 34), rng.uniform(0, 0.08)
    if contact.swing.volley:
        return rng.uniform(12, 20), rng.uniform(-0.15, 0)
    if abs(opponent.waypoints[-1][2]) < FORECOURT and rng.random() < 0.4:  # a lob
        return rng.uniform(9, 12), rng.uniform(-0.05, 0.15)
    if fate != "winner" and rng.random() < 0.15:  # a slice
        return rng.uniform(15, 21), rng.uniform(-0.18, -0.05)
    return rng.uniform(23, 31) if fate == "winner" else rng.uniform(18, 27), rng.uniform(0.08, 0.26)


def _meet(rng: np.random.Generator, path: BallPath, player: Player) -> Contact | None:
    """Where the player would hit the ball: in the air from the forecourt, otherwise between its two bounces."""
    _, x, y = player.waypoints[-1]
    depth, height = -player.axes[1] * path.positions[:, 1], path.positions[:, 2]
    falling = np.gradient(height) < 0
    bounce, dead = path.impacts[0].time, path.impacts[1].time
    if volley := abs(y) < FORECOURT:
        playable = (path.times < bounce) & (depth > abs(y) - 1.2) & (height > 0.4) & (height < 2.9)
    else:
        ripe = (depth > rng.uniform(BASELINE - 0.3, BASELINE + 2)) | (falling & (height < 1.0))
        playable = (path.times > bounce + 0.15) & (path.times < dead) & ripe & (height > 0.45) & (height < 1.7)
    index = playable.argmax()
    position = path.positions[index]
    if not playable.any() or abs(position[0]) > SIDE_WALL - 3:
        return None
    on_racket_side = (position[0] - x) * player.axes[0] > -0.3  # players step round a ball that comes straight at them
    stroke: Stroke = "overhead" if position[2] > 2.1 else "forehand" if on_racket_side else "backhand"
    return Contact(Swing(float(path.times[index]), stroke, position[2], volley and stroke != "overhead"), position)


def _speed_needed(player: Player, contact: Contact) -> float:
    time, *place = player.waypoints[-1]
    distance = np.linalg.norm(player.stance(contact.swing.stroke, contact.position) - place)
    return float(distance / max(contact.swing.time - time - REACTION, 1e-3))


def _recover(rng: np.random.Generator, player: Player, contact: Contact, reply_time: float) -> Player:
    """Head back to the middle, or (mostly after a short ball) in to the net, until just after the opponent's reply."""
    x, y, _ = contact.position
    approach = abs(y) < FORECOURT + 1 or rng.random() < (0.5 if abs(y) < BASELINE - 0.4 else 0.08)
    depth = rng.uniform(3, 4.5) if approach else BASELINE + rng.uniform(0.5, 1.8)
    home = np.array([0.2 * x + rng.normal(0, 0.3), np.sign(y) * depth])
    return _run(player, reply_time + REACTION, home, SPRINT if approach else JOG)


def _chase_in_vain(player: Player, path: BallPath) -> Player:
    """Start after the last ball, stay clear of it, and walk off."""
    time, x, y = player.waypoints[-1]
    passing = path.positions[np.abs(path.positions[:, 1] - y).argmin(), 0]
    player = _run(player, time + 1.0, np.array([passing - 1.6 * np.sign(passing - x), y]), JOG)
    return _run(player, time + 4.0, np.array([0, np.sign(y) * (BASELINE + 2)]), JOG / 3)


def _run(player: Player, time: float, goal: Floats, speed: float) -> Player:
    """Go as far towards `goal` as `speed` allows by `time`."""
    since, *place = player.waypoints[-1]
    share = min(1.0, speed * (time - since) / max(float(np.linalg.norm(goal - place)), 1e-9))
    return _go(player, time, place + share * (goal - place))


def _go(player: Player, time: float, place: Floats) -> Player:
    return replace(player, waypoints=(*player.waypoints, (time, float(place[0]), float(place[1]))))

"""The play: who hits what, where it goes, and who runs where.

Each shot is drawn at random, flown, and drawn again until it does what the script wants of it: stay in play within the
opponent's reach, win, miss the court, or hit the net. The truth is therefore what the physics did.
"""

from typing import Literal

import numpy as np

from minicomm.arrays import Floats
from minicomm.tennis.geometry import BASELINE, SERVICE_LINE, SINGLES
from minicomm.tennis.physics import RADIUS, SIDE_WALL, BallPath, Surface, aim, fly, net_height, spin_vector
from minicomm.tennis.point import Stroke
from minicomm.tennis.simulate.player import Player, Swing

Fate = Literal["returned", "winner", "out", "net", "dead"]  # a dead ball lands out, and is hit back all the same

SERVE_TIME = 1.5  # s: the wind-up comes first
TOSS = 0.85  # s from the hand to the racket
REACTION = 0.12  # s from the opponent's hit to the first step
SPRINT, JOG = 4.5, 2.8  # m/s, averaged over a run from rest to rest
FORECOURT = 8.5  # m from the net: a player nearer than this takes the ball in the air
ATTEMPTS = 40  # draws of one shot, before the rally is given up as a dead end


def play_rally(
    rng: np.random.Generator, fates: list[Fate], hitter: Player, opponent: Player, surface: Surface, odd: float
) -> BallPath | None:
    """Give the players their runs and swings in a rally of one shot for each fate. None after a dead end."""
    ball = _toss(rng, hitter, opponent, surface)
    for fate in fates:
        swing, unusual = hitter.swings[-1], odd > 0 and rng.random() < odd
        if (shot := _draw_shot(rng, fate, swing, opponent, surface, unusual)) is None:
            return None
        path, reply = shot
        ball = ball.then(path)
        _recover(rng, hitter, reply.time if reply else swing.time + 1.5)
        if reply and fate != "winner":
            opponent.waypoints.append((reply.time, *opponent.stance(reply)))
            opponent.swings.append(reply)
        else:
            _chase_in_vain(opponent, path)
        hitter, opponent = opponent, hitter
    return ball


def lands_inside(position: Floats, start: Floats, serve: bool) -> bool:
    """Whether a ball hit from `start` is good at `position`: over the net, and for a serve in the box across."""
    side, depth = position[:2] * -np.sign(start[:2])
    if serve:
        return bool(-RADIUS <= side <= SINGLES + RADIUS and 0 < depth <= SERVICE_LINE + RADIUS)
    return bool(abs(side) <= SINGLES + RADIUS and 0 < depth <= BASELINE + RADIUS)


def _toss(rng: np.random.Generator, server: Player, receiver: Player, surface: Surface) -> BallPath:
    """Place the players for the serve, and return the ball's path until it."""
    side, forward = rng.choice([-1, 1]), server.axes[1]
    position = np.array([side * rng.uniform(0.5, 1.4), -forward * (BASELINE - 0.2), rng.uniform(2.65, 2.9)])
    server.swings.append(Swing(SERVE_TIME, "serve", position))
    x, y = server.stance(server.swings[0])
    server.waypoints.extend([(SERVE_TIME - 0.3, x, y - 0.25 * forward), (SERVE_TIME, x, y)])
    x, y = -side * rng.uniform(2.6, 3.5), forward * (BASELINE + rng.uniform(0.4, 2.0))
    receiver.waypoints.extend([(0.0, x, y + 0.7 * forward), (SERVE_TIME + REACTION, x, y)])

    times = np.linspace(0, SERVE_TIME - TOSS, 20)
    held, no_spin = BallPath(times, server.joints(times)["hand 2"]), np.zeros(3)
    tossed = fly(times[-1], held.positions[-1], aim(held.positions[-1], position, TOSS, no_spin), no_spin, surface)
    return held.then(tossed)


def _draw_shot(
    rng: np.random.Generator, fate: Fate, swing: Swing, opponent: Player, surface: Surface, unusual: bool
) -> tuple[BallPath, Swing | None] | None:
    """A shot that meets its fate, and where the opponent would meet it."""
    start, serve = swing.position, swing.stroke == "serve"
    for _ in range(ATTEMPTS):
        target = _target(rng, fate, start, serve)
        speed, topspin = _pace(rng, fate, swing, opponent)
        if unusual and (serve or rng.random() < 0.2):  # it may land on the very line
            target[:2] += rng.normal(0, 0.5, 2) * (1, fate != "net")
        elif unusual:  # a drop shot, a block, a lob or a mishit, which lands anywhere
            target[:2] *= rng.uniform((0.3, 0.15), (1.6, 1.5))
            speed, topspin = rng.uniform(5, 20), rng.uniform(-0.2, 0.2)
        spin = spin_vector(target - start, topspin, rng.normal(0, 0.06 if serve else 0.025))
        velocity = aim(start, target, float(np.linalg.norm(target - start)) / speed, spin)
        path = fly(swing.time, start, velocity, spin, surface)
        if len(path.impacts) < 2 or path.impacts[0].on != ("net" if fate == "net" else "ground"):
            continue  # it comes down elsewhere, or is so high a lob that it is not followed to its end
        if fate != "net" and lands_inside(path.at(path.impacts[0].time), start, serve) == (fate in ("out", "dead")):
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


def _pace(rng: np.random.Generator, fate: Fate, swing: Swing, opponent: Player) -> tuple[float, float]:
    """The shot's mean speed in m/s, and its topspin as a lift coefficient."""
    if swing.stroke == "serve":
        return rng.uniform(40, 49) if fate == "winner" else rng.uniform(30, 45), rng.uniform(0.04, 0.18)
    if swing.stroke == "overhead":
        return rng.uniform(22, 34), rng.uniform(0, 0.08)
    if swing.volley:
        return rng.uniform(12, 20), rng.uniform(-0.15, 0)
    if abs(opponent.waypoints[-1][2]) < FORECOURT and rng.random() < 0.4:  # a lob
        return rng.uniform(9, 12), rng.uniform(-0.05, 0.15)
    if fate != "winner" and rng.random() < 0.15:  # a slice
        return rng.uniform(15, 21), rng.uniform(-0.18, -0.05)
    return rng.uniform(23, 31) if fate == "winner" else rng.uniform(18, 27), rng.uniform(0.08, 0.26)


def _meet(rng: np.random.Generator, path: BallPath, player: Player) -> Swing | None:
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
    return Swing(float(path.times[index]), stroke, position, volley and stroke != "overhead")


def _speed_needed(player: Player, swing: Swing) -> float:
    time, *place = player.waypoints[-1]
    return float(np.linalg.norm(player.stance(swing) - place) / max(swing.time - time - REACTION, 1e-3))


def _recover(rng: np.random.Generator, player: Player, reply_time: float) -> None:
    """Head back to the middle, or (mostly after a short ball) in to the net, until just after the opponent's reply."""
    x, y, _ = player.swings[-1].position
    approach = abs(y) < FORECOURT + 1 or rng.random() < (0.5 if abs(y) < BASELINE - 0.4 else 0.08)
    depth = rng.uniform(3, 4.5) if approach else BASELINE + rng.uniform(0.5, 1.8)
    home = np.array([0.2 * x + rng.normal(0, 0.3), np.sign(y) * depth])
    player.run(reply_time + REACTION, home, SPRINT if approach else JOG)


def _chase_in_vain(player: Player, path: BallPath) -> None:
    """Start after the last ball, stay clear of it, and walk off."""
    time, x, y = player.waypoints[-1]
    passing = path.positions[np.abs(path.positions[:, 1] - y).argmin(), 0]
    player.run(time + 1.0, np.array([passing - 1.6 * np.sign(passing - x), y]), JOG)
    player.run(time + 4.0, np.array([0, np.sign(y) * (BASELINE + 2)]), JOG / 3)

"""The tennis paper from end to end: a simulated clip, each stage of watching it, and its commentary."""

import textwrap

from minicomm.figures.canvas import BLUE, GREY, ORANGE, YELLOW, panels
from minicomm.figures.tennis import draw_court, draw_picture
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis import Options, commentate
from minicomm.tennis.geometry import LINES, NET_POST
from minicomm.tennis.simulate.samples import sample_simulation
from minicomm.tennis.watch import find_court
from minicomm.tennis.watch.background import find_views, working_format

clip, truth = sample_path("tennis/winner.mp4"), sample_simulation("winner")
near, far = truth.players
commentary = next(commentate(clip, Options(near_hand=near.hand, far_hand=far.hand)))
scene = commentary.scene
assert scene is not None  # only a table's rows have none

video = open_video(clip)  # the first steps again, to look at what the commentary rests on
size, fps = working_format(video)
view = next(find_views(video.frames(size, fps), fps))
background = view.background.rgb()

figure, axes = panels(textwrap.fill(f"“{commentary.text}” (a synthetic clip)", 120), 2, 2, (6, 3.6))
court, tracks, heights, bounces = axes
draw_picture(court, background)
draw_court(court, find_court(background))
court.set_title("1 and 2. The median background, and its court")

draw_picture(tracks, view.frames[0].rgb() // 2)
tracks.plot(*scene.ball.T, ".", color=YELLOW, markersize=2, label="ball")
for k, (end, style) in enumerate((("near", "-"), ("far", ":"))):
    middles = (scene.boxes[:, k, :2] + scene.boxes[:, k, 2:]) / 2
    tracks.plot(*middles.T, style, color="white", label=f"{end} player")
tracks.set_title("3 to 5. Players and ball")
tracks.legend(loc="lower center", ncols=3, fontsize=8, facecolor=GREY, labelcolor="white", columnspacing=1)

heights.plot(scene.times, scene.ball[:, 1], ".", color=BLUE, markersize=3)
for shot in scene.point.shots:
    heights.axvline(shot.time, color=ORANGE)
    heights.text(shot.time, size[1], f" {shot.end} {shot.stroke}", rotation=90, ha="right", fontsize=8)
heights.set(title="6. Shots and strokes", xlabel="time (s)", ylabel="the ball's y (pixels)", ylim=(size[1], 0))

bounces.plot(*LINES.T[::-1], color=GREY, linewidth=1)
bounces.plot([0, 0], [-NET_POST, NET_POST], color="black")
for point, style, name in ((truth.point, "o", "truth"), (scene.point, "+", "seen")):
    x, y = zip(*(bounce.position for bounce in point.bounces))
    bounces.plot(y, x, style, color=BLUE if name == "seen" else ORANGE, markersize=9, mfc="none", label=name)
bounces.set(title=f"7. Bounces: the last is {scene.point.ending}", xlabel="y (m)", ylabel="x (m)", aspect="equal")
bounces.set_ylim(9, -7)
bounces.legend(loc="lower center", ncols=2, frameon=False)

played, seen = ([(shot.end, shot.stroke) for shot in point.shots] for point in (truth.point, scene.point))
results = {
    "shots played": len(played),
    "shots seen with the right stroke": sum(a == b for a, b in zip(played, seen)),
    "commentary": commentary.text,
}

"""The tennis paper from the textbook modules alone: a court, a player, and both commentators."""

import textwrap
from itertools import islice
from pathlib import Path

import numpy as np

from minicomm.figures.canvas import GREY, ORANGE, RED, panels, save
from minicomm.figures.court import draw_picture
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis import commentate
from minicomm.tennis.geometry import KEYPOINTS, LINES
from minicomm.tennis.tell import read_points
from minicomm.textbook.homography import transform
from minicomm.textbook.tennis import LENGTH, find_court, follow_player, train_commentators

ROWS, FRAMES = 300, 120  # to learn from, and to follow the player through


def run(out: Path) -> dict[str, float | str]:
    clip = sample_path("tennis/out.mp4")
    video, seen = open_video(clip), next(commentate(clip))  # the tuned side lends the attributes and the first box
    assert seen.scene is not None  # only a table's rows have none
    first = round(seen.scene.times[0] * video.fps)
    frames = np.array([frame.luma for frame in islice(video.frames(video.size, video.fps), first, first + FRAMES)])
    frames = frames / np.float32(255)
    corners = seen.scene.boxes[:FRAMES, 0].reshape(-1, 2, 2)

    H, inliers = find_court(frames[0])
    feet = follow_player(frames, corners[0].mean(axis=0), corners[0, 1] - corners[0, 0], H)
    rows = [
        row for row in read_points(sample_path("tennis/points.csv"), commentaries=True) if len(row.clauses) <= LENGTH
    ]
    rows = [row for row in rows if row.attributes.serve_seen and row.attributes.finished][:ROWS]
    said = {name: tell(seen.attributes) for name, tell in zip(("LSTM", "structured SVM"), train_commentators(rows))}

    figure, (picture, plan, words) = panels("The textbook pipeline (a synthetic clip)", 1, 3, (4.8, 3.2))
    draw_picture(picture, next(video.pictures()))
    picture.plot(*transform(H, LINES.reshape(-1, 2)).reshape(-1, 2, 2).T, color=RED, linewidth=1)
    picture.plot(*transform(H, feet).T, color=ORANGE)
    picture.set_title("The court, by Hough and RANSAC")
    plan.plot(*LINES.T[::-1], color=GREY, linewidth=1)
    plan.plot(*feet.T[::-1], color=ORANGE)
    plan.set(title="The near player, by the correlation filter", xlabel="y (m)", ylabel="x (m)", aspect="equal")
    plan.invert_yaxis()
    told = "\n\n".join(textwrap.fill(f"{name}: {text}", 48) for name, text in said.items())
    words.text(0, 0.5, told, va="center")
    words.set_title(f"{seen.attributes.shots} shots, the last {seen.scene.point.ending}")
    words.axis("off")
    save(figure, out / "textbook-tennis.png")

    court_error = np.linalg.norm(transform(H, KEYPOINTS) - transform(seen.scene.courts[0], KEYPOINTS), axis=1).max()
    player_error = np.nanmedian(np.abs(transform(H, feet)[:, 0] - corners[:, :, 0].mean(axis=1)))
    return {
        "crossings that agree on the court": f"{inliers.sum()} of {len(inliers)}",
        "the court's distance from the tuned one (pixels)": float(court_error),
        "the player's distance from the tuned one (pixels)": float(player_error),
        **said,
    }

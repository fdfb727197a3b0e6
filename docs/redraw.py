"""Redraw docs/figures: `python docs/redraw.py [NAME ...]`, where a NAME is a lesson's or one of PARTS.

It needs the `dev` and `docs` extras, and chromium. The study's pictures and the learning curves are of real data:
they are redrawn only if MINICOMM_DATA is set.
"""

import base64
import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbclient
import numpy as np
from PIL import Image

from minicomm.demos import run_demo
from minicomm.exercises.notebooks import LESSONS, notebook, write_notebooks
from minicomm.figures.overlay import overlay
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis import Options, commentate
from minicomm.tennis.simulate.samples import sample_simulation

FIGURES = Path(__file__).parent / "figures"
DEMOS = "association", "events", "flight", "hog3d", "mosaic", "soccer", "tennis"  # those that a page shows
EVERY = 3  # frames: a GIF of them all would be too large for a README


def draw_animation(scratch):
    clip, (near, far) = sample_path("tennis/winner.mp4"), sample_simulation("winner").players
    options = Options(players=("Ada", "Bea"), near_hand=near.hand, far_hand=far.hand)  # invented players
    video, scenes = open_video(clip), [commentary.scene for commentary in commentate(clip, options)]
    drawn = [picture for k, picture in enumerate(overlay(video.pictures(), video.fps, scenes)) if k % EVERY == 0]
    small = [picture.reshape(360, 2, 640, 2, 3).mean(axis=(1, 3)).astype(np.uint8) for picture in drawn]
    for before, picture in zip(small, small[1:]):  # pixels that barely change are held, which a GIF stores for free
        still = np.abs(picture.astype(int) - before).max(axis=2) < 22
        picture[still] = before[still]
    palette = Image.fromarray(np.vstack(small[::10])).quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (Image.fromarray(picture).quantize(palette=palette, dither=Image.Dither.NONE) for picture in small)
    first.save(FIGURES / "point.gif", save_all=True, append_images=rest, duration=1000 * EVERY / video.fps, loop=0)


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True)


def save_small(source, path):
    Image.open(source).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def draw_lesson(name, scratch):
    """Run the solved notebook beside the others, and keep what each cell draws."""
    list(write_notebooks(scratch, solved=True))
    for cell in nbclient.execute(notebook(name, solved=True), cwd=scratch).cells:
        if "picture" in cell.metadata:
            [png] = [output.data["image/png"] for output in cell.outputs if "image/png" in output.get("data", {})]
            save_small(io.BytesIO(base64.b64decode(png)), FIGURES.parent / cell.metadata.picture)


def draw_demos(scratch):
    for name in DEMOS:
        run_demo(name, scratch)
        save_small(scratch / f"{name}.png", FIGURES / f"{name}.png")


def draw_editor(scratch):
    python(FIGURES.parents[1] / "benchmarks/active_editor.py", FIGURES / "annotate.png")


def draw_real_results(scratch):
    if not os.environ.get("MINICOMM_DATA"):
        return
    data = Path(os.environ["MINICOMM_DATA"])
    corpora = data / "soccer/en_train.jsonl", "--test", data / "soccer/en_dev.jsonl", "--language", "en"
    runs = "--budget", "800", "--seeds", "3"
    python("-m", "minicomm", "soccer", "simulate", *corpora, *runs, "--plot", FIGURES / "active_curves.png")
    python("-m", "minicomm", "tennis", "study", data / "tennis/points.csv", "--out", scratch / "study")
    for name in "clauses.png", "training.png":
        shutil.copy(scratch / "study" / name, FIGURES / f"study_{name}")


PARTS = {"animation": draw_animation, "demos": draw_demos, "editor": draw_editor, "real": draw_real_results}
PARTS["own_ransac"] = lambda scratch: python(FIGURES.parent / "own_ransac.py")

if __name__ == "__main__":
    for name in sys.argv[1:] or [*LESSONS, *PARTS]:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder)) if name in PARTS else draw_lesson(name, Path(folder))

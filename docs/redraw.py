"""Redraw every picture in docs/figures from the samples: `python docs/redraw.py`."""

from pathlib import Path

import numpy as np
from PIL import Image

from minicomm.demos import demo_names, run_demo
from minicomm.figures.overlay import overlay
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis import Options, commentate
from minicomm.tennis.simulate.samples import sample_simulation

FIGURES = Path(__file__).parent / "figures"
EVERY = 3  # frames: a GIF of them all would be too large for a README


def draw_animation():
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


if __name__ == "__main__":
    for name in demo_names():
        run_demo(name, FIGURES)
    draw_animation()

"""The tennis paper's real pipeline, with the textbook's functions in the place of the tuned ones."""

import textwrap

from minicomm.figures.canvas import YELLOW, panels
from minicomm.figures.tennis import draw_court, draw_picture
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.methods import load_methods
from minicomm.tennis import Options, commentate
from minicomm.tennis.watch import Court

clip, methods = sample_path("tennis/out.mp4"), load_methods("textbook")
seen = next(commentate(clip, Options(near_hand="right", far_hand="left", methods=methods)))
assert seen.scene is not None  # only a table's rows have none

figure, (picture,) = panels(textwrap.fill(f"“{seen.text}” (a synthetic clip)", 70), 1, 1, (7, 4.5))
draw_picture(picture, next(open_video(clip).pictures()))
draw_court(picture, Court(seen.scene.courts[0], support=1))
picture.plot(*seen.scene.ball.T, ".", color=YELLOW, markersize=2)
calls = {f"calls of {own.name}": own.calls for own in methods.user_functions() if own.calls}
results = calls | {"commentary": seen.text}

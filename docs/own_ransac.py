"""Draw figures/own_ransac.png, in which a filled-in RANSAC exercise finds the court of a sample clip.

All that the picture shows is run here: the check, and the pipeline with that file in the place of minicomm's RANSAC.
"""

import tempfile
import textwrap
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from minicomm import Methods, load_methods
from minicomm.exercises import check_exercise, exercise_source, function_source
from minicomm.figures.canvas import YELLOW
from minicomm.files.samples import sample_path
from minicomm.files.video import open_video
from minicomm.tennis import Options, commentate
from minicomm.tennis.geometry import LINES
from minicomm.tennis.watch import find_court
from minicomm.vision import transform

OWN = """def ransac_homography(source, target, threshold, rng=None,
                      p=0.999, max_samples=10_000):
    source, target = as_pairs(source, target)
    rng = np.random.default_rng(rng)
    best, w = None, 0
    for drawn in range(max_samples):
        if w and drawn >= samples_needed(w, p):
            break
        four = rng.choice(len(source), 4, replace=False)
        a, b = source[four], target[four]
        if not (is_degenerate(a) or is_degenerate(b)):
            H = fit_homography(a, b)
            agree = find_inliers(H, source, target, threshold)
            if agree.mean() > w:
                best, w = H, agree.mean()
    return refit(source, target, best, threshold, fit_homography)"""

clip = sample_path("tennis/out.mp4")
with tempfile.TemporaryDirectory() as folder:
    path, solution = Path(folder, "ransac.py"), function_source("ransac", "ransac_homography", solved=True)
    path.write_text(exercise_source("ransac", solved=True).replace(solution, OWN), encoding="utf-8")
    results, methods = check_exercise(path), load_methods(path)
assert all(result.passed for result in results), "\n".join(map(str, results))
told = next(commentate(clip, Options(methods=methods))).text
[own] = methods.user_functions()
fits = []


def watched(source, target, *arguments):
    fits.append((target, own(source, target, *arguments)))
    return fits[-1][1]


frame = next(open_video(clip).pictures())
find_court(frame, Methods(ransac_homography=watched))
crossings, (H, inliers) = fits[-1]

figure, text = Figure(figsize=(13, 4.7), facecolor="#14181f"), {"family": "monospace", "size": 9.6, "va": "top"}
figure.text(0.012, 0.965, "mine/ransac.py", text, color=YELLOW, weight="bold")
figure.text(0.012, 0.905, OWN, text, color="#e6e6e6", linespacing=1.3)
figure.text(0.012, 0.235, "$ minicomm exercise check mine/ransac.py", text, color=YELLOW, weight="bold")
figure.text(0.012, 0.185, "\n".join(map(str, results)), text, color="#7fdca4", linespacing=1.3)

panel = figure.add_axes((0.43, 0.115, 0.57, 0.885))
panel.imshow(frame)
panel.plot(*transform(H, LINES).T, color=YELLOW, linewidth=1.8)
panel.plot(*crossings[inliers].T, "o", color="white", markeredgecolor="black", markersize=7)
panel.plot(*crossings[~inliers].T, "x", color="red", markersize=7)
note = f"The court that it fits to {inliers.sum()} crossings of lines, in a simulated clip"
panel.text(640, 700, note, ha="center", color="white", size=9.5, bbox={"color": "#14181f", "alpha": 0.85})
panel.set_axis_off()
figure.text(0.715, 0.057, textwrap.fill(f"“{told}”", 100), color="white", size=10, ha="center", va="center")
figure.savefig(out := Path(__file__).parent / "figures/own_ransac.png", dpi=100)
Image.open(out).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(out, optimize=True)

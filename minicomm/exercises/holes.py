"""What each exercise cuts out of its textbook file, and the hint that it leaves in each hole."""

import ast
import textwrap
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from minicomm.files.atomic import replacing


class Exercise(NamedTuple):
    name: str  # of its textbook module
    lesson: str
    interface: tuple[str, ...]  # the functions that any solution has; the others are steps towards them
    hints: dict[str, str]  # by the function to write


_ALL = (
    Exercise(
        "hough",
        "hough",
        ("hough_lines",),
        {
            "vote": "Start from zeros. For each point, work out rho at all the THETAS at once, and add 1 to one cell"
            " in every row. rho can be negative, which is why the columns are offset by R.",
            "distances": "A point's own rho at this theta, less the line's, is its signed distance.",
        },
    ),
    Exercise(
        "homography",
        "homography",
        ("fit_homography",),
        {
            "normalising_transform": "Subtract the centroid, then scale by s. Write both steps as one 3 by 3 matrix.",
            "dlt": "Multiply u = (h1 . p) / (h3 . p) out, and read off the nine coefficients; the same for v."
            " np.linalg.svd returns V transposed, with the least singular value last.",
            "fit_homography": "Normalise both sets and run the DLT. Its H takes normalised points to normalised"
            " points: which matrix must act before it, and which after?",
        },
    ),
    Exercise(
        "ransac",
        "ransac",
        ("ransac_homography",),
        {
            "samples_needed": "All k samples hold an outlier with probability (1 - w^4)^k. Set that to 1 - p.",
            "find_inliers": "`transform` maps the source points.",
            "ransac_homography": "Draw 4 pairs, pass over a degenerate sample, fit, and count the inliers. Keep the"
            " largest set, and stop after samples_needed. Refit to that set, find the inliers again, and refit.",
        },
    ),
    Exercise(
        "kcf",
        "kcf",
        ("track",),
        {
            "gaussian_correlation": "Eq. 31. The dot products at every shift are one product of spectra, with one of"
            " them conjugated. Take the real part of ifft2.",
            "train": "Eq. 17: one division, entry by entry, in the Fourier domain.",
            "detect": "Eq. 22: one product in the Fourier domain, and back.",
        },
    ),
    Exercise(
        "svm",
        "svm",
        ("train_svm",),
        {
            "primal": "The regulariser, plus C times the sum of the hinge losses.",
            "dual": "It is in the docstring at the top.",
            "best_alpha": "Adding d to alpha_i adds d y_i x_i to w. Put that in the dual, and differentiate by d.",
        },
    ),
    Exercise(
        "cca",
        "cca",
        ("fit_cca",),
        {
            "covariance": "Centre the columns first.",
            "whitening": "np.linalg.eigh gives C = V diag(eigenvalues) V'. A function of C acts on the eigenvalues.",
            "fit_cca": "Whiten both views, take the SVD of the whitened cross-covariance, and carry its first k"
            " singular vectors back through the whitening.",
        },
    ),
    Exercise(
        "viterbi",
        "viterbi",
        ("viterbi",),
        {
            "fill_trellis": "Row 0 is the unary scores. For each later row, make the (N, N) table of ways to go from"
            " label i to label j, and keep each j's best value and best i.",
            "viterbi": "The best path ends at the best cell of the last row. Follow the back-pointers from there.",
        },
    ),
    Exercise(
        "ssvm",
        "ssvm",
        ("train_ssvm",),
        {
            "cutting_plane": "Decode each example. g is the mean of the true phi less the decoded one's.",
            "train_ssvm": "Start with the plane g = 0, b = 0, which has all the weight C. Repeat: w = alpha G; find"
            " the plane at w, which also gives the primal; stop if the dual is near enough; else add the plane with"
            " weight 0, and call solve_dual with an accuracy well under the gap.",
        },
    ),
    Exercise(
        "lstm",
        "lstm",
        ("lstm_forward", "lstm_backward"),
        {
            "lstm_forward": "The seven equations at the top, once for each row of u. Keep what the Cache lists.",
            "lstm_backward": "Go back through the steps. h_t gets a gradient from outside and one from step t + 1;"
            " c_t gets one from h_t and one from c_(t+1). sigmoid' = s (1 - s), and tanh' = 1 - tanh^2.",
        },
    ),
    Exercise(
        "embedding_loss",
        "embedding_loss",
        ("euclidean_loss", "loss_and_gradients", "train_captioner", "generate"),
        {
            "euclidean_loss": "Forward: p, e, the loss. Backward: the gradient by e, then by p, then through the"
            " softmax, whose Jacobian is diag(p) - p p'.",
            "generate": "Run the LSTM on the `inputs` so far. The last hidden state gives the scores, and they give"
            " the expected embedding. Stop at token 0, and leave it out.",
        },
    ),
    Exercise(
        "tagger",
        "tagger",
        ("train_tagger", "tag"),
        {
            "features": "Seven strings, like 'word[-1]=the'. In Python, words[-1] is the last word: guard the edges.",
            "train_tagger": "List every token's features, with the true labels as its history. Give each name a"
            " column. For each class, train_svm on +1 for that class and -1 for the rest.",
            "tag_with_confidence": "Go from left to right, and give `features` the labels that you have chosen.",
        },
    ),
    Exercise(
        "error_queue",
        "active",
        ("active_learning",),
        {
            "add_errors": "A word that is there already keeps the lower of its two confidences.",
            "select": "Take the least confident word out. If no unseen sentence holds it, go on to the next.",
            "batch_ends": "2, 4, ..., 24, 34, 44, ...",
        },
    ),
)
EXERCISES = {exercise.name: exercise for exercise in _ALL}


def solution_source(name: str) -> str:
    return files("minicomm.textbook").joinpath(f"{name}.py").read_text(encoding="utf-8")


def exercise_source(name: str) -> str:
    """The textbook file, with a hint in place of the body of each function to write."""
    source, hints = solution_source(name), EXERCISES[name].hints
    lines = source.split("\n")
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in hints:
            hint = textwrap.wrap(f"Hint: {hints[node.name]}", 116, initial_indent="    # ", subsequent_indent="    # ")
            lines[node.body[0].end_lineno : node.end_lineno] = [*hint, "    raise NotImplementedError"]
    task = f"# Exercise: write {', '.join(hints)}.\n# Check it with: minicomm exercise check {name}.py"
    return "\n".join([task, *lines])


def start_exercise(name: str, out: str | Path, solution: bool = False) -> Path:
    """Write `out/name.py`. A file that is there already may be someone's work, so it is never replaced."""
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise named {name!r}; there are {', '.join(EXERCISES)}")
    path, uncut, cut = Path(out, f"{name}.py"), solution_source(name), exercise_source(name)
    if path.exists() and path.read_text(encoding="utf-8", errors="replace") not in (uncut, cut):
        raise ValueError(f"{path}: holds your changes; name another folder, or remove the file")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_text(uncut if solution else cut, encoding="utf-8")
    return path

"""Draw each lesson's mechanism from the textbook code, on synthetic data. `python docs/mechanisms.py [NAME ...]`"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from scipy.ndimage import gaussian_filter

from minicomm.figures.canvas import BLUE, GREEN, GREY, ORANGE, PALETTE, RED, panels, save
from minicomm.tennis.geometry import LINES
from minicomm.textbook import cca, embedding_loss, error_queue, homography, hough, kcf, ransac, ssvm, svm
from minicomm.textbook.viterbi import fill_trellis, viterbi

FIGURES = Path(__file__).parent / "figures"


def draw_hough(rng):
    figure, (picture, votes) = panels("A point is a sinusoid; a line is where sinusoids cross", 1, 2)
    for (x, y), colour in zip([(2, 8), (5, 5), (9, 1), (8, 7)], PALETTE):
        picture.plot(x, y, "o", color=colour, markersize=9)
        votes.plot(np.degrees(hough.THETAS), x * np.cos(hough.THETAS) + y * np.sin(hough.THETAS), color=colour)
    picture.plot([0, 10], [10, 0], color=GREY, zorder=0)
    votes.plot(45, 10 / np.sqrt(2), "o", color="black", markersize=14, fillstyle="none")
    picture.set(title="Three points on a line, and one off it", xlabel="x", ylabel="y", aspect="equal")
    votes.set(title="Three votes at θ = 45°, ρ = 7.07", xlabel="θ, degrees", ylabel="ρ")
    return figure


def draw_homography(rng):
    figure, axes = panels("Four corners fix where every other point goes", 1, 2)
    corners = np.array([[-5.485, 11.885], [5.485, 11.885], [5.485, -11.885], [-5.485, -11.885]])
    H = homography.fit_homography(corners, np.array([[430, 190], [850, 190], [1080, 600], [200, 600]]))
    for panel, matrix, title in zip(axes, (np.eye(3), H), ("The court, in metres", "The picture, in pixels")):
        for line in LINES:
            panel.plot(*homography.transform(matrix, np.array(line)).T, color=GREY)
        panel.scatter(*homography.transform(matrix, corners).T, c=PALETTE[:4], s=80, zorder=3)
        panel.set(title=title, aspect="equal")
    axes[1].invert_yaxis()
    return figure


def draw_ransac(rng):
    source = rng.uniform(0, 100, (40, 2))
    target = source * 0.9 + (12, 8) + rng.normal(0, 0.3, (40, 2))
    target[:12] = source[:12] + rng.normal(0, 16, (12, 2))
    samples = [rng.choice(40, 4, replace=False) for _ in range(10)]
    fits = [homography.fit_homography(source[sample], target[sample]) for sample in samples]
    inliers = [ransac.find_inliers(H, source, target, 3) for H in fits]
    figure, (pairs, counts) = panels("RANSAC's draws: one outlier spoils a sample", 1, 2)

    def frame(k):
        pairs.clear(), counts.clear()
        colours = np.where(inliers[k], GREEN, "#bbbbbb")
        pairs.quiver(*source.T, *(target - source).T, color=colours, angles="xy", scale_units="xy", scale=1)
        pairs.plot(*source[samples[k]].T, "o", color=RED)
        pairs.set(title="Red: the sample. Green: its inliers", xticks=[], yticks=[], xlim=(-15, 120), ylim=(-15, 120))
        counts.bar(range(1, k + 2), [own.sum() for own in inliers[: k + 1]], color=GREEN)
        counts.set(xlim=(0.4, 10.6), ylim=(0, 30), xlabel="draw", ylabel="inliers, of 28 true ones")

    return FuncAnimation(figure, frame, len(samples))


def draw_kcf(rng):
    figure, axes = panels("Every shift is a training sample, and the response peaks at the true one", 1, 4, (2.8, 3.3))
    signal = np.array([0, 1, 4, 2, 0, 0, 0, 0])
    x = gaussian_filter(rng.normal(size=(21, 21)), 1.5, mode="wrap")
    z, (dy, dx) = np.roll(x, (3, -5), axis=(0, 1)), np.meshgrid(kcf.shifts(21), kcf.shifts(21), indexing="ij")
    response = kcf.detect(kcf.train(x, np.exp(-(dx**2 + dy**2) / 4), 0.2, 1e-4), x, z, 0.2)
    titles = "Circulant: a shift a row", "The patch x", "z: 3 down, 5 left"
    for panel, image, title in zip(axes, ([np.roll(signal, k) for k in range(8)], x, z), titles):
        panel.imshow(image, cmap="gray")
        panel.set(title=title, xticks=[], yticks=[])
    axes[3].imshow(np.fft.fftshift(response), extent=(-10.5, 10.5, 10.5, -10.5))
    axes[3].set(title="The response", xlabel="shift right", ylabel="shift down")
    return figure


def draw_svm(rng):
    figure, axes = panels("A larger C buys fewer violations with a narrower margin", 1, 3, (3.6, 3.5))
    y = np.repeat([-1, 1], 20)
    X, grid = rng.normal(size=(40, 2)) + 1.1 * y[:, None], np.mgrid[-4:4:50j, -4:4:50j]
    for panel, C in zip(axes, (0.02, 0.2, 5)):
        w, b, alpha = svm.train_svm(X, y, C)
        panel.scatter(*X.T, c=np.where(y > 0, ORANGE, BLUE), s=20)
        panel.scatter(*X[alpha > 0].T, s=90, facecolors="none", edgecolors="black", linewidths=0.7)
        panel.contour(*grid, np.tensordot(w, grid, 1) + b, [-1, 0, 1], colors=GREY, linestyles=["--", "-", "--"])
        panel.set(title=f"C = {C}: {(alpha > 0).sum()} support vectors, ringed", xticks=[], yticks=[])
    return figure


def draw_cca(rng):
    figure, axes = panels("Two views, coloured by the cause that they share", 1, 3, (3.6, 3.5))
    shared, (own_x, own_y) = rng.normal(size=(200, 1)), rng.normal(size=(2, 200, 1))
    X = shared * [0.6, -0.6] + 1.6 * own_x * [1, 1] + rng.normal(0, 0.15, (200, 2))
    Y = shared * [0, 0.8] + 2 * own_y * [1, 0] + rng.normal(0, 0.15, (200, 2))
    A, B, [correlation] = cca.fit_cca(X, Y, 1, 0)
    for panel, view, direction, title in zip(axes, (X, Y), (A, B), ("View X, and direction a", "View Y, and b")):
        panel.scatter(*view.T, c=shared, s=10)
        panel.arrow(0, 0, *3 * direction[:, 0] / np.linalg.norm(direction), width=0.1, color=RED)
        panel.set(title=title, xlim=(-5, 5), ylim=(-5, 5))
    axes[2].scatter(X @ A, Y @ B, c=shared, s=10)
    axes[2].set(title=f"The variates: correlation {correlation:.2f}", xlabel="X a", ylabel="Y b")
    return figure


def draw_viterbi(rng):
    figure, [panel] = panels("Each cell keeps one back-pointer; the best path is read backwards", 1, 1, (8, 3))
    unary, pairwise = rng.integers(0, 5, (5, 3)), np.array([[0, 0, -9], [-9, 0, 0], [-9, -9, 0]])
    (delta, back), path = fill_trellis(unary, pairwise), viterbi(unary, pairwise).labels
    for t, j in np.ndindex(5, 3):
        colour = ORANGE if path[t] == j else "#dddddd"
        panel.text(
            t, j, f"{delta[t, j]:.0f}", ha="center", va="center", bbox={"boxstyle": "circle,pad=.6", "fc": colour}
        )
        panel.text(t + 0.17, j - 0.25, f"+{unary[t, j]}", color=GREY)
        if t:
            panel.plot(
                [t - 1, t], [back[t, j], j], color=ORANGE if path[t] == j else GREY, linewidth=1 + 2 * (path[t] == j)
            )
    panel.set(
        xticks=range(5), yticks=range(3), yticklabels=["serve", "rally", "ending"], xlim=(-0.4, 4.5), ylim=(2.5, -0.6)
    )
    panel.set_xlabel("position t. In the circle, δ; beside it, the unary score")
    return figure


def draw_ssvm(rng):
    figure, axes = panels("Cutting planes: the lower bound rises until it meets the objective", 1, 4, (2.9, 3))
    inputs, ws, C = np.append(rng.uniform(0.3, 2, 30), -rng.uniform(0, 0.6, 5)), np.linspace(-0.3, 3, 300), 4
    problem = inputs, np.ones(35), lambda x, y: np.array([x * y / 2]), np.not_equal

    def plane(w):
        return ssvm.cutting_plane(
            [w], *problem, lambda w, x, true: max([-1, 1], key=lambda y: (y != true) + w[0] * x * y / 2)
        )

    objective = np.array([w * w / 2 + C * (b - w * g[0]) for w in ws for g, b in [plane(w)]])
    bound = ws**2 / 2
    for count, panel in enumerate(axes):
        best = bound.argmin()
        panel.plot(ws, objective, color=BLUE, label="objective")
        panel.plot(ws, bound, color=ORANGE, label="from the planes")
        panel.plot([ws[best]] * 2, [bound[best], objective[best]], "o-", color=RED, label="gap", markersize=4)
        panel.set(title=f"{count} added: gap {objective[best] - bound[best]:.2f}", xlabel="w", ylim=(-0.2, 6))
        g, b = plane(ws[best])
        bound = np.maximum(bound, ws**2 / 2 + C * (b - ws * g[0]))
    axes[0].legend(frameon=False)
    return figure


def draw_lstm(rng):
    figure, axes = panels("The gates and the cell state, while a trained LSTM writes a commentary", 1, 4, (2.9, 3.2))
    words, Z = ["(start)", "serve", "return", "rally", "winner", "net"], np.eye(6)
    model = embedding_loss.train_captioner(np.eye(2), [[1, 2, 3, 4], [1, 2, 5]], Z, rng, units=6, epochs=400)
    tokens = embedding_loss.generate(model, np.eye(2)[0], Z)
    u = embedding_loss.inputs(model, np.eye(2)[0], Z[tokens])
    steps = np.array(embedding_loss.lstm_forward(model.W, model.U, model.b, u).cache.steps)
    for panel, (k, name) in zip(
        axes, {2: "input gate i", 3: "forget gate f", 4: "output gate o", 6: "cell state c"}.items()
    ):
        style = {"cmap": "RdBu_r", "vmin": -3, "vmax": 3} if k == 6 else {"cmap": "Greys", "vmin": 0, "vmax": 1}
        figure.colorbar(panel.imshow(steps[:, k], **style), shrink=0.6)
        panel.set(title=name, xlabel="unit", yticks=[])
    axes[0].set_yticks(range(len(steps)), ["the point", *(words[token] for token in [0, *tokens])])
    return figure


def draw_embedding_loss(rng):
    figure, [panel] = panels("The loss is the distance from the expected embedding to the true one", 1, 1, (7.5, 3.4))
    names, Z = (
        ["hits a winner", "finds a winner", "nets it", "sends it long"],
        np.array([[0, 0], [0.5, 0.4], [3, 2], [3.6, 0]]),
    )
    panel.scatter(*Z.T, color=[GREEN, GREY, GREY, GREY], s=70)
    for name, z in zip(names, Z):
        panel.annotate(name, z, (6, 6), textcoords="offset points")
    for p, colour in ([0.1, 0.8, 0.05, 0.05], BLUE), ([0.1, 0.05, 0.8, 0.05], RED):
        loss, _ = embedding_loss.euclidean_loss(np.log(p), Z[0], Z)
        label = f"0.8 on “{names[np.argmax(p)]}”: loss {loss:.2f}, cross-entropy {-np.log(p[0]):.2f}"
        panel.plot(*np.array([Z[0], p @ Z]).T, "--x", color=colour, label=label)
    panel.legend(frameon=False, title="The truth is “hits a winner”", alignment="left")
    panel.set(xticks=[], yticks=[], xlim=(-0.3, 4.6), ylim=(-0.3, 3))
    return figure


def draw_tagger(rng):
    figure, [panel] = panels("What the classifier sees when it labels “shoots”", 1, 1, (8, 1.7))
    words, labels = ["Then", "young", "Neri", "shoots", "just", "wide", "again"], ["O", "O", "Player", "?", "", "", ""]
    for t, (word, label) in enumerate(zip(words, labels)):
        for row, text, seen in (1, word, abs(t - 3) <= 2), (0, label, t in (1, 2)):
            colour = ORANGE if t == 3 else "#bfe0f5" if seen else "white"
            panel.text(t, row, text, ha="center", size=13, bbox={"boxstyle": "round", "fc": colour, "ec": GREY})
    panel.set(xticks=range(7), xticklabels=[f"t{k:+}" if k else "t" for k in range(-3, 4)], xlim=(-0.6, 6.5))
    panel.set(yticks=[0.1, 1.1], yticklabels=["labels so far", "words"], ylim=(-0.5, 1.7))
    return figure


def draw_active(rng):
    figure, [panel] = panels("The error queue at work: a wrong word fetches the next sentence", 1, 1, (8, 3))
    verbs, names = ["shoots", "crosses", "waits", "smiles", "heads", "rests"], ["Neri", "Galli", "Riva", "Sala"]
    pool, kicks = [[name, verb, "again"] for name in names for verb in verbs], {"shoots", "crosses", "heads"}
    shown = []

    def annotate(i, suggestion):
        shown.append(suggestion[1])
        return ["Kick" if word in kicks else "O" for word in pool[i]]

    run = error_queue.active_learning(pool, annotate, 9, rng)
    for row, ((i, truth), reason, guess) in enumerate(zip(run.labelled.items(), run.reasons, shown)):
        panel.text(
            0,
            -row,
            f"{row + 1}. fetched by “{reason}”" if reason else f"{row + 1}. at random",
            color=BLUE if reason else GREY,
        )
        panel.text(0.32, -row, " ".join(pool[i]))
        wrong = guess != truth[1]
        panel.text(
            0.6, -row, f"wrong: “{pool[i][1]}” joins the queue" if wrong else "right", color=RED if wrong else GREEN
        )
    panel.set(ylim=(-9, 0.8))
    panel.set_axis_off()
    return figure


if __name__ == "__main__":
    drawings = {name.removeprefix("draw_"): draw for name, draw in dict(globals()).items() if name.startswith("draw_")}
    for name in sys.argv[1:] or drawings:
        drawn = drawings[name](np.random.default_rng(1))
        if isinstance(drawn, FuncAnimation):
            drawn.save(FIGURES / f"how_{name}.gif", writer=PillowWriter(fps=1), dpi=80)
        else:
            save(drawn, FIGURES / f"how_{name}.png")

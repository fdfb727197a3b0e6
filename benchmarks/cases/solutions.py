"""Other correct solutions, model-written. Each of WHOLE is a file by itself; each of STEPS is added to the solution."""

WHOLE = {
    "hough": """
def hough_lines(mask, count):
    ys, xs = np.nonzero(mask)
    R, angles = sum(mask.shape), np.deg2rad(np.arange(180))
    rhos = np.floor(np.outer(np.cos(angles), xs) + np.outer(np.sin(angles), ys) + 0.5).astype(int)
    table = np.array([np.bincount(row + R, minlength=2 * R + 1) for row in rhos])
    left, lines = table.copy(), []
    for _ in range(count):
        t, r = np.unravel_index(left.argmax(), left.shape)
        lines.append((r - R, angles[t], table[t, r]))
        for near in range(t - 10, t + 11):
            middle = r if 0 <= near < 180 else 2 * R - r
            left[near % 180, middle - 4 : middle + 5] = 0
    return *map(np.array, zip(*lines)), table
""",
    "homography": """
def fit_homography(source, target):
    def standardising(points):
        (cx, cy), (sx, sy) = np.mean(points, axis=0), np.std(points, axis=0)
        return np.array([[1 / sx, 0, -cx / sx], [0, 1 / sy, -cy / sy], [0, 0, 1]])
    S, T = standardising(source), standardising(target)
    A = np.vstack([np.kron(np.cross(np.eye(3), T @ [*q, 1]), S @ [*p, 1]) for p, q in zip(source, target)])
    return np.linalg.solve(T, np.linalg.eigh(A.T @ A)[1][:, 0].reshape(3, 3) @ S)
""",
    "ransac": """
from minicomm.textbook.homography import fit_homography, transform
def ransac_homography(source, target, threshold, rng):
    def agree(chosen):
        return np.hypot(*(transform(fit_homography(source[chosen], target[chosen]), source) - target).T) <= threshold
    sets = []
    for _ in range(300):
        try:
            sets.append(agree(rng.permutation(len(source))[:4]))
        except ValueError:
            pass
    best = agree(agree(max(sets, key=np.sum)))
    return fit_homography(source[best], target[best]), best
""",
    "svm": """
from scipy import optimize, sparse
def train_svm(X, y, C):
    Q = y[:, None] * np.c_[X.toarray() if sparse.issparse(X) else X, np.ones(len(y))]
    def negative_dual(a):
        return (a @ Q) @ (a @ Q) / 2 - a.sum(), Q @ (a @ Q) - 1
    a = optimize.minimize(negative_dual, np.zeros(len(y)), jac=True, bounds=[(0, C)] * len(y), tol=1e-13).x
    return (a @ Q)[:-1], (a @ Q)[-1], a
""",
    "tagger": """
from minicomm.textbook.svm import train_svm
def features(sentence, before):
    padded = ["<", "<", *map(str.lower, sentence), ">", ">"]
    return set(enumerate(padded[len(before) :][:5] + ["<", "<", *before][-2:]))
def train_tagger(sentences, labels, C):
    rows = [features(s, l[:t]) for s, l in zip(sentences, labels) for t in range(len(s))]
    names, y = sorted(set().union(*rows)), sum(labels, [])
    X = np.array([[name in row for name in names] for row in rows], float)
    return names, {c: train_svm(X, np.where(np.array(y) == c, 1, -1), C) for c in sorted(set(y))}
def tag(model, words):
    (names, svms), labels = model, []
    for _ in words:
        x = [name in features(words, labels) for name in names]
        labels.append(max(svms, key=lambda c: svms[c].w @ x + svms[c].b))
    return labels
""",
    "cca": """
from scipy.linalg import eigh
def fit_cca(X, Y, k, ridge):
    p, C = X.shape[1], np.cov(X.T, Y.T, bias=True)
    within = C + ridge * np.eye(len(C))
    within[:p, p:] = within[p:, :p] = C[:p, :p] = C[p:, p:] = 0
    values, vectors = eigh(C, within)
    vectors = np.sqrt(2) * vectors[:, ::-1][:, :k]
    return vectors[:p], vectors[p:], values[::-1][:k]
""",
    "viterbi": """
def viterbi(unary, pairwise):
    best = [(score, [j]) for j, score in enumerate(unary[0])]
    for row in unary[1:]:
        best = [max((s + pairwise[y[-1], j] + row[j], y + [j]) for s, y in best) for j in range(len(row))]
    return np.array(max(best)[1]), max(best)[0]
""",
    "ssvm": """
from scipy.optimize import minimize
def train_ssvm(inputs, outputs, phi, loss, most_violated, C, tolerance):
    n, d = len(inputs), len(phi(inputs[0], outputs[0]))
    v, A, b = np.zeros(d + n), np.eye(d + n)[d:], np.zeros(n)
    def objective(v):
        return v[:d] @ v[:d] / 2 + C * v[d:].mean()
    while True:
        before = len(b)
        for i, (x, truth) in enumerate(zip(inputs, outputs)):
            y = most_violated(v[:d], x, truth)
            row = np.r_[phi(x, truth) - phi(x, y), np.eye(n)[i]]
            if row @ v < loss(truth, y) - tolerance:
                A, b = np.vstack([A, row]), np.append(b, loss(truth, y))
        if len(b) == before:
            return v[:d], objective(v), True
        v = minimize(objective, v, constraints={"type": "ineq", "fun": lambda v: A @ v - b}, tol=1e-11).x
""",
    "lstm": """
def run(W, U, b, u):
    h, c = [np.zeros(U.shape[1])], 0
    for x in u:
        i, f, o, g = np.split(W @ x + U @ h[-1] + b, 4)
        c = c / (1 + np.exp(-f)) + np.tanh(g) / (1 + np.exp(-i))
        h.append(np.tanh(c) / (1 + np.exp(-o)))
    return np.array(h[1:])
def lstm_forward(W, U, b, u):
    return run(W, U, b, u), [W, U, b, u]
def lstm_backward(dh, cache):  # by complex steps
    gradients = [np.zeros(tensor.shape) for tensor in cache]
    for n, gradient in enumerate(gradients):
        for k in np.ndindex(gradient.shape):
            moved = [tensor.astype(complex) for tensor in cache]
            moved[n][k] += 1e-20j
            gradient[k] = (dh * run(*moved)).sum().imag * 1e20
    return gradients
""",
    "tfidf": """
def fit_tfidf(documents, min_documents=1):
    terms = np.unique(sum(documents, []))
    df = np.array([sum(term in document for document in documents) for term in terms])
    return terms[df >= min_documents].tolist(), np.log(np.e * (len(documents) + 1) / (df[df >= min_documents] + 1))
def tfidf_vectors(documents, vocabulary, idf):
    v = np.array([[document.count(term) for term in vocabulary] for document in documents]) * idf
    return v / np.maximum(np.sqrt((v * v).sum(1))[:, None], 1e-12)
""",
}

STEPS = {
    "hough": """
def vote(points, R):
    return np.array([np.histogram(points @ [c, s], np.arange(-R - 0.5, R + 1))[0] for c, s in zip(COSINES, SINES)])
""",
    "homography": """
def normalising_transform(pts):
    s = np.sqrt(2 / pts.var(axis=0).sum())
    return np.diag([s, s, 1]) @ np.block([[np.eye(2), -pts.mean(axis=0)[:, None]], [0, 0, 1]])
""",
    "ransac": """
def samples_needed(w, p):
    return max(1, int(np.ceil(np.log(1 - p) / np.log(max(1 - w**4, 1e-12)))))
def ransac_homography(source, target, threshold, rng=None, p=0.999, max_samples=10_000, fit_homography=fit_homography):
    samples = np.random.default_rng(rng).integers(len(source), size=(max_samples, 4))
    best, best_H, needed = np.zeros(len(source), bool), None, max_samples
    for drawn, sample in enumerate(samples, 1):
        try:
            inliers = find_inliers(H := fit_homography(source[sample], target[sample]), source, target, threshold)
        except ValueError:
            continue
        if inliers.sum() > best.sum():
            best, best_H, needed = inliers, H, samples_needed(inliers.mean(), p)
        if drawn >= needed:
            break
    return refit(source, target, best_H, threshold, fit_homography)
""",
    "kcf": """
def gaussian_correlation(x, z, sigma):
    products = np.fft.irfft2(np.fft.rfft2(z) * np.fft.rfft2(x).conj(), x.shape)
    return np.exp(-np.maximum(0, (x * x).sum() + (z * z).sum() - 2 * products) / x.size / sigma**2)
def train(x, y, sigma, regularisation):
    return fft2(y) / (fft2(gaussian_correlation(x, x, sigma)).real + regularisation)
""",
    "tagger": """
def features(words, t, labels):
    padded, history = ["<s>", "<s>", *words, "</s>", "</s>"], ["<s>", "<s>", *labels]
    return [f"{k} {w.lower()}" for k, w in enumerate(padded[t : t + 5] + history[t : t + 2])]
""",
    "error_queue": """
def select(queue, pool, unseen, rng):
    for word in sorted(queue, key=queue.get):
        queue.pop(word)
        for i in unseen:
            if word in pool[i]:
                return i, word
    return unseen[rng.integers(len(unseen))], None
""",
    "cca": """
def covariance(X, Y):
    return X.T @ Y / len(X) - np.outer(X.mean(0), Y.mean(0))
def whitening(C):
    return np.linalg.inv(np.linalg.cholesky(C)).T
""",
    "joint_features": """
from itertools import pairwise, product
def loss_augmented_viterbi(w, x, y_true, Z, allowed, longest):
    ys = [list(y) for n in range(longest + 1) for y in product(range(1, len(Z)), repeat=n)]
    ys = [y for y in ys if all(allowed[a, b] for a, b in pairwise([STOP, *y, STOP]))]
    return max(ys, key=lambda y: sequence_loss(y_true, y, Z) + w @ joint_features(x, y, Z))
""",
    "embedding_loss": """
def euclidean_loss(scores, z, Z):
    p = np.exp(scores - scores.max())
    p /= p.sum()
    return 0.5 * np.sum((Z.T @ p - z) ** 2), (np.diag(p) - np.outer(p, p)) @ Z @ (Z.T @ p - z)
""",
}

"""Check ShapeAligner against R's shapes::procGPA, and on landmarks that one group lacks."""

import json
import subprocess

import numpy as np
from common import row
from scipy.stats import special_ortho_group
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

from skprocrustes import GeneralizedProcrustesAligner, ShapeAligner

DATA_SETS = "gorf.dat", "digit3.dat", "qset2.dat", "macf.dat", "brains$x"  # of the package shapes
PROC_GPA = """
options(rgl.useNULL = TRUE); library(shapes); data(brains)
x <- %s
fits <- lapply(c("residual", "partial"), function(kind)
    procGPA(x, tangentcoords = kind, tol1 = 1e-10, tol2 = 1e-10))
for (values in list(dim(x), x, fits[[1]]$size, fits[[1]]$rho,
                    c(fits[[1]]$percent[1], fits[[2]]$percent[1])))
    cat("[", paste(sprintf("%%.17g", values), collapse = ","), "]\n")
"""
N_DRAWS, N_SPECIMENS, N_LANDMARKS, N_MISSING = 10, 200, 24, 2


def against_r(arguments):
    row("", ["PC1 %, R", "ours", "partial", "ours", "rho", "size"], "{:>9}")
    for name in DATA_SETS:
        printed = subprocess.check_output(
            [arguments.rscript, "-"], input=PROC_GPA % name, text=True
        )
        shape, values, sizes, rho, shares = map(json.loads, printed.splitlines())
        specimens = np.reshape(values, shape, order="F").transpose(2, 0, 1)
        aligners = ShapeAligner(), ShapeAligner("partial", tangent=True)
        ours = [
            100 * PCA().fit(aligner.fit_transform(specimens)).explained_variance_ratio_[0]
            for aligner in aligners
        ]
        errors = aligners[0].distances_ / rho - 1, aligners[0].centroid_sizes_ / sizes - 1
        figures = shares[0], ours[0], shares[1], ours[1], *np.abs(errors).max(axis=1)
        row(f"{name} {specimens.shape}", figures, "{:9.5g}")


def centred_on_known_landmarks(specimens):
    """The fault: centre and scale each specimen on what it has, and only then turn it."""
    centred = specimens - np.nanmean(specimens, axis=1, keepdims=True)
    centred /= np.sqrt(np.nanmean(centred**2, axis=(1, 2), keepdims=True))
    return generalized(centred, center=False, scale=False)


def generalized(specimens, center=True, scale=True):
    aligner = GeneralizedProcrustesAligner(center=center, scale=scale, constraint="rotation")
    maps = aligner.fit(specimens[0], specimens[1:].swapaxes(0, 1)).maps_
    return np.array([m.transform(s[N_MISSING:]) for m, s in zip(maps, specimens, strict=True)])


def shape_aligner(specimens):
    return ShapeAligner().fit(specimens).align(specimens)[:, N_MISSING:]


def random_groups(seed):
    rng, groups = np.random.default_rng(seed), np.arange(N_SPECIMENS) % 2
    shapes = rng.normal(size=(N_LANDMARKS, 2))
    shapes = shapes + rng.normal(scale=0.02, size=(N_SPECIMENS, *shapes.shape))
    shapes = shapes @ special_ortho_group.rvs(2, N_SPECIMENS, random_state=seed)
    shapes = rng.uniform(1, 3, (N_SPECIMENS, 1, 1)) * (
        shapes + rng.normal(size=(len(shapes), 1, 2))
    )
    shapes[groups == 1, :N_MISSING] = np.nan
    return shapes, groups


def missing_landmarks(arguments):
    classifiers = LinearDiscriminantAnalysis(), RandomForestClassifier(20, random_state=0)
    row("accuracy on random groups, %", ["LDA", "forest"], "{:>8}")
    for align in centred_on_known_landmarks, generalized, shape_aligner:
        accuracies = []
        for specimens, groups in map(random_groups, range(N_DRAWS)):
            rows = align(specimens).reshape(N_SPECIMENS, -1)
            accuracies.append([cross_val_score(c, rows, groups).mean() for c in classifiers])
        row(align.__name__, 100 * np.mean(accuracies, axis=0))

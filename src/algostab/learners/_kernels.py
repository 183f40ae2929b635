"""The learners' kernels, and the steps that make K(x, x) ≤ κ² and abs(y) ≤ B true of any data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from algostab._utils import _checks
from algostab._utils._checks import Array

#: The most distinct rows for a full kernel, whose matrix then takes 800 MB.
MOST_ROWS = 10_000
#: Up to this many columns, a matrix product is no quicker than taking every difference.
_NARROW = 100


def is_wide(features: Array) -> bool:
    """Whether the n × n system is the one to solve, and not the one with a row for each feature."""
    return features.shape[1] > max(len(features), 200)


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Cut the rows of a matrix into blocks of a few megabytes."""
    step = max(256, 2**18 // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def squared_norms(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def rbf(X: Array, Z: Array, bandwidth: float) -> Array:
    """Return exp(−‖x − z‖²/(2 bandwidth²)) for each row x of X and z of Z."""
    exponent = cdist(X, Z, "sqeuclidean") if X.shape[1] <= _NARROW else _squared_distances(X, Z)
    exponent *= -0.5 / bandwidth**2
    return np.exp(exponent, out=exponent)


@np.errstate(over="ignore", invalid="ignore")
def _squared_distances(X: Array, Z: Array) -> Array:
    """Expand the squares about Z's mean. Those that lose over five bits come from differences."""
    centre = Z.mean(axis=0, dtype=float)
    B = Z - centre
    lengths, result = squared_norms(B), np.empty((len(X), len(Z)))
    for rows in blocks(len(X), max(Z.shape)):
        A = X[rows] - centre
        sizes = squared_norms(A)[:, None] + lengths
        squares = sizes - 2 * (A @ B.T)
        lost = ~(squares > sizes / 32)  # An overflow counts too.
        for i in np.flatnonzero(lost.any(axis=1)):
            squares[i, lost[i]] = cdist(X[rows][[i]], Z[lost[i]], "sqeuclidean")[0]
        result[rows] = squares
    return result


def project(X: Array, kappa: float) -> Array:
    """Move each row to the nearest point of the ball of radius kappa."""
    norms = np.sqrt(squared_norms(X))
    return X * (kappa / np.maximum(norms, kappa))[:, None]


def clip(values: Array, label_bound: float) -> Array:
    """Clip labels, or predictions, to [−label_bound, label_bound]."""
    return np.clip(values, -label_bound, label_bound)


@dataclass(frozen=True)
class Gaussian:
    """The RBF kernel, for which K(x, x) = 1."""

    bandwidth: float
    kappa = 1.0

    def gram(self, X: Array, Z: Array) -> Array:
        return rbf(X, Z, self.bandwidth)


class FeatureKernel:
    """A kernel K(x, z) = φ(x)·φ(z) with finitely many features, and ‖φ(x)‖ ≤ kappa."""

    kappa: float

    def features(self, X: Array) -> Array:
        raise NotImplementedError

    def gram(self, X: Array, Z: Array) -> Array:
        return self.features(X) @ self.features(Z).T


@dataclass
class Linear(FeatureKernel):
    """The inner product of inputs, once they are projected on the ball of radius kappa."""

    kappa: float

    def features(self, X: Array) -> Array:
        return project(X, self.kappa)


class Landmarks(FeatureKernel):
    """The RBF kernel, projected on the span of its values at a few fixed points."""

    kappa = 1.0

    def __init__(self, landmarks: Array, bandwidth: float) -> None:
        self.landmarks, self.bandwidth = landmarks, bandwidth
        values, vectors = np.linalg.eigh(rbf(landmarks, landmarks, bandwidth))
        # Directions this faint are mostly rounding error, which whitening would blow up.
        kept = values > 1e-12 * values[-1]
        self.whitening = vectors[:, kept] / np.sqrt(values[kept])

    def features(self, X: Array) -> Array:
        result = np.empty((len(X), self.whitening.shape[1]))
        for rows in blocks(len(X), len(self.landmarks)):
            raw = rbf(X[rows], self.landmarks, self.bandwidth) @ self.whitening
            # In exact arithmetic the norms are at most 1 already. This holds it in floating point.
            result[rows] = project(raw, 1 - 1e-13)
        return result


def kappa_of(learner: Any) -> float:
    """Check a learner's choice of kernel, and return the κ that it enforces."""
    kappa = _checks.number("kappa", learner.kappa, _checks.POSITIVE)
    if _checks.choice("kernel", learner.kernel, ("rbf", "linear")) == "rbf":
        if kappa != 1:
            raise ValueError(f"kappa must be 1 for the 'rbf' kernel, got {learner.kappa!r}")
    elif learner.landmarks is not None:
        raise ValueError("landmarks must be None for the 'linear' kernel, got an array")
    return kappa


def kernel_of(learner: Any, n_features: int) -> Gaussian | FeatureKernel:
    """Return the kernel that a learner's settings describe. It depends on no sample."""
    kappa = kappa_of(learner)
    if learner.kernel == "linear":
        return Linear(kappa)
    bandwidth = _checks.number("bandwidth", learner.bandwidth, _checks.POSITIVE)
    if learner.landmarks is None:
        return Gaussian(bandwidth)
    landmarks = _checks.check("landmarks", learner.landmarks, _checks.FINITE)
    if landmarks.shape[1:] != (n_features,) or not len(landmarks):
        raise ValueError(
            f"landmarks must be an array of points, one a row, each with {n_features} columns "
            f"like X, got shape {landmarks.shape}"
        )
    return Landmarks(landmarks, bandwidth)

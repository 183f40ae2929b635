"""Replace rows and refit: how the change falls with n, and which rows cause the largest.

Trying every row would cost a fit for each. So the rows that a model predicts worst are tried, since
a row that is predicted well has little to teach. The result is a lower bound on γ either way.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone

from algostab import losses
from algostab._experiments import data
from algostab._utils import _repeats
from algostab._utils._checks import Array
from algostab.auditing import _budget
from algostab.measure import StabilityMeasurement, measure_stability

#: Repeated refits use a subsample of at most this size.
_LARGEST = 3200
#: The held-out rows that supply replacements and probes.
HELD_ROWS = 2000
_ROWS_TRIED = 24
_ROWS_TRIED_ON_THE_WAY = 4
_PROBES = 300


class Findings(NamedTuple):
    """Measurements by growing n, and the training rows that were tried, largest change first."""

    measurements: list[StabilityMeasurement]
    rows: NDArray[np.intp]
    changes: Array
    #: The size of the sample in which those rows were tried.
    rows_n: int
    notes: list[str]


def explore(model: Any, train: data.Points, holdout: data.Points, **options: Any) -> Findings:
    """Measure a fitted model's algorithm. A `stable` one is also measured on all the rows."""
    with warnings.catch_warnings():
        # A small subsample of many classes looks to scikit-learn like a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return _explore(model, train, holdout, **options)


def _explore(
    model: Any,
    train: data.Points,
    holdout: data.Points,
    *,
    loss: losses.Loss,
    stable: bool,
    effort: int,
    n_jobs: int | None,
) -> Findings:
    n = len(train.y)
    width = train.X.shape[1] if train.X.ndim == 2 and not sparse.issparse(train.X) else 1
    # The ramp loss is flat on all mistakes, so it cannot rank them.
    surprise = losses.get("hinge") if loss.response == "decision" else loss
    held = surprise.of(model, *holdout)
    scores = surprise.of(model, *train) if stable else _unseen_losses(model, train, holdout, loss)
    # The first candidate is an ordinary row, so what changes is due to the row that it replaces.
    candidates = holdout.take(np.array([held.argmin(), held.argmax()]))
    probes = data.join(candidates, holdout.take(np.arange(min(len(held), _PROBES))))

    def measure(rows: NDArray[np.intp], tried: NDArray[np.intp]) -> StabilityMeasurement:
        sample = train.take(rows)
        return measure_stability(
            model,
            *sample,
            loss=loss,
            candidates=candidates,
            probes=data.join(probes, sample.take(tried)),
            indices=tried,
            n_jobs=n_jobs,
        )

    measurements, notes = [], []
    largest = min(n, _budget.repeated_rows(_LARGEST, width=effort * width))
    smaller = np.geomspace(max(largest // 64, min(largest // 2, 20)), largest, 5)[:-1]
    for size in np.unique(smaller.round().astype(int)):
        worst = np.argsort(-scores[:size], kind="stable")[:_ROWS_TRIED_ON_THE_WAY]
        try:
            measurements.append(measure(np.arange(size), worst))
        except ValueError as error:  # Some estimators need more rows, or every class.
            notes.append(f"Nothing was measured at n = {size}, where a refit failed: {error}")

    suspects = _worst_distinct(train, scores)
    others = np.setdiff1d(np.arange(n), suspects)[: largest - len(suspects)]
    rows = np.union1d(suspects, others)
    main = measure(rows, np.searchsorted(rows, suspects))
    measurements.append(main)
    changes = main.changes[:, 0].round(14)  # so that ties show as ties
    order = np.argsort(-changes, kind="stable")
    if stable and n > largest and _budget.can_refit_whole(n, width=width):
        measurements.append(measure(np.arange(n), suspects[[main.changes.max(axis=1).argmax()]]))
    return Findings(measurements, suspects[order], changes[order], largest, notes)


def _unseen_losses(model: Any, train: data.Points, other: data.Points, loss: losses.Loss) -> Array:
    """Score the training rows by a fit that has not seen them, as a tree is right on all it has."""
    try:
        return loss.of(clone(model).fit(*other), *train)
    except ValueError:  # Too few held-out rows for this estimator.
        return loss.of(model, *train)


def _worst_distinct(train: data.Points, scores: Array) -> NDArray[np.intp]:
    worst = np.argsort(-scores, kind="stable")[: 100 * _ROWS_TRIED]
    if not sparse.issparse(train.X):
        worst = worst[np.sort(_repeats.distinct(*train.take(worst))[0])]
    return worst[:_ROWS_TRIED]

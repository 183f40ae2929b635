"""Everything that is decided by looking at data. These functions are given the pilot rows only."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GroupKFold, KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algostab import bounds, losses
from algostab._experiments.data import Points
from algostab._utils._checks import Array
from algostab.auditing import _budget, _network
from algostab.auditing._network import Trial
from algostab.learners import TikhonovClassifier, TikhonovRegressor

LABELS_KEPT = 12
_WIDTHS = (2, 1, 0.5, 0.25, 0.125)  # times the median distance between landmarks
_LAMBDAS = (1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 1e-4)
_MARGINS = np.array([0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2])


def text_columns(X: Any) -> list[int]:
    """Return the positions of the columns that do not hold numbers."""
    kinds = pd.DataFrame(X).infer_objects().dtypes
    return [j for j, kind in enumerate(kinds) if not pd.api.types.is_numeric_dtype(kind)]


def encoder(X: Any, text: list[int], *, largest_score: float | None = None) -> ColumnTransformer:
    """Fit the map from a row to numbers: medians for gaps, standard scores, and one-hot labels."""
    numbers = make_pipeline(
        FunctionTransformer(_as_floats),
        SimpleImputer(strategy="median", keep_empty_features=True),
        StandardScaler(),
    )
    if largest_score is not None:
        limits = {"a_min": -largest_score, "a_max": largest_score}
        numbers.steps.append(("cut", FunctionTransformer(np.clip, kw_args=limits)))
    labels = make_pipeline(
        FunctionTransformer(_as_labels),
        OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            min_frequency=2,
            max_categories=LABELS_KEPT,
            sparse_output=False,
        ),
    )
    others = [j for j in range(X.shape[1]) if j not in text]
    return ColumnTransformer([("numbers", numbers, others), ("labels", labels, text)]).fit(X)


def _as_floats(X: Any) -> Array:
    return pd.DataFrame(X).astype("Float64").to_numpy(float, na_value=np.nan)


def _as_labels(X: Any) -> Any:
    frame = pd.DataFrame(X).astype(object)
    return frame.where(frame.notna(), "").astype(str).to_numpy(object)


def target_range(y: Array) -> tuple[float, float]:
    """Return a centre, and a label bound that clips about one target in a hundred."""
    centre = float(np.mean(y))
    return centre, float(np.quantile(np.abs(y - centre), 0.99, method="higher")) or 1.0


class Choice(NamedTuple):
    """An unfitted estimator, its margin if it has one, and its settings in words."""

    estimator: Any
    margin: float | None = None
    settings: tuple[tuple[str, str], ...] = ()
    #: About how many times dearer than usual a cell is to fit.
    effort: int = 1


class Goal(NamedTuple):
    """What a model is built for. None of it depends on the training rows."""

    #: The number of training rows, and the terms of the certificate.
    n: int
    delta: float
    among: str
    #: A classifier has classes, and a regressor a label bound.
    classes: Any
    label_bound: float | None


def named_model(name: str, pilot: Points, groups: Any, goal: Goal) -> Choice:
    """Build a model, tuned on the pilot if it has a theorem. `groups` are the pilot's, or None."""
    classifies = goal.label_bound is None
    if name == "knn":
        return Choice(KNeighborsClassifier() if classifies else KNeighborsRegressor())
    if name == "tree":
        return Choice(DecisionTreeClassifier() if classifies else DecisionTreeRegressor())
    if name == "forest":
        if classifies:
            return Choice(RandomForestClassifier(_budget.TREES))
        return _regression_forest(goal.n * pilot.X.shape[1])
    if name == "logistic" and not classifies:
        raise ValueError("the logistic model needs two classes; name the positive one")

    network = name == "network"
    most = _network.PILOT_ROWS if network else len(pilot.y)
    count = min(len(pilot.y), _budget.repeated_rows(most, width=pilot.X.shape[1]))
    pilot = pilot.take(np.arange(count))
    folds = _folds(pilot, None if groups is None else groups[:count], 2 if count > 500 else 4)
    if network:
        trials = _network.trials(folds, classes=goal.classes, n=goal.n, delta=goal.delta)
    else:
        trials = _kernel_trials(name, pilot, folds, goal)
    best, aim = _best(trials, pilot, goal, certified=groups is None)
    settings = _network.in_words(best.learner) if network else _kernel_in_words(best.learner)
    return Choice(best.learner, best.margin, (("Tuned for", aim), *settings.items()))


def _regression_forest(cells: int) -> Choice:
    if cells <= _budget.FOREST_CELLS:
        return Choice(RandomForestRegressor(_budget.TREES), effort=_budget.FOREST_EFFORT)
    splits = "each among √d of the d columns, drawn at random, as the table is large"
    forest = RandomForestRegressor(_budget.TREES, max_features="sqrt")
    return Choice(forest, settings=(("Splits", splits),))


def _folds(pilot: Points, groups: Any, count: int) -> list[tuple[Points, Points]]:
    """Return the rows to fit and to check in each fold. A group stays whole here too."""
    if len(pilot.y) < 4:
        raise ValueError(f"the pilot's groups have {len(pilot.y)} rows, too few; use more groups")
    sizes = np.unique(groups, return_counts=True)[1]
    if groups is not None and len(pilot.y) - sizes.max() >= 2:
        cuts = GroupKFold(min(count, len(sizes))).split(pilot.X, groups=groups)
    else:
        cuts = KFold(count).split(pilot.X)
    return [(pilot.take(fit), pilot.take(check)) for fit, check in cuts]


def _best(trials: list[Trial], pilot: Points, goal: Goal, *, certified: bool) -> tuple[Trial, str]:
    """Aim at the smallest certificate, unless even that would not beat a constant prediction."""
    if goal.label_bound is None:
        constant = 1 - np.unique(pilot.y, return_counts=True)[1].max() / len(pilot.y)
    else:
        constant = pilot.y.var()
    smallest = min(trials, key=lambda trial: trial.bound)
    if certified and smallest.bound < constant:
        return smallest, "the smallest certificate"
    why = ", since on the pilot no certificate promised to beat a constant prediction"
    return min(trials, key=lambda trial: trial.risk), "accuracy" + (why if certified else "")


def _kernel_trials(
    name: str, pilot: Points, folds: list[tuple[Points, Points]], goal: Goal
) -> list[Trial]:
    learner: Any = TikhonovClassifier(loss="logistic" if name == "logistic" else "hinge")
    if goal.label_bound is not None:
        learner = TikhonovRegressor(label_bound=goal.label_bound)
    landmarks = pd.DataFrame(pilot.X).drop_duplicates().to_numpy()[: _budget.LANDMARKS]
    scale = float(np.median(pdist(landmarks))) if len(landmarks) > 1 else 1.0
    return [
        _trial(
            clone(learner).set_params(lam=lam, bandwidth=width * scale, landmarks=landmarks),
            folds,
            {"n": goal.n, "delta": goal.delta, "among": goal.among},
        )
        for width in _WIDTHS
        for lam in _LAMBDAS
    ]


def _kernel_in_words(learner: Any) -> dict[str, str]:
    kernel = f"RBF of bandwidth {learner.bandwidth:.3g}, on {len(learner.landmarks)} landmarks"
    return {"Kernel": kernel, "λ": f"{learner.lam:g}"}


def _trial(learner: Any, cuts: list[tuple[Points, Points]], certified: dict[str, Any]) -> Trial:
    # λ weighs the mean loss, so a fit on the pilot resembles the fit on n rows with the same λ.
    constants = learner.constants(n=certified["n"])
    folds = [(clone(learner).fit(*fit), *check) for fit, check in cuts]
    if isinstance(learner, TikhonovRegressor):
        loss = losses.clipped_squared(label_bound=learner.label_bound)
        risk = float(np.concatenate([loss.of(*fold) for fold in folds]).mean())
        best = bounds.best(gamma=constants.gamma, loss_range=constants.loss_range, **certified)
        return Trial(risk + float(best.radius), risk, None, learner)

    signed = losses.Loss(np.multiply, name="margin", loss_range=np.inf, response="decision")
    margins = np.concatenate([signed.of(*fold) for fold in folds])
    radii = bounds.best(gamma=constants.gamma / _MARGINS, loss_range=1, **certified).radius
    forecasts = radii + np.array([losses.ramp(margin=rho)(1, margins).mean() for rho in _MARGINS])
    best_margin = float(_MARGINS[forecasts.argmin()])
    # On a small pilot the error rate is too coarse to choose by; the training loss is not.
    risk = float(losses.get(learner.loss)(1, margins).mean())
    return Trial(float(forecasts.min()), risk, best_margin, learner)

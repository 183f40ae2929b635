"""What the reader of an audit should know about its data and its hold-out, a sentence each."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.frozen import FrozenEstimator

from algostab.auditing import _pilot, _rows
from algostab.auditing._tables._cells import listing, quoted


def on_holdout(estimator: Any, n_settings: int, *, leaked: bool) -> list[str]:
    """Say what the held-out rows may have had to do with the model."""
    if leaked:
        return ["There is no hold-out bound, since the held-out rows helped to make the model."]
    notes = []
    if n_settings > 1:
        notes.append(f"The hold-out bound is widened to cover all {n_settings:,} settings.")
    if any(isinstance(part, FrozenEstimator) for part in estimator.get_params().values()):
        notes.append("No bound holds if a frozen part of the model was fitted on these rows.")
    return notes


def on_split(rows: _rows.Rows, spare: int) -> list[str]:
    """Say how groups were treated, and whether rows were left over."""
    notes = []
    if rows.group is not None:
        notes.append(
            f"Rows with one {quoted(rows.group)} stay on one side of the split. The risk is that "
            "of a random row of a new group, so large and small groups count alike."
        )
    if spare:
        notes.append(
            f"Rows left out of the fit at random, to keep it within memory: {spare:,}. "
            "Every bound is for the model that was fitted."
        )
    return notes


def on_data(
    rows: _rows.Rows, text: list[int], encoded: bool, offset: float, label_bound: float | None
) -> list[str]:
    """Count the gaps and the clipped targets, and name the text columns."""
    if sparse.issparse(rows.points.X):
        return []
    frame, notes = pd.DataFrame(rows.points.X), []
    if encoded and frame.isna().any(axis=None):
        notes.append(
            f"Rows with a missing value: {frame.isna().any(axis=1).sum():,}. They are kept: a "
            "missing number becomes the pilot's median, and a missing label is a label of its own."
        )
    if encoded and text:
        notes.append(f"Text columns, encoded one label a feature: {listing(frame.columns[text])}.")
        if many := [
            frame.columns[j] for j in text if frame.iloc[:, j].nunique() > _pilot.LABELS_KEPT
        ]:
            notes.append(
                f"In {listing(many)}, all labels but the pilot's commonest are merged, "
                "so dates, names and free text tell the model little."
            )
    # Any targets that are clipped are among the doubts.
    if label_bound is not None and np.abs(rows.points.y - offset).max() <= label_bound:
        low, high = offset - label_bound, offset + label_bound
        notes.append(f"Targets outside {low:.6g} to {high:.6g} would be clipped. None is.")
    return notes

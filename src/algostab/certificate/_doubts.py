"""What in a sample casts doubt on any bound that is computed from it.

No program can tell a copied row from a second observation of the same values, so a doubt refuses
nothing. It is a sentence or two, which a result keeps in ``doubts`` and shows beside its bound.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algostab import losses
from algostab._experiments import data
from algostab._utils import _labels, _repeats
from algostab.certificate._copies import copied_target
from algostab.losses import _formulas

#: A column with fewer values is not said to hold ids.
_FEWEST = 10
#: Longer texts are what a model reads, and no serial numbers.
_LONGEST_SERIAL = 40
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)([\W_]|$))|[a-z](Id|ID)$"
    r"|(?i:^(patient|subject|participant|person|user|customer|student|household)"
    r"[\W_]?(id|no|nr|num|number|code)?$)|(?i:^(pid|mrn|u?subjid|caseid)$)"
)


def of_sample(
    X: Any,
    y: Any,
    *,
    loss: losses.Loss,
    offset: float = 0.0,
    groups: Any = None,
    predicted: Any = None,
) -> tuple[str, ...]:
    """Return every doubt about a bound on the risk of `loss`, which is given y − `offset`.

    If the bound treats each of some numbered `groups` as one observation, repeats inside a group
    raise no doubt. If the model's labels are not y itself, they are `predicted`.
    """
    if not hasattr(X, "shape"):
        X = data.points(X, np.zeros(len(y)), "X and y").X
    X, y = X.tocsr() if sparse.issparse(X) else X, _labels.column("y", y)
    copied = copied_target(X, y) or (None if predicted is None else copied_target(X, predicted))
    found = [repeated_rows(X, y, groups), clipped_targets(y, loss, offset), copied]
    return (*filter(None, found), *of_ids(X, groups))


def of_ids(X: Any, groups: Any = None) -> tuple[str, ...]:
    """Return a doubt for each identifier that repeats, in a pandas index or a column."""
    named = [*X.items()] if hasattr(X, "columns") else []
    if hasattr(X, "iloc"):
        named += [(name, X.index.get_level_values(j)) for j, name in enumerate(X.index.names)]
    found = [repeated_ids(name, values, groups) for name, values in named if is_id(name)]
    return tuple(filter(None, found))


def repeated_rows(X: Any, y: NDArray[Any], groups: Any = None) -> str | None:
    """Count the rows whose inputs and target are those of an earlier row, of another group."""
    X, serials = _without_serials(X)
    apart = len(y)
    if groups is not None:
        apart = len(_repeats.distinct(X, _repeats.paired(_repeats.codes(y), groups))[0])
    repeats = apart - len(_repeats.distinct(X, y)[0])
    if not repeats:
        return None
    other, units = ("another", "rows") if groups is None else ("one of another group", "groups")
    how = f"but for {', '.join(map(repr, serials))}" if serials else "exactly"
    return (
        f"Rows that repeat {other} {how}: {repeats:,} of {len(y):,}. That is fine if they are "
        f"separate observations; if they are copies, the {units} are not independent and no bound "
        "holds."
    )


def _without_serials(X: Any) -> tuple[Any, list[Any]]:
    """Set aside the columns that only name each row, since they would hide every repeat."""
    if not hasattr(X, "iloc") or X.ndim != 2:
        return X, []
    serial = np.array([_is_serial(name, column) for name, column in X.items()])
    return (X, []) if serial.all() else (X.iloc[:, ~serial], X.columns[serial].tolist())


def _is_serial(name: Any, column: Any) -> bool:
    head = column.head(100).tolist()
    short = all(isinstance(cell, str) and len(cell) <= _LONGEST_SERIAL for cell in head)
    counts = column.dtype.kind in "iu" and column.nunique() == len(column)
    counts = counts and int(column.max()) - int(column.min()) == len(column) - 1
    return counts or ((short or is_id(name)) and column.is_unique)


def clipped_targets(y: NDArray[Any], loss: losses.Loss, offset: float) -> str | None:
    """Count the targets that the loss does not see as they are."""
    if not isinstance(loss.function, _formulas.ClippedSquared):
        return None
    low, high = offset - loss.function.bound, offset + loss.function.bound
    clipped = np.count_nonzero(np.abs(y.astype(float) - offset) > loss.function.bound)
    if not clipped:
        return None
    return (
        f"Targets clipped to the range {low:.6g} to {high:.6g}: {clipped:,} of {len(y):,}. "
        "The bound is on the error against the clipped target; the real error may be far larger."
    )


def is_id(name: Any) -> bool:
    """Whether a column is called as the identifier of a person or a thing would be."""
    return isinstance(name, str) and bool(_ID_NAME.search(name))


def repeated_ids(name: str, ids: Any, groups: Any = None) -> str | None:
    """Count the values in a pandas column of identifiers, if one is in several rows or groups."""
    known, codes = np.asarray(ids.notna()), ids.factorize()[0]
    rows, count = int(known.sum()), ids.nunique()
    apart = rows if groups is None else len(np.unique(_repeats.paired(codes, groups)[known]))
    if not _FEWEST <= count < apart:
        return None
    return (
        f"The identifier {name!r} repeats: {rows:,} rows share {count:,} values. Rows with one "
        f"identifier are seldom independent, so no bound holds for a new {name!r}. "
        "An audit with that column as its --group (groups= in Python) allows for this."
    )

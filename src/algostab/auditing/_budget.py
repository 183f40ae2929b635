"""How many rows each step may use, so that a model built by name never needs 4 GB.

A text column becomes up to twelve columns of numbers, so the size of a file says little. Sizes here
count the `width` of a row after encoding. The rows are shuffled, so the first few of a part are a
random sample of it, and leaving out the rest costs a bound no validity.
"""

#: The most classes for a model that is built by name.
CLASSES = 100
LANDMARKS = 125
TREES = 50
#: A regression forest sorts every column at every node. That makes a cell about this many times
#: dearer than in other models, and a fit of more cells than this takes several minutes.
FOREST_EFFORT, FOREST_CELLS = 20, 1_000_000
#: The table itself can take well over 1 GB more, if its cells are words that never repeat.
_FIT_BYTES = 2_000_000_000


def training_rows(model: str, *, width: int, classes: int) -> int:
    """Return the most rows on which a named model is fitted. A regression has one class."""
    # A fit holds up to three copies of the inputs. A tree has under two nodes a row, each of
    # eight words and one for each class. Probabilities are held in about five copies.
    nodes = 2 * (8 + classes)
    own = {
        "knn": 5 * classes,
        "tree": 5 * classes + 2 * nodes,
        "forest": 5 * classes + TREES * nodes,
        # It holds a fourth copy. The size of a certified sample must not depend on its labels.
        "network": width + 5 * CLASSES,
    }.get(model, LANDMARKS + 40)
    return _FIT_BYTES // (8 * (3 * width + own))


def repeated_rows(most: int, *, width: int) -> int:
    """Return the size of a sample that is fitted dozens of times."""
    return min(most, max(2_000_000 // width, 200))


def can_refit_whole(n: int, *, width: int) -> bool:
    """Whether there is room for the further copies that replacing a row of the sample takes."""
    return n * (width + LANDMARKS) <= 40_000_000

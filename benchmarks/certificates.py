"""Time certificates on 200,000 rows, measure their peak memory, and print a Markdown table.

    python benchmarks/certificates.py [--table FILE --target COLUMN]
    python benchmarks/certificates.py --limits [NAME ...]

With a table, ``algostab audit`` is timed on it too. With ``--limits`` it is timed instead on random
tables of the largest size that it reads. Each work runs in a process of its own, on one thread, and
its time includes starting Python. No two rows of the Gaussian samples are alike, so they gain
nothing from the learners' merging of repeated rows.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS = 200_000
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
WORKS = {
    "pixels": "`certify`, hinge, photo pixels",
    "hinge": "`certify`, hinge, two Gaussians in 5 dimensions",
    "logistic": "`certify`, logistic, the same",
    "ridge": "`certify`, clipped ridge, the same",
    "audit": "`audit`, the same",
}
#: Rows, columns, the kind of cell, the target's classes (0 for a number) and the model.
#: Each table has 10,000,000 cells.
LIMITS = {
    "text": (100_000, 100, "labels", 2, "tikhonov"),
    "wide": (10_000, 1000, "labels", 2, "tikhonov"),
    "tall": (1_000_000, 10, "words", 2, "tikhonov"),
    "ridge": (1_000_000, 10, "numbers", 0, "tikhonov"),
    "logistic": (20_000, 500, "labels", 2, "logistic"),
    "network": (100_000, 100, "labels", 100, "network"),
    "knn": (1_000_000, 10, "words", 100, "knn"),
    "tree": (1_000_000, 10, "words", 100, "tree"),
    "forest": (1_000_000, 10, "words", 100, "forest"),
    "wide-forest": (10_000, 1000, "labels", 0, "forest"),
    "tall-forest": (1_000_000, 10, "numbers", 0, "forest"),
}


def write_table(path: Path, rows: int, columns: int, kind: str, classes: int) -> None:
    """Write a table of one of the costliest kinds of cell.

    Labels take twelve values. Numbers have decimal commas and hardly repeat. Words are labels in
    four cells of ten, which makes the rows wide, and else hardly repeat and hold an emoji, which
    makes Python store them at four bytes a letter.
    """
    import numpy as np

    rng = np.random.default_rng(0)
    cell = {
        "labels": lambda x: f"kind {'abcdefghijkl'[x % 12]}",
        "numbers": lambda x: f"{x // 100},{x % 100:02}",
        "words": lambda x: f"w{x % 12}" if x < 4 * 10**6 else f"\N{CAT}{x:06x}",
    }[kind]
    with path.open("w", encoding="utf-8") as file:
        print(*(f"x{j}" for j in range(1, columns)), "y", sep=";", file=file)
        for _ in range(rows // 1000):
            for *row, noise in rng.integers(10**7, size=(1000, columns)).tolist():
                share = (row[0] % 12 + row[1] % 12 + noise / 10**6) / 32
                target = f"class {int(share * classes)}" if classes else int(share * 10**6)
                print(*map(cell, row), target, sep=";", file=file)


def risk_bound(work: str) -> float:
    from algostab import audit, certify, learners, problems

    pixels = work == "pixels"
    problem = problems.photo_pixels() if pixels else problems.TwoGaussians(5, separation=4)
    X, y = problem.sample(ROWS, seed=0)
    if work == "audit":
        return audit("tikhonov", X, y).risk_bound
    landmarks, _ = problem.sample(125, seed=1)
    settings = {"lam": 0.01, "bandwidth": 0.1 if pixels else 2, "landmarks": landmarks}
    if work == "ridge":
        return certify(learners.TikhonovRegressor(**settings), X, y, delta=0.05).risk_bound
    learner = learners.TikhonovClassifier(loss="hinge" if pixels else work, **settings)
    return certify(learner, X, y, delta=0.05, margin=0.3).risk_bound


def report(name: str, *arguments: str) -> None:
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, env=os.environ | ONE_THREAD
    )
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    found = json.loads(printed)
    bounds = [found.get(key) for key in ("risk_bound", "holdout_bound")]
    cells = [f"{found.get('rows_train', ROWS):,}", *(f"{b:.3g}" if b else "" for b in bounds)]
    cells += [f"{wall:.1f} s", f"{cpu:.1f} s", f"{megabytes:,.0f} MB"]
    print("|", " | ".join([name, *cells]), "|", flush=True)


def audit_table(name: str, table: Path, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = ["--json", "--out", f"{folder}/report.html"]
        report(name, "-m", "algostab.cli", "audit", str(table), *options, *out)


def audit_limits(names: list[str]) -> None:
    for rows, columns, kind, classes, model in map(LIMITS.__getitem__, names):
        with tempfile.TemporaryDirectory() as folder:
            write_table(table := Path(folder, "table.csv"), rows, columns, kind, classes)
            target = f"{classes} classes" if classes else "regression"
            name = f"{rows:,} × {columns:,} {kind}, {target}, `{model}`"
            audit_table(name, table, "--target", "y", "--model", model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--table", type=Path, help="a table to audit as well")
    parser.add_argument("--target", help="its target column")
    parser.add_argument("--limits", nargs="*", choices=LIMITS, help="the largest tables, or some")
    parser.add_argument("--work", choices=WORKS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.work:
        print(json.dumps({"risk_bound": risk_bound(args.work)}))
        return
    if bool(args.table) != bool(args.target):
        parser.error("--table and --target go together")

    print("| Work | Rows fitted | Certificate | Hold-out bound | Wall | CPU | Peak memory |")
    print("|---" * 7 + "|", flush=True)
    if args.limits is not None:
        audit_limits(args.limits or list(LIMITS))
        return
    for work, name in WORKS.items():
        report(name, __file__, "--work", work)
    if args.table:
        for options in ("--model tikhonov", "--among checked", "--model network"):
            name = f"`{args.table.name} {options}`"
            audit_table(name, args.table, "--target", args.target, *options.split())


if __name__ == "__main__":
    main()

"""The benchmarks' Python peers. Usage: peers.py FILE CASE..."""

import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def measure(case: str, runs: int, work: Callable[[], Result], is_right: Callable[[Result], bool]) -> None:
    times = []
    for _ in range(runs):
        start = time.perf_counter_ns()
        result = work()
        times.append(time.perf_counter_ns() - start)
        if not is_right(result):
            sys.exit(f"{case}: SciPy's result is wrong")
        del result
    print(f"{case}\tscipy\t{statistics.median(times):.0f}")


def solve(case: str, side: int) -> None:
    import numpy
    from scipy import sparse
    from scipy.sparse import linalg

    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    a = sparse.kronsum(line, line, format="csc")
    b = numpy.ones(side * side)
    measure(case, 3, lambda: linalg.splu(a).solve(b), lambda x: bool(abs(b - a @ x).max() < 1e-13 * 8 * abs(x).max()))


def read(path: str) -> None:
    from scipy import io
    from scipy.sparse import linalg

    with open(path, encoding="ascii") as file:
        file.readline()
        norm = float(file.readline().split()[-1])
    measure("read", 5, lambda: io.mmread(path).tocsr(), lambda a: bool(abs(linalg.norm(a) - norm) < 1e-9 * norm))


def main(case: str, path: str) -> None:
    if case != "read" and not case.startswith("solve/"):
        return
    if importlib.util.find_spec("scipy") is None:
        print(f"{case}: no figure for SciPy, which is not installed", file=sys.stderr)
    elif case == "read":
        read(path)
    else:
        solve(case, int(case.removeprefix("solve/")))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        main(name, sys.argv[1])

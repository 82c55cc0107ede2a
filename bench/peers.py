"""The benchmarks' Python peers. Usage: peers.py FILE CASE..."""

import importlib.util
import inspect
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def measure(case: str, peer: str, runs: int, work: Callable[[], Result], is_right: Callable[[Result], bool]) -> None:
    times = []
    for _ in range(runs):
        start = time.perf_counter_ns()
        result = work()
        times.append(time.perf_counter_ns() - start)
        if not is_right(result):
            sys.exit(f"{case}: {peer}'s result is wrong")
        del result
    print(f"{case}\t{peer.lower()}\t{statistics.median(times):.0f}")


def laplacian(side: int, layout: str) -> Any:
    from scipy import sparse

    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sparse.kronsum(line, line, format=layout)


def solve(case: str, side: int) -> None:
    import numpy
    from scipy.sparse import linalg

    a = laplacian(side, "csc")
    b = numpy.ones(side * side)
    measure(
        case,
        "SciPy",
        3,
        lambda: linalg.splu(a).solve(b),
        lambda x: bool(abs(b - a @ x).max() < 1e-13 * 8 * abs(x).max()),
    )


def cg(case: str, side: int) -> None:
    try:
        import cupy
        from cupyx.scipy import sparse
        from cupyx.scipy.sparse import linalg

        b = cupy.ones(side * side)
    except (ImportError, RuntimeError) as failure:
        print(f"{case}: no figure for CuPy: {failure}", file=sys.stderr)
        return
    a = sparse.csr_matrix(laplacian(side, "csr"))
    tolerance = {"rtol" if "rtol" in inspect.signature(linalg.cg).parameters else "tol": 1e-8}

    def work(steps: int | None = None) -> Any:
        x, _ = linalg.cg(a, b, maxiter=steps, **tolerance)
        cupy.cuda.Device().synchronize()
        return x

    # A few steps compile every kernel.
    work(100)
    # CuPy stops on its recurrence's residual, which drifts a little from the true one.
    measure(case, "CuPy", 3, work, lambda x: bool(cupy.linalg.norm(b - a @ x) < 1.1e-8 * side))


def read(path: str) -> None:
    from scipy import io
    from scipy.sparse import linalg

    with open(path, encoding="ascii") as file:
        file.readline()
        norm = float(file.readline().split()[-1])
    measure(
        "read", "SciPy", 5, lambda: io.mmread(path).tocsr(), lambda a: bool(abs(linalg.norm(a) - norm) < 1e-9 * norm)
    )


def main(case: str, path: str) -> None:
    if case != "read" and not case.startswith(("solve/", "cg/")):
        return
    if importlib.util.find_spec("scipy") is None:
        print(f"{case}: no figure for a Python peer, because SciPy is not installed", file=sys.stderr)
    elif case == "read":
        read(path)
    elif case.startswith("cg/"):
        cg(case, int(case.removeprefix("cg/")))
    else:
        solve(case, int(case.removeprefix("solve/")))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        main(name, sys.argv[1])

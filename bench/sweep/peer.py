"""Answers the sweep for one peer. Usage: peer.py torch|cupy|numpy"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from cases import Case
from library import Library


def time_of(work: Callable[[], Any], finish: Callable[[], Any]) -> float:
    """The median time of a call, in batches of about a millisecond. Sweep.java does the same."""

    def batch(calls: int) -> float:
        start = time.perf_counter_ns()
        for _ in range(calls):
            work()
        finish()
        return time.perf_counter_ns() - start

    def batches(calls: int, least: int) -> float:
        times: list[float] = []
        while len(times) < least or sum(times) < 25e6:
            times.append(batch(calls))
        return statistics.median(times) / calls

    return batches(max(1, round(1e6 / batches(1, 1))), 3)


def main() -> None:
    name = sys.argv[1]
    library: Library = importlib.import_module("with_torch" if name == "torch" else "with_arrays").Peer(name)
    work: Callable[[], Any] = list
    for line in sys.stdin:
        if line.strip() == "time":
            print(time_of(work, library.finish), flush=True)
            continue
        case = Case.parse(line)
        work, library.reference = list, None
        try:
            work = getattr(library, case.family)(case)
            values = library.probe(case, (library.reference or work)())
        except Exception as lack:  # noqa: BLE001 - each library has errors of its own for what it lacks.
            print(f"{name} lacks {case}: {lack!r:.120}", file=sys.stderr)
            values = []
        print(*values, flush=True)


main()

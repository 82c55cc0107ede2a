"""Times Culvert from Java beside its peers, on cases drawn from a seed, and checks each result against theirs."""

import argparse
import math
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from cases import Case, draw

HERE = Path(__file__).parent
RUN = str(HERE.parent / "run.sh")
TOLERANCES = {"float16": 1e-2, "bfloat16": 4e-2, "float32": 1e-3, "complex64": 1e-3}


class Contender:
    """A process that answers a case with some of its result's values, and then `time` with nanoseconds."""

    def __init__(self, name: str, command: list[str]) -> None:
        self.name = name
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)

    def ask(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def answer(self) -> list[float]:
        """It is empty if the contender cannot do the work."""
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line:
            sys.exit(f"{self.name} has ended")
        return [float(word) for word in line.split()]


def agrees(case: Case, ours: list[float], theirs: list[float]) -> bool:
    tolerance = TOLERANCES.get(case.type, 1e-9)
    if case.family == "randoms":
        # The values are a mean and a deviation, each of another sample.
        tolerance = 8 / math.sqrt(case.shape[0])
    return len(ours) == len(theirs) and math.dist(ours, theirs) <= tolerance * math.hypot(*theirs)


def measure(case: Case, contenders: list[Contender], on_gpu: bool) -> dict[str, float] | str:
    """Gives each one's time, or else says what went wrong. They prepare together, and are timed alone."""
    for contender in contenders:
        contender.ask(str(case))
    ours, *theirs = values = [contender.answer() for contender in contenders]
    if not ours or not any(theirs):
        return "no peer ran it" if ours else "Culvert failed"
    if not any(agrees(case, ours, result) for result in theirs):
        return "the result differs from every peer's"
    # The threads of OpenBLAS and oneDNN spin for a while after their work, on cores that the next contender needs.
    pause = 0.15 if not on_gpu and case.family in ("blas", "dense", "layers") else 0
    times = {}
    for contender, result in zip(contenders, values, strict=True):
        if result:
            time.sleep(pause)
            contender.ask("time")
            times[contender.name] = contender.answer()[0]
    time.sleep(pause)
    return times


def summarise(results: list[tuple[float, Case]]) -> None:
    print(f"\n{'family':12} cases   mean  worst")
    for family in [*dict.fromkeys(case.family for _, case in results), "all"]:
        ratios = [ratio for ratio, case in results if family in (case.family, "all")]
        print(f"{family:12} {len(ratios):5} {statistics.geometric_mean(ratios):6.2f} {min(ratios):6.2f}")
    print("\nThe worst cases:")
    for ratio, case in sorted(results, key=lambda result: result[0])[:10]:
        print(f"{ratio:6.2f}  {case}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench sweep", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=204, help="how many to draw")
    parser.add_argument("--most-bytes", type=int, help="the size of the largest array")
    parser.add_argument("--only", default="", help="a pattern, which picks among the cases that were drawn")
    options = parser.parse_args()
    on_gpu = "default device: cuda" in subprocess.check_output([RUN, "run", "c", "info"], text=True)
    cases = draw(options.seed, options.cases, options.most_bytes or (1 << 30 if on_gpu else 1 << 27), on_gpu)
    contenders = [Contender("culvert", [RUN, "contender", "sweep"])]
    for peer in ["torch", "cupy"] if on_gpu else ["numpy"]:
        contenders.append(Contender(peer, [sys.executable, "-B", str(HERE / "peer.py"), peer]))

    print(" ratio", *(f"{contender.name + ' µs':>11}" for contender in contenders), " case")
    results = []
    failures = []
    for case in (case for case in cases if re.search(options.only, str(case))):
        times = measure(case, contenders, on_gpu)
        if isinstance(times, str):
            failures.append(f"{case}: {times}")
            continue
        ratio = min(taken for name, taken in times.items() if name != "culvert") / times["culvert"]
        results.append((ratio, case))
        columns = (f"{times[it.name] / 1e3:11.1f}" if it.name in times else f"{'':11}" for it in contenders)
        print(f"{ratio:6.2f}", *columns, "", case, flush=True)
    if results:
        summarise(results)
    if failures or not results:
        sys.exit("\n".join(failures) or "no case matches")


main()

"""Times Culvert's sparse direct solves from Java beside cuDSS, or on the CPU beside SciPy, on drawn systems."""

import argparse
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from matrices import FAMILIES, Case, Matrix, draw
from rivals import Cudss, backward_error, by_scipy

RUN = str(Path(__file__).parent.parent / "run.sh")
STEPS = ["first", "refactor", "solve"]
MOST_ERROR = 1e-14


def write(case: Case, stem: Path) -> None:
    a = case.matrix()
    sp.save_npz(stem.with_suffix(".npz"), a, compressed=False)
    np.save(stem.with_suffix(".npy"), np.random.default_rng(case.seed).normal(size=a.shape[0]).astype(a.dtype))


def summarise(ratios: list[list[float]]) -> None:
    print(f"\n{'step':9}   mean  worst")
    for step, column in zip(STEPS, zip(*ratios, strict=True), strict=True):
        if not math.isnan(column[0]):
            print(f"{step:9} {statistics.geometric_mean(column):6.2f} {min(column):6.2f}")


def compare(
    stems: dict[Case, Path], peer: Callable[[Matrix, Any, str], list[float]], kept: dict[str, list[float]]
) -> bool:
    """Returns whether all of Culvert's answers were right."""
    culvert = subprocess.Popen([RUN, "contender", "direct"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    print("Each step has its ratio, and then the milliseconds of Culvert and of the peer.")
    print(f"{'family':14} {'unknowns':>8}", *(f"{step:>23}" for step in STEPS), "  entries/1e6   backward error")
    ratios, all_right = [], True
    for case, stem in stems.items():
        a, b = sp.load_npz(stem.with_suffix(".npz")), np.load(stem.with_suffix(".npy"))
        print(stem, file=culvert.stdin, flush=True)
        answer = culvert.stdout.readline().split() if culvert.stdout else []
        if not answer:
            sys.exit(f"Culvert failed on {case}")
        ours = [*map(float, answer[:4]), backward_error(a, np.load(f"{stem}.x.npy"), b)]
        theirs = kept[str(case)] = kept.get(str(case)) or peer(a, b, FAMILIES[case.family].kind)
        ratios.append([theirs[i] / ours[i] for i in range(len(STEPS))])
        all_right &= ours[4] <= MOST_ERROR
        steps = (f"{ratio:6.2f} {1e3 * ours[i]:7.1f} {1e3 * theirs[i]:8.1f}" for i, ratio in enumerate(ratios[-1]))
        sizes = f"{ours[3] / 1e6:6.1f} {theirs[3] / 1e6:6.1f} {ours[4]:8.0e} {theirs[4]:7.0e}"
        print(f"{case.family:14} {a.shape[0]:8}", *steps, sizes, *answer[4:], flush=True)
    culvert.communicate()
    summarise(ratios)
    return all_right


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench direct", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=2, help="how many to draw from each family")
    parser.add_argument("--share", type=float, help="of each family's largest size: by default 1, or 0.1 on the CPU")
    parser.add_argument("--only", default="", help="a pattern, which picks among the families")
    parser.add_argument("--cudss", type=Path, default=Path(), help="the folder of cuDSS's libraries")
    parser.add_argument("--keep", type=Path, help="a file that keeps the peer's figures from one run to the next")
    options = parser.parse_args()
    on_gpu = "default device: cuda" in subprocess.check_output([RUN, "run", "c", "info"], text=True)
    cases = [
        it
        for it in draw(options.seed, options.each, options.share or (1 if on_gpu else 0.1))
        if re.search(options.only, it.family)
    ]
    kept = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    if not cases:
        sys.exit("no family matches")
    with tempfile.TemporaryDirectory() as folder:
        stems = {case: Path(folder, str(number)) for number, case in enumerate(cases)}
        with ProcessPoolExecutor() as pool:
            list(pool.map(write, stems.keys(), stems.values()))
        needs_cudss = on_gpu and any(str(case) not in kept for case in cases)
        all_right = compare(stems, Cudss(options.cudss.absolute()) if needs_cudss else by_scipy, kept)
    if options.keep:
        options.keep.write_text(json.dumps(kept))
    if not all_right:
        sys.exit(f"a backward error is past {MOST_ERROR}")


if __name__ == "__main__":
    main()

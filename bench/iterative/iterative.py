"""Times Culvert's multigrid from Java beside its Jacobi and its incomplete factors, or on the CPU beside PyAMG."""

import argparse
import importlib.util
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from opponents import TOLERANCE, by_cupy, by_pyamg, by_shift_invert
from problems import SQUARE, Case, draw

RUN = str(Path(__file__).parent.parent / "run.sh")


@dataclass(frozen=True)
class Solve:
    set_up: float
    solve: float
    steps: float
    residual: float
    complexity: float

    @property
    def whole(self) -> float:
        return self.set_up + self.solve

    def __str__(self) -> str:
        mark = " " if self.residual <= TOLERANCE else "!"
        return f"{1e3 * self.set_up:7.1f} +{1e3 * self.solve:8.1f} ({self.steps:5.0f}){mark}"


class Culvert:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([RUN, "contender", "iterative"], stdin=pipe, stdout=pipe, text=True)

    def ask(self, method: str, choices: list[str], stem: Path) -> list[list[float]]:
        print(method, ",".join(choices), stem, file=self.process.stdin, flush=True)
        answers = [self.process.stdout.readline().split() if self.process.stdout else [] for _ in choices]
        if not all(answers):
            sys.exit(f"Culvert failed on {stem.name}")
        return [[*map(float, answer)] for answer in answers]

    def solve(self, case: Case, stem: Path, with_others: bool) -> list[Solve]:
        """By multigrid, and then by Jacobi and by incomplete factors."""
        method, incomplete = ("BICGSTAB", "ILU0") if case.family.kind == "convection" else ("CG", "IC0")
        return [Solve(*it) for it in self.ask(method, ["AMG", "JACOBI", incomplete] if with_others else ["AMG"], stem)]


def write(case: Case, stem: Path) -> None:
    """b is noise, since with a smooth one no vector of doubles solves the largest problems to 1e-8."""
    problem = case.problem()
    random = np.random.default_rng(case.seed)
    sp.save_npz(f"{stem}.npz", problem.a, compressed=False)
    np.save(f"{stem}.npy", random.normal(size=problem.a.shape[0]) * np.sqrt(problem.a.diagonal()))
    if problem.coordinates is not None:
        np.save(f"{stem}.places.npy", problem.coordinates)


def residual_of(stem: Path) -> float:
    b = np.load(f"{stem}.npy")
    return float(np.linalg.norm(b - sp.load_npz(f"{stem}.npz") @ np.load(f"{stem}.x.npy")) / np.linalg.norm(b))


def compare_solves(culvert: Culvert, stems: dict[Case, Path], smaller: dict[Case, Path], on_gpu: bool) -> None:
    print("Each has its milliseconds to set up and to solve, and its steps. A mark shows one that did not converge.")
    others = ["Jacobi", "IC(0) or ILU(0)"] if on_gpu else ["PyAMG"]
    print(f"{'family':14} {'unknowns':>9}", *(f"{it:>26}" for it in ["AMG", *others]), " complexity  steps at 1/16")
    figures: dict[str, list[float]] = {}
    for case, stem in stems.items():
        ours, *theirs = culvert.solve(case, stem, on_gpu)
        theirs = theirs or [Solve(*by_pyamg(stem, case.family.kind != "convection"))]
        found = {
            f"{others[0]} over AMG, set-up and solve": theirs[0].whole / ours.whole,
            f"{others[0]} over AMG, the solve alone": theirs[0].solve / ours.solve,
            "AMG's set-up over its solve": ours.set_up / ours.solve,
            f"AMG's steps for {case.family.kind}": ours.steps,
        }
        if on_gpu:
            found["IC(0) or ILU(0) over Jacobi"] = theirs[1].whole / theirs[0].whole
        fewer = culvert.solve(case, smaller[case], False)[0].steps if case in smaller else None
        if fewer:
            found["AMG's steps over those at 1/16 of the size"] = ours.steps / fewer
        for name, figure in found.items():
            figures.setdefault(name, []).append(figure)
        unknowns = np.load(f"{stem}.npy", mmap_mode="r").size
        print(f"{case.name:14} {unknowns:9}", ours, *theirs, f"{ours.complexity:10.2f} {fewer or '':>14}", flush=True)
    print(f"\n{'':44}    mean   least    most")
    for name, column in sorted(figures.items()):
        print(f"{name:44}", *(f"{it(column):7.2f}" for it in (statistics.geometric_mean, min, max)))


def compare_eigenvalues(culvert: Culvert, stem: Path) -> bool:
    """Returns whether Culvert's values are those of the closed form."""
    a = sp.load_npz(f"{stem}.npz")
    side = round(a.shape[0] ** 0.5)
    line = 4 * np.sin(np.arange(1, side + 1) * np.pi / (2 * side + 2)) ** 2
    exact = np.sort(np.add.outer(line, line).ravel())
    print("\nTen eigenvalues of the square's Laplacian, in seconds and with the largest relative error:")
    errors = []
    for which, wanted, name, peer in (
        ("LARGEST", exact[-10:], "CuPy", by_cupy),
        ("SMALLEST", exact[:10], "SciPy's shift-invert", by_shift_invert),
    ):
        seconds, *values = culvert.ask("eigsh", [which, which], stem)[1]
        peer_seconds, peer_values = peer(a)
        ours, theirs = (float(np.max(abs(np.sort(it) / wanted - 1))) for it in (values, peer_values))
        errors.append(ours)
        print(f"{which.lower():9} {seconds:6.2f} {ours:6.0e}, {name} {peer_seconds:6.2f} {theirs:6.0e}:", end=" ")
        print(f"{peer_seconds / seconds:.1f} times as fast", flush=True)
    return max(errors) < 1e-9


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench iterative", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=2, help="how many to draw from each family")
    parser.add_argument("--share", type=float, help="of the sizes: by default 1, or 0.05 on the CPU")
    parser.add_argument("--only", default="", help="a pattern, which picks among the families and 'eigsh'")
    options = parser.parse_args()
    on_gpu = "default device: cuda" in subprocess.check_output([RUN, "run", "c", "info"], text=True)
    if not on_gpu and not importlib.util.find_spec("pyamg"):
        sys.exit("on the CPU the peer is PyAMG, which is not installed; pip and conda-forge have it as pyamg")
    cases = draw(options.seed, options.each, options.share or (1 if on_gpu else 0.05))
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        stems = {it: Path(folder, f"{it.name}-{it.size}") for it in cases if re.search(options.only, it.name)}
        smaller = {it: Path(f"{stem}-small") for it, stem in stems.items() if it.family.kind == "diffusion"}
        square = Path(folder, "eigsh") if on_gpu and re.search(options.only, "eigsh") else None
        files = {stem: it for it, stem in stems.items()}
        files |= {stem: replace(it, size=it.size // 16) for it, stem in smaller.items()}
        files |= {square: Case("square", SQUARE.largest, 0)} if square else {}
        if not files:
            sys.exit("nothing matches")
        list(pool.map(write, files.values(), files.keys()))
        culvert = Culvert()
        if stems:
            compare_solves(culvert, stems, smaller, on_gpu)
        are_right = not square or compare_eigenvalues(culvert, square)
        culvert.process.communicate()
        # SciPy's own product has rounding too.
        if max(pool.map(residual_of, stems.values()), default=0) > 1.5 * TOLERANCE or not are_right:
            sys.exit("one of Culvert's answers is wrong")


if __name__ == "__main__":
    main()

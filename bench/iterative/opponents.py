"""The peers of `bench iterative`, each asked for Culvert's own tolerance."""

import importlib
import itertools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg

Matrix = Any
TOLERANCE = 1e-8


def rigid_motions(places: Any) -> Any:
    nodes, axes = places.shape
    motions = [np.tile(np.eye(axes)[axis], nodes) for axis in range(axes)]
    for first, second in itertools.combinations(range(axes), 2):
        turn = np.zeros_like(places)
        turn[:, first], turn[:, second] = -places[:, second], places[:, first]
        motions.append(turn.ravel())
    return np.column_stack(motions)


def by_pyamg(stem: Path, is_symmetric: bool) -> list[float]:
    """As Culvert answers. It is the quicker of smoothed aggregation and, for a scalar problem, classical multigrid."""
    pyamg = importlib.import_module("pyamg")
    a, b, places = sp.csr_matrix(sp.load_npz(f"{stem}.npz")), np.load(f"{stem}.npy"), Path(f"{stem}.places.npy")
    makers: list[Callable[[], Any]]
    if places.exists():
        modes, axes = rigid_motions(np.load(places)), np.load(places).shape[1]
        a = a.tobsr((axes, axes))
        makers = [lambda: pyamg.smoothed_aggregation_solver(a, modes)]
    else:
        symmetry = "symmetric" if is_symmetric else "nonsymmetric"
        makers = [lambda: pyamg.smoothed_aggregation_solver(a, symmetry=symmetry), lambda: pyamg.ruge_stuben_solver(a)]
    runs = []
    for make in makers:
        start = time.perf_counter()
        levels = make()
        made = time.perf_counter()
        history: list[float] = []
        x = levels.solve(b, tol=TOLERANCE, accel="cg" if is_symmetric else "bicgstab", maxiter=200, residuals=history)
        seconds = time.perf_counter() - made
        residual = np.nan_to_num(np.linalg.norm(b - a @ x) / np.linalg.norm(b), nan=np.inf)
        runs.append([made - start, seconds, len(history) - 1, residual, levels.operator_complexity()])
    return min(runs, key=lambda run: (run[3] > TOLERANCE, run[0] + run[1]))


def by_cupy(a: Matrix) -> tuple[float, Any]:
    """The seconds for the ten largest eigenvalues, and those. Its tolerance is not relative to them."""
    sparse, linalg = (importlib.import_module(f"cupyx.scipy.sparse{it}") for it in ("", ".linalg"))
    on_device = sparse.csr_matrix(sp.csr_matrix(a))
    linalg.eigsh(on_device, 10, which="LA", maxiter=100)[0].get()
    start = time.perf_counter()
    values = linalg.eigsh(on_device, 10, which="LA", tol=TOLERANCE * scipy.sparse.linalg.norm(a, 1))[0].get()
    return time.perf_counter() - start, values


def by_shift_invert(a: Matrix) -> tuple[float, Any]:
    """The same for the ten smallest."""
    by_columns = a.tocsc()
    start = time.perf_counter()
    values = scipy.sparse.linalg.eigsh(by_columns, 10, sigma=0, tol=TOLERANCE)[0]
    return time.perf_counter() - start, values

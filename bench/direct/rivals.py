"""The peers of `bench direct`, each timed as Direct.java times Culvert."""

import ctypes
import importlib
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from matrices import Matrix
from scipy.sparse.linalg import splu

FIRST_RUNS, LATER_RUNS = 2, 7


def seconds_of(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_of(work: Callable[[], Any]) -> float:
    return statistics.median(seconds_of(work) for _ in range(LATER_RUNS))


def backward_error(a: Matrix, x: Any, b: Any) -> float:
    return float(abs(b - a @ x).max() / (abs(a).sum(axis=1).max() * abs(x).max() + abs(b).max()))


def by_scipy(a: Matrix, b: Any, kind: str) -> list[float]:
    """It has no refactoring. A definite matrix gets the options that its manual gives for a symmetric one."""
    columns = a.tocsc()
    options = {"permc_spec": "MMD_AT_PLUS_A", "diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    start = time.perf_counter()
    factors = splu(columns, **(options if kind == "definite" else {}))
    x = factors.solve(b)
    first = time.perf_counter() - start
    return [first, np.nan, median_of(lambda: factors.solve(b)), factors.nnz, backward_error(a, x, b)]


class Cudss:
    """With its threaded ordering, matching where the diagonal has zeros, and two steps of refinement if indefinite."""

    ANALYSIS, FACTOR, REFACTOR, SOLVE = 3, 4, 8, 1008
    USE_MATCHING, REFINEMENT_STEPS, ENTRIES = 3, 6, 1

    def __init__(self, folder: Path) -> None:
        self.cupy = importlib.import_module("cupy")
        self.library = ctypes.CDLL(str(folder / "libcudss.so.0"))
        self.handle = self.make("Create")
        self.call("SetThreadingLayer", self.handle, bytes(folder / "libcudss_mtlayer_gomp.so.0"))

    def call(self, name: str, *arguments: Any) -> None:
        wide = [ctypes.c_int64(it) if isinstance(it, int) else it for it in arguments]
        if status := getattr(self.library, f"cudss{name}")(*wide):
            raise RuntimeError(f"cudss{name} gave the status {status}")

    def make(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        self.call(
            name, *((*arguments, ctypes.byref(made)) if name == "DataCreate" else (ctypes.byref(made), *arguments))
        )
        return made

    def __call__(self, a: Matrix, b: Any, kind: str) -> list[float]:
        stored = a if kind == "general" else sp.triu(a, format="csr")
        offsets, indices, values, side, x = map(self.cupy.asarray, (stored.indptr, stored.indices, stored.data, b, b))
        n, number = a.shape[0], 5 if a.dtype == np.complex128 else 1
        lists = offsets.data.ptr, 0, indices.data.ptr, values.data.ptr
        form = {"general": (0, 0), "symmetric": (1, 2), "definite": (3, 2)}[kind]
        matrices = [self.make("MatrixCreateCsr", n, n, int(stored.nnz), *lists, 10, number, *form, 0)]
        matrices += [self.make("MatrixCreateDn", n, 1, n, vector.data.ptr, number, 0) for vector in (x, side)]
        config = self.make("ConfigCreate")
        has_zeros = not a.diagonal().all()
        for key, value in (
            (self.USE_MATCHING, has_zeros),
            (self.REFINEMENT_STEPS, 2 * (has_zeros or kind == "symmetric")),
        ):
            self.call("ConfigSet", config, key, ctypes.byref(ctypes.c_int(value)), 4)
        data: list[ctypes.c_void_p] = []

        def run(*phases: int) -> None:
            for phase in phases:
                self.call("Execute", self.handle, phase, config, data[0], *matrices)
            self.cupy.cuda.runtime.deviceSynchronize()

        firsts = []
        for _ in range(FIRST_RUNS):
            if data:
                self.call("DataDestroy", self.handle, data.pop())
            data.append(self.make("DataCreate", self.handle))
            firsts.append(seconds_of(lambda: run(self.ANALYSIS, self.FACTOR, self.SOLVE)))
        times = [min(firsts), median_of(lambda: run(self.REFACTOR)), median_of(lambda: run(self.SOLVE))]
        entries = ctypes.c_int64()
        self.call(
            "DataGet", self.handle, data[0], self.ENTRIES, ctypes.byref(entries), 8, ctypes.byref(ctypes.c_size_t())
        )
        self.call("DataDestroy", self.handle, data[0])
        self.call("ConfigDestroy", config)
        for matrix in matrices:
            self.call("MatrixDestroy", matrix)
        return [*times, entries.value, backward_error(a, x.get(), b)]

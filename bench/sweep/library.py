"""What the peers share: the sweep's inputs, which SweepInputs.java also makes, and the work that all write alike."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from cases import Case

Work = Callable[[], Any]
PROBES = 256


class Library(ABC):
    """Each family has a method that makes a case's inputs, and gives the work. That gives an array, or a tuple."""

    xp: Any
    # What Culvert is checked against, if that is not the result of the work that is timed.
    reference: Work | None = None

    @abstractmethod
    def cast(self, x: Any, element: str) -> Any: ...

    @abstractmethod
    def permute(self, x: Any, axes: tuple[int, ...]) -> Any: ...

    @abstractmethod
    def finish(self) -> None: ...

    def fused(self, formula: Callable[..., Any]) -> Callable[..., Any]:
        return formula

    def positions(self, count: int) -> Any:
        return self.xp.arange(count, dtype=self.xp.int64)

    def bits(self, count: int, salt: int) -> Any:
        """A hash of each position, with 53 bits."""
        mixed = (self.positions(count) + salt * 1_000_000_007) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ (mixed >> 32)) * 0x5851F42D4C957F2D
        return (mixed >> 11) & (2**53 - 1)

    def below(self, limit: int, count: int, salt: int) -> Any:
        return (self.bits(count, salt) >> 13) % limit

    def packed(self, element: str, shape: tuple[int, ...], salt: int, limit: int = 0) -> Any:
        """Real numbers lie between -1 and 1. Two integers can be added with no overflow."""
        count = math.prod(shape)
        if element.startswith("complex"):
            real = "float32" if element == "complex64" else "float64"
            return self.cast(self.packed(real, shape, salt) + 1j * self.packed(real, shape, salt + 50), element)
        if "int" in element:
            values = self.below(limit or {"uint8": 128, "int32": 2**30}.get(element, 2**34), count, salt)
        elif element == "float64":
            values = self.cast(self.bits(count, salt), element) * 2.0**-52 - 1
        else:
            values = self.cast(self.bits(count, salt) >> 29, "float32") * 2.0**-23 - 1
        return self.cast(values, element).reshape(shape)

    def array(self, case: Case, salt: int = 1, shape: tuple[int, ...] | None = None) -> Any:
        shape = shape or case.shape

        def packed(*extents: int) -> Any:
            return self.packed(case.type, extents, salt, case.numbers.get("limit", 0))

        if case.layout == "columns":
            return self.permute(packed(*reversed(shape)), tuple(reversed(range(len(shape)))))
        if case.layout == "sliced":
            return packed(*shape[:-1], shape[-1] + 1)[..., 1:]
        if case.layout == "nhwc":
            return self.permute(packed(shape[0], *shape[2:], shape[1]), (0, 3, 1, 2))
        return packed(*shape)

    def mask(self, case: Case) -> Any:
        return self.below(100, math.prod(case.shape), 2).reshape(case.shape) < case["percent"]

    def places(self, case: Case) -> Any:
        extent = case.shape[case.numbers.get("axis", 0)]
        if case.work == "take-along":
            return self.below(extent, math.prod(case.shape), 2).reshape(case.shape)
        places = self.below(case.numbers.get("bins", extent), extent, 2)
        return self.cast(places, case.type) if case.work == "bincount" else places

    def coordinates(self, case: Case, salt: int) -> tuple[Any, Any, Any]:
        """The entries of a sparse matrix, in no order, within a band that wraps around."""
        n, count = case.shape[0], case["entries"]
        rows = self.below(n, count, salt)
        columns = (rows + self.below(case["band"], count, salt + 1)) % n
        return self.cast(rows, "int32"), self.cast(columns, "int32"), self.packed(case.type, (count,), salt + 2)

    def system(self, case: Case) -> tuple[Any, Any]:
        """A matrix that is well conditioned, and symmetric if the work needs that, and its right-hand sides."""
        a, (rows, columns) = self.array(case), case.shape[-2:]
        if case.work.startswith(("cholesky", "eigh")):
            a[...] = a + a.T
        if rows == columns:
            a += self.cast(self.xp.eye(rows), case.type) * (3 * rows**0.5)
        return a, self.packed(case.type, (*case.shape[:-1], case["columns"]), 2)

    def probe(self, case: Case, result: Any) -> list[float]:
        """Some elements of a result, and the mean size of all."""
        if isinstance(result, tuple):
            return [value for part in result for value in self.probe(case, part)]
        if case.family == "sparse" and not case.work.startswith("sp"):
            result = result @ self.packed(case.type, (case.shape[1], 1), 9)
        if "complex" in str(result.dtype):
            result = result.real + 2 * result.imag
        flat = self.cast(result, "float64").reshape(-1)
        if case.family == "randoms":
            return [float(flat.mean()), float(flat.std())]
        if case.work == "qr":
            flat = abs(flat)
        return [*flat[self.below(len(flat), PROBES, 7)].tolist(), float(abs(flat).mean()) * PROBES**0.5]

    def elementwise(self, case: Case) -> Work:
        xp, x, y = self.xp, self.array(case), self.array(case, 2)
        if case.work == "add":
            return lambda: x + y
        if case.work == "standardise":
            y = self.packed(case.type, case.shape[-1:], 2)
        formulas: dict[str, Callable[[Any, Any], Any]] = {
            "polynomial": lambda x, y: (x * 3 + y) * x - 0.5,
            "gate": lambda x, y: xp.tanh(x) * y,
            "standardise": lambda x, y: (x - y) / (y + 2),
            "choose": lambda x, y: xp.where(x > y, x, x + y),
        }
        formula = self.fused(formulas[case.work])
        return lambda: formula(x, y)

    def total_type(self, case: Case) -> Any:
        """That of Culvert's sums."""
        return getattr(self.xp, "int64" if "int" in case.type else case.type if "64" in case.type else "float32")

    @staticmethod
    def copied_type(case: Case) -> str:
        return case.work.removeprefix("to-") if case.work.startswith("to-") else case.type

    def scans(self, case: Case) -> Work:
        x, axis, total = self.array(case), case["axis"], self.total_type(case)
        if case.work == "cumprod":
            # The running products of these neither overflow nor vanish.
            x[...] = x / case.shape[axis] ** 0.5 + 1
        method = getattr(x, case.work)
        # Millions of factors near 1 drift apart in float32, in which the peers multiply and Culvert does not.
        self.reference = lambda: method(axis, dtype=self.xp.float64 if case.work == "cumprod" else total)
        return lambda: method(axis, dtype=total)

    def blas(self, case: Case) -> Work:
        a = self.array(case)
        columns = (case["columns"],) if "columns" in case.numbers else ()
        b = self.packed(case.type, (*case.shape[:-2], case.shape[-1], *columns), 2)
        return lambda: a @ b

    def algebra(self, case: Case, a: Any, b: Any) -> Work:
        linalg = self.xp.linalg
        works: dict[str, Work] = {
            "solve": lambda: linalg.solve(a, b),
            "stack-solve": lambda: linalg.solve(a, b),
            "inverse": lambda: linalg.inv(a),
            "cholesky": lambda: linalg.cholesky(a),
            "qr": lambda: linalg.qr(a)[1],
            "eigh": lambda: linalg.eigh(a)[0],
            "svd": lambda: linalg.svd(a, full_matrices=False)[1],
        }
        return works[case.work]

    def sparse_algebra(self, case: Case, a: Any, b: Any) -> Work:
        if case.work.startswith("sp"):
            b = self.packed(case.type, (case.shape[1], case["columns"]) if case.work == "spmm" else case.shape[1:], 7)
        return (lambda: a + b) if case.work == "sum" else lambda: a @ b

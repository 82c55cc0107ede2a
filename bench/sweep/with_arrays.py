"""The sweep's work in CuPy, or in NumPy and SciPy."""

import importlib
from collections.abc import Callable
from typing import Any

from cases import Case
from library import Library, Work


class Peer(Library):
    def __init__(self, name: str) -> None:
        self.xp = importlib.import_module(name)
        self.on_gpu = name == "cupy"
        self.random = self.xp.random.default_rng(1)

    def scipy(self, module: str) -> Any:
        return importlib.import_module(f"cupyx.scipy.{module}" if self.on_gpu else f"scipy.{module}")

    def cast(self, x: Any, element: str) -> Any:
        return self.xp.asarray(x).astype(element, order="C")

    def permute(self, x: Any, axes: tuple[int, ...]) -> Any:
        return x.transpose(axes)

    def finish(self) -> None:
        if self.on_gpu:
            self.xp.cuda.runtime.deviceSynchronize()

    def fused(self, formula: Callable[..., Any]) -> Callable[..., Any]:
        made: Callable[..., Any] = self.xp.fuse(kernel_name="formula")(formula) if self.on_gpu else formula
        return made

    def reductions(self, case: Case) -> Work:
        x, axis, total = self.array(case), case.numbers.get("axis"), self.total_type(case)
        if case.work == "distance":
            y, squares = self.array(case, 2), self.fused(lambda x, y: (x - y) * (x - y))
            return lambda: squares(x, y).sum(axis, dtype=total)
        method = getattr(x, case.work)
        return (lambda: method(axis)) if "max" in case.work else lambda: method(axis, dtype=total)

    def sorting(self, case: Case) -> Work:
        xp, x, axis = self.xp, self.array(case), case.numbers.get("axis", 0)

        def largest() -> Any:
            n, k = case.shape[axis], case["k"]
            places = xp.argpartition(x, n - k, axis)[(slice(None),) * axis + (slice(n - k, n),)]
            values = xp.take_along_axis(x, places, axis)
            return xp.flip(xp.take_along_axis(values, xp.argsort(values, axis), axis), axis)

        works: dict[str, Work] = {
            "sort": lambda: xp.sort(x, axis),
            "argsort": lambda: xp.argsort(x, axis, kind="stable"),
            "topk": largest,
            "median": lambda: xp.median(x, axis),
            "unique": lambda: xp.unique(x),
        }
        return works[case.work]

    def gathers(self, case: Case) -> Work:
        xp, x, axis = self.xp, self.array(case), case.numbers.get("axis", 0)
        if case.work == "select":
            mask = self.mask(case)
            return lambda: x[mask]
        places = self.places(case)

        def scatter() -> Any:
            sums = xp.zeros(case["bins"], case.type)
            xp.add.at(sums, places, x)
            return sums

        works: dict[str, Work] = {
            "take": lambda: x.take(places, axis),
            "take-along": lambda: xp.take_along_axis(x, places, axis),
            "scatter-add": scatter,
            "bincount": lambda: xp.bincount(places),
        }
        return works[case.work]

    def copies(self, case: Case) -> Work:
        x = self.array(case)
        if case.work == "concat":
            y, axis = self.array(case, 2), case["axis"]
            return lambda: self.xp.concatenate([x, y], axis)
        element = self.copied_type(case)
        return lambda: x.astype(element, order="C")

    def fft(self, case: Case) -> Work:
        x, transform, axis = self.array(case), getattr(self.scipy("fft"), case.work), case["axis"]
        options = {} if self.on_gpu else {"workers": -1}
        return (lambda: transform(x, **options)) if case.work == "fft2" else lambda: transform(x, axis=axis, **options)

    def dense(self, case: Case) -> Work:
        (a, b), linalg = self.system(case), self.scipy("linalg")
        works: dict[str, Work] = {
            "cholesky-solve": lambda: linalg.cho_solve(linalg.cho_factor(a), b),
            "least-squares": lambda: linalg.lstsq(a, b, lapack_driver="gelsy")[0],
        }
        if self.on_gpu:
            posv = importlib.import_module("cupyx.lapack").posv
            works = {"cholesky-solve": lambda: posv(a, b), "least-squares": lambda: self.xp.linalg.lstsq(a, b, None)[0]}
        return works.get(case.work) or self.algebra(case, a, b)

    def sparse(self, case: Case) -> Work:
        sparse = self.scipy("sparse")

        def assemble(rows: Any, columns: Any, values: Any) -> Any:
            rows, columns, values = map(self.xp.asarray, (rows, columns, values))
            return sparse.coo_matrix((values, (rows, columns)), shape=case.shape).tocsr()

        entries = self.coordinates(case, 1)
        if case.work.startswith("assemble"):
            given = [part.get() if self.on_gpu and case.work == "assemble-host" else part for part in entries]
            return lambda: assemble(*given)
        a, b = assemble(*entries), assemble(*self.coordinates(case, 4))
        return a.T.tocsr if case.work == "transpose" else self.sparse_algebra(case, a, b)

    def randoms(self, case: Case) -> Work:
        n, element = case.shape[0], self.xp.dtype(case.type)
        works: dict[str, Work] = {
            "uniform": lambda: self.random.random(n, dtype=element),
            "normal": lambda: self.random.standard_normal(n, dtype=element),
            "integers": lambda: self.random.integers(0, 1000, n, dtype=element),
            "permutation": lambda: (self.xp.random if self.on_gpu else self.random).permutation(n),
        }
        return works[case.work]

    def layers(self, case: Case) -> Work:
        special = self.scipy("special")
        if case.work not in ("softmax", "layer-norm", "gelu", "batch-norm"):
            raise NotImplementedError(case.work)
        x, scale, shift = self.array(case), *(self.packed(case.type, case.shape[1:2], salt) for salt in (2, 3))

        def normalise(axes: tuple[int, ...], scale: Any, shift: Any) -> Any:
            centred = x - x.mean(axes, keepdims=True)
            return centred * (scale / self.xp.sqrt((centred * centred).mean(axes, keepdims=True) + 1e-5)) + shift

        works: dict[str, Work] = {
            "softmax": lambda: special.softmax(x, 1),
            "layer-norm": lambda: normalise((1,), scale, shift),
            "gelu": lambda: x * special.ndtr(x),
            "batch-norm": lambda: normalise((0, 2, 3), scale[:, None, None], shift[:, None, None]),
        }
        return works[case.work]

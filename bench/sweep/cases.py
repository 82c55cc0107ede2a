"""Draws the sweep's cases from a seed. Every contender gets a case as one line of text."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

BYTES = {"uint8": 1, "float16": 2, "bfloat16": 2, "int32": 4, "float32": 4}
REALS = ["float32", "float32", "float64", "float16", "bfloat16"]
INTEGERS = ["uint8", "int32", "int64"]
FIELDS = ["float32", "float64"]


@dataclass
class Case:
    """The layout is `rows`, `columns`, `sliced` (rows that lack their first element) or `nhwc`.

    Among the numbers, `limit` bounds an array's integers.
    """

    family: str
    work: str
    type: str
    shape: tuple[int, ...]
    layout: str = "rows"
    numbers: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        numbers = (f"{name}={value}" for name, value in self.numbers.items())
        return " ".join([self.family, self.work, self.type, "x".join(map(str, self.shape)), self.layout, *numbers])

    def __getitem__(self, name: str) -> int:
        return self.numbers[name]

    @staticmethod
    def parse(line: str) -> "Case":
        family, work, element, shape, layout, *numbers = line.split()
        named = {name: int(value) for name, value in (number.split("=") for number in numbers)}
        return Case(family, work, element, tuple(map(int, shape.split("x"))), layout, named)


Drawn = tuple[str, tuple[int, ...], str, dict[str, int]]


class Drawing:
    """Each family's method gives a type, a shape, a layout and further numbers for one kind of its work."""

    def __init__(self, seed: int, most_bytes: int, on_gpu: bool) -> None:
        self.random = random.Random(seed)
        self.most_bytes = most_bytes
        self.on_gpu = on_gpu

    def between(self, low: float, high: float) -> int:
        """Each order of magnitude is as likely as any other."""
        return round(math.exp(self.random.uniform(math.log(low), math.log(max(low, high)))))

    def type(self, choices: list[str]) -> str:
        return self.random.choice([it for it in choices if self.on_gpu or it != "bfloat16"])

    def size(self, element: str, share: float = 1) -> int:
        return self.between(1000, share * self.most_bytes / max(BYTES.get(element, 8), 2))

    def shape(self, size: int, kinds: str = "long square tall wide block") -> tuple[int, ...]:
        short = self.between(2, min(300, size**0.5))
        side = round(size**0.5 * self.random.uniform(0.7, 1.4))
        return {
            "long": (size,),
            "square": (side, size // side),
            "tall": (size // short, short),
            "wide": (short, size // short),
            "block": (short, math.isqrt(size // short), math.isqrt(size // short) + 1),
        }[self.random.choice(kinds.split())]

    def layout(self) -> str:
        return self.random.choice(["rows", "rows", "rows", "columns", "sliced"])

    def along(self, types: list[str], share: float) -> Drawn:
        element = self.type(types)
        shape = self.shape(self.size(element, share))
        return element, shape, self.layout(), {"axis": self.random.randrange(len(shape))}

    def elementwise(self, work: str) -> Drawn:
        element = self.type(REALS if work in ("polynomial", "gate", "standardise") else REALS + INTEGERS)
        return element, self.shape(self.size(element)), self.layout(), {}

    def reductions(self, work: str) -> Drawn:
        element, shape, layout, numbers = self.along(REALS + INTEGERS if work in ("sum", "max", "argmax") else REALS, 1)
        return element, shape, layout, numbers if self.random.random() < 0.8 else {}

    def scans(self, work: str) -> Drawn:
        return self.along(FIELDS if work == "cumprod" else REALS + INTEGERS, 1 / 4)

    def sorting(self, work: str) -> Drawn:
        element, shape, layout, numbers = self.along(FIELDS if work == "median" else REALS + INTEGERS, 1 / 4)
        if work == "topk":
            numbers["k"] = self.between(1, min(1000, shape[numbers["axis"]] / 2))
        return element, shape, layout, {} if work == "unique" else numbers

    def gathers(self, work: str) -> Drawn:
        if work in ("take", "take-along"):
            return self.along(REALS + INTEGERS, 1 / 4)
        element = self.type({"select": REALS + INTEGERS, "bincount": ["int32", "int64"]}.get(work, [*FIELDS, "int32"]))
        size = self.size(element, 1 / 2)
        if work == "select":
            return element, self.shape(size), "rows", {"percent": self.between(1, 90)}
        return element, (size,), "rows", {"bins": self.between(10, size), "limit": 8}

    def copies(self, work: str) -> Drawn:
        element, shape, layout, numbers = self.along(REALS + INTEGERS, 1 / 2)
        if work == "transpose":
            return element, self.shape(math.prod(shape), "square tall wide block"), "columns", {}
        return element, shape, layout, {"concat": numbers, "to-float16": {"limit": 100}}.get(work, {})

    def fft(self, work: str) -> Drawn:
        element = self.type(FIELDS if work == "rfft" else ["complex64", "complex128"])
        shape = self.shape(self.size(element, 1 / 8), "square" if work == "fft2" else "long square tall wide")
        if self.random.random() < 0.7:
            # Those who can choose a length take one with small factors.
            lengths = [2**i * 3**j * 5**k for i in range(28) for j in range(4) for k in range(3)]
            shape = tuple(max(length for length in lengths if length <= extent) for extent in shape)
        return element, shape, self.layout(), {"axis": self.random.randrange(len(shape))}

    def blas(self, work: str) -> Drawn:
        element = self.type(REALS if self.on_gpu and work in ("gemm", "batched") else FIELDS)
        size = self.size(element, 1 if work in ("dot", "gemv") else 1 / 8)
        if work == "dot":
            return element, (size,), "rows", {}
        if work == "batched":
            side = self.between(4, min(300, size**0.5 / 2))
            return element, (size // side**2, side, side + self.random.randrange(side)), "rows", {"columns": side}
        shape = self.shape(size, "square square tall wide")
        numbers = {"columns": self.between(2, 2 * min(shape))} if work == "gemm" else {}
        return element, shape, self.layout(), numbers

    def dense(self, work: str) -> Drawn:
        largest = (self.most_bytes / 64) ** 0.5
        n = self.between(32, largest / 4 if work in ("eigh", "svd") else largest)
        shape: tuple[int, ...] = (n, n)
        if work in ("least-squares", "qr"):
            shape = (n * self.between(2, 16), max(n // 4, 8))
        if work == "stack-solve":
            n = self.between(3, 64)
            shape = (self.between(10, largest**2 / n**2), n, n)
        return self.type(FIELDS), shape, self.random.choice(["rows", "columns"]), {"columns": self.between(1, 30)}

    def sparse(self, work: str) -> Drawn:
        per_row = self.between(3, 12 if work == "product" else 60)
        rows = self.between(1000, self.most_bytes / 64 / per_row ** (2 if work == "product" else 1))
        numbers = {"entries": rows * per_row, "band": self.between(4 * per_row, rows)}
        if work == "spmm":
            numbers["columns"] = self.between(2, 64)
        return self.type(FIELDS), (rows, rows), "rows", numbers

    def randoms(self, work: str) -> Drawn:
        element = self.type({"integers": ["int32", "int64"], "permutation": ["int64"]}.get(work, FIELDS))
        return element, (self.size(element, 1 / 8 if work == "permutation" else 1),), "rows", {}

    def layers(self, work: str) -> Drawn:
        element = self.type(["float32", "float32", "float16", "bfloat16"] if self.on_gpu else ["float32"])
        size = self.between(30_000, self.most_bytes / 16)
        if not work.startswith(("convolution", "pool", "batch-norm")):
            width = self.between(10, min(30_000, size / 4))
            return element, (size // width, width), "rows", {}
        channels, side = 8 * self.between(1, 32), self.between(7, 112)
        shape = (min(max(size // (channels * side**2), 2), 256), channels, side, side)
        numbers = {"window": self.random.choice([2, 3])} if work.startswith("pool") else {}
        if work.startswith("convolution"):
            window, stride = self.random.choice([(1, 1), (3, 1), (3, 1), (3, 2), (5, 1)])
            numbers = {"filters": 8 * self.between(2, 32), "window": window, "stride": stride}
        return element, shape, self.random.choice(["rows", "nhwc"]), numbers


FAMILIES = {
    "elementwise": "add polynomial gate standardise choose",
    "reductions": "sum max argmax mean var distance",
    "scans": "cumsum cumsum cumsum cumprod",
    "sorting": "sort argsort topk topk median unique",
    "gathers": "take take-along select scatter-add bincount",
    "copies": "copy transpose to-float32 to-float16 concat",
    "fft": "fft rfft fft2",
    "blas": "gemm gemm gemv batched dot",
    "dense": "solve cholesky-solve inverse least-squares cholesky qr eigh svd stack-solve",
    "sparse": "spmv spmm sum transpose product assemble assemble-host",
    "randoms": "uniform normal integers permutation",
    "layers": "softmax layer-norm gelu batch-norm",
}
# NumPy and SciPy lack these.
GPU_LAYERS = "convolution pool " + " ".join(
    f"{layer}-backward" for layer in ["convolution", "pool", "softmax", "layer-norm", "batch-norm"]
)


def draw(seed: int, count: int, most_bytes: int, on_gpu: bool) -> list[Case]:
    """Each family has an equal share, in which its kinds of work take turns."""
    drawing = Drawing(seed, most_bytes, on_gpu)
    cases = []
    for family, listed in FAMILIES.items():
        works = listed.split() + (GPU_LAYERS.split() if family == "layers" and on_gpu else [])
        drawing.random.shuffle(works)
        method: Callable[[str], Drawn] = getattr(drawing, family)
        for turn in range(math.ceil(count / len(FAMILIES))):
            work = works[turn % len(works)]
            cases.append(Case(family, work, *method(work)))
    return cases

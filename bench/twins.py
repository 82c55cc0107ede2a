"""The samples of array programming, in NumPy or CuPy. Each prints what its twin does. Usage: twins.py numpy|cupy SAMPLE"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

xp: Any = importlib.import_module(sys.argv[1])
random = xp.random.default_rng(1234)
Work = Callable[[], Any]


def normal(*shape: int) -> Any:
    return random.standard_normal(shape, dtype=xp.float32)


def kmeans() -> tuple[str, Work]:
    truth = 10 * normal(8, 16)
    points = xp.tile(truth, (62_500, 1)) + normal(500_000, 16)

    def work() -> Any:
        centres = points[:8]
        for _ in range(5):
            # With no fusing, this is faster than the squares of the differences.
            nearest = ((centres**2).sum(1) - 2 * (points @ centres.T)).argmin(1)
            members = (xp.arange(8)[:, None] == nearest).astype(xp.float32)
            centres = members @ points / members.sum(1, keepdims=True)
        return abs(centres - truth).max()

    return "largest error of a centre", work


def logistic() -> tuple[str, Work]:
    x, truth = normal(500_000, 32), xp.linspace(-0.3, 0.3, 32, dtype=xp.float32)
    y = random.random(500_000) < 1 / (1 + xp.exp(-(x @ truth)))

    def work() -> Any:
        weights = xp.zeros(32, xp.float32)
        for _ in range(20):
            weights -= 4 / y.size * ((1 / (1 + xp.exp(-(x @ weights))) - y) @ x)
        return abs(weights - truth).max()

    return "largest error of a weight", work


def group_by() -> tuple[str, Work]:
    shops = random.integers(0, 1000, 50_000_000, dtype=xp.int32)
    sales = random.random(shops.size, dtype=xp.float32) + shops.astype(xp.float32)
    return "best mean sale", lambda: (xp.bincount(shops, sales) / xp.bincount(shops)).max()


def value_at_risk() -> tuple[str, Work]:
    shocks = normal(1_000_000, 32)
    volatility, holdings = xp.linspace(0.01, 0.04, 32, dtype=xp.float32), xp.linspace(200, 100, 32, dtype=xp.float32)
    return "value at risk", lambda: xp.quantile(-(xp.expm1(shocks * volatility - volatility**2 / 2) @ holdings), 0.99)


def spectral_filter() -> tuple[str, Work]:
    pitches = xp.arange(100, 612, dtype=xp.float32)[:, None]
    tones = xp.sin(2 * xp.pi / 16_000 * pitches * xp.arange(16_000, dtype=xp.float32))
    noisy = tones + normal(*tones.shape)

    def work() -> Any:
        spectrum = xp.fft.rfft(noisy)
        power = abs(spectrum) ** 2
        filtered = xp.fft.irfft(xp.where(power > 20 * power.mean(1, keepdims=True), spectrum, 0))
        return xp.sqrt(((filtered - tones) ** 2).mean())

    return "noise that is left", work


def pagerank() -> tuple[str, Work]:
    pages = 200_000
    source = xp.repeat(xp.arange(pages, dtype=xp.int32), 10)
    target = (random.random(source.size) ** 2 * (pages - 1)).astype(xp.int32)

    def work() -> Any:
        rank, links = xp.ones(pages) / pages, xp.bincount(source, minlength=pages)
        for _ in range(10):
            rank = 0.15 / pages + 0.85 * xp.bincount(target, (rank / links)[source], pages)
        return rank[: pages // 10].sum()

    return "share of the first tenth", work


def main() -> None:
    samples = {
        it.__name__.replace("_", "-"): it
        for it in (kmeans, logistic, group_by, value_at_risk, spectral_filter, pagerank)
    }
    label, work = samples[sys.argv[2]]()
    times: list[float] = []
    while len(times) < 5 or sum(times[1:]) < 0.3:
        start = time.perf_counter()
        answer = float(work())
        times.append(time.perf_counter() - start)
    print(f"{label}: {answer:.4f}\ntime: {1e3 * min(times):.3f} ms")


main()

"""The benchmarks' Python peers. Usage: peers.py FILE CASE..."""

import gzip
import importlib.util
import inspect
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")


def measure(case: str, peer: str, runs: int, work: Callable[[], Result], is_right: Callable[[Result], bool]) -> None:
    times = []
    for _ in range(runs):
        start = time.perf_counter_ns()
        result = work()
        times.append(time.perf_counter_ns() - start)
        if not is_right(result):
            sys.exit(f"{case}: {peer}'s result is wrong")
        del result
    print(f"{case}\t{peer.lower()}\t{statistics.median(times):.0f}")


def warm_up(work: Callable[[], object]) -> int:
    """Runs the work for 0.3 s, after a first run that loads its kernels. Gives the number of runs that fill 0.7 s."""
    work()
    runs, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 0.3:
        work()
        runs += 1
    return max(3, round(0.7 * runs / elapsed))


def laplacian(side: int, layout: str) -> Any:
    from scipy import sparse

    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sparse.kronsum(line, line, format=layout)


def solve(case: str, side: int) -> None:
    import numpy
    from scipy.sparse import linalg

    a = laplacian(side, "csc")
    b = numpy.ones(side * side)
    measure(
        case,
        "SciPy",
        3,
        lambda: linalg.splu(a).solve(b),
        lambda x: bool(abs(b - a @ x).max() < 1e-13 * 8 * abs(x).max()),
    )


def cg(case: str, side: int) -> None:
    try:
        import cupy
        from cupyx.scipy import sparse
        from cupyx.scipy.sparse import linalg

        b = cupy.ones(side * side)
    except (ImportError, RuntimeError) as failure:
        print(f"{case}: no figure for CuPy: {failure}", file=sys.stderr)
        return
    a = sparse.csr_matrix(laplacian(side, "csr"))
    tolerance = {"rtol" if "rtol" in inspect.signature(linalg.cg).parameters else "tol": 1e-8}

    def work(steps: int | None = None) -> Any:
        x, _ = linalg.cg(a, b, maxiter=steps, **tolerance)
        cupy.cuda.Device().synchronize()
        return x

    # A few steps compile every kernel.
    work(100)
    # CuPy stops on its recurrence's residual, which drifts a little from the true one.
    measure(case, "CuPy", 3, work, lambda x: bool(cupy.linalg.norm(b - a @ x) < 1.1e-8 * side))


def read(path: str) -> None:
    from scipy import io
    from scipy.sparse import linalg

    with open(path, encoding="ascii") as file:
        file.readline()
        norm = float(file.readline().split()[-1])
    measure(
        "read", "SciPy", 5, lambda: io.mmread(path).tocsr(), lambda a: bool(abs(linalg.norm(a) - norm) < 1e-9 * norm)
    )


def torch_lenet(folder: Path, device: str) -> Callable[[Any], Any]:
    import numpy
    import torch
    from torch.nn import functional

    def layer(name: str, *shape: int) -> list[Any]:
        weights = numpy.fromfile(folder / f"{name}.bin", "<f4").reshape(shape)
        bias = numpy.fromfile(folder / f"{name}.bias.bin", "<f4")
        return [torch.from_numpy(values).to(device) for values in (weights, bias)]

    conv1, conv2 = layer("conv1", 20, 1, 5, 5), layer("conv2", 50, 20, 5, 5)
    ip1, ip2 = layer("ip1", 500, 800), layer("ip2", 10, 500)

    def forward(x: Any) -> Any:
        x = functional.max_pool2d(functional.conv2d(x, *conv1), 2)
        x = functional.max_pool2d(functional.conv2d(x, *conv2), 2)
        x = functional.relu(functional.linear(x.flatten(1), *ip1))
        # It needs a spatial axis. Its default constants are LeNet's.
        x = functional.local_response_norm(x.unsqueeze(2), 5).squeeze(2)
        return functional.softmax(functional.linear(x, *ip2), dim=1)

    return forward


def read_idx(folder: Path, name: str, header: int) -> Any:
    import numpy

    plain = folder / name
    data = plain.read_bytes() if plain.is_file() else gzip.decompress((folder / f"{name}.gz").read_bytes())
    return numpy.frombuffer(data, numpy.uint8, offset=header)


def lenet(case: str) -> None:
    try:
        import torch
    except (ImportError, OSError) as failure:
        print(f"{case}: no figure for PyTorch: {failure}", file=sys.stderr)
        return
    on_gpu = torch.cuda.is_available() and os.environ.get("CULVERT_DEVICE") != "cpu"
    device = "cuda" if on_gpu else "cpu"
    if not on_gpu:
        print(f"{case}: PyTorch runs on the CPU", file=sys.stderr)
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    data = Path(os.environ["CULVERT_DATA"])
    forward = torch_lenet(data / "lenet", device)
    images = read_idx(data / "mnist", "t10k-images-idx3-ubyte", 16).reshape(-1, 1, 28, 28).astype("float32") / 255
    labels = read_idx(data / "mnist", "t10k-labels-idx1-ubyte", 8)
    first = torch.from_numpy(images[:1]).to(device)

    def one() -> Any:
        probabilities = forward(first)
        if on_gpu:
            torch.cuda.synchronize()
        return probabilities

    def every() -> Any:
        return forward(torch.from_numpy(images).to(device)).argmax(dim=1).cpu().numpy()

    with torch.no_grad():
        if case == "lenet/1":
            measure(case, "PyTorch", warm_up(one), one, lambda p: int(p.argmax()) == int(labels[0]))
        else:
            measure(case, "PyTorch", warm_up(every), every, lambda answers: int((answers == labels).sum()) == 9903)


def main(case: str, path: str) -> None:
    if case.startswith("lenet/"):
        lenet(case)
    if case != "read" and not case.startswith(("solve/", "cg/")):
        return
    if importlib.util.find_spec("scipy") is None:
        print(f"{case}: no figure for a Python peer, because SciPy is not installed", file=sys.stderr)
    elif case == "read":
        read(path)
    elif case.startswith("cg/"):
        cg(case, int(case.removeprefix("cg/")))
    else:
        solve(case, int(case.removeprefix("solve/")))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        main(name, sys.argv[1])

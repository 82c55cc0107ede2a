"""The sweep's work in PyTorch, at full precision, with cuDNN's algorithms chosen by trial."""

import warnings
from collections.abc import Callable
from typing import Any

import torch
from cases import Case
from library import Library, Work
from torch.nn import functional


class Peer(Library):
    def __init__(self, _: str) -> None:
        self.xp = torch
        warnings.simplefilter("ignore")
        torch.backends.cudnn.benchmark = True
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
        torch.autograd.set_multithreading_enabled(False)

    def cast(self, x: Any, element: str) -> Any:
        return x.to("cuda", getattr(torch, element), memory_format=torch.contiguous_format)

    def permute(self, x: Any, axes: tuple[int, ...]) -> Any:
        return x.permute(axes)

    def finish(self) -> None:
        torch.cuda.synchronize()

    def positions(self, count: int) -> Any:
        return torch.arange(count, device="cuda")

    def reductions(self, case: Case) -> Work:
        x, axis, total = self.array(case), case.numbers.get("axis"), self.total_type(case)
        y = self.array(case, 2) if case.work == "distance" else x
        works: dict[str, Work] = {
            "sum": lambda: x.sum(axis, dtype=total),
            "mean": lambda: x.mean(axis, dtype=total),
            "max": lambda: x.max() if axis is None else x.amax(axis),
            "argmax": lambda: x.argmax(axis),
            "var": lambda: x.var(axis, correction=0),
            "distance": lambda: (x - y).square().sum(axis, dtype=total),
        }
        return works[case.work]

    def sorting(self, case: Case) -> Work:
        x, axis = self.array(case), case.numbers.get("axis", 0)
        works: dict[str, Work] = {
            "sort": lambda: x.sort(axis).values,
            "argsort": lambda: x.argsort(dim=axis, stable=True),
            "topk": lambda: x.topk(case["k"], axis).values,
            "median": lambda: x.quantile(0.5, axis),
            "unique": x.unique,
        }
        return works[case.work]

    def gathers(self, case: Case) -> Work:
        x, axis = self.array(case), case.numbers.get("axis", 0)
        if case.work == "select":
            mask = self.mask(case)
            return lambda: x[mask]
        places, element = self.places(case), x.dtype
        works: dict[str, Work] = {
            "take": lambda: x.index_select(axis, places),
            "take-along": lambda: x.gather(axis, places),
            "scatter-add": lambda: torch.zeros(case["bins"], dtype=element, device="cuda").index_add_(0, places, x),
            "bincount": lambda: places.bincount(),
        }
        return works[case.work]

    def copies(self, case: Case) -> Work:
        x = self.array(case)
        if case.work == "concat":
            y, axis = self.array(case, 2), case["axis"]
            return lambda: torch.cat([x, y], axis)
        element = getattr(torch, self.copied_type(case))
        return lambda: x.to(element, copy=True, memory_format=torch.contiguous_format)

    def fft(self, case: Case) -> Work:
        x, transform, axis = self.array(case), getattr(torch.fft, case.work), case["axis"]
        return (lambda: transform(x)) if case.work == "fft2" else lambda: transform(x, dim=axis)

    def dense(self, case: Case) -> Work:
        (a, b), linalg = self.system(case), torch.linalg
        works: dict[str, Work] = {
            "cholesky-solve": lambda: torch.cholesky_solve(b, linalg.cholesky(a)),
            "least-squares": lambda: linalg.lstsq(a, b).solution,
        }
        return works.get(case.work) or self.algebra(case, a, b)

    def sparse(self, case: Case) -> Work:
        def assemble(rows: Any, columns: Any, values: Any) -> Any:
            places = torch.stack([rows.cuda(), columns.cuda()])
            return torch.sparse_coo_tensor(places, values.cuda(), case.shape).coalesce().to_sparse_csr()

        def narrowed(a: Any) -> Any:
            return torch.sparse_csr_tensor(a.crow_indices().int(), a.col_indices().int(), a.values(), a.shape)

        entries = self.coordinates(case, 1)
        if case.work.startswith("assemble"):
            given = [part.cpu() if case.work == "assemble-host" else part for part in entries]
            return lambda: assemble(*given)
        a, b = narrowed(assemble(*entries)), narrowed(assemble(*self.coordinates(case, 4)))
        return (lambda: a.t().to_sparse_csr()) if case.work == "transpose" else self.sparse_algebra(case, a, b)

    def randoms(self, case: Case) -> Work:
        n, options = case.shape[0], {"dtype": getattr(torch, case.type), "device": torch.device("cuda")}
        works: dict[str, Work] = {
            "uniform": lambda: torch.rand(n, **options),
            "normal": lambda: torch.randn(n, **options),
            "integers": lambda: torch.randint(1000, (n,), **options),
            "permutation": lambda: torch.randperm(n, **options),
        }
        return works[case.work]

    def layers(self, case: Case) -> Work:
        layer, window = case.work.removesuffix("-backward"), case.numbers.get("window", 0)
        inputs = [self.array(case)]
        if layer == "convolution":
            inputs.append(self.array(case, 2, (case["filters"], case.shape[1], window, window)))
            if layer != case.work:
                inputs.append(self.packed(case.type, (case["filters"],), 3))
        elif layer.endswith("norm"):
            element = "float32" if layer == "batch-norm" else case.type
            inputs += [self.packed(element, case.shape[1:2], salt) for salt in (2, 3)]
        layers: dict[str, Callable[..., Any]] = {
            "convolution": lambda x, weights, bias=None: functional.conv2d(
                x, weights, bias, case["stride"], window // 2
            ),
            "pool": lambda x: functional.max_pool2d(x, window, 2),
            "softmax": lambda x: x.softmax(1),
            "layer-norm": lambda x, scale, shift: functional.layer_norm(x, case.shape[1:], scale, shift),
            "gelu": functional.gelu,
            "batch-norm": lambda x, scale, shift: functional.batch_norm(x, None, None, scale, shift, True),
        }
        forward = layers[layer]
        if layer == case.work:
            return lambda: forward(*inputs)
        y = forward(*(it.requires_grad_() for it in inputs))
        dy = self.array(case, 4, tuple(y.shape))
        return lambda: torch.autograd.grad(y, inputs, dy, retain_graph=True)

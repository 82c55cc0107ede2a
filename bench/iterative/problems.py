"""Draws the problems of `bench iterative` from a seed."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.spatial import Delaunay

sys.path.append(str(Path(__file__).parent.parent / "direct"))
from matrices import Matrix, Random, bricks, network, sides, transport


@dataclass(frozen=True)
class Problem:
    a: Matrix
    coordinates: Any = None


def cells(shape: list[int], conductivity: Callable[[int], Any]) -> Matrix:
    """Finite volumes with zero outside. Each face has the harmonic mean of what its two cells have along its axis."""
    centre, offsets, bands = np.zeros(shape), [], []
    for axis in range(len(shape)):
        own = np.moveaxis(np.broadcast_to(conductivity(axis), shape), axis, 0)
        band = np.zeros(shape)
        faces, sums = np.moveaxis(band, axis, 0), np.moveaxis(centre, axis, 0)
        faces[:-1] = 2 / (1 / own[1:] + 1 / own[:-1])
        sums += faces
        sums[1:] += faces[:-1]
        sums[[0, -1]] += own[[0, -1]]
        step = math.prod(shape[axis + 1 :])
        offsets += [step, -step]
        bands += [-band.ravel()[:-step]] * 2
    return sp.diags([centre.ravel(), *bands], [0, *offsets], format="csr")


def square(_random: Random, size: int, axes: int) -> Problem:
    return Problem(cells([round(size ** (1 / axes))] * axes, lambda _: 1.0))


def uniform(random: Random, size: int, axes: int) -> Problem:
    return Problem(cells(sides(random, size, axes), lambda _: 1.0))


def jumps(random: Random, size: int, axes: int) -> Problem:
    """Boxes of materials whose conductivities differ by up to a million times."""
    shape = sides(random, size, axes)
    boxes, contrast = random.integers(4, 17), random.uniform(1, 3)
    materials = 10 ** random.uniform(-contrast, contrast, [boxes] * axes)
    field = materials[np.ix_(*(np.arange(n) * boxes // n for n in shape))]
    return Problem(cells(shape, lambda _: field))


def anisotropy(random: Random, size: int, axes: int) -> Problem:
    """Layers, each of which conducts up to a thousand times better along some axes than along others."""
    shape = sides(random, size, axes)
    layers = random.integers(1, 6)
    strengths = 10 ** random.uniform(-3, 0, (axes, layers))
    return Problem(cells(shape, lambda axis: strengths[axis][np.arange(shape[-1]) * layers // shape[-1]]))


def mesh(random: Random, size: int, axes: int) -> Problem:
    """Linear elements on a Delaunay mesh of jittered points, in no order, and held near the boundary."""
    shape = sides(random, size, axes)
    grid = random.permutation(np.indices(shape).reshape(axes, -1).T)
    points = grid + random.uniform(-0.35, 0.35, grid.shape)
    corners = Delaunay(points).simplices
    frames = np.concatenate([np.ones((*corners.shape, 1)), points[corners] - points[corners[:, :1]]], axis=2)
    volumes = abs(np.linalg.det(frames))
    # A mesher would mend the slivers. Here they are left out.
    sound = volumes > 0.05
    slopes = np.linalg.inv(frames[sound])[:, 1:]
    local = np.einsum("eki,ekj,e->eij", slopes, slopes, volumes[sound])
    rows, columns = np.broadcast_arrays(corners[sound, :, None], corners[sound, None, :])
    a = sp.csr_matrix((local.ravel(), (rows.ravel(), columns.ravel())), (len(grid), len(grid)))
    inner = ((grid > 0) & (grid < np.array(shape) - 1)).all(axis=1)
    return Problem(((a + a.T) / 2)[inner][:, inner])


def graph(random: Random, size: int, axes: int) -> Problem:
    """The Laplacian of near links of any weight, with a few far links and hubs, and a few nodes tied to the ground."""
    shape = sides(random, size, axes)
    size = math.prod(shape)
    first = np.tile(np.arange(size), 4)
    places = np.array(np.unravel_index(first, shape))
    second = np.ravel_multi_index(tuple(places + random.integers(-2, 3, places.shape)), shape, mode="wrap")
    second[:size] = (first[:size] + 1) % size
    far = size + random.choice(3 * size, round(size * 10 ** random.uniform(-5, -3)))
    second[far] = (size * random.random(far.size) ** 6).astype(int)
    a = network(size, first, second, 10 ** random.uniform(-1, 0, first.size))
    return Problem(a + sp.diags((random.random(size) < 1e-4).astype(float)))


def convection(random: Random, size: int, axes: int) -> Problem:
    return Problem(transport(random, sides(random, size, axes), least_upwind=1))


def elasticity(random: Random, size: int, axes: int) -> Problem:
    shape = sides(random, size / axes, axes)
    nodes = np.indices(shape, float)[:, 1:].reshape(axes, -1).T
    return Problem(bricks(shape, random.uniform(0.2, 0.4)), np.ascontiguousarray(nodes))


@dataclass(frozen=True)
class Family:
    make: Callable[[Random, int, int], Problem]
    axes: int
    kind: str  # diffusion, graph, convection or elasticity
    largest: int  # Some are bounded by the time that it takes to draw them.


FAMILIES = {
    "uniform-2d": Family(uniform, 2, "diffusion", 30_000_000),
    "uniform-3d": Family(uniform, 3, "diffusion", 30_000_000),
    "jumps-2d": Family(jumps, 2, "diffusion", 10_000_000),
    "jumps-3d": Family(jumps, 3, "diffusion", 30_000_000),
    "anisotropy-2d": Family(anisotropy, 2, "diffusion", 10_000_000),
    "anisotropy-3d": Family(anisotropy, 3, "diffusion", 30_000_000),
    "mesh-2d": Family(mesh, 2, "diffusion", 2_000_000),
    "mesh-3d": Family(mesh, 3, "diffusion", 600_000),
    "graph": Family(graph, 2, "graph", 5_000_000),
    "convection-2d": Family(convection, 2, "convection", 5_000_000),
    "convection-3d": Family(convection, 3, "convection", 10_000_000),
    "elasticity-2d": Family(elasticity, 2, "elasticity", 4_000_000),
    "elasticity-3d": Family(elasticity, 3, "elasticity", 1_500_000),
}
SQUARE = Family(square, 2, "diffusion", 1_000_000)


@dataclass(frozen=True)
class Case:
    name: str
    size: int
    seed: int

    @property
    def family(self) -> Family:
        return FAMILIES.get(self.name, SQUARE)

    def problem(self) -> Problem:
        made = self.family.make(np.random.default_rng(self.seed), self.size, self.family.axes)
        a = sp.csr_matrix(made.a)
        a.sum_duplicates()
        return Problem(a, made.coordinates)


def draw(seed: int, each: int, share: float) -> list[Case]:
    """The 1000×1000 Laplacian, and then sizes that are spread over the logarithms up to each family's largest."""
    random = np.random.default_rng(seed)
    cases = [Case("square", SQUARE.largest, 0)]
    for name, family in FAMILIES.items():
        for turn in range(each):
            size = share * 300_000 * (family.largest / 300_000) ** ((turn + random.random()) / each)
            cases.append(Case(name, round(size), int(random.integers(1 << 62))))
    return cases

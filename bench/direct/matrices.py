"""Draws the sparse systems of `bench direct` from a seed."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.spatial import Delaunay

Matrix = Any
Random = np.random.Generator


def sides(random: Random, cells: float, axes: int) -> list[int]:
    """A box of about so many cells, whose sides differ by up to a factor of 3."""
    shares = random.uniform(1, 3, axes)
    return [max(3, round(side)) for side in shares * (cells / shares.prod()) ** (1 / axes)]


def along(shape: list[int], axis: int, line: Matrix) -> Matrix:
    return reduce(lambda a, b: sp.kron(a, b, "csr"), [line if i == axis else sp.eye(n) for i, n in enumerate(shape)])


def difference(count: int) -> Matrix:
    """From the cells of a line to their faces, with zero outside."""
    return sp.diags([1.0, -1.0], [0, -1], (count + 1, count), "csr")


def laplacian(shape: list[int], weights: Callable[[int], Any] = np.ones) -> Matrix:
    gradients = [along(shape, axis, difference(n)) for axis, n in enumerate(shape)]
    return sum(g.T @ sp.diags(weights(g.shape[0])) @ g for g in gradients)


def transport(random: Random, shape: list[int], least_upwind: float = 0.3) -> Matrix:
    """Diffusion in a swirling wind, by differences that are partly upwind."""
    a = laplacian(shape)
    speed, upwind = 10 ** random.uniform(-0.5, 1), random.uniform(least_upwind, 1)
    for axis, n in enumerate(shape):
        across = np.indices(shape)[axis - 1].ravel() / shape[axis - 1]
        wind = speed * np.cos(random.uniform(2, 8) * across + random.uniform(0, 6))
        a += sp.diags(wind) @ along(shape, axis, sp.diags([-0.5, 0.5], [-1, 1], (n, n)))
        a += sp.diags(upwind * abs(wind)) @ along(shape, axis, sp.diags([-0.5, 1, -0.5], [-1, 0, 1], (n, n)))
    return a


def diffusion(random: Random, size: int, axes: int) -> Matrix:
    contrast = random.uniform(0, 2)
    return laplacian(sides(random, size, axes), lambda count: 10 ** random.uniform(-contrast, contrast, count))


def convection(random: Random, size: int, axes: int) -> Matrix:
    return transport(random, sides(random, size, axes))


def bricks(shape: list[int], poisson: float) -> Matrix:
    """Trilinear elastic bricks with so many nodes along each axis, held at one face."""
    axes = len(shape)
    lame = 2 * poisson / (1 - 2 * poisson)

    def integral(count: int, left: bool, right: bool) -> Matrix:
        mean, slope = abs(difference(count))[1:-1] / 2, difference(count)[1:-1]
        product = (slope if left else mean).T @ (slope if right else mean)
        return product if left or right else product + slope.T @ slope / 12

    def term(i: int, j: int) -> Matrix:
        return reduce(lambda a, b: sp.kron(a, b, "csr"), [integral(n, k == i, k == j) for k, n in enumerate(shape)])

    terms = {pair: term(*pair) for pair in itertools.product(range(axes), repeat=2)}
    shear = sum(terms[i, i] for i in range(axes))
    a = sum(
        sp.kron(lame * block + terms[j, i] + (i == j) * shear, sp.coo_matrix(([1.0], ([i], [j])), (axes, axes)), "csr")
        for (i, j), block in terms.items()
    )
    held = axes * math.prod(shape[1:])
    return ((a + a.T) / 2)[held:, held:]


def elasticity(random: Random, size: int, axes: int) -> Matrix:
    return bricks(sides(random, size / axes, axes), random.uniform(0.2, 0.45))


def flow(random: Random, size: int, axes: int, viscous: Callable[[list[int]], Matrix]) -> Matrix:
    """Velocities on the inner faces of a grid, and pressures in all its cells but one."""
    shape = sides(random, size / (axes + 1), axes)
    gradient = sp.vstack([along(shape, axis, difference(n)[1:-1]) for axis, n in enumerate(shape)]).tocsr()
    blocks = [viscous([n - (i == axis) for i, n in enumerate(shape)]) for axis in range(axes)]
    gradient = gradient[:, 1:] / shape[0]
    return sp.bmat([[sp.block_diag(blocks), gradient], [gradient.T, None]])


def stokes(random: Random, size: int, axes: int) -> Matrix:
    return flow(random, size, axes, laplacian)


def oseen(random: Random, size: int, axes: int) -> Matrix:
    return flow(random, size, axes, lambda shape: transport(random, shape))


def control(random: Random, size: int, axes: int) -> Matrix:
    """The optimality conditions for steering a Poisson problem: a state, a control and a multiplier."""
    shape = sides(random, size / 3, axes)
    k = laplacian(shape)
    mass = sp.eye(k.shape[0]) / shape[0] ** 2
    return sp.bmat([[mass, None, k], [None, 10 ** random.uniform(-5, -1) * mass, -mass], [k, -mass, None]])


def helmholtz(random: Random, size: int, axes: int) -> Matrix:
    """Complex symmetric, with 10 to 30 cells to a wavelength and a layer that absorbs."""
    shape = sides(random, size, axes)
    depth = np.min([np.minimum(i, n - 1 - i) for i, n in zip(np.indices(shape), shape, strict=True)], axis=0).ravel()
    squares = (2 * np.pi / random.uniform(10, 30)) ** 2 * random.uniform(0.9, 1.1, depth.size)
    return laplacian(shape) - sp.diags(squares * (1 + 1j * np.maximum(1 - depth / 8, 0)))


def network(size: int, first: Any, second: Any, weights: Any) -> Matrix:
    links = sp.coo_matrix((weights, (first, second)), (size, size))
    links = links + links.T
    return sp.diags(np.asarray(links.sum(axis=1)).ravel()) - links


def mesh(random: Random, size: int, axes: int) -> Matrix:
    """The edges of a Delaunay mesh of scattered points, in no order."""
    points = random.random((size, axes)) ** random.uniform(1, 2)
    cells = Delaunay(points).simplices
    first, second = (
        np.concatenate([cells[:, pair[end]] for pair in itertools.combinations(range(axes + 1), 2)]) for end in (0, 1)
    )
    return network(size, first, second, random.uniform(0.5, 2, first.size)) + sp.eye(size) * 1e-3


def circuit(random: Random, size: int, _axes: int) -> Matrix:
    """Nodal analysis: mostly short wires, a few supply rails, amplifiers, and sources with zero on the diagonal."""
    nodes, sources = size - size // 50, size // 50
    width = round(math.sqrt(nodes))
    first = random.integers(0, nodes, 2 * nodes)
    reach = np.where(random.random(first.size) < 0.002, 30, 2)
    second = (first + random.integers(-reach, reach + 1) + width * random.integers(0, reach)) % nodes
    rails = random.choice(nodes, random.integers(2, 7), replace=False)
    fed = random.choice(nodes, nodes // 4, replace=False)
    first, second = np.concatenate([first, fed]), np.concatenate([second, random.choice(rails, fed.size)])
    a = network(nodes, first, second, 10 ** random.uniform(-4, 1, first.size)) + sp.eye(nodes) * 1e-5
    outputs = random.integers(0, nodes - 3, nodes // 5)
    a += sp.coo_matrix((10 ** random.uniform(-4, -1, outputs.size), (outputs, outputs + 3)), (nodes, nodes))
    held = sp.coo_matrix(
        (np.ones(sources), (random.choice(nodes, sources, replace=False), range(sources))), (nodes, sources)
    )
    return sp.bmat([[a, held], [held.T, None]])


@dataclass(frozen=True)
class Family:
    make: Callable[[Random, int, int], Matrix]
    axes: int
    kind: str  # definite, symmetric or general
    largest: int  # In three dimensions the factors grow much faster than the unknowns.


FAMILIES = {
    "diffusion-2d": Family(diffusion, 2, "definite", 2_000_000),
    "diffusion-3d": Family(diffusion, 3, "definite", 1_000_000),
    "elasticity": Family(elasticity, 3, "definite", 400_000),
    "mesh-2d": Family(mesh, 2, "definite", 1_000_000),
    "mesh-3d": Family(mesh, 3, "definite", 200_000),
    "convection-2d": Family(convection, 2, "general", 2_000_000),
    "convection-3d": Family(convection, 3, "general", 400_000),
    "stokes": Family(stokes, 2, "symmetric", 2_000_000),
    "oseen": Family(oseen, 2, "general", 1_000_000),
    "control": Family(control, 2, "symmetric", 1_000_000),
    "helmholtz": Family(helmholtz, 2, "symmetric", 2_000_000),
    "circuit": Family(circuit, 2, "general", 1_000_000),
}


@dataclass(frozen=True)
class Case:
    family: str
    size: int
    seed: int

    def matrix(self) -> Matrix:
        family = FAMILIES[self.family]
        a = sp.csr_matrix(family.make(np.random.default_rng(self.seed), self.size, family.axes))
        a.sum_duplicates()
        return a


def draw(seed: int, each: int, share: float) -> list[Case]:
    """Each family's sizes are spread evenly over the logarithms, up to a share of its largest."""
    random = np.random.default_rng(seed)
    cases = []
    for name, family in FAMILIES.items():
        largest = family.largest * share
        smallest = min(10_000, largest / 2)
        for turn in range(each):
            size = smallest * (largest / smallest) ** ((turn + random.random()) / each)
            cases.append(Case(name, round(size), int(random.integers(1 << 62))))
    return cases

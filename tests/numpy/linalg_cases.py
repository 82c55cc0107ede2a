"""Dense algebra on matrices and on stacks of them. A factorization is judged by what it multiplies back to."""

import math
from ctypes import c_double, c_int64

import numpy
from culvert_api import KEEP_DIMS, call, get
from drawing import ALL, COMPLEX, FLOATS, Drawing

FULL, TRIANGLE, RANK_TOLERANCE = 210, 211, 212


def adjoint(x):
    return x.mT.conj()


def widened(x):
    return x.astype("c16" if x.dtype.kind == "c" else "f8")


class LinalgCases(Drawing):
    def stacks(self, count, square=False, odd=True):
        """Some are too large for shared memory. With `odd`, some lack rank or have an extreme size."""
        for _ in range(count * self.rounds):
            leading = self.pick([[], [1], [5], [2, 3], [2, 1, 2], [0], [40]])
            rows, columns = (self.pick([0, 1, 2, 3, 3, 7, 16, 33, 90 if len(leading) > 1 else 4]) for _ in range(2))
            a = self.draw(self.pick([*FLOATS, *COMPLEX]), [*leading, rows, rows if square else columns], False)
            for place in numpy.ndindex(*leading) if odd and a.size else []:
                if self.random.random() < 0.3:
                    a[place] = numpy.round(a[place])[:, self.random.integers(a.shape[-1], size=a.shape[-1])]
                largest = float(numpy.finfo(a.dtype).max)
                a[place] *= self.pick([1, 1, 1, 1, 1, 1, 0, largest**0.3, largest**-0.3, largest**0.9, largest**-0.85])
            yield a

    def solver(self, count, name, *arguments):
        given = [self.gpu.upload(it, self.random) if isinstance(it, numpy.ndarray) else it for it in arguments]
        results = [self.gpu.download(it) for it in self.gpu.several(count, "solver_" + name, *given)]
        return results if count > 1 else results[0]

    def near(self, actual, expected, a, axes=(-2, -1), slack=1):
        """Each matrix is judged at its own size."""
        self.assertEqual(actual.shape, expected.shape)
        size = abs(expected).max(axes, keepdims=True, initial=0).astype("f8")
        allowed = slack * 8 * (max(a.shape[-2:]) + 4) * float(numpy.finfo(a.dtype).eps) * size
        self.assertTrue(
            (abs(actual - expected) <= allowed).all(),
            (a.dtype, a.shape, (abs(actual - expected) / allowed).max(initial=0)),
        )

    def orthonormal(self, q, a):
        self.near(
            adjoint(widened(q)) @ q,
            numpy.broadcast_to(numpy.eye(q.shape[-1]), (*q.shape[:-2], q.shape[-1], q.shape[-1])),
            a,
        )

    def definite(self, a):
        b = widened(a) @ adjoint(a) + 9 * a.shape[-1] * numpy.eye(a.shape[-1])
        return ((b + adjoint(b)) / 2).astype(a.dtype)

    def one_triangle(self, a):
        """The matrix with NaN where it must not be read, and the options that say so."""
        side = self.pick([None, 0, 1])
        below = numpy.tri(a.shape[-1], k=-1, dtype=bool)
        spoiled = a if side is None else numpy.where(below.T if side == 0 else below, math.nan, a).astype(a.dtype)
        return spoiled, None if side is None else self.gpu.options({TRIANGLE: side})

    def test_qr_and_svd(self):
        for a in self.stacks(3):
            full, k = self.pick([0, 1]), min(a.shape[-2:])
            q, r = self.solver(2, "qr_factors", a, self.gpu.options({FULL: full}))
            self.assertEqual((q.dtype, q.shape[-1]), (a.dtype, a.shape[-2] if full else k))
            numpy.testing.assert_array_equal(r, numpy.triu(r))
            self.near(widened(q) @ r, a, a)
            self.orthonormal(q, a)
            u, s, vh = self.solver(3, "svd", a, self.gpu.options({FULL: full}))
            self.assertEqual((u.shape[-1], vh.shape[-2]), a.shape[-2:] if full else (k, k))
            self.near(widened(u)[..., :k] * s[..., None, :] @ vh[..., :k, :], a, a)
            self.orthonormal(u, a)
            self.orthonormal(adjoint(vh), a)
            for values in (s, self.solver(1, "svd_values", a)):
                self.near(values, numpy.linalg.svdvals(widened(a)), a, -1)

    def test_eigenvalues(self):
        for a in self.stacks(3, square=True):
            symmetric = a + adjoint(a)
            values, vectors = self.solver(2, "eigh", *self.one_triangle(symmetric))
            self.near(widened(vectors) * values[..., None, :] @ adjoint(vectors), symmetric, a)
            self.orthonormal(vectors, a)
            for found in (values, self.solver(1, "eigh_values", *self.one_triangle(symmetric))):
                self.near(found, numpy.linalg.eigvalsh(widened(symmetric)), a, -1)
        for a in self.stacks(1, square=True, odd=False):
            values, vectors = self.solver(2, "eig", a, None)
            self.assertEqual((values.dtype, vectors.dtype), (numpy.result_type(a, 1j),) * 2)
            self.near(vectors * values[..., None, :], widened(a) @ vectors, a, slack=4)
            self.near(numpy.linalg.vector_norm(vectors, axis=-2), numpy.ones(a.shape[:-1]), a, -1)
            self.near(
                numpy.sort(abs(self.solver(1, "eig_values", a, None))),
                numpy.sort(abs(numpy.linalg.eigvals(widened(a)))),
                a,
                -1,
                100,
            )
            symmetric, mass = a + adjoint(a), self.definite(a)
            values, vectors = self.solver(2, "generalized_eigh", symmetric, mass, None)
            self.near(widened(mass) @ vectors * values[..., None, :], widened(symmetric) @ vectors, a, slack=4)
            self.orthonormal(adjoint(numpy.linalg.cholesky(widened(mass))) @ vectors, a)
            numpy.testing.assert_array_equal(values, numpy.sort(values))

    def test_cholesky_solves_inverses_and_determinants(self):
        for a in self.stacks(3, square=True, odd=False):
            n, sound = a.shape[-1], self.definite(a)
            self.near(
                self.solver(1, "cholesky_factor", *self.one_triangle(sound)), numpy.linalg.cholesky(widened(sound)), a
            )
            sound = (sound + a)[..., self.random.permutation(n), :]
            self.near(self.solver(1, "inverse", sound), numpy.linalg.inv(widened(sound)), a, slack=4)
            b = self.draw(
                a.dtype, self.pick([[n], [*self.fitting(a.shape[:-2]), n, 2], [2, *a.shape[:-2], n, 3]]), False
            )
            self.near(
                self.solver(1, "solve_dense", sound, b, None),
                numpy.linalg.solve(widened(sound), b),
                a,
                -1 if b.ndim == 1 else (-2, -1),
                4,
            )
            units = 2.0 ** self.random.integers(-20, 20, (*a.shape[:-1], 1)) * self.pick([1, 0]) + 1
            scaled = (sound * units / max(10 * n, 1)).astype(a.dtype)
            sign, logarithm = numpy.linalg.slogdet(widened(scaled))
            found = self.solver(2, "log_determinants", scaled, None)
            self.near(found[0], sign, a, ())
            self.near(found[1] + 100, logarithm + 100, a, ())
            small = sound[..., :3, :3] + 1000 * numpy.eye(min(n, 3), dtype=a.dtype)
            self.near(self.solver(1, "determinants", small, None), numpy.linalg.det(widened(small)), a, (), 20)
        singular = numpy.array([[[1.0, 2], [2, 4]], [[0, 0], [1, 1]], [[1e200, 1e-200], [1e200, 3e-200]]])
        numpy.testing.assert_allclose(self.solver(1, "determinants", singular, None), [0, 0, 2])
        numpy.testing.assert_array_equal(
            self.solver(2, "log_determinants", singular[:2], None), [[0, 0], [-math.inf] * 2]
        )

    def test_a_refused_matrix_is_named_and_nothing_is_written(self):
        for size in (3, 100):
            a = numpy.tile(numpy.eye(size), (2, 3, 1, 1))
            for value, words, names in [
                (
                    math.nan,
                    "4.* NaN",
                    ["svd_values", "inverse", "determinants", "eigh_values", "cholesky_factor", "eig_values"],
                ),
                (0, "4 is singular", ["inverse"]),
                (-1, "matrix 4 is not positive definite", ["cholesky_factor"]),
            ]:
                a[1, 1:, 2, 2] = value
                for name in names:
                    self.refused(words, self.solver, 1, name, a, *([] if name in ("svd_values", "inverse") else [None]))
            target = self.gpu.upload(a, self.random)
            self.refused("matrix 4", call, "solver_cholesky_factor_into", self.gpu.stream, target, None, target)
            self.same(target, a)
            a[1, 1:, 2, 2], a[0, 2, 0, 1] = 1, 0.01
            self.refused("matrix 2.*symmetric", self.solver, 1, "eigh_values", a, None)
            array = self.gpu.upload(a, self.random)
            call("solver_inverse_into", self.gpu.stream, array, get("array_flip", array, [0]))
            self.same(array, numpy.linalg.inv(a)[::-1], ulps=4, scale=1)

    def test_ranks_pseudo_inverses_and_powers(self):
        for a in self.stacks(2, odd=False):
            rank = int(self.random.integers(min(a.shape[-2:]) + 1))
            u, _, vh = numpy.linalg.svd(widened(a), full_matrices=False)
            low = (u[..., :rank] * self.random.uniform(1, 4, rank) @ vh[..., :rank, :]).astype(a.dtype)
            numpy.testing.assert_array_equal(self.solver(1, "matrix_rank", low, None), numpy.full(a.shape[:-2], rank))
            self.near(self.solver(1, "pinv", low, None), numpy.linalg.pinv(widened(low), 1e-3), a, slack=8)
        spread = numpy.diag([8, 4, 1])
        self.assertEqual(self.solver(1, "matrix_rank", spread, self.gpu.options({RANK_TOLERANCE: 0.2})), 2)
        for a in self.stacks(1, square=True, odd=False):
            power, turning = self.pick([-3, -1, 0, 1, 2, 7]), numpy.linalg.qr(a)[0] * 2
            self.near(
                self.solver(1, "matrix_power", turning, c_int64(power), None),
                numpy.linalg.matrix_power(widened(turning), power),
                a,
                slack=8,
            )
        self.assertEqual(
            self.solver(1, "matrix_power", numpy.array([[1, 1], [1, 0]]), c_int64(90), None)[0, 1], 2880067194370816120
        )

    def test_norms(self):
        for x in self.cases(8, ALL, least_extent=1):
            order, axes, keeps = (
                self.pick([2, 2, 1, 0, 3.5, -1, -2, math.inf, -math.inf]),
                self.axes_of(x),
                self.pick([False, True]),
            )
            x = numpy.array(x * self.pick([1, 1e300, 1e-300]), x.dtype) if x.dtype in ("f8", "c16") else x
            expected = numpy.linalg.vector_norm(x.astype("G"), axis=tuple(axes) or None, keepdims=keeps, ord=order)
            result = self.gpu.run(
                "solver_vector_norm", self.put(x), c_double(order), axes, self.gpu.options({KEEP_DIMS: keeps})
            )
            self.same(result, expected.astype("f4" if x.dtype in ("f2", "f4", "c8") else "f8"), f"order {order}", 64)
        for a in self.stacks(3, odd=False):
            kind, order = self.pick(list(enumerate(["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf])))
            if min(a.shape[-2:]):
                expected = numpy.linalg.matrix_norm(widened(a), keepdims=True, ord=order).astype(a.real.dtype)
                result = self.gpu.run("solver_matrix_norm", self.put(a), kind, self.gpu.options({KEEP_DIMS: 1}))
                self.same(result, expected, f"order {order}", 64, 100)

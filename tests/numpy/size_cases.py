"""Arrays of drawn sizes, large enough for the kernels that take packs, tiles, whole lines or several blocks."""

import math
from ctypes import c_double, c_int64, c_size_t, c_uint64, c_void_p

import numpy
from culvert_api import CODES, CulvertError, call, get, scalar
from drawing import COMPLEX, FLOATS, REALS, Drawing

ABS, ADD, AND, XOR, GREATER, MAXIMUM, MINIMUM, MULTIPLY, SUBTRACT, WHERE = 0, 3, 9, 14, 32, 50, 51, 52, 68, 72
SUM, MAX, ARGMIN, PROD, VAR = 0, 3, 4, 6, 7
CHOLESKY, LU, QR = 1, 2, 3
PHILOX = 0
NONE = -(2**63)


def exact_type(x):
    return "g" if x.dtype == "f8" else "f8"


def philox(seed, count, plane):
    """Each element's word in a plane."""
    groups = numpy.arange(-(-count // 4), dtype="u8")
    c = [groups >> 16, groups >> 48, groups & 0xFFFF, 0 * groups + plane]
    for step in range(10):
        first, second = c[0] * 0xD2511F53, c[2] * 0xCD9E8D57
        keys = seed + step * 0x9E3779B9, (seed >> 32) + step * 0xBB67AE85
        c = [it & 0xFFFFFFFF for it in (second >> 32 ^ c[1] ^ keys[0], second, first >> 32 ^ c[3] ^ keys[1], first)]
    return numpy.stack(c, 1).ravel()[:count]


class SizeCases(Drawing):
    def between(self, low, high):
        return round(math.exp(self.random.uniform(math.log(low), math.log(high))))

    def extents(self, rank, most=300_000):
        """Half of them are multiples of 16."""
        shape = []
        for _ in range(rank):
            extent = self.between(1, max(most / math.prod(shape), 1))
            shape.append(self.pick([extent, -(-extent // 16) * 16]))
        return [int(it) for it in self.random.permutation(shape)]

    def packed(self, values, order=None, margin=0):
        """Its axes lie in an order, and the last of those has a margin before it."""
        order = list(range(values.ndim)) if order is None else order
        stored = numpy.pad(values.transpose(order), [(0, 0)] * (values.ndim - 1) + [(margin, 0)])
        stored = numpy.array(stored, order="C")
        array = get("array_create", self.gpu.stream, CODES[values.dtype], list(stored.shape), None)
        data = c_void_p(stored.ctypes.data), c_size_t(stored.nbytes)
        call("array_upload", self.gpu.stream, CODES[values.dtype], *data, array)
        array = get("array_subscript", array, [NONE, NONE, 1] * (values.ndim - 1) + [margin, NONE, 1])
        return get("array_transpose", array, [order.index(axis) for axis in range(values.ndim)])

    def order_of(self, x):
        return self.pick([None, [int(it) for it in self.random.permutation(x.ndim)]])

    def test_maps_in_any_order_and_alignment(self):
        for _ in range(30 + self.rounds):
            x = self.draw(self.pick(["u1", "i2", "f2", "f4", "f8"]), self.extents(self.random.integers(1, 4)), False)
            y = self.draw(x.dtype, self.pick([x.shape, x.shape, [self.pick([1, it]) for it in x.shape]]), False)
            order, margin = self.order_of(x), self.pick([0, 0, 1, 16])
            arrays = self.packed(x, order, margin), self.packed(y, self.pick([order, order, None]))
            code, function = self.pick([(MAXIMUM, numpy.maximum), (GREATER, numpy.greater)])
            self.same(self.gpu.apply(code, *arrays), function(x, y), f"{x.shape} {y.shape} {order} {margin}")

    def test_narrow_integers_keep_their_values_over_their_whole_range(self):
        steps = {ADD: numpy.add, SUBTRACT: numpy.subtract, MULTIPLY: numpy.multiply}
        steps |= {MAXIMUM: numpy.maximum, MINIMUM: numpy.minimum}
        for _ in range(100 + self.rounds):
            shape = self.extents(2, 5000)
            kinds = [numpy.iinfo(self.pick(["u1", "u1", "i1", "u2", "i2", "i4"])) for _ in range(3)]
            given = [self.random.integers(it.min, it.max, shape, it.dtype, True) for it in kinds]
            for x, kind in zip(given, kinds, strict=True):
                x.flat[::3] = self.random.choice([kind.min, kind.max], x.flat[::3].shape)
            x, y, z = (it.astype(object) for it in given)
            a, b, c = (self.packed(it, self.order_of(it)) for it in given)
            first, second = self.pick(list(steps)), self.pick([*steps, GREATER, WHERE])
            if first == second == MULTIPLY:
                first = self.pick([AND, XOR])
            exact = (steps | {AND: numpy.bitwise_and, XOR: numpy.bitwise_xor})[first](x, y)
            made, dtype = self.gpu.apply(first, a, b), numpy.result_type(*given)
            if second == GREATER:
                self.same(self.gpu.apply(GREATER, made, c), (exact > z).astype(bool), f"{kinds} {first}")
                continue
            if second == WHERE:
                made = self.gpu.apply(WHERE, self.gpu.apply(GREATER, c, 0), self.gpu.apply(ABS, made), c)
                exact = numpy.where(z > 0, abs(exact), z)
            else:
                made, exact = self.gpu.apply(second, made, c), steps[second](exact, z)
            if abs(exact).max() < 2**63:
                stored = exact.clip(numpy.iinfo(dtype).min, numpy.iinfo(dtype).max).astype(dtype)
                self.same(made, stored, f"{kinds} {first} {second}")

    def test_copies_that_turn_an_array_over(self):
        for _ in range(10 + self.rounds):
            x = self.draw(self.pick([*REALS, *COMPLEX]), self.extents(self.random.integers(2, 5)))
            self.same(self.packed(x, self.order_of(x)), x, str(x.shape))

    def test_reductions_of_any_length(self):
        for _ in range(20 + self.rounds):
            x = self.draw(
                self.pick(["u1", "f2", *FLOATS]),
                self.extents(self.random.integers(1, 4), self.pick([1e5, 1e5, 1e6])),
                False,
            )
            x = x + numpy.array(1e9 if x.dtype == "f8" else 0, x.dtype)
            axis, array = self.axis_of(x), self.packed(x, self.order_of(x))
            exact, wide = x.astype(exact_type(x)), {"u1": "f8", "f2": "f4"}.get(x.dtype.str[1:], x.dtype)
            code, expected = self.pick(
                [
                    (SUM, exact.sum(axis).astype("i8" if x.dtype == "u1" else wide)),
                    (MAX, x.max(axis)),
                    (ARGMIN, x.argmin(axis)),
                    (VAR, (exact - exact.take([0], axis)).var(axis).astype(wide)),
                ]
            )
            scale = {SUM: 10 * x.shape[axis] ** 0.5}.get(code, 0)
            self.same(
                self.gpu.make("reduce_axes", code, array, [axis], None), expected, f"{code} {x.shape} {axis}", 64, scale
            )

    def test_softmax_and_layer_normalisation_of_lines_of_any_length(self):
        for _ in range(10 + self.rounds // 4):
            length = self.between(2, 80_000)
            shape = [
                self.between(1, max(3e6 / length, 1) if self.random.random() < 0.15 else max(1e5 / length, 3)),
                length,
            ]
            x, dy = (self.draw(name, shape, False) for name in [self.pick(["f2", *FLOATS])] * 2)
            scale, wide, above = self.draw(x.dtype, [length], False), x.astype(exact_type(x)), dy.astype(exact_type(x))
            arrays = self.packed(x), self.packed(scale), self.packed(dy)

            def check(actual, expected, scale, x=x):
                self.same(actual, expected.astype(x.dtype), str(x.shape), 4 if x.dtype == "f2" else 64, scale)

            lowered = wide - wide.max(1, keepdims=True)
            check(
                self.gpu.run("dnn_log_softmax", arrays[0], 1),
                lowered - numpy.log(numpy.exp(lowered).sum(1, keepdims=True)),
                1,
            )
            y = self.gpu.run("dnn_softmax", arrays[0], 1)
            check(y, numpy.exp(lowered) / numpy.exp(lowered).sum(1, keepdims=True), 1e-3)
            shares = self.gpu.download(y).astype(exact_type(x))
            check(
                self.gpu.run("dnn_softmax_backward", y, 1, arrays[2]),
                (above - (above * shares).sum(1, keepdims=True)) * shares,
                1,
            )

            inverse = 1 / numpy.sqrt(wide.var(1, keepdims=True) + 1e-5)
            normal, pull = (wide - wide.mean(1, keepdims=True)) * inverse, above * scale
            check(self.gpu.run("dnn_layer_norm", arrays[0], arrays[1], arrays[1], None), normal * scale + scale, 10)
            dx, dscale, _ = self.gpu.several(3, "dnn_layer_norm_backward", *arrays, None)
            level, slope = pull.mean(1, keepdims=True), (pull * normal).mean(1, keepdims=True)
            check(dx, (pull - level - normal * slope) * inverse, float(abs(pull).max() * inverse.max()))
            check(dscale, (normal * above).sum(0), 10 * shape[0] ** 0.5)

    def test_a_variance_is_nan_with_an_infinity_anywhere_and_infinite_if_it_overflows(self):
        for length in [2, 5, 9, 33, 129, 513, 1025, self.between(2, 100_000)]:
            for place in [0, length - 1, self.random.integers(length)]:
                x = self.draw("f8", [length, 2], False)
                x[place] = numpy.inf, 1e200
                for order in [None, [1, 0]]:
                    found = self.gpu.make("reduce_axes", VAR, self.packed(x, order), [0], None)
                    self.same(found, numpy.array([numpy.nan, numpy.inf]), f"{length} {place} {order}")

    def test_terms_that_cancel_in_order_do_not_overflow_on_the_cpu(self):
        if self.device != b"cpu":
            self.skipTest("a GPU takes terms in another order")
        for code, pair, expected in [(PROD, [64.0, 1 / 64], 1.0), (SUM, [1e307, -1e307], 0.0)]:
            x = numpy.tile(pair, self.between(256, 5000))
            self.same(self.gpu.make("reduce_axes", code, self.packed(x), [0], None), expected, str(x.shape))

    def test_layer_normalisation_of_huge_values(self):
        for name, size in [("f4", 1e20), ("f4", 1e28), ("f4", 1e34), ("f8", 1e140)]:
            length = self.between(8, 2000)
            x = (size * self.random.uniform(-1, 1, [3, length])).astype(name)
            x[0] = -numpy.finfo(name).max if name == "f4" else size
            gaps = x.astype("g") - x[:, :1]
            expected = (gaps - gaps.mean(1, keepdims=True)) / numpy.sqrt(gaps.var(1, keepdims=True) + 1e-5) + 1
            ones = self.packed(numpy.ones(length, name))
            found = self.gpu.run("dnn_layer_norm", self.packed(x), ones, ones, None)
            self.same(found, expected.astype(name), f"{size} {length}", 64, 1)

    def test_a_small_system_keeps_a_tiny_entry_beside_a_huge_one(self):
        b = numpy.array([1e30, 1.2345678e-30], "f4")
        self.same(self.gpu.run("solver_solve_dense", self.packed(numpy.eye(2, dtype="f4")), self.packed(b), None), b)

    def test_cholesky_refuses_an_indefinite_matrix_that_overflows_when_scaled(self):
        for name, size in [("f4", 1e25), ("f8", 1e200)]:
            a = (numpy.eye(3) / size + size * numpy.eye(3, k=2) + size * numpy.eye(3, k=-2)).astype(name)
            with self.assertRaisesRegex(CulvertError, "symmetric|definite"):
                self.gpu.run("solver_factor_dense", self.packed(a), CHOLESKY, None)

    def assert_small(self, a, b, x, what):
        found = self.gpu.download(x)
        self.assertEqual((found.dtype, found.shape), (b.dtype, b.shape), what)
        limit = 100 * numpy.finfo(found.dtype).eps
        a, b, found = (it.astype("c16") for it in (a, b, found))
        errors = abs(b - a @ found) / (abs(a) @ abs(found) + abs(b))
        self.assertLess(errors.max(), limit, what)

    def regular(self, name, shape):
        """Its rows must be exchanged, and are in units of their own."""
        n = shape[-1]
        a = self.draw(name, shape, False) + 12 * n**0.5 * numpy.eye(n)[self.random.permutation(n)]
        return (a * 2.0 ** self.random.integers(-20, 20, [*shape[:-1], 1]) ** self.pick([0, 1])).astype(name)

    def test_systems_of_any_size_alone_and_in_stacks(self):
        for _ in range(12 + self.rounds // 2):
            name, n = self.pick([*FLOATS, *COMPLEX]), self.between(1, 300)
            stack = self.pick([[], [self.between(2, max(2, min(3000, 3e5 / n**2)))]])
            a, b = self.regular(name, [*stack, n, n]), self.draw(name, [*stack, n, self.between(1, 70)], False)
            x = self.gpu.run(
                "solver_solve_dense", self.packed(a, self.order_of(a)), self.packed(b, self.order_of(b)), None
            )
            self.assert_small(a, b, x, f"{name} {b.shape}")

    def test_factors_of_any_size_solve_and_estimate_their_condition(self):
        for _ in range(8 + self.rounds // 4):
            name, n, method = self.pick([*FLOATS, *COMPLEX]), self.between(1, 700), self.pick([CHOLESKY, LU, QR])
            a = self.draw(name, [n, n], False)
            a = (a + a.conj().T + 20 * n**0.5 * numpy.eye(n)).astype(name)
            a = a if method == CHOLESKY else a[self.random.permutation(n)]
            b = self.draw(name, [n, self.between(1, 40)], False)
            factors = self.gpu.run("solver_factor_dense", self.packed(a, self.order_of(a)), method, None)
            self.assert_small(a, b, self.gpu.run("solver_solve", factors, self.packed(b), None), f"{name} {n} {method}")
            estimate = get("factorization_reciprocal_condition", factors, result=c_double).value
            self.assertTrue(0.1 < estimate * abs(numpy.linalg.cond(a.astype("c16"), 1)) < 30, f"{name} {n} {method}")

    def test_singular_values_of_any_size_and_rank(self):
        for _ in range(5):
            name, n = self.pick([*FLOATS, *COMPLEX]), self.between(20, 200)
            rank = self.pick([n, n, n // 2])
            a = (self.draw(name, [n + 9, rank], False) @ self.draw(name, [rank, n], False)).astype(name)
            u, s, vh = (self.gpu.download(it) for it in self.gpu.several(3, "solver_svd", self.packed(a), None))
            limit = 30 * n**0.5 * numpy.finfo(name).eps
            self.assertLess(abs(s - numpy.linalg.svd(a.astype("c16"), compute_uv=False)).max(), limit * s[0])
            self.assertLess(abs(u * s @ vh - a).max(), limit * s[0])
            self.assertLess(max(abs(it @ it.conj().T - numpy.eye(n)).max() for it in (vh, u.conj().T)), limit)

    def test_sparse_matrices_from_arrays_on_the_device(self):
        for _ in range(10 + self.rounds):
            shape, count = [self.between(1, 700), self.between(1, 700)], self.between(1, 50_000) - 1
            rows, columns = (
                self.random.integers(0, it, count).astype(self.pick(["i4", "i4", "i8", "u2"])) for it in shape
            )
            values = self.random.integers(-9, 9, count).astype(self.pick([*FLOATS, *COMPLEX]))
            kind = self.pick(["coo", "csr", "sorted"])
            if kind != "coo":
                keys = rows.astype("i8") * shape[1] + columns
                order = (
                    numpy.argsort(rows, kind="stable") if kind == "csr" else numpy.unique(keys, return_index=True)[1]
                )
                rows, columns, values = rows[order], columns[order], values[order]
            row_part = rows if kind == "coo" else numpy.searchsorted(rows, numpy.arange(shape[0] + 1))

            def build(*parts, kind=kind, shape=shape):
                arrays = (self.gpu.upload(part, self.random) for part in parts)
                return self.gpu.run(
                    f"sparse_from_{'coo' if kind == 'coo' else 'csr'}_arrays", *map(c_int64, shape), *arrays, None
                )

            matrix = build(row_part, columns, values)
            for factor in (1, 3):
                expected = numpy.zeros(shape, values.dtype)
                numpy.add.at(expected, (rows, columns), factor * values)
                self.same(self.gpu.run("sparse_to_dense", matrix), expected, f"{kind} {shape} {count}")
                call("sparse_set_values", self.gpu.stream, self.gpu.upload(3 * values, self.random), matrix)
            offsets, indices, _ = (self.gpu.download(it) for it in self.gpu.several(3, "sparse_to_csr", matrix))
            keys = numpy.repeat(numpy.arange(shape[0]), numpy.diff(offsets)) * shape[1] + indices
            numpy.testing.assert_array_equal(keys, numpy.unique(rows.astype("i8") * shape[1] + columns))
            if len(values) == 0:
                continue
            bad = self.random.integers(len(values))
            is_bad = numpy.arange(len(values)) == bad
            stray = numpy.where(is_bad, shape[1], columns).astype(columns.dtype)
            self.refused(f"entry {bad} has the column index {shape[1]}", build, row_part, stray, values)
            self.refused(f"entry {bad}, .* is NaN", build, row_part, columns, numpy.where(is_bad, math.nan, values))
            if kind != "coo":
                self.refused("offsets start at 0", build, row_part + 1, columns, values)

    def test_sums_products_and_transposes_of_sparse_matrices_of_any_density(self):
        def stored(dense):
            return self.gpu.run("sparse_from_dense", self.packed(dense))

        for _ in range(8):
            name, shape = self.pick([*FLOATS, *COMPLEX]), [self.between(20, 900), self.between(20, 900)]
            share = self.pick([0.003, 0.03, 0.3, 0.9])
            a, b = (self.draw("i1", shape).astype(name) * (self.random.random(shape) < share) for _ in range(2))
            turned = self.gpu.run("sparse_transpose", stored(b))
            for matrix, expected, places in [
                (turned, b.T, b.T != 0),
                (self.gpu.run("sparse_add", scalar(2), stored(a), scalar(1), stored(b)), 2 * a + b, abs(a) + abs(b)),
                (self.gpu.run("sparse_multiply_sparse", stored(a), turned), a @ b.T, abs(a) @ abs(b).T),
            ]:
                offsets, indices, values = self.gpu.several(3, "sparse_to_csr", matrix)
                self.same(offsets, numpy.append(0, (places != 0).sum(1).cumsum()).astype("i4"), f"{shape} {share}")
                self.same(indices, places.nonzero()[1].astype("i4"), f"{shape} {share}")
                self.same(values, expected[places != 0], f"{shape} {share}")

    def test_normal_values_are_box_and_mullers_transform_of_the_generators_words(self):
        for name in FLOATS:
            count, seed = 2 * self.between(20_000, 100_000), self.between(1, 1e18)
            high, low = (philox(seed, count, 2**31 + plane) for plane in range(2))
            shares = (
                ((high << 32 | low) // 2048 + 1) * 2.0**-53 if name == "f8" else high.astype(name) * 2**-32 + 2**-33
            )
            radii, angles = (
                numpy.sqrt(-2 * numpy.log(shares[::2].astype("g"))),
                shares[1::2] * numpy.arctan(numpy.ones(1, "g")) * 8,
            )
            expected = numpy.stack([radii * numpy.sin(angles), radii * numpy.cos(angles)], 1).ravel()
            drawn, generator = (
                self.packed(numpy.zeros(count, name)),
                self.gpu.run("random_create", PHILOX, c_uint64(seed), None),
            )
            call("random_normal", self.gpu.stream, generator, c_double(0), c_double(1), drawn)
            errors = abs(self.gpu.download(drawn) - expected) / radii.repeat(2)
            self.assertLess(errors.max(), (5 if name == "f4" else 3) * numpy.finfo(name).eps, name)

    def test_a_permutation_is_the_order_of_the_generators_draws(self):
        for _ in range(6):
            count, seed = self.between(1, 300_000), c_uint64(self.between(1, 1e9))
            first, second = (self.gpu.run("random_create", PHILOX, seed, None) for _ in range(2))
            draws = self.packed(numpy.zeros(count))
            call("random_uniform", self.gpu.stream, first, draws)
            expected = numpy.argsort(self.gpu.download(draws), kind="stable")
            self.same(self.gpu.run("random_permutation", second, c_int64(count), None), expected)

    def test_integers_are_the_generators_words_times_their_range(self):
        for _ in range(6):
            count, seed = self.between(2, 2**28), c_uint64(self.between(1, 1e9))
            first, second = (self.gpu.run("random_create", PHILOX, seed, None) for _ in range(2))
            words, drawn = (self.packed(numpy.zeros(20_000, "u8")) for _ in range(2))
            call("random_bits", self.gpu.stream, first, words)
            call("random_integers", self.gpu.stream, second, scalar(0), scalar(count - 1), drawn)
            self.same(drawn, (self.gpu.download(words).astype(object) * count >> 64).astype("u8"))

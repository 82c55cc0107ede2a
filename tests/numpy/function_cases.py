"""Complex functions, several outputs, sequences, Einstein's notation, sampling, layers and the facts of types."""

import itertools
import math
from ctypes import c_double, c_int32, c_int64, c_size_t, c_uint64

import numpy
from array_cases import FUNCTIONS
from culvert_api import CODES, CORRECTION, TYPES, Scalar, call, get, handles, scalar
from drawing import ALL, COMPLEX, FLOATS, Drawing

OF_COMPLEX = """abs acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 reciprocal round sign sin sinh
    sqrt tan tanh"""
ENDPOINT, INCLUDE_INITIAL, MODE, VALUE, REPLACE = 618, 619, 630, 631, 401


class FunctionCases(Drawing):
    def test_complex_functions(self):
        for name, dtype in itertools.product(OF_COMPLEX.split(), COMPLEX):
            sizes = 10 ** self.random.uniform(-9, 1.5, (2, 400))
            x = (self.random.normal(size=400) * sizes[0] + 1j * self.random.normal(size=400) * sizes[1]).astype(dtype)
            x[::2] += self.random.choice([0, 1, -1, 1j, -1j], 200).astype(dtype)
            wide = x.astype("G")
            # NumPy's own log1p and expm1 of complex numbers lose small parts.
            expected = 2 * numpy.arctanh(wide / (wide + 2)) if name == "log1p" else getattr(numpy, name)(wide)
            if name == "log1p":
                expected = numpy.where(abs(x) < 0.5, expected, numpy.log(wide + 1))
            expected = expected.astype(x.real.dtype if name == "abs" else dtype)
            with self.subTest(name=name, type=dtype):
                self.same(self.gpu.apply(FUNCTIONS[name], self.put(x)), expected, name, 16)
        for x in self.cases(1, COMPLEX):
            power = self.draw(x.dtype, self.fitting(x.shape))
            result = self.gpu.apply(FUNCTIONS["pow"], self.put(x), self.put(power))
            self.same(result, (x.astype("G") ** power).astype(x.dtype), "pow", 200)

    def test_complex_functions_at_zeros_infinities_and_nan(self):
        parts = [0.0, -0.0, 1.0, -1.0, 0.5, -2.0, 100.0, 1e30, math.inf, -math.inf, math.nan]
        names = "abs acos acosh asin asinh atan atanh cos cosh exp log sin sinh sqrt tan tanh"
        for name, dtype in itertools.product(names.split(), COMPLEX):
            x = numpy.array([complex(*pair) for pair in itertools.product(parts, repeat=2)], dtype)
            actual = self.gpu.download(self.gpu.apply(FUNCTIONS[name], self.put(x)))
            expected = getattr(numpy, name)(x.astype("c16")).astype(actual.dtype)
            if name == "acosh":
                # NumPy gives NaN for both parts here, where the standard has a right angle.
                expected.imag[(x.real == 0) & numpy.isnan(x.imag)] = math.pi / 2
            for got, wanted in [(actual.real, expected.real), (actual.imag, expected.imag)]:
                # The standard leaves some signs open, where a part is not finite.
                is_open = ~numpy.isfinite(x) & (
                    numpy.isnan(x) | numpy.isnan(expected) | (expected == 0) | (name[-1] in "hn")
                )
                is_open &= ~(numpy.isfinite(wanted) & (wanted != 0) & ~numpy.isnan(x))
                got, wanted = (numpy.where(is_open, abs(it), it) for it in (got, wanted))
                wrong = ~numpy.isclose(got, wanted, 1e-5, 1e-37, equal_nan=True)
                wrong |= (wanted == 0) & (numpy.signbit(got) != numpy.signbit(wanted))
                with self.subTest(name=name, type=dtype):
                    self.assertFalse(wrong.any(), list(zip(x[wrong], actual[wrong], expected[wrong]))[:4])

    def test_several_outputs_read_the_earlier_values(self):
        for x in self.cases(3, [*FLOATS, *COMPLEX, "i8"], least_rank=1):
            count = self.pick([2, 2, 3, 12])
            values = [self.draw(x.dtype, x.shape, False) for _ in range(count)]
            arrays = [self.gpu.upload(it, self.random) for it in values]
            turned = self.pick([False, True])
            sources = [get("array_flip", it, []) if turned else it for it in arrays]
            seen = [numpy.flip(it) if turned else it for it in values]
            sums = [self.gpu.apply(FUNCTIONS["add"], sources[i - 1], arrays[i]) for i in range(1, count)]
            call("kernel_assign_all", self.gpu.stream, *handles([sources[-1], *sums]), *handles(arrays), None)
            for i, array in enumerate(arrays):
                self.same(array, seen[i - 1] + values[i] if i else seen[-1])
        whole, part = (
            self.gpu.upload(numpy.arange(4.0), self.random),
            self.gpu.upload(numpy.ones((), "i1"), self.random),
        )
        call(
            "kernel_assign_all",
            self.gpu.stream,
            *handles([part, get("array_index", whole, 0, c_int64(3))]),
            *handles([whole, part]),
            None,
        )
        self.same(whole, numpy.ones(4))
        self.same(part, numpy.array(3, "i1"))
        self.refused(
            "overlap",
            call,
            "kernel_assign_all",
            self.gpu.stream,
            *handles([part, part]),
            *handles([whole, whole]),
            None,
        )

    def test_a_choice_excuses_a_division_by_zero_however_long_the_expression(self):
        x, divisors = self.draw("i8", [50]), self.random.integers(-2, 3, 50)
        divisors[0] = 0
        quotients = self.gpu.apply(FUNCTIONS["floor_divide"], self.put(x), self.put(divisors))
        for _ in range(30):
            quotients = self.gpu.apply(FUNCTIONS["add"], quotients, self.put(x))
        chosen = self.gpu.apply(FUNCTIONS["where"], self.put(divisors != 0), quotients, 7)
        self.same(chosen, numpy.where(divisors != 0, x // divisors + 30 * x, 7))
        self.refused("by 0", self.gpu.download, quotients)

    def test_formulas_take_expressions_truths_and_local_names(self):
        def formula(source, **values):
            scalars = (Scalar * len(values))(*map(scalar, values.values()))
            return self.gpu.make(
                "map", source.encode(), ",".join(values).encode(), scalars, c_size_t(len(values)), None
            )

        x, mask = self.draw("i4", [9]), self.draw("b1", [9])
        negated = self.gpu.apply(FUNCTIONS["negative"], self.put(x))
        self.same(
            formula("d = x - 3; e = d * d; d == 0 ? 1 : e + d", x=negated),
            numpy.where(x == -3, 1, (x + 3) ** 2 - x - 3).astype("i4"),
        )
        self.same(self.gpu.apply(FUNCTIONS["bitwise_and"], self.put(mask), True), mask)
        self.same(formula("x * yes + no", x=self.put(x), yes=True, no=False), x)
        self.refused("already has a value", lambda: formula("x = 1; x", x=negated))
        self.refused("nothing is bound to the name d", lambda: formula("d = d + x; d", x=negated))

    def test_a_wider_target_widens_the_values_under_a_mask(self):
        third, target = (
            self.gpu.apply(FUNCTIONS["divide"], self.put(numpy.ones(2, "f4")), 3),
            self.gpu.upload(numpy.zeros(2), self.random),
        )
        call("kernel_assign_where", self.gpu.stream, self.put(numpy.array([True, False])), scalar(third), target)
        self.same(target, [1 / 3, 0])

    def test_more_ways_to_make_and_move(self):
        for x in self.cases(3, ALL, least_rank=1):
            axis, axes = self.axis_of(x), self.axes_of(x)
            shifts = [self.pick([-9, 0, 1, 4]) for _ in axes[: self.pick([1, None])] or [0]]
            expected = numpy.roll(x, shifts if axes else shifts[0], tuple(axes) or None)
            self.same(self.gpu.make("roll_axes", self.put(x), shifts, axes, None), expected)
            counts = self.random.integers(0, 4, self.pick([[x.shape[axis]], [1]]))
            self.same(
                self.gpu.make("repeat_each", self.put(x), self.put(counts), axis, None), numpy.repeat(x, counts, axis)
            )
            array, offset = self.gpu.upload(x[None], self.random), self.pick([-40, -1, 0, 2])
            self.same(
                get("array_offset_diagonal", array, c_int64(offset)), numpy.linalg.diagonal(x[None], offset=offset)
            )
            self.same(get("array_matrix_transpose", array), x[None].mT)
        for x in self.cases(2, ["i8", "f8"], least_rank=1):
            x, axis = numpy.sign(numpy.nan_to_num(x)), self.axis_of(x)
            for name in ("sum", "prod"):
                result = self.gpu.make("cum" + name, self.put(x), axis, self.gpu.options({INCLUDE_INITIAL: 1}))
                self.same(result, getattr(numpy, "cumulative_" + name)(x, axis=axis, include_initial=True))
            lines = [self.draw(x.dtype, [extent]) for extent in x.shape]
            which, by_matrix = int(self.random.integers(x.ndim)), self.pick([0, 1])
            result = self.gpu.make("meshgrid", *handles([self.put(it) for it in lines]), which, by_matrix)
            self.same(result, numpy.meshgrid(*lines, indexing="ij" if by_matrix else "xy")[which])
            dtype = numpy.dtype(self.pick(["i1", "i8", *FLOATS]))
            ends = [float(it) for it in (*self.random.integers(-99, 99, 2), self.pick([-7, -1, 1, 3]))]
            ends = [it / 8 for it in ends] if dtype.kind == "f" else ends
            self.same(
                self.gpu.make("arange_steps", CODES[dtype], *map(c_double, ends), None),
                numpy.arange(*ends).astype(dtype),
            )
            result = self.gpu.make(
                "linspace", 12, *map(c_double, ends[:2]), c_int64(x.size), self.gpu.options({ENDPOINT: 0})
            )
            self.same(result, numpy.linspace(*ends[:2], x.size, endpoint=False), ulps=4, scale=100)

    def test_padding(self):
        for x in self.cases(6, ALL, least_rank=1, least_extent=1):
            code, mode = self.pick(list(enumerate(["constant", "edge", "reflect", "symmetric", "wrap"])))
            before, after = ([self.pick([0, 1, 2, 11]) for _ in range(self.pick([1, x.ndim]))] for _ in range(2))
            options, more = ({VALUE: 1.0}, {"constant_values": 1}) if code == 0 else ({MODE: code}, {})
            widths = numpy.stack([numpy.broadcast_to(it, x.ndim) for it in (before, after)], 1)
            result = self.gpu.make("pad", self.put(x), before, after, self.gpu.options(options))
            self.same(result, numpy.pad(x, widths, mode, **more), f"{mode} {x.shape} {widths}")
        options = self.gpu.options({VALUE: 2.0**53})
        self.refused("rounded integer", self.gpu.make, "pad", self.put(numpy.arange(3)), [1], [1], options)

    def test_interpolation_convolution_and_covariance(self):
        for x in self.cases(3, FLOATS):
            points = numpy.sort(self.draw(x.dtype, [self.pick([1, 2, 40])], False))
            values = self.draw(self.pick([x.dtype, numpy.result_type(x, 1j)]), points.shape, False)
            x = numpy.where(self.random.random(x.shape) < 0.1, points[-1], x)
            expected = numpy.where(numpy.isnan(x), math.nan, numpy.interp(x, points, values)).astype(values.dtype)
            self.same(self.gpu.make("interp", *map(self.put, (x, points, values)), None), expected, ulps=8, scale=30)
        self.refused("elements 1 and 2", self.gpu.make, "interp", *[self.put(numpy.array([1.0, 3, 2]))] * 3, None)
        for x in self.cases(4, ["i4", "i8", *FLOATS, *COMPLEX], least_rank=1, least_extent=1):
            weights, (code, mode) = (
                self.draw(x.dtype, [self.pick([1, 2, 3, 6, 50])]),
                self.pick(list(enumerate(["full", "same", "valid"]))),
            )
            expected = numpy.apply_along_axis(numpy.convolve, -1, x, weights, mode)
            self.same(self.gpu.make("convolve", self.put(x), self.put(weights), code, None), expected, mode, 16, 300)
        for x in self.cases(3, ["i2", *FLOATS, *COMPLEX], least_rank=1, least_extent=1):
            x, correction = self.draw(x.dtype, [*x.shape[:-1], self.pick([2, 70])], False) + 100, self.pick([0.0, 1.0])
            matrices = x.reshape(-1, *x.shape[-2:]) if x.ndim > 1 else [x]
            expected = numpy.array(
                [numpy.cov(it, ddof=correction) for it in matrices], x.dtype if x.dtype.kind in "fc" else "f8"
            )
            result = self.gpu.make("cov", self.put(x), self.gpu.options({CORRECTION: correction}))
            self.same(result, expected.reshape(x.shape[:-1] + x.shape[-2:-1]), "cov", 32, abs(expected).max())

    def test_einstein_sums(self):
        for _ in range(10 * self.rounds):
            extents = {label: self.pick([1, 2, 3, 7, 0 if self.random.random() < 0.1 else 4]) for label in "abcDe"}
            dtype, stack = self.pick(["i8", *FLOATS, "c16"]), self.pick([None, None, [3], [2, 3]])
            terms = [
                "".join(self.random.choice(list(extents), self.random.integers(4)))
                for _ in range(self.pick([1, 2, 2, 3, 4]))
            ]
            arrays = [
                self.draw(dtype, [*(self.fitting(stack) if stack else []), *map(extents.get, it)], False)
                for it in terms
            ]
            labels = self.random.permutation(sorted(set("".join(terms))))
            dots = "..." if stack else ""
            result = self.pick(["", " -> " + dots + "".join(labels[: self.random.integers(len(labels) + 1)])])
            subscripts = ",".join(dots + it for it in terms) + result
            scale = numpy.einsum(subscripts, *map(abs, arrays)).max(initial=0)
            made = self.gpu.make("einsum", subscripts.encode(), *handles([self.put(it) for it in arrays]), None)
            self.same(made, numpy.einsum(subscripts, *arrays), subscripts, 16, scale)
        pair = handles([self.put(numpy.ones((2, 3)))] * 2)
        for subscripts, words in [
            ("ij,jk", "extent 2 for the subscript j"),
            ("ij", "not for 2"),
            ("ij,i", "2 axes"),
            ("ij,ij->k", "among"),
            ("i1,ij", "letters"),
        ]:
            self.refused(words, self.gpu.make, "einsum", subscripts.encode(), *pair, None)

    def test_more_products(self):
        for x in self.cases(3, ["i8", *FLOATS, *COMPLEX], least_rank=2):
            x, axes, error = self.draw(x.dtype, x.shape, False), self.axes_of(x)[:2], {"ulps": 16, "scale": 3000}
            other = self.draw(x.dtype, [3, *(x.shape[axis] for axis in reversed(axes))], False)
            theirs = [-1 - i for i in range(len(axes))]
            result = self.gpu.make("tensordot_axes", self.put(x), self.put(other), axes, theirs, None)
            self.same(result, numpy.tensordot(x, other, (axes, theirs)), **error)
            self.same(self.gpu.make("trace", self.put(x), c_int64(1), None), numpy.linalg.trace(x, offset=1), **error)
            line = x.ravel()[:40]
            self.same(
                self.gpu.make("outer", self.put(line), self.put(line[:3]), None), numpy.outer(line, line[:3]), **error
            )
            a, b = (self.draw(x.dtype, [*shape, 3, 2], False) for shape in (x.shape[:2], self.fitting(x.shape[:2])))
            self.same(
                self.gpu.make("cross", self.put(a), self.put(b), -2, None), numpy.linalg.cross(a, b, axis=-2), **error
            )

    def test_orders_and_choices_are_even(self):
        seed = self.gpu.run("random_create", 0, c_uint64(int(self.random.integers(2**60))), None)

        def choose(x, count, weights=None, replace=1):
            chances = None if weights is None else self.gpu.upload(numpy.array(weights), self.random)
            made = self.gpu.run(
                "random_choice",
                seed,
                self.gpu.upload(x, self.random),
                c_int64(count),
                chances,
                self.gpu.options({REPLACE: replace}),
            )
            return self.gpu.download(made)

        def expect_shares(draws, shares):
            counts, wanted = numpy.bincount(draws, minlength=len(shares)), len(draws) * numpy.array(shares)
            self.assertTrue((abs(counts - wanted) <= 5 * numpy.sqrt(wanted)).all(), (counts, wanted))

        for count in (0, 1, 100_000):
            order = self.gpu.download(self.gpu.run("random_permutation", seed, c_int64(count), None))
            numpy.testing.assert_array_equal(numpy.sort(order), numpy.arange(count))
        expect_shares(order[:10_000] // 10_000, [0.1] * 10)
        table = numpy.arange(600).reshape(3, 200)
        array = self.gpu.upload(table, self.random)
        call("random_shuffle", self.gpu.stream, seed, -1, None, array)
        shuffled = self.gpu.download(array)
        numpy.testing.assert_array_equal(shuffled[:, shuffled[0].argsort()], table)
        self.assertLess((shuffled == table).mean(), 0.1)
        expect_shares(choose(numpy.arange(7), 50_000), [1 / 7] * 7)
        expect_shares(choose(numpy.arange(5), 50_000, [0, 1e300, 0, 3e300, 0]), [0, 0.25, 0, 0.75, 0])
        self.assertEqual(sorted(choose(table.T, 200, replace=0).tolist()), table.T.tolist())
        picked = choose(numpy.arange(300_000), 2000, numpy.arange(300_000) % 3, replace=0)
        self.assertEqual(len(set(picked)), 2000)
        expect_shares(picked % 3, [0, 1 / 3, 2 / 3])
        self.refused("only 3 to choose", choose, table, 4, None, 0)
        self.refused("element -1", choose, table, 1, [1, -1, 1])
        self.refused("only 1 weights", choose, table, 2, [0, 1, 0], 0)

    def test_layer_normalisation_and_gelu(self):
        def normalised(x, scale):
            axes = tuple(range(-scale.ndim, 0))
            centred = x - x.mean(axes, keepdims=True)
            centred -= centred.mean(axes, keepdims=True)
            return centred / numpy.sqrt((centred * centred).mean(axes, keepdims=True) + 1e-5)

        def put(*arrays):
            return [self.gpu.upload(it, self.random) for it in arrays]

        for x in self.cases(2, ["f2", *FLOATS], least_rank=1, least_extent=1):
            group = [*x.shape[self.random.integers(x.ndim) :], 6]
            x, dy, way = (self.draw(x.dtype, [*x.shape, 6], False) for _ in range(3))
            x = (x + (0 if x.dtype == "f2" else 1000)).astype(x.dtype)
            scale, shift = (self.draw(x.dtype, group, False) for _ in range(2))
            normal, leading = normalised(x.astype("f8"), scale), tuple(range(x.ndim - scale.ndim))
            self.same(
                self.gpu.run("dnn_layer_norm", *put(x, scale, shift), None),
                (normal * scale + shift).astype(x.dtype),
                "",
                16,
                # A float64 mean near 1000 has no wider type for its last bits.
                1000 * abs(scale).max() if x.dtype == "f8" else 10,
            )
            dx, dscale, dshift = self.gpu.several(3, "dnn_layer_norm_backward", *put(x, scale, dy), None)
            self.same(
                dscale,
                (normal * dy).sum(leading).astype(x.dtype),
                "dscale",
                16,
                1000 * x.size**0.5 if x.dtype == "f8" else 10 * x.size**0.5,
            )
            self.same(dshift, dy.sum(leading, "f8").astype(x.dtype), "dshift", 16, x.size**0.5)
            # A step along the imaginary axis gives a derivative with no cancellation.
            terms = normalised(x + 1e-30j * way.astype("f8"), scale).imag * 1e30 * scale * dy
            slope = (self.gpu.download(dx).astype("f8") * way).sum()
            self.assertLess(
                abs(slope - terms.sum()), max(30 * float(numpy.finfo(x.dtype).eps), 1e-11) * abs(terms).sum()
            )
        gates = [
            numpy.vectorize(lambda x: math.erfc(-x / 2**0.5) / 2),
            lambda x: (1 + numpy.tanh((2 / math.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
        ]
        for (kind, gate), dtype in itertools.product(enumerate(gates, 5), FLOATS):
            x = numpy.append(self.draw(dtype, [300], False), numpy.array([0, 1e4, -1e4, math.nan], dtype))
            wide = x.astype("f8")
            self.same(self.gpu.run("dnn_activation", kind, *put(x), None), (wide * gate(wide)).astype(dtype), "", 16, 1)
            slope = ((wide + 1e-5) * gate(wide + 1e-5) - (wide - 1e-5) * gate(wide - 1e-5)) / 2e-5
            result = self.gpu.run("dnn_activation_backward", kind, *put(x, numpy.ones_like(x)), None)
            numpy.testing.assert_allclose(self.gpu.download(result), slope, 0, 2e-6)

    def test_the_facts_of_types(self):
        families = [
            "bool",
            "signed integer",
            "unsigned integer",
            "integral",
            "real floating",
            "complex floating",
            "numeric",
        ]
        for dtype, code in CODES.items():
            for family, name in enumerate(families):
                self.assertEqual(get("type_is", code, family, result=c_int32).value, numpy.isdtype(dtype, name))
            limits = [get("type_limit", code, key, result=Scalar) for key in range(4 if dtype.kind in "fc" else 2)]
            if dtype.kind in "fc":
                facts = numpy.finfo(dtype)
                self.assertEqual([it.real for it in limits], [facts.min, facts.max, facts.eps, facts.smallest_normal])
            elif dtype.kind != "b":
                self.assertEqual(
                    [limits[0].bits, limits[1].bits % 2**64], [numpy.iinfo(dtype).min, numpy.iinfo(dtype).max]
                )
            for other, other_code in CODES.items():
                rounds = dtype.kind in "iu" and dtype.itemsize == 8 and other.kind in "fc"
                self.assertEqual(
                    get("can_cast", code, other_code, result=c_int32).value, numpy.can_cast(dtype, other) and not rounds
                )
                kinds, expected = {dtype.kind, other.kind}, numpy.result_type(dtype, other)
                if kinds <= set("bfc") or (kinds <= set("biu") and expected.kind != "f"):
                    self.assertEqual(TYPES[get("result_type", code, other_code, result=c_int32).value], expected)

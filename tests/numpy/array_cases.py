"""Element-wise functions, reductions, views, searches and products."""

import itertools
import math
from ctypes import byref, c_double, c_int64, c_size_t, c_void_p

import numpy
from culvert_api import CODES, CORRECTION, KEEP_DIMS, RIGHT, TYPE, CulvertError, call, get, scalar
from drawing import ALL, COMPLEX, FLOATS, INTEGERS, REALS, Drawing

# Culvert gives these a float64 for any integer, where NumPy gives the smallest float that holds it.
TRANSCENDENTAL = """acos acosh asin asinh atan atan2 atanh cbrt copysign cos cosh divide erf erfc exp exp2 expm1 hypot log
    log10 log1p log2 logaddexp reciprocal sin sinh sqrt tan tanh"""
DOMAINS = {
    **dict.fromkeys(TRANSCENDENTAL.split(), REALS),
    **dict.fromkeys(["ceil", "floor", "round", "trunc", "sign", "floor_divide", "fmod", "remainder"], REALS),
    **dict.fromkeys(["greater", "greater_equal", "less", "less_equal", "maximum", "minimum", "clip"], REALS),
    **dict.fromkeys(["abs", "add", "conj", "imag", "multiply", "negative", "positive", "real"], REALS + COMPLEX),
    **dict.fromkeys(["square", "subtract"], REALS + COMPLEX),
    **dict.fromkeys(["equal", "not_equal", "isfinite", "isinf", "isnan", "where"], ALL),
    **dict.fromkeys(["logical_and", "logical_not", "logical_or", "logical_xor"], ALL),
    **dict.fromkeys(["bitwise_and", "bitwise_invert", "bitwise_or", "bitwise_xor"], (*INTEGERS, "b1")),
    **dict.fromkeys(["bitwise_left_shift", "bitwise_right_shift"], INTEGERS),
    **dict.fromkeys(["nextafter", "pow"], FLOATS),
    "signbit": REALS,
}
FUNCTIONS = {name: code for code, name in enumerate(sorted(DOMAINS))}
REDUCTIONS = """sum mean min max argmin argmax prod var std all any count_nonzero nansum nanmean nanmin nanmax"""
SATURATING = {"abs", "add", "multiply", "negative", "square", "subtract", "floor_divide"}


def reference(name):
    if name in ("erf", "erfc"):
        return lambda x: numpy.vectorize(getattr(math, name), otypes=["f8"])(x).astype(x.dtype)
    return getattr(numpy, name)


def arity(name):
    return 3 if name in ("clip", "where") else getattr(reference(name), "nin", 1)


def exactly(name, operands):
    """Integer arithmetic saturates, where NumPy's wraps around."""
    limits = numpy.iinfo(operands[0].dtype)
    result = numpy.array(reference(name)(*(it.astype(object) for it in operands)), object)
    if limits.bits == 64:
        return numpy.array(result % 2**64, "u8").astype(limits.dtype)
    return numpy.array(numpy.clip(result, limits.min, limits.max), limits.dtype)


class ArrayCases(Drawing):
    def test_element_functions(self):
        for name, types in DOMAINS.items():
            for x in self.cases(1, types):
                operands = [x, *(self.draw(x.dtype, self.fitting(x.shape)) for _ in range(arity(name) - 1))]
                with self.subTest(name=name, type=x.dtype):
                    self.element_function(name, operands)

    def element_function(self, name, operands):
        kind = operands[0].dtype.kind
        if "shift" in name:
            operands[1] = numpy.array(operands[1] % 7)
        elif name in ("floor_divide", "fmod", "remainder") and kind != "f":
            operands[1][operands[1] == 0] = 3
        elif name == "where":
            operands[0] = self.draw("b1", operands[0].shape)
        if kind in "iu" and name in SATURATING:
            expected = exactly(name, operands)
        elif kind in "iu" and name in TRANSCENDENTAL.split():
            expected = reference(name)(*(it.astype("f8") for it in operands))
        else:
            expected = reference(name)(*operands)
        if name == "floor_divide" and kind == "f":
            # The standard keeps an infinite dividend, where NumPy gives NaN.
            expected = numpy.where(numpy.isinf(operands[0]), operands[0] / operands[1], expected)
        result = self.gpu.apply(FUNCTIONS[name], *map(self.put, operands))
        rounds = name in TRANSCENDENTAL.split() or name == "pow" or kind == "c"
        scale = {"logaddexp": 4, "multiply": 30, "square": 30}.get(name, 0)
        actual = self.same(result, expected, name, 8 if rounds else 0, scale)
        # The standard leaves the sign of a zero open for these.
        if actual.dtype.kind == "f" and name not in ("clip", "maximum", "minimum", "sign", "logaddexp", "nextafter"):
            zeros = numpy.asarray(expected == 0) & (actual == 0)
            numpy.testing.assert_array_equal(numpy.signbit(actual)[zeros], numpy.signbit(expected)[zeros], name)

    def test_reductions(self):
        for code, name in enumerate(REDUCTIONS.split()):
            has_order = name.endswith(("min", "max"))
            for x in self.cases(2, [*REALS, "b1"] if has_order else ALL, least_extent=int(has_order)):
                axes, keeps = self.axes_of(x)[: 1 if "arg" in name else None], self.pick([False, True])
                with self.subTest(name=name, type=x.dtype, shape=x.shape, axes=axes):
                    self.reduction(code, name, x, axes, keeps)

    def test_long_narrow_matrices(self):
        for width in (2, 3, 8, 17, 32, 33, 64, 200):
            x = self.random.integers(-9, 10, (2**20 // width + self.pick([1, 77]), width)).astype(self.pick(FLOATS))
            array = self.put(x)
            for axis, name in itertools.product((0, 1), ("sum", "min", "argmax")):
                result = self.gpu.make("reduce_axes", REDUCTIONS.split().index(name), array, [axis], None)
                self.same(result, getattr(x, name)(axis), f"{name} {x.shape} {axis}")
            left, right = (self.random.integers(-1, 2, extent).astype(x.dtype) for extent in x.shape)
            self.same(self.gpu.make("matmul", array, self.put(right), None), x @ right)
            self.same(self.gpu.make("matmul", self.put(left), array, None), left @ x)

    def test_a_wider_result_widens_a_sum(self):
        x = (self.random.normal(size=(40, 7)) + 1000).astype("f4")
        for name, axis in itertools.product(("sum", "mean"), (0, 1)):
            options = self.gpu.options({TYPE: CODES[numpy.dtype("f8")]})
            result = self.gpu.make("reduce_axes", REDUCTIONS.split().index(name), self.put(x), [axis], options)
            self.same(result, getattr(x.astype("f8"), name)(axis), name, 8)

    def reduction(self, code, name, x, axes, keeps):
        kind = x.dtype.kind
        if name == "prod" and kind in "fc":
            x = numpy.where(numpy.isfinite(x) & (x != 0), x / abs(x), x).astype(x.dtype)
        options, more = {KEEP_DIMS: keeps}, {}
        if name in ("var", "std") and min(x.shape, default=1) > 1:
            options[CORRECTION] = more["ddof"] = 1.0
        adds = not name.endswith(("min", "max", "all", "any", "nonzero"))
        # NumPy adds in order along most axes, so the reference needs more precision than the result.
        whole = "u8" if x.dtype == "u8" else "i8"
        is_whole = kind in "biu" and name.endswith(("sum", "prod"))
        wide = x.astype(whole if is_whole else "G" if kind == "c" else "g") if adds else x
        axis = (axes[0] if "arg" in name else tuple(axes)) if axes else None
        expected = numpy.asarray(getattr(numpy, name)(wide, axis=axis, keepdims=keeps, **more))
        if adds and not is_whole:
            real, pair = ("f4", "c8") if x.dtype in ("f2", "f4", "c8") else ("f8", "c16")
            expected = expected.astype(pair if expected.dtype.kind == "c" else real)
        terms = x.size // max(expected.size, 1)
        result = self.gpu.make("reduce_axes", code, self.put(x), axes, self.gpu.options(options))
        ulps = 64 + (4 * terms if name == "prod" else 0)
        self.same(result, expected, name, ulps if adds else 0, 10 * (terms**0.5 if "sum" in name else 1))

    def test_quantiles(self):
        for x in self.cases(5, INTEGERS + FLOATS, least_extent=1):
            x = numpy.where(numpy.isinf(x), 1, x).astype(x.dtype)
            axes, q = self.axes_of(x), self.pick([0.0, 0.5, 1.0, self.random.random()])
            dtype = x.dtype if x.dtype.kind == "f" else "f8"
            expected = numpy.quantile(x.astype("f8"), q, tuple(axes) or None).astype(dtype)
            self.same(self.gpu.make("quantile", self.put(x), c_double(q), axes, None), expected, ulps=8, scale=100)
            expected = numpy.median(x.astype("f8"), tuple(axes) or None, keepdims=True).astype(dtype)
            result = self.gpu.make("median", self.put(x), axes, self.gpu.options({KEEP_DIMS: 1}))
            self.same(result, expected, ulps=8, scale=100)

    def test_counts(self):
        for x in self.cases(4, INTEGERS):
            x, weights, least = numpy.array(abs(x)), self.draw("f8", x.shape, False), self.pick([0, 5, 200])
            flat = x.ravel().astype("i8")
            self.same(
                self.gpu.make("bincount", self.put(x), None, c_int64(least), None), numpy.bincount(flat, None, least)
            )
            result = self.gpu.make("bincount", self.put(x), self.put(weights), c_int64(least), None)
            self.same(result, numpy.bincount(flat, weights.ravel(), least).astype("f8"), ulps=16, scale=100)
        for x in self.cases(4, REALS):
            bins, low, high = self.pick([1, 4, 7, 100]), self.pick([-1.5, -50.0, 0.0]), self.pick([1.0, 2.5, 50.0])
            result = self.gpu.make("histogram", self.put(x), c_int64(bins), c_double(low), c_double(high), None)
            edges = numpy.linspace(low, high, bins + 1).astype(x.dtype if x.dtype.kind == "f" else "f8")
            self.same(result, numpy.histogram(x[~numpy.isnan(x)].astype("f8"), edges.astype("f8"))[0])
        for dtype in ("f2", *FLOATS):
            ends = self.put(numpy.array([0.1, 0.3, 0.7], dtype))
            self.same(self.gpu.make("histogram", ends, c_int64(2), c_double(0.1), c_double(0.3), None), [1, 1])

    def test_searching(self):
        for x in self.cases(4, REALS):
            known, right = numpy.sort(self.draw(x.dtype, [self.pick([0, 1, 9, 300])])), self.pick([False, True])
            result = self.gpu.make("searchsorted", self.put(known), self.put(x), self.gpu.options({RIGHT: right}))
            self.same(result, numpy.searchsorted(known, x, "right" if right else "left"))
            members = self.random.permutation(known)
            self.same(self.gpu.make("isin", self.put(x), self.put(members), None), numpy.isin(x, members))
        for x in self.cases(4, ALL, least_rank=1):
            self.same(self.gpu.make("nonzero", self.put(x), None), numpy.stack(numpy.nonzero(x)))

    def test_integers_are_searched_for_exactly_among_floats(self):
        for name in ("i8", "u8") * self.rounds:
            near = self.pick([2**53, 2**60, numpy.iinfo(name).max - 3])
            whole = numpy.sort(numpy.array([near + int(it) for it in self.random.integers(-3, 4, 9)], name))
            real = whole.astype(self.pick(FLOATS))
            for known, wanted in [(whole, real), (real, whole)]:
                places = [sum(it < value for it in known.tolist()) for value in wanted.tolist()]
                self.same(self.gpu.make("searchsorted", self.put(known), self.put(wanted), None), places)
                found = [value in known.tolist() for value in wanted.tolist()]
                self.same(self.gpu.make("isin", self.put(wanted), self.put(known), None), found)

    def test_sets(self):
        for x in self.cases(5, ALL):
            x = numpy.array(numpy.round(x)) if x.dtype.kind == "c" else x
            results = [c_void_p() for _ in range(4)]
            call("kernel_unique_all", self.gpu.stream, self.put(x), None, *map(byref, results))
            expected = numpy.unique(x, True, True, True, equal_nan=False)
            for result, wanted in zip(results, expected):
                self.same(result, wanted)
            self.same(self.gpu.make("unique_values", self.put(x), None), expected[0])
            for name, part in [("counts", 3), ("inverse", 2)]:
                values, more = self.gpu.several(2, "kernel_unique_" + name, self.put(x), None)
                self.same(values, expected[0])
                self.same(more, expected[part])

    def test_sorting_and_indexing(self):
        for x in self.cases(4, [*REALS, "b1"], least_rank=1):
            axis = self.axis_of(x)
            order = numpy.argsort(x, axis, kind="stable")
            self.same(self.gpu.make("sort", self.put(x), axis, None), numpy.sort(x, axis))
            self.same(self.gpu.make("argsort", self.put(x), axis, None), order)
            order -= x.shape[axis] * self.random.integers(2, size=order.shape)
            result = self.gpu.make("take_along_axis", self.put(x), self.put(order), axis, None)
            self.same(result, numpy.take_along_axis(x, order, axis))
            mask = self.draw("b1", x.shape[: self.random.integers(1, x.ndim + 1)])
            self.same(self.gpu.make("select", self.put(x), self.put(mask), None), x[mask])

    def test_views(self):
        for x in self.cases(8, ALL, least_rank=1):
            array, axis, other = self.gpu.upload(x, self.random), self.axis_of(x), self.axis_of(x)
            axes = self.axes_of(x)
            self.same(get("array_flip", array, axes), numpy.flip(x, tuple(axes) or None))
            self.same(get("array_squeeze", array, []), numpy.squeeze(x))
            self.same(get("array_expand_dims", array, axis), numpy.expand_dims(x, axis))
            self.same(get("array_moveaxis", array, axis, other), numpy.moveaxis(x, axis, other))
            parts = [self.subscript(extent) for extent in x.shape[: self.random.integers(x.ndim + 1)]]
            ranges = [(it.start, it.stop, it.step) if isinstance(it, slice) else (it, None, 0) for it in parts]
            flat = [-(2**63) if number is None else number for numbers in ranges for number in numbers]
            self.same(get("array_subscript", array, flat), x[tuple(parts)], f"{x.shape} {parts}")

    def subscript(self, extent):
        start, stop = (int(it) for it in self.random.integers(-extent, extent, 2)) if extent else (None, None)
        if extent and self.random.random() < 0.3:
            return start
        return slice(self.pick([start, None]), self.pick([stop, None]), self.pick([1, 1, 2, -1, -3]))

    def test_joining_and_repeating(self):
        for x in self.cases(4, ALL, least_rank=1):
            axis, count, shift = self.axis_of(x), self.pick([0, 1, 3]), self.pick([-40, -1, 0, 2, 7])
            longer = [self.pick([0, 2]) if at == axis % x.ndim else extent for at, extent in enumerate(x.shape)]
            for name, parts in [("concat", [x, self.draw(x.dtype, longer), x]), ("stack", [x, x[::-1]])]:
                handles = (c_void_p * len(parts))(*map(self.put, parts))
                self.same(
                    self.gpu.make(name, handles, c_size_t(len(parts)), axis, None), getattr(numpy, name)(parts, axis)
                )
            self.same(self.gpu.make("roll", self.put(x), c_int64(shift), axis, None), numpy.roll(x, shift, axis))
            self.same(self.gpu.make("repeat", self.put(x), c_int64(count), axis, None), numpy.repeat(x, count, axis))
            times = [self.pick([1, 2, 2, 0]) for _ in range(self.random.integers(4))]
            self.same(self.gpu.make("tile", self.put(x), times, None), numpy.tile(x, times))
            part = self.draw(x.dtype, self.fitting(x.shape))
            self.same(self.gpu.make("broadcast_to", self.put(part), x.shape), numpy.broadcast_to(part, x.shape))
            if x.shape[axis]:
                length = int(self.random.integers(1, x.shape[axis] + 1))
                expected = numpy.lib.stride_tricks.sliding_window_view(x, length, axis)
                self.same(self.gpu.make("sliding_windows", self.put(x), c_int64(length), axis), expected)

    def test_creation(self):
        for x in self.cases(3, ALL, least_rank=2):
            diagonal, (rows, columns) = self.pick([-9, -1, 0, 0, 2]), x.shape[-2:]
            for name in ("tril", "triu"):
                self.same(self.gpu.make(name, self.put(x), c_int64(diagonal), None), getattr(numpy, name)(x, diagonal))
            result = self.gpu.make("eye", CODES[x.dtype], c_int64(rows), c_int64(columns), c_int64(diagonal), None)
            self.same(result, numpy.eye(rows, columns, diagonal, x.dtype))
            (start, stop), dtype = self.random.normal(size=2), numpy.dtype(self.pick(FLOATS))
            result = self.gpu.make("linspace", CODES[dtype], c_double(start), c_double(stop), c_int64(rows), None)
            self.same(result, numpy.linspace(start, stop, rows, dtype=dtype), ulps=4, scale=4)

    def test_products(self):
        for shaped in self.cases(5, ["i4", "i8", "f2", *FLOATS, *COMPLEX], least_rank=1):
            x, inner = self.draw(shaped.dtype, shaped.shape, False), shaped.shape[-1]
            matrices = [*self.fitting(x.shape[:-2]), inner, self.pick([0, 1, 4, 17])]
            other = self.draw(x.dtype, self.pick([[inner], matrices]), False)
            error = {"ulps": 4 if x.dtype == "f2" else 16, "scale": 10 * inner}
            self.same(self.gpu.make("matmul", self.put(x), self.put(other), None), x @ other, f"{x.shape}", **error)
            count = int(self.random.integers(min(x.ndim, 2) + 1))
            other = self.draw(x.dtype, [*x.shape[x.ndim - count :], 3], False)
            result = self.gpu.make("tensordot", self.put(x), self.put(other), count, None)
            self.same(result, numpy.tensordot(x, other, count), "tensordot", error["ulps"], 10 * other.size)
            other = self.draw(x.dtype, [*self.fitting(x.shape[:-1]), inner], False)
            result = self.gpu.make("vecdot", self.put(x), self.put(other), -1, None)
            self.same(result, numpy.vecdot(x, other), "vecdot", **error)

    def test_assignment(self):
        for x in self.cases(5, ALL, least_rank=1):
            array = self.gpu.upload(x, self.random)
            mask, values = self.draw("b1", self.fitting(x.shape)), self.draw(x.dtype, self.fitting(x.shape))
            call("kernel_assign_where", self.gpu.stream, self.put(mask), scalar(self.put(values)), array)
            x = self.same(array, numpy.where(mask, values, x))
            backwards = self.gpu.apply(FUNCTIONS["positive"], get("array_flip", array, []))
            call("kernel_assign", self.gpu.stream, scalar(backwards), array)
            x = self.same(array, numpy.flip(x))
            call("kernel_assign_where", self.gpu.stream, self.put(mask), scalar(1), array)
            self.same(array, numpy.where(mask, x.dtype.type(1), x))

    def test_an_expression_of_any_length_has_the_values_of_its_steps(self):
        for x in self.cases(1, ["f8", "i8"]):
            expected, expression = x, self.put(x)
            for _ in range(self.pick([20, 40, 250])):
                name = self.pick(["add", "subtract", "maximum", "minimum"])
                other = self.pick(
                    [int(self.random.integers(-999, 999)), self.draw(x.dtype, self.fitting(x.shape), False)]
                )
                expected = getattr(numpy, name)(expected, other)
                expression = self.gpu.apply(
                    FUNCTIONS[name], expression, other if isinstance(other, int) else self.put(other)
                )
            self.same(expression, expected)

    def test_mistakes_give_their_values(self):
        x, y = self.put(numpy.ones((2, 3))), self.put(numpy.ones(4))
        array = self.gpu.make("evaluate", x)
        signed, unsigned = self.put(numpy.array([-1], "i1")), self.put(numpy.array([5], "u8"))
        for attempt, words in [
            (lambda: self.gpu.apply(FUNCTIONS["add"], x, y), "4 and 2×3"),
            (lambda: self.gpu.make("reduce_axes", 0, x, [-3], None), "-3"),
            (lambda: self.gpu.make("reduce_axes", 0, x, [1, -1], None), "axis 1 is given twice"),
            (lambda: self.gpu.make("matmul", x, y, None), "2×3 but other is 4"),
            (lambda: self.gpu.make("select", x, self.put(numpy.ones(3, bool)), None), "shape 3 but x has shape 2×3"),
            (lambda: self.gpu.make("take_along_axis", y, self.put(numpy.array([4])), 0, None), "index 4"),
            (lambda: self.gpu.make("bincount", self.put(numpy.array([3, -2])), None, c_int64(0), None), "-2"),
            (lambda: get("array_subscript", array, [0, 3, 1]), "bound 3 .* 2×3"),
            (lambda: self.gpu.make("matmul", signed, unsigned, None), "int8 and uint64"),
            (
                lambda: self.gpu.make("concat", (c_void_p * 2)(signed, unsigned), c_size_t(2), 0, None),
                "int8 and uint64",
            ),
            (lambda: call("kernel_assign", self.gpu.stream, scalar(2.5), self.gpu.make("evaluate", signed)), "2.5"),
            (lambda: get("array_squeeze", array, [0]), "axis 0 .* 2×3"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(CulvertError, words):
                attempt()

"""Fourier transforms."""

from ctypes import c_double, c_int64

import numpy
from culvert_api import CODES, call, get
from drawing import ALL, FLOATS, REALS, Drawing

NORM, LENGTHS = 800, 801
NORMS = ["backward", "ortho", "forward"]


class FourierCases(Drawing):
    def transformed(self, result, x, name, **arguments):
        """The error is judged against the whole result, as it is for any fast transform."""
        expected = getattr(numpy.fft, name)(x.astype("c16" if x.dtype.kind == "c" else "f8"), **arguments)
        if x.size == 0:
            expected[...] = 0  # NumPy's irfft leaves its result unwritten.
        real, pair = ("f4", "c8") if x.dtype in ("f2", "f4", "c8") else ("f8", "c16")
        size = numpy.sqrt((abs(expected) ** 2).mean()) + abs(expected).max() / 32 if expected.size else 0
        self.same(
            result,
            expected.astype(pair if expected.dtype.kind == "c" else real),
            f"{name} {x.shape} {arguments}",
            32,
            size,
        )

    def test_transforms_along_an_axis(self):
        for name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
            for x in self.cases(2, REALS if name in ("rfft", "ihfft") else ALL, least_rank=1):
                x, axis, norm = self.draw(x.dtype, x.shape, False), self.axis_of(x), self.pick([0, 1, 2])
                length = self.pick([None if x.shape[axis] > 1 else 4, self.pick([1, 2, 7, 12, 17, 26, 64, 101, 300])])
                result = self.gpu.run(
                    "fft_" + name, self.put(x), c_int64(length or -1), axis, self.gpu.options({NORM: norm})
                )
                self.transformed(result, x, name, n=length, axis=axis, norm=NORMS[norm])

    def test_transforms_of_any_length(self):
        drawn = [int(2 ** self.random.uniform(1, 17)) for _ in range(self.rounds)]
        for length in [*range(1, 2 * self.rounds), *drawn, 2 * 3 * 5 * 7 * 11 * 13, 2**18, 65537]:
            name = self.pick(["fft", "ifft", "rfft", "irfft"])
            dtype = self.pick(FLOATS if name == "rfft" else ["c8", "c16"])
            x = self.draw(dtype, [self.pick([1, 2]), length, self.pick([1, 1, 9 if length < 20_000 else 2])], False)
            self.transformed(
                self.gpu.run("fft_" + name, self.put(x), c_int64(length), 1, None), x, name, n=length, axis=1
            )

    def test_transforms_over_several_axes(self):
        for name in ("fftn", "ifftn", "rfftn", "irfftn"):
            for x in self.cases(3, REALS if name == "rfftn" else ALL, least_rank=1, least_extent=2):
                x = self.draw(x.dtype, [max(it, 2) for it in x.shape] + self.pick([[], [], [2, 3]]), False)
                axes, norm = self.axes_of(x), self.pick([0, 1, 2])
                lengths = self.pick([[], [self.pick([1, 2, 5, 6]) for _ in axes or range(x.ndim)]])
                options = self.gpu.options({NORM: norm, LENGTHS: lengths} if lengths else {NORM: norm})
                result = self.gpu.run("fft_" + name, self.put(x), axes, options)
                self.transformed(result, x, name, s=lengths or None, axes=axes or range(x.ndim), norm=NORMS[norm])

    def test_a_packed_input_is_left_as_it_is_at_any_offset(self):
        for name, dtype, start in [("rfft", "f4", 1), ("rfft", "f8", 0), ("irfft", "c8", 0), ("fft", "c16", 1)]:
            x = self.draw(dtype, [1001], False)
            whole = self.gpu.make("evaluate", self.put(x))
            part = get("array_subscript", whole, [start, start + 1000, 1])
            self.transformed(self.gpu.run("fft_" + name, part, c_int64(-1), 0, None), x[start : start + 1000], name)
            self.same(whole, x)

    def test_a_recorded_transform_outlives_many_other_plans(self):
        x = self.draw("c8", [3, 202], False)
        array = self.gpu.make("evaluate", self.put(x))
        call("graph_begin", self.gpu.stream, None)
        result = self.gpu.run("fft_fft", array, c_int64(-1), -1, None)
        graph = self.gpu.run("graph_end")
        for length in range(2, 40):
            self.gpu.run("fft_fft", array, c_int64(length), -1, None)
        call("graph_replay", self.gpu.stream, graph)
        self.transformed(result, x, "fft")

    def test_frequencies_and_shifts(self):
        for x in self.cases(2, ALL, least_rank=1):
            axes, dtype, length = self.axes_of(x), numpy.dtype(self.pick(FLOATS)), x.size + 1
            for name in ("fftshift", "ifftshift"):
                self.same(
                    self.gpu.run("fft_" + name, self.put(x), axes, None), getattr(numpy.fft, name)(x, axes or None)
                )
            for name in ("fftfreq", "rfftfreq"):
                result = self.gpu.run("fft_" + name, CODES[dtype], c_int64(length), c_double(0.3), None)
                self.same(result, getattr(numpy.fft, name)(length, 0.3).astype(dtype), ulps=4)

    def test_a_wrong_transform_gives_its_values(self):
        x = self.put(numpy.ones((1, 3), "c8"))
        self.refused("takes real numbers", self.gpu.run, "fft_rfft", x, c_int64(-1), 0, None)
        self.refused("axis 0 .* 1×3 would have the length 0", self.gpu.run, "fft_irfft", x, c_int64(-1), 0, None)
        self.refused("no axis 2", self.gpu.run, "fft_fft", x, c_int64(-1), 2, None)
        self.refused("axis 1 is given twice", self.gpu.run, "fft_fftn", x, [1, -1], None)

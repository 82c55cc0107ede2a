"""Draws arrays from a seed, and compares results with NumPy's. CULVERT_SEED draws other cases."""

import math
import os
import unittest
import warnings
import zlib

import numpy
from culvert_api import Context, CulvertError

SEED = int(os.environ.get("CULVERT_SEED", "1"))
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
FLOATS = ["f4", "f8"]
REALS = [*INTEGERS, "f2", *FLOATS]
COMPLEX = ["c8", "c16"]
ALL = [*REALS, *COMPLEX, "b1"]
SPECIALS = [0.0, -0.0, math.inf, -math.inf, math.nan, 0.5, -1.5, 2.5, 1.0, -1.0]
POSITIVE = 56


class Drawing(unittest.TestCase):
    device = b"cpu"
    rounds = 20

    def setUp(self):
        self.gpu = Context(self.device)
        self.addCleanup(self.gpu.close)
        self.random = numpy.random.default_rng([SEED, zlib.crc32(self._testMethodName.encode())])
        warnings.simplefilter("ignore", RuntimeWarning)

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def cases(self, count, types, least_rank=0, least_extent=0):
        for _ in range(count * self.rounds):
            extents = [least_extent, 1, 2, 3, 3, 5, 8, 33]
            shape = [self.pick(extents) for _ in range(self.random.integers(least_rank, 5))]
            yield self.draw(self.pick(types), shape)

    def draw(self, name, shape, specials=True):
        dtype = numpy.dtype(name)
        if dtype.kind in "biu":
            low, high = (0, 2) if dtype.kind == "b" else (-100 if dtype.kind == "i" else 0, 100)
            return numpy.array(self.random.integers(low, high, shape), dtype)
        values = self.random.normal(size=shape) * 3
        if dtype.kind == "c":
            return numpy.array(values + 1j * self.random.normal(size=shape), dtype)
        share = self.pick([0, 0.02, 0.4]) if specials else 0
        return numpy.where(self.random.random(shape) < share, self.random.choice(SPECIALS, shape), values).astype(dtype)

    def fitting(self, shape):
        """A shape that repeats over the given one."""
        return [self.pick([1, extent, extent]) for extent in shape[self.random.integers(len(shape) + 1) :]]

    def axis_of(self, x):
        return int(self.random.integers(-x.ndim, x.ndim))

    def axes_of(self, x):
        axes = self.random.permutation(x.ndim)[: self.random.integers(x.ndim + 1)]
        return [int(axis - self.pick([0, x.ndim])) for axis in axes]

    def put(self, values):
        """Half are expressions."""
        array = self.gpu.upload(values, self.random)
        return self.gpu.apply(POSITIVE, array) if self.random.random() < 0.5 else array

    def same(self, actual, expected, what="", ulps=0, scale=0):
        """`scale` is the size of the terms, where they may cancel."""
        actual, expected = self.gpu.download(actual), numpy.asarray(expected)
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape), what)
        if ulps and expected.dtype.kind in "fc":
            facts = numpy.finfo(expected.dtype)
            tolerance = ulps * float(facts.eps)
            numpy.testing.assert_allclose(
                actual, expected, tolerance, tolerance * scale + float(facts.tiny), err_msg=what
            )
        else:
            numpy.testing.assert_array_equal(actual, expected, what)
        return actual

    def refused(self, words, attempt, *arguments):
        with self.assertRaisesRegex(CulvertError, words):
            attempt(*arguments)

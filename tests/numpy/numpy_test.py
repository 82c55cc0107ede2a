"""Compares array programming with NumPy, over drawn types, shapes, views and special values.

Usage: numpy_test.py LIBRARY [TESTS]
"""

import os
import unittest

import array_cases
import file_cases
import fourier_cases
import function_cases
import linalg_cases
import size_cases
from culvert_api import has_device


class OnCpu(
    array_cases.ArrayCases,
    function_cases.FunctionCases,
    linalg_cases.LinalgCases,
    fourier_cases.FourierCases,
    file_cases.FileCases,
    size_cases.SizeCases,
):
    pass


@unittest.skipUnless(has_device(b"cuda:0") or "cuda" in os.environ.get("CULVERT_REQUIRE", ""), "needs a GPU")
class OnCuda(OnCpu):
    """Most cases compile a kernel, so it has fewer."""

    device = b"cuda:0"
    rounds = 3


if __name__ == "__main__":
    unittest.main()

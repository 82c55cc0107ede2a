"""Looks for each name of the Python array API standard, 2025.12, in the listings of api/ and in docs/numpy.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STANDARD = """
    arange asarray empty empty_like eye from_dlpack full full_like linspace meshgrid ones ones_like tril triu zeros zeros_like
    astype can_cast finfo iinfo isdtype result_type
    abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_left_shift bitwise_invert bitwise_or
    bitwise_right_shift bitwise_xor ceil clip conj copysign cos cosh divide equal exp expm1 floor floor_divide greater
    greater_equal hypot imag isfinite isinf isnan less less_equal log log1p log2 log10 logaddexp logical_and logical_not
    logical_or logical_xor maximum minimum multiply negative nextafter not_equal positive pow real reciprocal remainder round
    sign signbit sin sinh square sqrt subtract tan tanh trunc
    take take_along_axis matmul matrix_transpose tensordot vecdot
    broadcast_arrays broadcast_shapes broadcast_to concat expand_dims flip moveaxis permute_dims repeat reshape roll squeeze
    stack tile unstack
    argmax argmin count_nonzero nonzero searchsorted where isin unique_all unique_counts unique_inverse unique_values
    argsort sort cumulative_prod cumulative_sum max mean min prod std sum var all any diff
    cholesky cross det diagonal eig eigh eigvalsh eigvals inv matrix_norm matrix_power matrix_rank outer pinv qr slogdet
    solve svd svdvals trace vector_norm
    fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftfreq rfftfreq fftshift ifftshift
"""
# Where Culvert has a name of its own.
OWN = {
    "asarray": "upload",
    "astype": "cast",
    "cholesky": "cholesky_factor",
    "cumulative_prod": "cumprod",
    "cumulative_sum": "cumsum",
    "det": "determinants",
    "eigvals": "eig_values",
    "eigvalsh": "eigh_values",
    "empty": "allocate",
    "finfo": "epsilon",
    "iinfo": "max",
    "inv": "inverse",
    "isdtype": "is",
    "permute_dims": "transpose",
    "qr": "qr_factors",
    "slogdet": "log_determinants",
    "svdvals": "svd_values",
}
# C takes shapes and types apart, and makes one array at a time.
OWN_IN_C = {
    **dict.fromkeys(["empty", "empty_like"], "array_create"),
    **dict.fromkeys(["full", "full_like", "ones", "ones_like", "zeros", "zeros_like"], "array_fill"),
    **dict.fromkeys(["finfo", "iinfo"], "type_limit"),
    "broadcast_arrays": "broadcast_to",
    "isdtype": "type_is",
    "unstack": "array_index",
}
OWNERS = "ArrayOperand|DeviceArray|DeviceStream|ArrayMath|Solver|Fourier|Interop|ElementType"


class Standard(unittest.TestCase):
    def lacking(self, file, pattern):
        text = (ROOT / file).read_text(encoding="utf-8")
        return [name for name in STANDARD.split() if not re.search(pattern(name), text, re.MULTILINE)]

    def test_java_and_csharp_have_every_name(self):
        for file, first in [("api/java.txt", str.lower), ("api/csharp.txt", str.upper)]:

            def method(name, first=first):
                spelled = "".join(word.capitalize() for word in OWN.get(name, name).split("_"))
                return rf"^\w+\.({OWNERS})[^:]*: .* {first(spelled[0])}{spelled[1:]}[(<]"

            self.assertEqual(self.lacking(file, method), [], file)

    def test_c_has_every_name(self):
        def function_or_value(name):
            own = (OWN | OWN_IN_C).get(name, name)
            return rf": culvert_((array|kernel|solver|fft)_)?{own}: |CULVERT_(FUNCTION|REDUCTION)_{own.upper()} = "

        self.assertEqual(self.lacking("api/c.txt", function_or_value), [])

    def test_the_manual_has_a_row_for_every_name(self):
        self.assertEqual(self.lacking("docs/numpy.md", lambda name: rf"^\| [^|]*`{name}`[^|]*\| (?!None)\S"), [])


if __name__ == "__main__":
    unittest.main()

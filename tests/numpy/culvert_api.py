"""Just enough of Culvert's C API for a test in Python."""

import ctypes
import sys
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p

import numpy

library = ctypes.CDLL(sys.argv.pop(1))
library.culvert_error_message.restype = c_char_p
TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", None, "f4", "f8", "c8", "c16", "b1"], 1))
CODES = {numpy.dtype(name): code for code, name in TYPES.items() if name}
TYPE, DESCENDING, KEEP_DIMS, CORRECTION, RIGHT = 610, 614, 615, 616, 617


class CulvertError(Exception):
    pass


class Scalar(ctypes.Structure):
    _fields_ = [("kind", c_int32), ("real", c_double), ("imaginary", c_double), ("bits", c_int64), ("array", c_void_p)]


def call(name, *arguments):
    """A list or a tuple stands for an array of int64_t and its length."""
    flat = []
    for it in arguments:
        flat += [(c_int64 * len(it))(*it), c_size_t(len(it))] if isinstance(it, (list, tuple)) else [it]
    if getattr(library, "culvert_" + name)(*flat) != 0:
        raise CulvertError(library.culvert_error_message().decode())


def get(name, *arguments, result=c_void_p):
    output = result()
    call(name, *arguments, byref(output))
    return output


def scalar(value):
    if isinstance(value, c_void_p):
        return Scalar(kind=4, array=value)
    if isinstance(value, bool):
        return Scalar(kind=7, bits=value)
    return Scalar(kind=2, bits=value) if isinstance(value, int) else Scalar(kind=0, real=value)


def handles(arrays):
    return (c_void_p * len(arrays))(*arrays), c_size_t(len(arrays))


def has_device(name):
    try:
        return bool(get("device_find", name))
    except CulvertError:
        return False


class Context:
    def __init__(self, device):
        self.handle = get("context_open", get("device_find", device))
        self.stream = get("context_stream", self.handle)
        self.settings = []

    def close(self):
        call("context_close", self.handle)
        for settings in self.settings:
            call("options_close", settings)

    def options(self, values):
        self.settings.append(made := get("options_create"))
        for key, value in values.items():
            if isinstance(value, float):
                call("options_set_real", made, key, c_double(value))
            elif isinstance(value, tuple):
                for text in value:
                    call("options_add_text", made, key, text.encode())
            elif isinstance(value, list):
                call("options_set_integers", made, key, value)
            else:
                call("options_set_integer", made, key, c_int64(value))
        return made

    def make(self, name, *arguments):
        return get("kernel_" + name, self.stream, *arguments)

    def run(self, name, *arguments):
        return get(name, self.stream, *arguments)

    def several(self, count, name, *arguments):
        results = [c_void_p() for _ in range(count)]
        call(name, self.stream, *arguments, *map(byref, results))
        return results

    def apply(self, code, *operands):
        return self.make("apply", code, (Scalar * len(operands))(*map(scalar, operands)), c_size_t(len(operands)))

    def upload(self, values, random):
        """The array lies in a larger one, with its axes in a random order and each in random steps."""
        order = [int(it) for it in random.permutation(values.ndim)]
        steps = [int(random.choice([1, 1, 2, -1])) for _ in order]
        shape = [values.shape[axis] * abs(step) for axis, step in zip(order, steps)]
        array = get("array_create", self.stream, CODES[values.dtype], shape, None)
        array = get("array_subscript", array, [part for step in steps for part in (-(2**63), -(2**63), step)])
        array = get("array_transpose", array, [order.index(axis) for axis in range(values.ndim)])
        packed = numpy.array(values, order="C")
        call(
            "array_upload",
            self.stream,
            CODES[values.dtype],
            c_void_p(packed.ctypes.data),
            c_size_t(packed.nbytes),
            array,
        )
        return array

    def download(self, operand):
        array = self.make("evaluate", operand)
        code, rank = (get("array_integer", array, key, result=c_int64).value for key in (0, 1))
        shape = [get("array_extent", array, axis, result=c_int64).value for axis in range(rank)]
        values = numpy.empty(shape, TYPES[code])
        call("array_download", self.stream, array, code, c_void_p(values.ctypes.data), c_size_t(values.nbytes))
        return values

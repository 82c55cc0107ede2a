"""Culvert in one process with NumPy, and on a GPU with PyTorch and CuPy. Usage: interop_test.py LIBRARY."""

import ctypes
import importlib.util
import os
import sys
import tempfile
import threading
import time
import unittest
import weakref
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p, py_object, pythonapi

import numpy

culvert = ctypes.CDLL(sys.argv.pop(1))
culvert.culvert_error_message.restype = c_char_p
pythonapi.PyCapsule_New.restype = py_object
pythonapi.PyCapsule_GetPointer.restype = c_void_p
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
FLOAT32 = 11
OPTION_MEMORY, MANAGED = 101, 2
needs_dlpack_1 = unittest.skipIf(numpy.lib.NumpyVersion(numpy.__version__) < "2.1.0", "needs NumPy 2.1")
Callback = ctypes.CFUNCTYPE(None, c_void_p, c_int32)


class Scalar(ctypes.Structure):
    _fields_ = [("kind", c_int32), ("real", c_double), ("imaginary", c_double), ("bits", c_int64), ("array", c_void_p)]


def call(name, *arguments):
    if getattr(culvert, "culvert_" + name)(*arguments) != 0:
        raise RuntimeError(culvert.culvert_error_message().decode())


def get(name, *arguments, result=c_void_p):
    output = result()
    call(name, *arguments, byref(output))
    return output


def take(stream, source, /, **options):
    capsule = py_object(source.__dlpack__(max_version=(1, 0), **options))
    array = get("array_from_dlpack", stream, c_void_p(pythonapi.PyCapsule_GetPointer(capsule, FRESH)))
    pythonapi.PyCapsule_SetName(capsule, USED)
    return array


class Offer:
    """Python's DLPack protocol over a Culvert array."""

    def __init__(self, context, array, place):
        self.context, self.array, self.place = context, array, place

    def __dlpack_device__(self):
        return self.place

    def __dlpack__(self, stream=None, **_):
        theirs = get("stream_wrap", self.context, c_void_p(stream), None, None, None)
        return pythonapi.PyCapsule_New(get("array_to_dlpack", theirs, self.array), FRESH, None)


class OnDevice(unittest.TestCase):
    device = b"cpu"

    def setUp(self):
        self.context = get("context_open", get("device_find", self.device))
        self.stream = get("context_stream", self.context)
        self.addCleanup(call, "context_close", self.context)


class WithNumpy(OnDevice):
    TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16", "b1")

    @needs_dlpack_1
    def test_dlpack_shares_every_type_both_ways(self):
        for name in self.TYPES:
            original = numpy.arange(24).astype(name).reshape(2, 3, 4)[:, ::-1, ::2]
            array = take(self.stream, original)
            call("array_fill", self.stream, Scalar(real=0), get("array_index", array, 0, c_int64(1)))
            back = numpy.from_dlpack(Offer(self.context, array, (1, 0)))
            self.assertTrue((original[1] == 0).all() and numpy.shares_memory(original, back), name)
            numpy.testing.assert_array_equal(back, original, strict=True)

    @needs_dlpack_1
    def test_the_deleter_runs_after_the_close(self):
        original = numpy.ones(3)
        watch = weakref.ref(original)
        array = take(self.stream, original)
        del original
        self.assertIsNotNone(watch())
        call("array_close", array)
        deadline = time.monotonic() + 30
        while watch() is not None and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertIsNone(watch())

    @needs_dlpack_1
    def test_unsafe_tensors_are_refused(self):
        repeated = numpy.lib.stride_tricks.as_strided(numpy.ones(1), (4,), (0,))
        frozen = numpy.broadcast_to(numpy.ones(2), (2,))
        for tensor, words in [(repeated, "overlap"), (frozen, "read-only")]:
            with self.assertRaisesRegex(RuntimeError, words):
                take(self.stream, tensor)

    def test_npy_files_go_both_ways(self):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "a.npy")
            for name in self.TYPES:
                for order, layout, shape in [("<", "C", (2, 3, 4)), (">", "F", (4, 6)), ("<", "C", (24,))]:
                    original = numpy.arange(24).astype(order + name).reshape(shape, order=layout)
                    numpy.save(path, original)
                    array = get("io_read_npy", self.stream, path.encode(), 0, None)
                    call("io_write_npy", self.stream, array, path.encode(), None)
                    numpy.testing.assert_array_equal(numpy.load(path), original.astype(name), strict=True)


def has_gpu_peers():
    found = culvert.culvert_device_find(b"cuda:0", byref(c_void_p())) == 0
    return found and all(importlib.util.find_spec(name) for name in ["torch", "cupy"])


@unittest.skipUnless(os.environ.get("CULVERT_REQUIRE") == "cuda" or has_gpu_peers(), "needs a GPU, PyTorch and CuPy")
class WithGpuPeers(OnDevice):
    """Each side first queues slow work, so that a missing wait shows as a wrong value."""

    device = b"cuda:0"
    size = 1 << 26

    def test_torch_and_culvert_take_turns_on_their_own_streams(self):
        import torch

        side = torch.cuda.Stream()
        with torch.cuda.stream(side):
            tensor = torch.zeros(self.size, device="cuda")
            theirs = get("stream_wrap", self.context, c_void_p(side.cuda_stream), None, None, None)
            for turn in range(3):
                array = take(theirs, tensor, stream=side.cuda_stream)
                for _ in range(100):
                    tensor += 1
                for factor in [2, 0.5] * 50 + [-1]:
                    call("blas_scal", self.stream, Scalar(real=factor), array)
                tensor = -torch.from_dlpack(Offer(self.context, array, (2, 0)))
                call("array_close", array)
                self.assertTrue((tensor == 100 * (turn + 1)).all().item())

    def test_torch_keeps_culverts_memory_after_its_array_is_closed(self):
        import torch

        shape = (c_int64 * 1)(self.size)
        tensors = []
        for value in range(3):
            array = get("array_create", self.stream, FLOAT32, shape, c_size_t(1), None)
            call("array_fill", self.stream, Scalar(real=value), array)
            tensors.append(torch.from_dlpack(Offer(self.context, array, (2, 0))))
            call("array_close", array)
        self.assertEqual([tensor.max().item() for tensor in tensors], [0, 1, 2])

    def test_cupy_shares_raw_pointers_and_streams(self):
        import cupy

        done = threading.Event()
        callback = Callback(lambda *_: done.set())
        with cupy.cuda.ExternalStream(get("stream_native", self.stream).value):
            theirs = cupy.zeros(self.size, cupy.float32)
            for _ in range(100):
                theirs += 1
            memory = c_void_p(theirs.data.ptr), c_int64(theirs.nbytes)
            shape = (c_int64 * 1)(self.size), c_size_t(1)
            array = get("array_wrap", self.stream, *memory, FLOAT32, *shape, None, callback, None, None)
            call("blas_scal", get("stream_create", self.context, None), Scalar(real=3), array)
            self.assertEqual(get("array_address", self.stream, array).value, theirs.data.ptr)
            self.assertTrue(bool((theirs == 300).all()))
            self.assertEqual(cupy.from_dlpack(Offer(self.context, array, (2, 0))).data.ptr, theirs.data.ptr)
        self.assertFalse(done.is_set())
        call("array_close", array)
        self.assertTrue(done.wait(30))

    def wrap(self, stream, theirs):
        memory = c_void_p(theirs.data.ptr), c_int64(theirs.nbytes)
        return get("array_wrap", stream, *memory, FLOAT32, (c_int64 * 1)(theirs.size), c_size_t(1), *[None] * 4)

    def test_wraps_of_overlapping_ranges_take_turns_even_once_closed(self):
        import cupy

        theirs = cupy.ones(self.size, cupy.float32)
        cupy.cuda.Device().synchronize()
        streams = [get("stream_create", self.context, None) for _ in range(3)]
        for stream, part, last in zip(streams, [theirs[1:], theirs[:-1], theirs], [3, 5, 7]):
            array = self.wrap(stream, part)
            for factor in [2, 0.5] * 50 + [last]:
                call("blas_scal", stream, Scalar(real=factor), array)
            call("array_close", array)
        call("stream_synchronize", streams[-1])
        self.assertEqual([theirs[0].item(), theirs[-1].item()], [35, 21])
        self.assertTrue(bool((theirs[1:-1] == 105).all()))

    def test_managed_memory_goes_both_ways(self):
        import cupy

        options = get("options_create")
        call("options_set_integer", options, OPTION_MEMORY, c_int64(MANAGED))
        array = get("array_create", self.stream, FLOAT32, (c_int64 * 1)(4), c_size_t(1), options)
        call("array_fill", self.stream, Scalar(real=2), array)
        theirs = cupy.from_dlpack(Offer(self.context, array, (13, 0)))
        self.assertEqual(theirs.tolist(), [2] * 4)

    def test_cupys_capture_replays_culverts_kernels_and_nothing_made_up(self):
        import cupy

        side = self.side = cupy.cuda.Stream(non_blocking=True)  # It must outlive the context, even after a failure.
        theirs = cupy.ones(4, cupy.float32)
        cupy.cuda.Device().synchronize()
        early = get("stream_wrap", self.context, c_void_p(side.ptr), None, None, None)
        array = self.wrap(early, theirs)
        shape = (c_int64 * 1)(4), c_size_t(1)
        spares = [get("array_create", stream, FLOAT32, *shape, None) for stream in [early, self.stream]]
        call("blas_scal", self.stream, Scalar(real=3), array)
        done = threading.Event()
        callback = self.callback = Callback(lambda *_: done.set())
        host = (ctypes.c_float * 4)()

        side.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
        self.addCleanup(lambda: side.is_capturing() and side.end_capture())
        late = get("stream_wrap", self.context, c_void_p(side.ptr), callback, None, None)
        call("blas_scal", late, Scalar(real=2), array)
        for refused in [
            lambda: call("array_upload", late, FLOAT32, host, c_size_t(16), array),
            lambda: call("array_download", self.stream, array, FLOAT32, host, c_size_t(16)),
            lambda: call("stream_synchronize", early),
            lambda: get("array_create", early, FLOAT32, *shape, None),
        ]:
            self.assertRaisesRegex(RuntimeError, "capturing", refused)
        for spare in spares:
            call("array_close", spare)
        call("stream_close", late)
        self.assertFalse(done.wait(0.05))
        graph = side.end_capture()

        self.assertTrue(done.wait(30))
        for _ in range(2):
            graph.launch(side)
        call("array_download", early, array, FLOAT32, host, c_size_t(16))
        self.assertEqual(list(host), [12] * 4)
        call("stream_close", early)
        call("pool_trim", get("device_find", self.device))

    def test_cupys_capture_replays_a_random_fill_with_new_numbers(self):
        import cupy

        side = self.side = cupy.cuda.Stream(non_blocking=True)
        theirs = cupy.zeros(100_000, cupy.float32)
        cupy.cuda.Device().synchronize()
        stream = get("stream_wrap", self.context, c_void_p(side.ptr), None, None, None)
        array = self.wrap(stream, theirs)
        philox = get("random_create", stream, 0, c_int64(1), None)
        call("random_uniform", stream, philox, array)
        side.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
        self.addCleanup(lambda: side.is_capturing() and side.end_capture())
        call("random_uniform", stream, philox, array)
        graph = side.end_capture()
        draws = []
        for _ in range(2):
            graph.launch(side)
            side.synchronize()
            draws.append(theirs.get())
        self.assertLess((draws[0] == draws[1]).mean(), 0.001)
        self.assertAlmostEqual(draws[1].mean(), 0.5, delta=0.01)
        call("stream_close", stream)

    def test_a_thread_with_no_cuda_context_is_left_with_none(self):
        seen = []

        def use():
            call("stream_synchronize", self.stream)
            seen.append(c_void_p(1))
            ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(byref(seen[0]))

        thread = threading.Thread(target=use)
        thread.start()
        thread.join()
        self.assertIsNone(seen[0].value)


unittest.main()

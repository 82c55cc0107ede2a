/*
 * Sharing memory and streams with other libraries, with no copy.
 *
 * Each exchange names the stream that the other library works on: one of Culvert's that was handed out, or one of the
 * library's own that was wrapped. Culvert's later uses of the memory, on any stream, come after whatever has been
 * queued there by then. Once Culvert has written to the memory, exchange it again before using it outside.
 */
#ifndef CULVERT_INTEROP_H
#define CULVERT_INTEROP_H

#include "types.h"

/** Gives an attribute of a cuda device by its cudaDeviceAttr number. Other devices have none. */
CULVERT_API culvert_status culvert_device_cuda_attribute(culvert_device device, int32_t attribute, int64_t* value);

/** Gives a stream's cudaStream_t, valid while the stream is open. On the CPU it is null. */
CULVERT_API culvert_status culvert_stream_native(culvert_stream stream, void** native);

/**
 * Makes a stream that queues its work on the caller's cudaStream_t, which is in the device's primary context. Null is
 * the legacy default stream, and the only one that the CPU has. The callback, which may be null, says when Culvert is
 * done with it.
 */
CULVERT_API culvert_status culvert_stream_wrap(culvert_context context, void* native, culvert_callback callback,
                                               void* user, culvert_release release, culvert_stream* stream);

/** Gives the device address of an array's first element, ready for work on a stream. It is valid while the array is
 * open. */
CULVERT_API culvert_status culvert_array_address(culvert_stream stream, culvert_array array, void** address);

/**
 * Makes a row-major array over the caller's memory, which work already queued on the stream may still be writing.
 * Culvert never frees it. The callback, which may be null, says when the array is closed and its work is done.
 */
CULVERT_API culvert_status culvert_array_wrap(culvert_stream stream, void* address, int64_t bytes, culvert_type type,
                                              const int64_t* shape, size_t rank, culvert_options options,
                                              culvert_callback callback, void* user, culvert_release release,
                                              culvert_array* array);

/**
 * Gives a DLManagedTensorVersioned of DLPack 1 for an array, ready for work on a stream. It keeps the memory alive,
 * and Culvert holds on to the stream, until its deleter is called.
 */
CULVERT_API culvert_status culvert_array_to_dlpack(culvert_stream stream, culvert_array array, void** tensor);

/** Makes an array over a DLManagedTensorVersioned. If it succeeds, Culvert calls the deleter once it is done. */
CULVERT_API culvert_status culvert_array_from_dlpack(culvert_stream stream, void* tensor, culvert_array* array);

#endif

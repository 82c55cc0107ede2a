/*
 * Arrays: a shared allocation with an offset, an element type, a shape and strides. A negative axis or index counts
 * from the end, so -1 is the last.
 */
#ifndef CULVERT_ARRAY_H
#define CULVERT_ARRAY_H

#include "types.h"

enum culvert_array_limit {
    /** The most axes that an array can have. */
    CULVERT_MAX_RANK = 8
};

/*
 * How to allocate an array.
 * @named ArrayOptions
 */
enum culvert_array_option {
    /** (culvert_layout_value) The layout of a new array, which is row-major by default. */
    CULVERT_OPTION_LAYOUT = 100,
    /** (culvert_memory_value) The kind of memory of a new array, which is the device's own by default. */
    CULVERT_OPTION_MEMORY = 101
};

/*
 * How a new array's elements lie in memory.
 * @named ArrayLayout
 */
enum culvert_layout_value {
    /** The last axis is contiguous. This is the default. */
    CULVERT_LAYOUT_ROW_MAJOR = 0,
    /** The first axis is contiguous. */
    CULVERT_LAYOUT_COLUMN_MAJOR = 1,
    /** Row-major, with each row padded to a multiple of 512 bytes. */
    CULVERT_LAYOUT_PITCHED = 2
};

/*
 * Where an array's memory is.
 * @named MemoryKind
 * @reported
 */
enum culvert_memory_value {
    /** The device's own, from its pool. This is the default. */
    CULVERT_MEMORY_DEVICE = 0,
    /** Page-locked host memory, which the device uses in place. */
    CULVERT_MEMORY_MAPPED = 1,
    /** Memory that migrates to whichever processor touches it. */
    CULVERT_MEMORY_MANAGED = 2,
    /** The caller's. It is never the value of an option. */
    CULVERT_MEMORY_BORROWED = 3
};

typedef int32_t culvert_array_key;
enum culvert_array_key_value {
    /** The culvert_type of the elements. */
    CULVERT_ARRAY_TYPE = 0,
    /** The number of axes. */
    CULVERT_ARRAY_RANK = 1,
    /** The number of elements. */
    CULVERT_ARRAY_SIZE = 2,
    /** The bytes that the elements take when packed. */
    CULVERT_ARRAY_BYTES = 3,
    /** 1 if the elements lie packed in row-major order. */
    CULVERT_ARRAY_CONTIGUOUS = 4,
    /** The culvert_memory_value of its memory. */
    CULVERT_ARRAY_MEMORY = 5
};

/*
 * Host memory that a garbage collector may move. Culvert calls `pin` for its address, copies a bounded piece and
 * calls `unpin`, both on one thread and never around a wait for earlier work. Neither may call Culvert.
 */
typedef void* (*culvert_pin)(void* user);
typedef void (*culvert_unpin)(void* user, void* address);

/** The name of an element type, such as float32, or an empty text for an unknown one. It stays valid for good. */
CULVERT_API const char* culvert_type_name(culvert_type type);

/** The bytes in one element of a type, or 0 for an unknown one. */
CULVERT_API int32_t culvert_type_size(culvert_type type);

/** Makes an array whose elements are not yet set. A shape with no axes has one element. */
CULVERT_API culvert_status culvert_array_create(culvert_stream stream, culvert_type type, const int64_t* shape,
                                                size_t rank, culvert_options options, culvert_array* array);

/** Closes an array and its views, one view alone, or an expression. Work already queued on it still runs. */
CULVERT_API culvert_status culvert_array_close(culvert_array array);

/** Gives the device of an array or an expression. */
CULVERT_API culvert_status culvert_array_device(culvert_array array, culvert_device* device);

/** Gives a property of an array. An expression has a type, a rank, a size and bytes. */
CULVERT_API culvert_status culvert_array_integer(culvert_array array, culvert_array_key key, int64_t* value);

/** Gives the number of elements along an axis of an array or an expression. */
CULVERT_API culvert_status culvert_array_extent(culvert_array array, int32_t axis, int64_t* extent);

/** Gives the distance, in elements, between neighbours along an axis. */
CULVERT_API culvert_status culvert_array_stride(culvert_array array, int32_t axis, int64_t* stride);

/**
 * Views the elements start, start + step and so on of an axis, up to but not including stop. A negative step
 * walks backwards, and its stop may be -1. A range outside the array is refused, not clipped.
 */
CULVERT_API culvert_status culvert_array_slice(culvert_array array, int32_t axis, int64_t start, int64_t stop,
                                               int64_t step, culvert_array* view);

/** Views one position of an axis, which the view then lacks: a matrix's row is an index on axis 0. */
CULVERT_API culvert_status culvert_array_index(culvert_array array, int32_t axis, int64_t index, culvert_array* view);

/**
 * Views the same elements, in row-major order, with another shape. One extent may be -1, for whatever is left.
 * It never copies, so it refuses a shape that strides cannot express.
 */
CULVERT_API culvert_status culvert_array_reshape(culvert_array array, const int64_t* shape, size_t rank,
                                                 culvert_array* view);

/** Views the axes in the given order. With no axes given, their order is reversed. */
CULVERT_API culvert_status culvert_array_transpose(culvert_array array, const int64_t* axes, size_t rank,
                                                   culvert_array* view);

/**
 * Views a part of each of the first axes, which three numbers give: a start, a stop and a step. A negative start or
 * stop counts from the end, INT64_MAX stands for the axis's extent, and INT64_MIN goes as far as the axis does. A step
 * of 0 picks the one position `start`, and drops the axis. A bound outside the array is refused, not clipped.
 */
CULVERT_API culvert_status culvert_array_subscript(culvert_array array, const int64_t* ranges, size_t count,
                                                   culvert_array* view);

/** Views some axes backwards, or with none given, all of them. */
CULVERT_API culvert_status culvert_array_flip(culvert_array array, const int64_t* axes, size_t rank,
                                              culvert_array* view);

/** Views an array without some axes of extent 1, or with none given, without all such. */
CULVERT_API culvert_status culvert_array_squeeze(culvert_array array, const int64_t* axes, size_t rank,
                                                 culvert_array* view);

/** Views an array with a new axis of extent 1, which has the given number in the view. */
CULVERT_API culvert_status culvert_array_expand_dims(culvert_array array, int32_t axis, culvert_array* view);

/** Views an array with one axis moved to another place. */
CULVERT_API culvert_status culvert_array_moveaxis(culvert_array array, int32_t source, int32_t destination,
                                                  culvert_array* view);

/** Views the main diagonal of a matrix, or of each of a stack. Filling that of zeros with 1 gives the identity. */
CULVERT_API culvert_status culvert_array_diagonal(culvert_array array, culvert_array* view);

/** Views the diagonal that lies so far above the main one, or for a negative offset, below it. */
CULVERT_API culvert_status culvert_array_offset_diagonal(culvert_array array, int64_t offset, culvert_array* view);

/** Views a matrix, or each of a stack, transposed. */
CULVERT_API culvert_status culvert_array_matrix_transpose(culvert_array array, culvert_array* view);

/** Views the complex conjugates of the elements. For a real array that is the array itself. */
CULVERT_API culvert_status culvert_array_conjugate(culvert_array array, culvert_array* view);

/**
 * Views the same bytes as another type. If the sizes differ, the last axis must be contiguous, and its extent changes
 * to cover the same bytes.
 */
CULVERT_API culvert_status culvert_array_reinterpret(culvert_array array, culvert_type type, culvert_array* view);

/** Gives the element at an index, which has one position for each axis, and waits. */
CULVERT_API culvert_status culvert_array_get(culvert_stream stream, culvert_array array, const int64_t* index,
                                             size_t rank, culvert_scalar* value);

/** Sets the element at an index. */
CULVERT_API culvert_status culvert_array_set(culvert_stream stream, culvert_scalar value, const int64_t* index,
                                             size_t rank, culvert_array array);

/** Sets every element to a value. */
CULVERT_API culvert_status culvert_array_fill(culvert_stream stream, culvert_scalar value, culvert_array array);

/**
 * Copies between two arrays of one shape and one element type, in any layouts and kinds of memory. One of them may be
 * on another device than the stream, and then the call waits until the source has been read.
 */
CULVERT_API culvert_status culvert_array_copy(culvert_stream stream, culvert_array source, culvert_array target);

/**
 * Makes a row-major copy with another element type. Numbers round to the nearest. Going to an integer type truncates
 * and saturates, and NaN becomes 0. Going from a complex type to a real one is refused.
 */
CULVERT_API culvert_status culvert_array_convert(culvert_stream stream, culvert_array source, culvert_type type,
                                                 culvert_array* target);

/** Converts to the element type of an array of the same shape. Either may be on another device, as for a copy. */
CULVERT_API culvert_status culvert_array_convert_into(culvert_stream stream, culvert_array source,
                                                      culvert_array target);

/**
 * Copies host memory, in row-major order, to the whole of an array. The host's type is the array's own, or the
 * type of a complex array's parts, or the signed integer as wide as an unsigned or 16-bit floating-point element.
 * CULVERT_ANY_TYPE means raw bytes. Nothing is converted.
 */
CULVERT_API culvert_status culvert_array_upload(culvert_stream stream, culvert_type host_type, const void* host,
                                                size_t bytes, culvert_array array);

/** Copies the whole of an array, in row-major order, to host memory, and waits. The types are as for an upload. */
CULVERT_API culvert_status culvert_array_download(culvert_stream stream, culvert_array array, culvert_type host_type,
                                                  void* host, size_t bytes);

/** Uploads from host memory that a garbage collector may move, pinning it only for bounded pieces. */
CULVERT_API culvert_status culvert_array_upload_movable(culvert_stream stream, culvert_type host_type, culvert_pin pin,
                                                        culvert_unpin unpin, void* source, size_t bytes,
                                                        culvert_array array);

/** Downloads to host memory that a garbage collector may move, pinning it only for bounded pieces. */
CULVERT_API culvert_status culvert_array_download_movable(culvert_stream stream, culvert_array array,
                                                          culvert_type host_type, culvert_pin pin, culvert_unpin unpin,
                                                          void* target, size_t bytes);

/**
 * Downloads what an array holds at this point of the stream, and does not wait. The host memory must stay valid until
 * the callback. The array may be changed or closed meanwhile.
 */
CULVERT_API culvert_status culvert_array_download_async(culvert_stream stream, culvert_array array,
                                                        culvert_type host_type, void* target, size_t bytes,
                                                        culvert_callback callback, void* user, culvert_release release);

/** The same for movable host memory, which is pinned on a thread of Culvert's and then released like user data. */
CULVERT_API culvert_status culvert_array_download_movable_async(culvert_stream stream, culvert_array array,
                                                                culvert_type host_type, culvert_pin pin,
                                                                culvert_unpin unpin, void* target,
                                                                culvert_release release_target, size_t bytes,
                                                                culvert_callback callback, void* user,
                                                                culvert_release release);

#endif

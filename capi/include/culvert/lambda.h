/*
 * Lambdas as kernels. A language's front end describes a lambda as a small program for a stack machine, whose form is
 * in docs/lambda-compiler.md. Culvert checks it, and compiles it for each device on its first launch there. On the
 * CPU the language runs the lambda itself, in pieces that Culvert deals out to its threads.
 *
 * The words of a launch are the number of items along each axis, then the value of each capture, and for a map its
 * operands and its result. An array is given by its handle, a floating-point number by its bits, and a bool as 1 or 0.
 */
#ifndef CULVERT_LAMBDA_H
#define CULVERT_LAMBDA_H

#include "types.h"

/* Why an item failed. */
enum culvert_lambda_fault_value {
    CULVERT_FAULT_VIEW_INDEX = 1,
    /** An index is outside an array that the lambda made. */
    CULVERT_FAULT_ARRAY_INDEX = 2,
    CULVERT_FAULT_DIVISION = 3,
    CULVERT_FAULT_OVERFLOW = 4,
    /** A front end numbers its `throw` statements from here. */
    CULVERT_FAULT_FIRST_THROW = 16
};

/* What a culvert_piece is given in place of a piece's number. */
enum culvert_piece_mark_value {
    /** It comes first, on the launching thread. `end` is the number of pieces. */
    CULVERT_PIECE_BEGIN = -1,
    /** It comes last, on the launching thread, even if a piece has failed. */
    CULVERT_PIECE_END = -2
};

/*
 * Runs the items from `first` up to `end` on the CPU, counted in row-major order. Pieces run on several threads at
 * once, and again at each replay of a graph. It must not call Culvert, and returns false to stop the work.
 */
typedef culvert_bool (*culvert_piece)(void* user, int64_t piece, int64_t first, int64_t end);

/**
 * Makes a lambda, which belongs to no device or context. What it cannot do on a GPU is CULVERT_UNSUPPORTED, with the
 * construct and its line.
 */
CULVERT_API culvert_status culvert_lambda_create(const char* program, culvert_lambda* lambda);

/** Closes a lambda. Work that is queued or recorded still runs. */
CULVERT_API culvert_status culvert_lambda_close(culvert_lambda lambda);

/**
 * Lists the captures that a launch must give, one on each line. A line has the number of the object that the capture is
 * reached from, or -1 for a static field, and then the number of each field on the way.
 */
CULVERT_API culvert_status culvert_lambda_captures(culvert_lambda lambda, const char** text);

/** Gives the source that a stream's device runs, or would run: OpenCL C on an opencl device, and otherwise CUDA C++. */
CULVERT_API culvert_status culvert_lambda_source(culvert_stream stream, culvert_lambda lambda, const char** text);

/**
 * Queues a lambda that is no reduction. Only the CPU needs the callback. On another device, an item that fails makes
 * the next wait CULVERT_LAMBDA_FAILED.
 */
CULVERT_API culvert_status culvert_lambda_launch(culvert_stream stream, culvert_lambda lambda, const int64_t* words,
                                                 size_t count, culvert_piece callback, void* user,
                                                 culvert_release release);

/**
 * Runs a reduction and waits. It leaves a word for each number of the result, unless there are no items or the device
 * is the CPU, where the callback has the results of the pieces.
 */
CULVERT_API culvert_status culvert_lambda_reduce(culvert_stream stream, culvert_lambda lambda, const int64_t* words,
                                                 size_t count, culvert_piece callback, void* user,
                                                 culvert_release release, int64_t* extents, size_t room);

/**
 * Makes an expression of a map, whose operands may be expressions. It gives null where the map must be launched: on the
 * CPU, or if it uses views, can fail, or works on other elements than plain numbers.
 */
CULVERT_API culvert_status culvert_lambda_fuse(culvert_stream stream, culvert_lambda lambda, const int64_t* words,
                                               size_t count, culvert_array* expression);

/**
 * Gives the memory of an array on the CPU, from so many bytes past its lowest element, and at most so many bytes of it.
 * It may be used only by the pieces of a launch that has the array among its words.
 */
CULVERT_API culvert_status culvert_lambda_memory(culvert_array array, int64_t offset, int64_t length, void** address,
                                                 size_t* bytes);

#endif

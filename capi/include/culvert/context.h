/* Contexts, which own objects, and streams, which do work in order. */
#ifndef CULVERT_CONTEXT_H
#define CULVERT_CONTEXT_H

#include "types.h"

/*
 * A kind of object. A context owns all but devices, options, leases, kernels, lambdas and loggers.
 * @named ResourceKind
 * @omit CULVERT_KIND_DEVICE CULVERT_KIND_OPTIONS CULVERT_KIND_LEASE CULVERT_KIND_KERNEL CULVERT_KIND_LAMBDA
 * @omit CULVERT_KIND_LOGGER
 */
typedef int32_t culvert_kind;
enum culvert_kind_value {
    /** Every kind. */
    CULVERT_KIND_ANY = 0,
    CULVERT_KIND_DEVICE = 1,
    /** Contexts. Those that a context owns are its scopes. */
    CULVERT_KIND_CONTEXT = 2,
    /** Streams. A context does not count its own. */
    CULVERT_KIND_STREAM = 3,
    /** Arrays. A context does not count views. */
    CULVERT_KIND_ARRAY = 4,
    CULVERT_KIND_OPTIONS = 5,
    /** Sparse matrices. */
    CULVERT_KIND_SPARSE = 6,
    /** Factorizations. */
    CULVERT_KIND_FACTORIZATION = 7,
    /** Events. */
    CULVERT_KIND_EVENT = 8,
    /** Graphs. */
    CULVERT_KIND_GRAPH = 9,
    CULVERT_KIND_LEASE = 10,
    /** Preconditioners. */
    CULVERT_KIND_PRECONDITIONER = 11,
    /** Generators of random numbers. */
    CULVERT_KIND_RANDOM = 12,
    /** Programs, which own their kernels. */
    CULVERT_KIND_PROGRAM = 13,
    CULVERT_KIND_KERNEL = 14,
    /** Expressions. */
    CULVERT_KIND_EXPRESSION = 15,
    /** Watches. */
    CULVERT_KIND_WATCH = 16,
    /** Operators. */
    CULVERT_KIND_OPERATOR = 17,
    CULVERT_KIND_LAMBDA = 18,
    /** Tasks, which are what the futures of Java and the tasks of C# stand for while their work runs. */
    CULVERT_KIND_TASK = 19,
    /** Profiles. */
    CULVERT_KIND_PROFILE = 20,
    /** Labels. */
    CULVERT_KIND_LABEL = 21,
    CULVERT_KIND_LOGGER = 22
};

/** Opens a context on a device, or with null on the default device. It is cheap enough to do for each request. */
CULVERT_API culvert_status culvert_context_open(culvert_device device, culvert_context* context);

/** Opens a child of a stream's context on that same stream, to own a loop's temporaries. */
CULVERT_API culvert_status culvert_context_open_scope(culvert_stream stream, culvert_context* scope);

/** Hands one of a scope's objects to the scope's parent, so that it outlives the scope. A view takes its array along.
 */
CULVERT_API culvert_status culvert_context_keep(culvert_context scope, culvert_handle object);

/** Has a view close with a scope, as well as with its array, so that a loop's views do not pile up. */
CULVERT_API culvert_status culvert_context_tie(culvert_context scope, culvert_array view);

/** Closes a context and all that it owns. It does not wait for queued work. */
CULVERT_API culvert_status culvert_context_close(culvert_context context);

/** Gives a context's device. */
CULVERT_API culvert_status culvert_context_device(culvert_context context, culvert_device* device);

/** Gives a context's own stream, which closes only with the context. */
CULVERT_API culvert_status culvert_context_stream(culvert_context context, culvert_stream* stream);

/** Counts the open objects of a kind that a context owns, leaving out views and its own stream. */
CULVERT_API culvert_status culvert_context_count(culvert_context context, culvert_kind kind, int64_t* count);

/**
 * Lists the open objects that a context owns, one to a line, oldest first. While call sites are kept, it has a line for
 * each of those instead, with the one that holds the most memory first, and includes the context's scopes.
 */
CULVERT_API culvert_status culvert_context_describe_live(culvert_context context, const char** text);

/** Gives the most bytes that one matrix or one factorization made through a context may need. */
CULVERT_API culvert_status culvert_context_memory_budget(culvert_context context, int64_t* bytes);

/**
 * Sets the memory budget. It starts as the variable CULVERT_MEMORY_BUDGET, such as 512M or 8G, or else as three
 * quarters of the device's memory or the host's, whichever is less.
 */
CULVERT_API culvert_status culvert_context_set_memory_budget(culvert_context context, int64_t bytes);

/** Gives the bytes that were allocated through a context and its scopes, and have not been freed. */
CULVERT_API culvert_status culvert_context_memory_used(culvert_context context, int64_t* bytes);

/** Gives a context's own limit on those bytes. It starts as INT64_MAX. */
CULVERT_API culvert_status culvert_context_memory_limit(culvert_context context, int64_t* bytes);

/**
 * Sets that limit. An allocation that would pass it fails with CULVERT_OUT_OF_MEMORY, or with CULVERT_OVER_BUDGET if it
 * is larger than the limit by itself. What is already allocated stays.
 */
CULVERT_API culvert_status culvert_context_set_memory_limit(culvert_context context, int64_t bytes);

/** Makes another stream in a context. Work on different streams overlaps unless it touches the same memory. */
CULVERT_API culvert_status culvert_stream_create(culvert_context context, culvert_options options,
                                                 culvert_stream* stream);

/** Closes a stream. Work already queued still runs. */
CULVERT_API culvert_status culvert_stream_close(culvert_stream stream);

/** Waits until the work queued on a stream is done. */
CULVERT_API culvert_status culvert_stream_synchronize(culvert_stream stream);

/** Whether a handle of any kind names an open object. */
CULVERT_API culvert_bool culvert_is_open(culvert_handle handle);

/** Closes an object of any kind if it is open and can be closed. It never fails, which suits clean-up code. */
CULVERT_API void culvert_discard(culvert_handle handle);

#endif

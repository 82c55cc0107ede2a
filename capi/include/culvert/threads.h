/*
 * For the binding of a language whose own threads move between those of the system, as Java's virtual threads do.
 * culvert.h leaves this header out.
 */
#ifndef CULVERT_THREADS_H
#define CULVERT_THREADS_H

#include "types.h"

/* Gives a number for the language's thread that is calling, or 0 if the caller is none of those. */
typedef uint64_t (*culvert_thread_number)(void);

/**
 * Tells Culvert how to tell callers apart, so that a graph's recording belongs to the language's thread that began it.
 * It is asked only during a recording, and must stay loaded and not call Culvert. Null restores the system's threads.
 */
CULVERT_API void culvert_threads_identify_with(culvert_thread_number identify);

/* Says whether the language's thread that is calling has been interrupted. */
typedef culvert_bool (*culvert_thread_interrupted)(void);

/**
 * Tells Culvert how to learn of an interrupt, which then stops a long call with CULVERT_CANCELLED. It is asked about
 * fifty times a second during such a call, and never while host memory is pinned. It must stay loaded and not call
 * Culvert. It may be null.
 */
CULVERT_API void culvert_threads_interrupt_with(culvert_thread_interrupted is_interrupted);

#endif

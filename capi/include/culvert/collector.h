/*
 * For a language with a garbage collector, which cannot see the memory that a forgotten object holds. Its binding asks
 * after making each object, contexts included, whether to collect. C programs need none of this.
 */
#ifndef CULVERT_COLLECTOR_H
#define CULVERT_COLLECTOR_H

#include "types.h"

/**
 * Counts a new object's memory, and says whether the memory in use has grown enough that forgotten objects should be
 * closed now. With a null handle it only asks. It never fails.
 */
CULVERT_API culvert_bool culvert_collection_due(culvert_handle made);

/** Says that a collection has ended, and how much its own heap still holds. A large heap is collected less often. */
CULVERT_API void culvert_collection_done(int64_t heap_bytes);

#endif

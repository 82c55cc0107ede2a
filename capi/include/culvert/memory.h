/* The pool, the host's view of mapped and managed memory, and hints for managed memory. */
#ifndef CULVERT_MEMORY_H
#define CULVERT_MEMORY_H

#include "types.h"

/*
 * Who will use managed memory.
 * @named ManagedAttachment
 */
typedef int32_t culvert_attachment;
enum culvert_attachment_value {
    /** Any stream may use it. New managed memory is attached so. */
    CULVERT_ATTACH_GLOBAL = 0,
    /** The host will use it. */
    CULVERT_ATTACH_HOST = 1,
    /** Only the host and the stream that attaches it will use it. */
    CULVERT_ATTACH_STREAM = 2
};

/*
 * How managed memory will be used.
 * @named ManagedAdvice
 */
typedef int32_t culvert_advice;
enum culvert_advice_value {
    /** It is mostly read, so each processor may keep a copy. The device is ignored. */
    CULVERT_ADVISE_READ_MOSTLY = 0,
    /** It should stay on the device. */
    CULVERT_ADVISE_PREFERRED_LOCATION = 1,
    /** The device should be able to reach it wherever it is. */
    CULVERT_ADVISE_ACCESSED_BY = 2
};

/** Sets the most bytes of a device's pool that may be in use. An allocation past that is out of memory. */
CULVERT_API culvert_status culvert_pool_set_limit(culvert_device device, int64_t bytes);

/** Waits for Culvert's work on a device, and gives back to the system the memory that no object is using. */
CULVERT_API culvert_status culvert_pool_trim(culvert_device device);

/**
 * Waits for the work queued on an array in mapped or managed memory, and lends the host a window of its bytes. They
 * start at its first element, and include any gaps. A length of -1 means up to its last. The lease belongs to no
 * context, and keeps the memory alive after the array is closed. After later work, synchronise before looking again.
 */
CULVERT_API culvert_status culvert_array_lease(culvert_array array, int64_t offset, int64_t length,
                                               culvert_lease* lease);

/** Gives the memory of a lease, which is valid until the lease is closed. */
CULVERT_API culvert_status culvert_lease_memory(culvert_lease lease, void** address, size_t* bytes);

/** Closes a lease. */
CULVERT_API culvert_status culvert_lease_close(culvert_lease lease);

/** Says who will use a managed array's whole allocation from this point of the stream on. */
CULVERT_API culvert_status culvert_array_attach(culvert_stream stream, culvert_attachment attachment,
                                                culvert_array array);

/** Starts moving a managed array to its own device or to the CPU. */
CULVERT_API culvert_status culvert_array_prefetch(culvert_stream stream, culvert_device device, culvert_array array);

/** Gives or withdraws advice about a managed array, for its own device or the CPU. */
CULVERT_API culvert_status culvert_array_advise(culvert_stream stream, culvert_advice advice, culvert_bool holds,
                                                culvert_device device, culvert_array array);

#endif

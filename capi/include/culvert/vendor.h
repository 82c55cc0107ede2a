/*
 * For code that calls NVIDIA's libraries itself, as the raw add-ons do. It gets the routines that Culvert's loader
 * finds, and Culvert's staged copies. culvert.h leaves this header out, and the object layers have no use for it.
 *
 * A native stream here is a CUstream or cudaStream_t of any context. Null is the legacy default stream of the calling
 * thread's current context. Nothing can check that it is what it claims to be.
 */
#ifndef CULVERT_VENDOR_H
#define CULVERT_VENDOR_H

#include "error.h"

/**
 * Gives the address of a symbol in a vendor library, loading it if need be. `library` is its CULVERT_VENDOR_NAME. If
 * either is missing, the status is CULVERT_UNAVAILABLE and the message says what to install.
 */
CULVERT_API culvert_status culvert_vendor_symbol(const char* library, const char* name, void** address);

/** Gives whether a native stream is being captured into a graph. With no driver or no context, none is. */
CULVERT_API culvert_status culvert_vendor_capturing(void* native, culvert_bool* capturing);

/** Waits for the work on a native stream. With no driver or no context, there is none. */
CULVERT_API culvert_status culvert_vendor_wait(void* native);

/**
 * Copies pageable host memory to a device address on several threads, after the stream's earlier work, and waits.
 * `copied` is false, and nothing is done, where a plain copy is as good or would fail: for a small size, page-locked
 * host memory, a capturing stream, no context, or an address range that is not device memory.
 */
CULVERT_API culvert_status culvert_vendor_upload(void* native, const void* host, size_t bytes, void* address,
                                                 culvert_bool* copied);

/** The same from a device address to pageable host memory. */
CULVERT_API culvert_status culvert_vendor_download(void* native, const void* address, void* host, size_t bytes,
                                                   culvert_bool* copied);

#endif

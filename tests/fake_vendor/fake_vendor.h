/* Controls the fake that stands in for the CUDA driver, cuBLAS, cuSPARSE and cuSOLVER. */
#ifndef CULVERT_FAKE_VENDOR_H
#define CULVERT_FAKE_VENDOR_H

#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

/* Makes the nth call from now fail, counting from 1. With 0, none does. Calls that release things never fail. */
void fake_fail_call(int64_t n);

/* The name of the call that was made to fail, or null if it has not come yet. */
const char* fake_failed_call(void);

/* From now on every call on the device fails, as after a kernel's fault. */
void fake_poison(void);

/* From now on, stream callbacks are told that the work before them faulted. */
void fake_fault_in_queued_work(void);

/* Allocations of device memory, and descriptors, that are alive. */
int64_t fake_live_resources(void);

/* Calls that needed a current context and had none of the fake's. */
int64_t fake_calls_without_context(void);

/* How many times one stream has been made to wait for another. */
int64_t fake_stream_waits(void);

void* fake_current_context(void);
void fake_set_current_context(void* context);
}
#pragma GCC visibility pop

#endif

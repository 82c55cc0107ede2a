// One GPU whose memory is the host's. Copies and allocations are real; kernels and library routines do nothing.
// No vendor header is included, so a routine declares only the arguments that it looks at.
#include "fake_vendor.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int out_of_memory = 2;
constexpr int illegal_address = 700;
constexpr int unknown_error = 999;
constexpr int library_failure = 6;
constexpr size_t memory_bytes = size_t{1} << 30;

std::atomic<int64_t> countdown = 0;
std::atomic<const char*> failed_call = nullptr;
std::atomic<bool> poisoned = false;
std::atomic<int> callback_status = 0;
std::atomic<int64_t> live = 0;
std::atomic<int64_t> without_context = 0;
std::atomic<int64_t> waits = 0;
int the_context = 0;
int some_handle = 0;
thread_local void* current = nullptr;
thread_local std::array<void*, 16> beneath{};
thread_local size_t depth = 0;

bool is_driver(const char* name) { return name[2] >= 'A' && name[2] <= 'Z'; }

int count_call(const char* name) {
    if (--countdown != 0) return 0;
    failed_call = name;
    return is_driver(name) ? unknown_error : library_failure;
}

// For a call that works on the device. `effect` happens only if it succeeds.
template <class F>
int on_device(const char* name, F effect) {
    if (current != &the_context) ++without_context;
    if (poisoned) return is_driver(name) ? illegal_address : library_failure;
    const int status = count_call(name);
    if (status == 0) effect();
    return status;
}

// Not zeros, so that a solver takes what a kernel never wrote for a sound matrix.
void* allocate(size_t bytes) { return std::memset(std::malloc(bytes), 0x3f, bytes); }

template <class T>
int answer(T* output, T value) {
    *output = value;
    return 0;
}

}  // namespace

#define DOES(name, parameters, effect)            \
    int name parameters {                         \
        return on_device(#name, [&] { effect; }); \
    }
#define DOES_NOTHING(name) DOES(name, (), )
#define MAKES_HANDLE(name) DOES(name, (void** handle), *handle = &some_handle)
#define MAKES_DESCRIPTOR(name) DOES(name, (void** handle), *handle = &some_handle; ++live)
#define RELEASES(name, effect)                  \
    int name([[maybe_unused]] void* resource) { \
        effect;                                 \
        return 0;                               \
    }
#define COPIES(name) DOES(name, (void* target, const void* source, size_t bytes), std::memcpy(target, source, bytes))

using Word = uint64_t;

#pragma GCC visibility push(default)
extern "C" {

void fake_fail_call(int64_t n) {
    countdown = n;
    failed_call = nullptr;
}
const char* fake_failed_call() { return failed_call; }
void fake_poison() { poisoned = true; }
void fake_fault_in_queued_work() { callback_status = illegal_address; }
int64_t fake_live_resources() { return live; }
int64_t fake_calls_without_context() { return without_context; }
int64_t fake_stream_waits() { return waits; }
void* fake_current_context() { return current; }
void fake_set_current_context(void* context) { current = context; }

int cuInit() { return std::getenv("FAKE_NO_GPU") != nullptr ? 100 : 0; }
int cuDriverGetVersion(int* version) {
    return answer(version, std::getenv("FAKE_OLD_DRIVER") != nullptr ? 12040 : 13000);
}
// NVRTC asks for this to reach the driver's cache.
int cuGetExportTable(void** table) { return answer<void*>(table, nullptr) + unknown_error; }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGet(int* device) { return answer(device, 0); }
int cuDeviceTotalMem_v2(size_t* bytes) { return answer(bytes, memory_bytes); }
int cuDeviceGetName(char* name) { return std::strcpy(name, "Fake GPU") != nullptr ? 0 : 1; }
int cuDevicePrimaryCtxRetain(void** context) { return answer<void*>(context, &the_context); }
int cuCtxGetCurrent(void** context) { return answer(context, current); }

int cuCtxPushCurrent_v2(void* context) {
    beneath.at(depth++) = current;
    return answer(&current, context);
}

int cuCtxPopCurrent_v2() { return answer(&current, beneath.at(--depth)); }

int cuDeviceGetAttribute(int* value, int attribute) {
    constexpr int capability_major = 75;
    constexpr int capability_minor = 76;
    if (attribute == capability_major) return answer(value, 9);
    return answer(value, attribute == capability_minor ? 0 : 32);
}

int cuGetErrorName(int status, const char** name) {
    if (status == 100) return answer(name, "CUDA_ERROR_NO_DEVICE");
    return answer(name, status == illegal_address ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_UNKNOWN");
}

int cuMemAllocFromPoolAsync(void** memory, size_t bytes) {
    if (bytes > memory_bytes / 2) return out_of_memory;
    return on_device("cuMemAllocFromPoolAsync", [&] {
        *memory = allocate(bytes);
        ++live;
    });
}

RELEASES(cuMemFreeAsync, std::free(resource); --live)
RELEASES(cuMemFreeHost, std::free(resource))
RELEASES(cuMemFree_v2, std::free(resource))
RELEASES(cuGraphDestroy, --live)
RELEASES(cuGraphExecDestroy, --live)
RELEASES(cuThreadExchangeStreamCaptureMode, )
DOES(cuMemAlloc_v2, (void** memory, size_t bytes), *memory = allocate(bytes))
DOES(cuMemAllocManaged, (void** memory, size_t bytes), *memory = allocate(bytes))
DOES(cuStreamEndCapture, (Word, void** graph), *graph = &some_handle; ++live)
DOES(cuStreamAddCallback, (void* stream, void (*callback)(void*, int, void*), void* user),
     callback(stream, callback_status, user))
MAKES_DESCRIPTOR(cuGraphInstantiateWithFlags)
DOES_NOTHING(cuStreamBeginCapture_v2)
DOES_NOTHING(cuGraphLaunch)
RELEASES(cuEventDestroy_v2, )
RELEASES(cuStreamDestroy_v2, )
RELEASES(cuMemPoolDestroy, )
RELEASES(cuModuleUnload, )
DOES(cuMemHostAlloc, (void** memory, size_t bytes), *memory = allocate(bytes))
DOES(cuMemGetInfo_v2, (size_t* free), *free = memory_bytes / 2)
DOES(cuMemsetD8Async, (void* target, unsigned char value, size_t bytes), std::memset(target, value, bytes))
DOES(cuStreamWaitEvent, (), ++waits)
COPIES(cuMemcpyAsync)
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)
MAKES_HANDLE(cuStreamCreate)
MAKES_HANDLE(cuEventCreate)
MAKES_HANDLE(cuMemPoolCreate)
MAKES_HANDLE(cuModuleLoadData)
MAKES_HANDLE(cuModuleGetFunction)

DOES_NOTHING(cuEventRecord)
DOES_NOTHING(cuEventSynchronize)
DOES_NOTHING(cuLaunchKernel)
DOES_NOTHING(cuOccupancyMaxActiveBlocksPerMultiprocessor)
DOES_NOTHING(cuMemPoolSetAttribute)
DOES_NOTHING(cuMemPoolTrimTo)
DOES_NOTHING(cuStreamQuery)
DOES_NOTHING(cuStreamSynchronize)

const char* cublasGetStatusName() { return "CUBLAS_STATUS_FAKE"; }
MAKES_HANDLE(cublasCreate_v2)
RELEASES(cublasDestroy_v2, )
DOES_NOTHING(cublasSetStream_v2)
DOES_NOTHING(cublasSetWorkspace_v2)
DOES_NOTHING(cublasSetPointerMode_v2)
DOES_NOTHING(cublasDscal_v2_64)
DOES_NOTHING(cublasDaxpy_v2_64)
DOES_NOTHING(cublasDdot_v2_64)
DOES_NOTHING(cublasDgemv_v2_64)
DOES_NOTHING(cublasGemmEx_64)

const char* cusparseGetErrorName() { return "CUSPARSE_STATUS_FAKE"; }
MAKES_HANDLE(cusparseCreate)
RELEASES(cusparseDestroy, )
DOES_NOTHING(cusparseSetStream)
MAKES_DESCRIPTOR(cusparseCreateCsr)
MAKES_DESCRIPTOR(cusparseCreateDnVec)
MAKES_DESCRIPTOR(cusparseCreateDnMat)
RELEASES(cusparseDestroySpMat, --live)
RELEASES(cusparseDestroyDnVec, --live)
RELEASES(cusparseDestroyDnMat, --live)
DOES_NOTHING(cusparseSpMV_bufferSize)
DOES_NOTHING(cusparseSpMV)
DOES_NOTHING(cusparseSparseToDense_bufferSize)
DOES_NOTHING(cusparseSparseToDense)

MAKES_HANDLE(cusolverDnCreate)
MAKES_HANDLE(cusolverDnCreateParams)
RELEASES(cusolverDnDestroy, )
RELEASES(cusolverDnDestroyParams, )
DOES_NOTHING(cusolverDnSetStream)
DOES_NOTHING(cusolverDnXgetrf_bufferSize)
DOES(cusolverDnXgetrf, (Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, int* info),
     *info = 0)
DOES_NOTHING(cusolverDnXgetrs)

MAKES_DESCRIPTOR(curandCreateGenerator)
RELEASES(curandDestroyGenerator, --live)
DOES_NOTHING(curandSetPseudoRandomGeneratorSeed)
DOES_NOTHING(curandSetGeneratorOffset)
DOES_NOTHING(curandSetStream)
DOES_NOTHING(curandGenerateNormalDouble)
}
#pragma GCC visibility pop

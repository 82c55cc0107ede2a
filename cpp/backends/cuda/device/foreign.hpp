// Work on streams and memory that the caller made with CUDA itself, in any context. culvert/vendor.h has the contract.
#pragma once

#include "loader/vendor_library.hpp"
#include "view/host_memory.hpp"

namespace culvert::cuda::foreign {

#ifdef CULVERT_WITH_CUDA
/// Fails if the caller, who has CUDA 13's headers, must not call that library as it is installed.
void admit(const VendorLibrary& library);
bool is_capturing(void* stream);
void wait(void* stream);
bool upload(void* stream, const HostMemory& source, void* target);
bool download(void* stream, const void* source, const HostMemory& target);
#else
inline void admit(const VendorLibrary& /*library*/) {}
inline bool is_capturing(void* /*stream*/) { return false; }
inline void wait(void* /*stream*/) {}
inline bool upload(void* /*stream*/, const HostMemory& /*source*/, void* /*target*/) { return false; }
inline bool download(void* /*stream*/, const void* /*source*/, const HostMemory& /*target*/) { return false; }
#endif

}  // namespace culvert::cuda::foreign

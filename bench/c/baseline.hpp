// Plain CUDA, as a C programmer would call it. The libraries are opened by name, because the build has only headers.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "problems.hpp"

// The second macro sees a routine's name after the headers have renamed it.
#define ROUTINE(name) ROUTINE_NAMED(name)
#define ROUTINE_NAMED(name)                                                                         \
    [] {                                                                                            \
        static auto* const routine = reinterpret_cast<decltype(name)*>(dlsym(RTLD_DEFAULT, #name)); \
        return routine;                                                                             \
    }()
#define CALL(name, ...) \
    if (ROUTINE(name)(__VA_ARGS__) != 0) throw std::runtime_error(#name " failed")

/// It is not inline, because curand.h overloads cudaMalloc, which ROUTINE then cannot name.
void* allocate_bytes(size_t bytes);

template <class T>
T* allocate(size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
}

template <class T>
T* upload(const std::vector<T>& host) {
    T* memory = allocate<T>(host.size());
    CALL(cudaMemcpy, memory, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

template <class T>
std::vector<T> download(const T* memory, size_t count) {
    std::vector<T> host(count);
    CALL(cudaMemcpy, host.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
    return host;
}

/// Runs a case if it is one of the math libraries'.
void run_math_case(const std::string& name);

/// Runs a case if it is one of the kernel library's.
void run_kernel_case(const std::string& name);

// Ranges for Nsight and other tools that take NVTX. Only a process that such a tool has started makes any.
#pragma once

#include <cstdint>
#include <string>

namespace culvert::nvtx {

bool is_wanted() noexcept;

// These nest, on one thread.
void push(const std::string& name) noexcept;
void pop() noexcept;

// These may overlap, and end on any thread.
uint64_t start(const std::string& name) noexcept;
void end(uint64_t range) noexcept;

}  // namespace culvert::nvtx

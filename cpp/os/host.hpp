// What the process may use of the machine, control groups included.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace culvert::host {

int cores();
int64_t total_memory();
int64_t free_memory();

/// Whether the machine has a GPU of NVIDIA's, with or without a driver.
bool has_nvidia_card();

/// The value of the first line of /proc/cpuinfo with a key, or nothing.
std::string processor_fact(std::string_view key);

}  // namespace culvert::host

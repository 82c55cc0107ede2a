// What the process may use of the machine, control groups and job objects included.
#pragma once

#include <cstdint>
#include <string>

namespace culvert::host {

/// These ask the system.
int count_cores();
int64_t count_memory();

/// These give its first answer.
int cores();
int64_t total_memory();

int64_t free_memory();

/// Whether the machine has a GPU of NVIDIA's, with or without a driver.
bool has_nvidia_card();

/// What is not known is empty or 0.
struct Processor {
    std::string name;
    std::string vendor;
    int64_t megahertz;
};

Processor processor();

}  // namespace culvert::host

#include "os/host.hpp"

namespace culvert::host {

int cores() {
    static const int count = count_cores();
    return count;
}

int64_t total_memory() {
    static const int64_t bytes = count_memory();
    return bytes;
}

}  // namespace culvert::host

#pragma once

#include "runtime/queue.hpp"

namespace culvert::opencl {

/// Makes exit wait a while for a queue's work. PoCL compiles on its own threads as that work starts, and exit would
/// destroy the compiler's static objects under them. Call it once the driver has run a kernel, so that its exit
/// handlers exist, and run after the wait.
void finish_at_exit(Queue& queue);

}  // namespace culvert::opencl

// Decides which call fails, and counts what is alive, for the fake vendor library and the failing allocator alike.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
namespace injector {

enum class Source : uint8_t { host, vendor };

struct Fault {
    const char* call = nullptr;  // Null if nothing failed.
    Source source = Source::host;
};

/// Forgets which calls have had their turn to fail.
void start_sweep();

/// From now on, the first call that has not had its turn fails, and then no other.
void arm();
Fault disarm();

/// Whether a call must fail. It is known by its name, its size, the depth of the stack and how many like it came
/// before. Its number in the run would not do: what only a first run does would shift the rest past their turn.
bool is_due(Source source, const char* call, size_t size = 0);

void acquired(Source source, const void* resource);

/// Returns whether it was alive.
bool released(Source source, const void* resource);

int64_t alive(Source source);

}  // namespace injector
#pragma GCC visibility pop

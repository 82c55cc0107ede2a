// The process that Culvert is in.
#pragma once

#include <string>
#include <vector>

namespace culvert {

/// The value of an environment variable, or nothing if it is unset.
std::string environment(const char* name);

/// Whether a variable is set to anything but nothing or 0.
bool is_switched_on(const char* name) noexcept;

/// The folders that an environment variable lists, as PATH does.
std::vector<std::string> listed_in(const char* variable);

int process_id() noexcept;

/// If this is the main thread, runs a function as soon as that thread calls exit, before any exit handler.
void first_at_exit(void (*handler)());

}  // namespace culvert

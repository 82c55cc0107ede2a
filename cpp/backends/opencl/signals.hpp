// PoCL's LLVM installs handlers for SIGSEGV and other signals the first time that it compiles. A JVM and .NET raise
// those signals in ordinary work, and die if the handler is not their own.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace culvert::opencl {

/// The paths of some of the shared libraries in this process.
std::vector<std::string> loaded_libraries(std::string_view part_of_name);

/// Runs work that may load or start a driver, and then puts the process's handlers back. It gets a thread of its own,
/// because LLVM also replaces its caller's signal stack.
void keeping_signal_handlers(const std::function<void()>& work);

/// Makes each LLVM in the process install its handlers now, which it does only once, and undoes that at once. So they
/// stand for microseconds and not for a whole compilation. Returns false if no LLVM could be reached.
bool forestall_llvm();

}  // namespace culvert::opencl

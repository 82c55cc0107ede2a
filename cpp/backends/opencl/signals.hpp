// PoCL and its LLVM install handlers for SIGSEGV and other signals when they start. A JVM and .NET raise
// those signals in ordinary work, and die if the handler is not their own.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace culvert::opencl {

/// The paths of some of the shared libraries in this process.
std::vector<std::string> loaded_libraries(std::string_view part_of_name);

/// Keeps PoCL and LLVM from the process's signals, from the handlers of its forks, and from being taken apart at exit.
/// Call it once the drivers are loaded, and before they are asked for their devices.
void tame_pocl();

/// Runs work that may load or start a driver, and then undoes the handlers that any other driver has installed. It gets
/// a thread of its own, because a driver may also replace its caller's signal stack.
void keeping_signal_handlers(const std::function<void()>& work);

}  // namespace culvert::opencl

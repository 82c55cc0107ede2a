// PoCL and its LLVM install handlers for SIGSEGV and other signals when they start. A JVM and .NET raise
// those signals in ordinary work, and die if the handler is not their own.
#pragma once

#include <string>

namespace culvert::opencl {

/// Keeps PoCL and LLVM from the process's signals, from the handlers of its forks, and from being taken apart at exit.
/// Call it once the drivers are loaded, and before they are asked for their devices.
void tame_pocl();

/// The linker that PoCL would run, or nothing.
std::string pocl_linker();

}  // namespace culvert::opencl

// METIS and NVRTC replace some signal handlers for a while, and put them back without their flags. That would leave a
// JVM or .NET unable to shut down in order.
#pragma once

namespace culvert {

/// Goes around a call of such a library, on any number of threads at once. A handler that the program itself replaces
/// meanwhile is left as it is.
class SignalFlagsGuard {
public:
    SignalFlagsGuard();
    SignalFlagsGuard(const SignalFlagsGuard&) = delete;
    SignalFlagsGuard& operator=(const SignalFlagsGuard&) = delete;
    ~SignalFlagsGuard();
};

}  // namespace culvert

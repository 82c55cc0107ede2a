// Calls into a vendor's library. Each routine is looked up on its first call, and a failure becomes an Error.
#pragma once

#include "base/error.hpp"
#include "base/literal.hpp"
#include "loader/vendor_library.hpp"

namespace culvert {

/// A Vendor has library(Status), and raise(status, routine), which throws. A status of zero is success. If it
/// has admit(routine), that may refuse any call by throwing.
template <class Vendor, Literal Name, class Signature>
struct Routine;

template <class Vendor, Literal Name, class Status, class... Parameters>
struct Routine<Vendor, Name, Status(Parameters...)> {
    /// Returns the status unchecked.
    static Status attempt(Parameters... arguments) {
        if constexpr (requires { Vendor::admit(""); }) Vendor::admit(Name.c_str());
        static auto* const function = Vendor::library(Status{}).template function<Status(Parameters...)>(Name.c_str());
        return function(arguments...);
    }

    void operator()(Parameters... arguments) const {
        if (const Status status = attempt(arguments...); status != Status{}) [[unlikely]] {
            Vendor::raise(status, Name.c_str());
        }
    }
};

inline Error vendor_error(int code, const char* name, const char* routine, bool out_of_memory) {
    Error error(out_of_memory ? CULVERT_OUT_OF_MEMORY : CULVERT_VENDOR_ERROR, text(routine, " failed with ", name));
    error.vendor_code = code;
    error.vendor_name = name;
    return error;
}

/// An address that becomes whichever pointer a routine wants.
struct Address {
    Address(const void* value) : value(const_cast<void*>(value)) {}  // NOLINT(google-explicit-constructor)

    template <class T>
    operator T*() const {  // NOLINT(google-explicit-constructor)
        return static_cast<T*>(value);
    }

    void* value;
};

/// Owns a vendor's handle, which a routine fills through out().
template <class Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    ~Owned() {
        if (handle_ != Handle{}) quietly([&] { Destroy.attempt(handle_); });
    }

    Handle* out() { return &handle_; }
    operator Handle() const { return handle_; }  // NOLINT(google-explicit-constructor)

private:
    Handle handle_{};
};

}  // namespace culvert

// The forms of a fake routine. No vendor header is included, so a routine declares only the arguments that it looks at.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace fake {

/// An argument that is passed over.
using Word = uint64_t;

/// The status of a call, which is a failure if it is the call's turn. `effect` happens only if it succeeds.
int on_host(const char* name, const std::function<void()>& effect);

/// The same for a call that needs the device's context, and a device that is not lost.
int on_device(const char* name, const std::function<void()>& effect);

/// Memory or a handle. It is alive until it is released.
void* acquire(size_t bytes = 1);

/// It lets go even if it fails, since the caller could do nothing more. Releasing what is not alive ends the process.
int release(const char* name, void* resource);

}  // namespace fake

#define ANSWERS(name, parameters, effect)             \
    int name parameters {                             \
        return fake::on_host(#name, [&] { effect; }); \
    }
#define DOES(name, parameters, effect)                  \
    int name parameters {                               \
        return fake::on_device(#name, [&] { effect; }); \
    }
#define DOES_NOTHING(name) DOES(name, (), )
#define MAKES(name) DOES(name, (void** handle), *handle = fake::acquire())
#define RELEASES(name) \
    int name(void* resource) { return fake::release(#name, resource); }

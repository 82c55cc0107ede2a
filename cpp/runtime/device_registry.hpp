// Finding devices, and choosing the default one. A back end is asked for its devices only when they are wanted.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.hpp"

namespace culvert::devices {

/// Back ends are registered before any other call, in order of preference. The host's comes last. A repeat is ignored.
void register_backend(const Backend& backend);

/// Leaves out the back ends that load on request.
std::vector<Device*> all();

/// Those of a registered back end.
std::vector<Device*> of(std::string_view backend);

Device& find(std::string_view id);
Device& host();

struct Choice {
    Device* device;
    std::string reason;
};

Choice fastest();
Choice by_default();

/// Notes that a context is being opened on a device.
void note_use(Device& device);

/// Those that have had one, in that order.
std::vector<Device*> in_use();

/// Null clears this thread's choice.
void set_current(Device* device);

}  // namespace culvert::devices

// What a careless or a hostile caller might pass, by the role of the parameter.
#pragma once

#include "scene.hpp"

/// Stale, made-up and foreign handles, alone or inside a scalar or a list. Each must give CULVERT_INVALID_HANDLE.
Choices invalid_handles(culvert_device device, const Parameter& parameter);

/// Null, extreme numbers, empty arrays of vast shapes, and objects of another device. Some may be accepted.
Choices extremes(culvert_device device, const Parameter& parameter);

/// Options in which one key has an extreme value, for every key.
Choices extreme_options();

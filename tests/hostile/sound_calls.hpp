// Finds a call that succeeds for each function, by trying plausible arguments. With that to start from, one bad
// argument is the only thing wrong, and gets as far into the function as it can.
#pragma once

#include "scene.hpp"

struct SoundCall {
    bool found = false;  // If not, the arguments are each plausible alone.
    std::vector<const Choice*> arguments;
};

const SoundCall& sound_call(culvert_device device, const Function& function);

/// Ways to make an open object of a type of handle. A type that nothing here knows is made by a function that gives
/// one.
Choices objects_of(culvert_device device, std::string_view type);

Choice array_of(culvert_type type, const Extents& shape, int memory = CULVERT_MEMORY_DEVICE);

Choice lambda_of(const char* label, const char* program);

/// A choice for the parameter itself. If that is a list, each of its elements is the one given.
Choice passed_as(const Parameter& parameter, const Choice& element);

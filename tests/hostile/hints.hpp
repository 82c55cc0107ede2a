// Arguments that a search would hardly find, because several must agree or only one value will do.
#pragma once

#include <optional>

#include "scene.hpp"

/// What a parameter's name and type suggest, if anything.
std::optional<Choice> hint_for(const Function& function, const Parameter& parameter);

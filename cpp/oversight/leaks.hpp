// Who holds what. No lock may be held while these run.
#pragma once

#include "runtime/context.hpp"

namespace culvert::leaks {

/// As culvert_context_describe_live describes.
std::string describe_live(const Context& context);

/// What to add to an error for lack of memory: the call sites that hold the most in a context or, with no handle, in
/// the process. It is empty unless call sites are kept.
std::string largest_holders(Handle context);

}  // namespace culvert::leaks

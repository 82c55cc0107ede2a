// Memory and streams that are shared with other libraries.
#pragma once

#include "runtime/context.hpp"
#include "threads/worker.hpp"
#include "view/view.hpp"

namespace culvert::interop {

/// `done` runs once Culvert has let go of the stream. It does not run if this fails.
Handle wrap_stream(Context& context, void* native, Continuation done);

/// The address of the first element, which outside work on the stream may now use.
void* lend(Stream& stream, const Block& array);

/// An array with a layout, whose first element is at an address. `done` runs once the array is gone and its work is
/// finished. It does not run if this fails.
Handle borrow(Stream& stream, void* address, const View& layout, Continuation done);

// A tensor is a DLManagedTensorVersioned.
void* to_dlpack(Stream& stream, const Block& array);
Handle from_dlpack(Stream& stream, void* tensor);

}  // namespace culvert::interop

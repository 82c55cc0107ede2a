#pragma once

namespace culvert::cuda {

/// NVIDIA's libraries shut down in exit handlers of their own, and crash a callback that is still calling them. This
/// stops callbacks before the handlers that exist by now, and on the main thread before any handler at all.
void stop_callbacks_at_exit();

}  // namespace culvert::cuda

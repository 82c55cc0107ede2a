// The cuda back end. It drives the GPU through the driver API, in each device's primary context.
#pragma once

namespace culvert::cuda {

void register_backend();

}  // namespace culvert::cuda

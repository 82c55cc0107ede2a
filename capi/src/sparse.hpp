#pragma once

#include "guard.hpp"
#include "sparse/matrix.hpp"

namespace culvert::capi {

inline Pinned<sparse::Matrix> use(culvert_sparse handle, const char* name) { return {bits(handle), name}; }

}  // namespace culvert::capi

// The training of a batch normalisation, for the arguments of dnn::Routines. Both do their work at once.
#pragma once

#include "dnn/backend.hpp"

namespace culvert::cpu {

void batch_norm(const View& x, const dnn::Statistics& found, const View& shift, const View& y);
void batch_norm_backward(const View& x, const dnn::Statistics& used, const View& dy, const View& dx, const View& dscale,
                         const View& dshift);

}  // namespace culvert::cpu

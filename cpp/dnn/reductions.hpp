// Softmax and the training of a batch normalisation as formulas and reductions, which are accurate at any length. They
// take the arguments of Routines, and serve where a vendor's sums would be too long.
#pragma once

#include "dnn/backend.hpp"

namespace culvert::dnn::by_reductions {

void softmax(Operation& op, bool logarithm, const View& x, const View& y);
void softmax_backward(Operation& op, bool logarithm, const View& y, const View& dy, const View& dx);

void batch_norm(Operation& op, const View& x, const Statistics& found, const View& shift, const View& y);
void batch_norm_backward(Operation& op, const View& x, const Statistics& used, const View& dy, const View& dx,
                         const View& dscale, const View& dshift);

}  // namespace culvert::dnn::by_reductions

// Each activation and its gradient as a formula. oneDNN's ReLU turns NaN into 0, and cuDNN's has no leaky form.
#pragma once

#include <culvert/dnn.h>

#include "expression/expression.hpp"

namespace culvert::dnn {

Expression activated(culvert_activation kind, double alpha, const Expression& x);
Expression activation_gradient(culvert_activation kind, double alpha, const Expression& x, const Expression& dy);

}  // namespace culvert::dnn

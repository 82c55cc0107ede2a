#include "dnn/activation_formulas.hpp"

#include <numbers>

namespace culvert::dnn {
namespace {

// A GELU is its input times a gate that rises from 0 to 1. The approximate gate is a sigmoid of a cubic.
constexpr double linear_term = 1.5957691216057307;
constexpr double cubic_term = linear_term * 0.044715;

// Past this size the gate is flat, and a product with an infinite input must not become NaN.
constexpr double flat_gate = 40;

Expression exp_of(const Expression& x) { return x.then(Opcode::exp); }
Expression sigmoid_of(const Expression& x) { return 1.0 / (exp_of(x.then(Opcode::negate)) + 1.0); }

Expression gate_of(culvert_activation kind, const Expression& x) {
    if (kind == CULVERT_ACTIVATION_GELU) return (x * (-std::numbers::sqrt2 / 2)).then(Opcode::erfc) * 0.5;
    return sigmoid_of(x * (x * x * cubic_term + linear_term));
}

Expression gate_slope(culvert_activation kind, const Expression& x) {
    if (kind == CULVERT_ACTIVATION_GELU) return exp_of(x * x * -0.5) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
    return gate_of(kind, x) * gate_of(kind, x.then(Opcode::negate)) * (x * x * (3 * cubic_term) + linear_term);
}

}  // namespace

Expression activated(culvert_activation kind, double alpha, const Expression& x) {
    const auto below_zero = [&](const Expression& value) { return select(x.then(Opcode::at_most, 0.0), value, x); };
    switch (kind) {
        case CULVERT_ACTIVATION_RELU: return below_zero(0.0);
        case CULVERT_ACTIVATION_LEAKY_RELU: return below_zero(x * alpha);
        case CULVERT_ACTIVATION_ELU: return below_zero(x.then(Opcode::expm1) * alpha);
        case CULVERT_ACTIVATION_SIGMOID: return sigmoid_of(x);
        case CULVERT_ACTIVATION_TANH: return x.then(Opcode::tanh);
        default: return select(x.then(Opcode::less, -flat_gate), 0.0, x * gate_of(kind, x));
    }
}

Expression activation_gradient(culvert_activation kind, double alpha, const Expression& x, const Expression& dy) {
    const auto below_zero = [&](const Expression& value) {
        return select(x.then(Opcode::at_most, 0.0), value, select(x.then(Opcode::is_nan), x, dy));
    };
    switch (kind) {
        case CULVERT_ACTIVATION_RELU: return below_zero(0.0);
        case CULVERT_ACTIVATION_LEAKY_RELU: return below_zero(dy * alpha);
        case CULVERT_ACTIVATION_ELU: return below_zero(dy * alpha * exp_of(x));
        case CULVERT_ACTIVATION_SIGMOID:
        case CULVERT_ACTIVATION_TANH: {
            // In this form a saturated unit keeps its small slope.
            const double scale = kind == CULVERT_ACTIVATION_TANH ? 2 : 1;
            const Expression small = exp_of(abs(x) * -scale);
            const Expression sum = small + 1.0;
            return dy * (scale * scale) * small / (sum * sum);
        }
        default:
            return dy * (gate_of(kind, x) +
                         select(Expression(flat_gate).then(Opcode::less, abs(x)), 0.0, x * gate_slope(kind, x)));
    }
}

}  // namespace culvert::dnn

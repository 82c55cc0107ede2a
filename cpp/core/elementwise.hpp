// The element-wise engine: one pass over arrays of any layout, on any back end.
#pragma once

#include <vector>

#include "core/evaluation.hpp"
#include "core/operation.hpp"

namespace culvert {

/// A formula over views and numbers. Shapes are aligned at their last axes, and an extent of 1 repeats.
class Expression {
public:
    Expression() = default;
    Expression(const View& input);  // NOLINT(google-explicit-constructor): formulas read as formulas.
    Expression(double constant);    // NOLINT(google-explicit-constructor)
    Expression(const Coefficient& coefficient, Type type);

    [[nodiscard]] Expression then(Step unary) const;
    [[nodiscard]] Expression then(Step binary, const Expression& right) const;

    struct Constant {
        Element element;
        Type type;
    };

    /// The shape of its values, repeated over at least a given one.
    [[nodiscard]] Shape shape(Shape least = {}) const;

    /// One of the four field types and the two 64-bit integers, in which alone back ends compute.
    [[nodiscard]] Type computing_type(Type output) const;

    std::vector<Instruction> program;
    std::vector<View> inputs;
    std::vector<Constant> constants;

    // What it computes in, whatever its inputs are.
    bool fractional = false;
    bool complex = false;
};

inline Expression operator+(const Expression& a, const Expression& b) { return a.then(Step::add, b); }
inline Expression operator-(const Expression& a, const Expression& b) { return a.then(Step::subtract, b); }
inline Expression operator*(const Expression& a, const Expression& b) { return a.then(Step::multiply, b); }
inline Expression operator/(const Expression& a, const Expression& b) { return a.then(Step::divide, b); }
inline Expression abs(const Expression& a) { return a.then(Step::magnitude); }
inline Expression maximum(const Expression& a, const Expression& b) { return a.then(Step::maximum, b); }

/// Zero where the condition is zero, whatever `x` holds there.
inline Expression where(const Expression& condition, const Expression& x) { return condition.then(Step::where, x); }

/// A product that is zero if the weight is, whatever `x` holds.
inline Expression weigh(const Coefficient& weight, Type type, const Expression& x) {
    return Expression(weight, type).then(Step::weigh, x);
}

/// Sets each element of the output. An input may overlap it in any way.
void evaluate(Operation& op, const Expression& expression, const View& output);

/// Reduces along each axis where the output has extent 1, or none. Reducing no terms gives 0. An index counts
/// the terms in row-major order.
void reduce(Operation& op, Reducer reducer, const Expression& expression, const View& output);

/// Reduces along every axis to a real number of a type, and waits.
double reduce_to_host(Operation& op, Reducer reducer, const Expression& expression, Type type);

void fill(Operation& op, const Coefficient& value, const View& target);
void clear(Operation& op, const View& target);

/// The views have one shape. They may overlap, and differ in type.
void copy(Operation& op, const View& source, const View& target);

/// A packed copy in new memory.
Block clone(Operation& op, const View& source, Layout layout = Layout::row_major);

}  // namespace culvert

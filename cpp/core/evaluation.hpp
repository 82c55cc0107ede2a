// What a back end gets from the element-wise engine: a program, and the loops to run it in.
#pragma once

#include <cstdlib>
#include <vector>

#include "core/scalar.hpp"

namespace culvert {

/// The steps of a stack machine. Each is a function of steps.hpp, but for the first two, which push the next input
/// and the next constant.
enum class Step : uint8_t {
    input,
    constant,
    conjugate,
    magnitude,
    add,
    subtract,
    multiply,
    divide,
    weigh,
    where,
    maximum
};

constexpr int arity(Step step) {
    if (step <= Step::constant) return 0;
    return step < Step::add ? 1 : 2;
}

enum class Reducer : uint8_t { none, sum, maximum };

inline constexpr int max_inputs = 7;
inline constexpr int max_constants = 8;

struct Evaluation {
    struct Operand {
        Type type = Type::uint8;
        std::byte* data = nullptr;
        Shape strides;  // In elements, one for each axis of `shape`.
    };

    std::vector<Step> program;
    Type type = Type::float64;  // Inputs are converted to it, and results from it.
    std::vector<Element> constants;

    /// Outermost first, with no extent of 0. The axes from `kept` on are reduced. There is at least one axis on each
    /// side of that, except that with no reducer there are none after it.
    Shape shape;
    int kept;
    Reducer reducer;

    Operand output;
    std::vector<Operand> inputs;

    [[nodiscard]] int64_t count(int first_axis, int end_axis) const {
        int64_t product = 1;
        for (int axis = first_axis; axis < end_axis; ++axis) product *= shape[axis];
        return product;
    }

    [[nodiscard]] int64_t outputs() const { return count(0, kept); }
    [[nodiscard]] int64_t terms() const { return count(kept, shape.rank()); }

    /// Whether neighbours in memory belong to different outputs, and not to the terms of one.
    [[nodiscard]] bool walks_outputs() const {
        if (reducer == Reducer::none) return true;
        const Shape& strides = inputs.front().strides;
        return shape[kept - 1] >= 16 && std::abs(strides[kept - 1]) < std::abs(strides[shape.rank() - 1]);
    }
};

}  // namespace culvert

// What a back end gets from the element-wise engine: a program, and the loops to run it in.
#pragma once

#include <cstdlib>
#include <functional>
#include <vector>

#include "core/reduction.hpp"
#include "core/scalar.hpp"

namespace culvert {

#define CULVERT_LIST_STEP(name) name,
/// The steps of a stack machine. Each is a function of steps.hpp, but for the first two, which push an input and a
/// constant.
enum class Step : uint8_t {
    input,
    constant,
    CULVERT_UNARY_STEPS(CULVERT_LIST_STEP) CULVERT_BINARY_STEPS(CULVERT_LIST_STEP) select
};
#undef CULVERT_LIST_STEP

constexpr int arity(Step step) {
    if (step <= Step::constant) return 0;
    if (step == Step::select) return 3;
    return step < Step::add ? 1 : 2;
}

const char* step_name(Step step);

struct Instruction {
    Step step;
    uint8_t index = 0;  // Of the input or the constant.
};

inline constexpr int max_inputs = 15;
inline constexpr int max_constants = 32;

struct Evaluation {
    struct Operand {
        [[nodiscard]] std::byte* data() const { return buffer->address() + offset; }

        Type type = Type::uint8;
        const Buffer* buffer = nullptr;
        int64_t offset = 0;  // In bytes.
        Shape strides;       // In elements, one for each axis of `shape`.
    };

    std::vector<Instruction> program;
    Type type = Type::float64;  // Inputs are converted to it, and results from it.
    std::vector<Element> constants;

    /// Outermost first, with no extent of 0. The axes from `kept` on are reduced. There is at least one axis on each
    /// side of that, except that with no reducer there are none after it.
    Shape shape;
    int kept;
    Reducer reducer;

    Operand output;
    std::vector<Operand> inputs;
    size_t largest_input;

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
        const Shape& strides = inputs[largest_input].strides;
        return shape[kept - 1] >= 16 && std::abs(strides[kept - 1]) < std::abs(strides[shape.rank() - 1]);
    }

    // For back ends that generate kernels. Only types and structure go into those, so that new sizes, strides and
    // constants never recompile.

    /// One byte for each thing that goes into the source.
    [[nodiscard]] std::string key() const;

    /// C statements that end by returning the formula's value. Each step is its name after a prefix, and the type is
    /// called Value. push(instruction) gives the text of an input or a constant.
    [[nodiscard]] std::string statements(const char* prefix, const std::function<std::string(Instruction)>& push) const;
};

}  // namespace culvert

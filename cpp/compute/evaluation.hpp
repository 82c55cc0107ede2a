// What a back end gets from the element-wise engine: a program, and the loops to run it in.
#pragma once

#include <cstdlib>
#include <vector>

#include "compute/reduction.hpp"
#include "expression/dataflow.hpp"

namespace culvert {

inline constexpr int max_inputs = 15;

struct Evaluation {
    struct Operand {
        [[nodiscard]] std::byte* data() const { return buffer->address() + offset; }

        Type type = Type::uint8;
        const Buffer* buffer = nullptr;
        int64_t offset = 0;  // In bytes.
        Shape strides;       // In elements, one for each axis of `shape`.
    };

    Dataflow program;

    /// The type of the program's result. With a reducer it is no bool, and is complex only if that accumulates.
    [[nodiscard]] Type type() const { return program.type(program.result); }

    /// Outermost first, with no extent of 0. The axes from `kept` on are reduced. There is at least one axis on each
    /// side of that, except that with no reducer there are none after it.
    Shape shape;
    int kept;
    Reducer reducer;
    double correction = 0;  // What a variance's divisor lacks of the number of terms.

    Operand output;
    std::vector<Operand> inputs;  // And after them, the targets of the program's stores.
    size_t largest_input;
    Operand alarm;  // Only a program with checks has one.

    [[nodiscard]] int64_t count(int first_axis, int end_axis) const {
        int64_t product = 1;
        for (int axis = first_axis; axis < end_axis; ++axis) product *= shape[axis];
        return product;
    }

    [[nodiscard]] int64_t outputs() const { return count(0, kept); }
    [[nodiscard]] int64_t terms() const { return count(kept, shape.rank()); }

    /// What a mean or a variance is divided by. With no degree of freedom left it is NaN.
    [[nodiscard]] double divisor() const {
        const double left = static_cast<double>(terms()) - correction;
        return left > 0 ? left : NAN;
    }

    /// Whether neighbours in memory belong to different outputs, at least so many running, and not to the terms of one.
    [[nodiscard]] bool walks_outputs(int64_t least = 16) const {
        if (reducer == Reducer::none) return true;
        const Shape& strides = inputs[largest_input].strides;
        return shape[kept - 1] >= least && std::abs(strides[kept - 1]) < std::abs(strides[shape.rank() - 1]);
    }

    /// Whether a map's operand lies across its output, as in a transposition. It is then best walked along the axis
    /// before the last.
    [[nodiscard]] bool lies_across(const Operand& operand) const {
        const Shape& strides = operand.strides;
        return reducer == Reducer::none && kept > 1 && strides[kept - 2] != 0 &&
               std::abs(strides[kept - 2]) < std::abs(strides[kept - 1]);
    }

    /// For back ends that generate kernels: bytes that stand for all that goes into the source. Only types and
    /// structure do, so that new sizes, strides and constants never recompile.
    [[nodiscard]] std::string key() const;
};

}  // namespace culvert

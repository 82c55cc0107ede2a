// How the loops around a generated Formula find its operands' elements. The Formula gives the types, and the numbers of
// axes, constants and operands. Its load() gives one element's inputs as a Held, and at() computes from that. A thread
// loads a `batch` before it computes any, so that enough are in flight to fill the memory's bandwidth: the compiler
// would move no load past the branch in a division.
#pragma once

#include "backends/cuda/kernels/loops.hpp"
#include "expression/complex_functions.hpp"
#include "runtime/fault.hpp"

namespace culvert::cuda {

/// Each operand's offset, in elements. With `Short`, every index is below 2³¹, and is taken apart with no division.
template <int Rank, int Constants, int Operands, bool Short>
struct Cursor {
    using Loops = SizedLoops<2 * Constants + Operands * (1 + Rank)>;
    static constexpr bool is_short = Short;

    static constexpr int first_word(int operand) { return 2 * Constants + operand * (1 + Rank); }

    /// Moved by a row-major index over the axes from First up to End.
    template <int First, int End>
    Cursor moved(const Loops& loops, uint64_t index) const {
        Cursor result = *this;
        int rest = index;
#pragma unroll
        for (int axis = End - 1; axis >= First; --axis) {
            uint64_t position = index;
            if constexpr (Short) {
                position = uint32_t(axis > First ? loops.divisors[axis].take(rest) : rest);
            } else if (axis > First) {
                index /= loops.shape[axis];
                position -= index * loops.shape[axis];
            }
            result.step(loops, axis, position);
        }
        return result;
    }

    void step(const Loops& loops, int axis, uint64_t count) {
#pragma unroll
        for (int i = 0; i < Operands; ++i) offsets[i] += count * loops.words[first_word(i) + 1 + axis];
    }

    template <class T>
    T& element(const Loops& loops, int operand) const {
        T* data = reinterpret_cast<T*>(loops.words[first_word(operand)]);
        __builtin_assume(__isGlobal(data));
        return data[offsets[operand]];
    }

    template <class T>
    static T constant(const Loops& loops, int index) {
        return same_bits<T>(Complex<int64_t>{loops.words[2 * index], loops.words[2 * index + 1]});
    }

    int64_t offsets[Operands] = {};
};

}  // namespace culvert::cuda

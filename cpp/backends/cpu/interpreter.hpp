// Runs an evaluation's program a block of elements at a time, so that each instruction is one tight loop.
#pragma once

#include "compute/evaluation.hpp"
#include "expression/host_loops.hpp"
#include "os/host_vector.hpp"

namespace culvert::cpu {

/// In elements, for an output and one of its terms.
int64_t offset_of(const Evaluation& plan, const Evaluation::Operand& operand, int64_t output, int64_t term);

/// Writes so many rows of packed values to elements that lie at strides.
using Save = void (*)(const void* values, std::byte* first, int64_t stride, int64_t count, int64_t row_stride,
                      int64_t rows);

/// The one from a computing type to any type.
Save saver(Type from, Type to);

/// One thread's registers for blocks that lie along an axis.
class Interpreter {
public:
    static constexpr int64_t block = 512;

    /// With `most_rows`, a block may hold so many runs of the axis. They are neighbours along `row_axis`, which by
    /// default is the axis before it.
    Interpreter(const Evaluation& plan, int axis, int64_t most_rows = 1, int row_axis = -1);

    /// The values of up to a block of elements, from an output and one of its terms. C is the program's type.
    template <class C>
    const C* compute(int64_t output, int64_t term, int64_t count, int64_t rows = 1) {
        return static_cast<const C*>(run(output, term, count, rows));
    }

private:
    using Load = void (*)(void* values, const std::byte* first, int64_t stride, int64_t count, int64_t row_stride,
                          int64_t rows);

    // An instruction that needs neither a loop nor a load is a number, or an input that is read where it lies.
    struct Slot {
        HostLoop loop = nullptr;
        Load load = nullptr;
        bool may_stay = false;  // An input that needs no load where a block's rows follow each other.
        int64_t place = -1;     // Of its register.
        const void* values = nullptr;
    };

    int64_t assign_registers();
    const void* run(int64_t output, int64_t term, int64_t length, int64_t rows);

    const Evaluation& plan_;
    int axis_;
    int row_axis_;
    int64_t length_;  // The most elements in a block.
    std::vector<Slot> slots_;
    HostVector<Complex<double>> registers_;
};

}  // namespace culvert::cpu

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

/// The one from a type that values are held in to any type.
Save saver(Type from, Type to);

/// One thread's registers for blocks that lie along an axis.
class Interpreter {
public:
    /// The elements of a reduction's block.
    static constexpr int64_t block = 512;

    /// A map's block is longer where its values are narrow.
    static int64_t block_of(const Evaluation& plan);

    /// With `most_rows`, a block may hold so many runs of the axis. They are neighbours along `row_axis`, which by
    /// default is the axis before it.
    Interpreter(const Evaluation& plan, int axis, int64_t most_rows = 1, int row_axis = -1);

    /// The values of up to a block of elements, from an output and one of its terms. C is the program's type.
    template <class C>
    const C* compute(int64_t output, int64_t term, int64_t count, int64_t rows = 1) {
        return static_cast<const C*>(run(output, term, count, rows));
    }

    /// Computes a map's values in the same way, and writes them to its output.
    void map(int64_t output, int64_t count, int64_t rows = 1) {
        write(plan_.program.result, plan_.output, run(output, 0, count, rows), output, count, rows);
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

    [[nodiscard]] Type held(Type type) const { return holder_ != no_type && is_integer(type) ? holder_ : type; }

    int64_t assign_registers();
    void read(const Instruction& instruction, Slot& slot, int64_t output, int64_t term, int64_t length, int64_t rows);
    void write(Ref value, const Evaluation::Operand& target, const void* values, int64_t output, int64_t length,
               int64_t rows) const;
    const void* run(int64_t output, int64_t term, int64_t length, int64_t rows);

    const Evaluation& plan_;
    int axis_;
    int row_axis_;
    Type holder_;     // Of integers, if they are narrow.
    int64_t length_;  // The most elements in a block.
    int64_t pitch_;   // The bytes from one register to the next.
    std::vector<Slot> slots_;
    HostVector<std::byte> registers_;  // The last is for an input on its way in.
};

}  // namespace culvert::cpu

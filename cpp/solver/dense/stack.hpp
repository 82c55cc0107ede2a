// A matrix, or a stack of them along the leading axes.
#pragma once

#include "compute/job.hpp"
#include "runtime/result.hpp"
#include "solver/dense/stack_jobs.hpp"

namespace culvert::solver {

/// Gives an error the number of the matrix that it is about, as its position and in its words.
void blame(Error& error, const char* kind, int64_t number);

/// The views that it gives have one leading axis, along which the matrices lie.
class Stack {
public:
    /// Declares the array, and checks what needs no look at its values.
    Stack(Operation& op, const Block& a, const char* name = "a");

    /// The first matrix, or one of its shape if there are none.
    [[nodiscard]] const View& outline() const { return outline_; }
    [[nodiscard]] int64_t rows() const { return outline_.rows(); }
    [[nodiscard]] int64_t columns() const { return outline_.columns(); }
    [[nodiscard]] int64_t count() const { return leading_.product(); }

    /// The shape of a result that has this shape for each matrix.
    [[nodiscard]] Shape of(const Shape& each) const { return leading_.followed_by(each); }

    // These start the work.
    const View& matrices();
    View output(const Result& result);

    /// Makes the outputs. Many small matrices go to together(doubts), which runs a job of stack_jobs.hpp that needs so
    /// much shared memory. Each that it doubts, and each of any other stack, goes to alone(number).
    template <class Together, class Alone>
    void run(int64_t shared_bytes, Together together, Alone alone) {
        if (count() > 1 && outline_.size() > 0 && shared_bytes <= most_shared_bytes && has_output_) {
            const Block doubts = op_.allocate(Type::uint8, {count()});
            dispatch(a_.type, [&]<class T>() {
                const auto job =
                    together.template operator()<T>(StackJob<T>{grids<T>(matrices()), static_cast<int>(rows()),
                                                                static_cast<int>(columns()), doubts.data<uint8_t>()});
                run_teams(op_, count(), job, shared_bytes);
            });
            return finish(&doubts, alone);
        }
        run(alone);
    }

    void run(const std::function<void(int64_t)>& alone) { finish(nullptr, alone); }

    /// The shared memory for matrices of some shapes, and for a few numbers for each of their lines.
    [[nodiscard]] static int64_t room(Type type, std::initializer_list<Shape> shapes);

    /// The same for Jacobi's methods, which on the CPU soon fall behind LAPACK's.
    [[nodiscard]] int64_t room_for_rotations(std::initializer_list<Shape> shapes) const;

    /// A view of vectors counts as one of columns. One with no buffer gives null.
    template <class T>
    static Grids<T> grids(const View& all) {
        if (all.buffer == nullptr) return {};
        return {{all.data<T>(), all.strides[1], all.rank() > 2 ? all.strides[2] : 0, all.conjugated}, all.strides[0]};
    }

private:
    void finish(const View* doubts, const std::function<void(int64_t)>& alone);
    [[nodiscard]] View flattened(const View& all) const;

    Operation& op_;
    Block a_;
    Shape leading_;
    View outline_;
    std::optional<Block> flat_;
    bool has_output_ = false;
    std::vector<std::pair<Block, View>> stand_ins_;
};

}  // namespace culvert::solver

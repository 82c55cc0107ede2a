// Solves and inverses, of one matrix or of each of a stack.
#include "compute/packed_operand.hpp"
#include "solver/backend.hpp"
#include "solver/dense/batch_jobs.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense_checks.hpp"
#include "solver/factoring/factoring.hpp"
#include "solver/heavy_job.hpp"

namespace culvert::solver {
namespace {

// The jobs give one thread to each system, so a larger one is better solved by itself.
constexpr int64_t largest_batched = 512;

template <class T>
Grids<T> grids(const View& batch) {
    return {{batch.data<T>(), batch.strides[0], batch.strides[1], batch.conjugated}, batch.strides[2]};
}

// The systems lie along the last axis. Sets a system's column of `doubts` to zeros if its solutions can be trusted.
template <class T>
void solve_together(Operation& op, const View& a, const View& b, const View& solutions, const View& doubts) {
    const int64_t n = a.rows();
    const int64_t count = a.shape[2];
    const int64_t sides = b.columns();
    const Block exponents = op.allocate(Type::int32, {2, count * n});
    const Block pivots = op.allocate(Type::int32, {n, count}, Layout::column_major);
    const Block scaled = op.allocate(a.type, a.shape, Layout::column_major);
    const Block factors = op.allocate(a.type, a.shape, Layout::column_major);
    const Block work = op.allocate(a.type, b.shape, Layout::column_major);
    const Batch<T> batch{n,
                         sides,
                         exponents.data<int32_t>(),
                         exponents.index(0, 1).data<int32_t>(),
                         scaled.data<T>(),
                         factors.data<T>(),
                         pivots.data<int32_t>(),
                         solutions.data<T>()};
    const BatchSides<T> with_sides{batch, grids<T>(b)};
    run_heavy_job(op, count * n, n, BalanceRows<T>{batch, grids<T>(a)});
    run_heavy_job(op, count * n, n, BalanceColumns<T>{batch, grids<T>(a)});
    run_heavy_job(op, count * sides, n, ScaleSides<T>{with_sides});
    op.backend<Routines>().gesv_batch(op, factors, pivots, solutions);
    run_heavy_job(op, count, n * n, JudgeFactors<T>{batch, work.data<T>(), doubts.data<uint8_t>()});
    run_heavy_job(op, count * sides, n * n, RefineSides<T>{with_sides, work.data<T>(), doubts.data<uint8_t>()});
}

void require_finite_systems(Operation& op, const View& a) {
    const int64_t n = a.shape[1];
    const Lines sizes = to_lines(op, abs(a), {a.shape[0], n, 1});
    const int64_t row = std::ranges::find_if(sizes, [](double size) { return !std::isfinite(size); }) - sizes.begin();
    if (row < std::ssize(sizes))
        fail_at(row / n, CULVERT_INVALID_ARGUMENT, "system ", row / n, " has NaN or infinity in row ", row % n);
}

void solve_alone(Operation& op, int64_t system, const View& a, const View& b, const View& x) {
    try {
        solve(op, *factor(op, a, CULVERT_METHOD_AUTO, default_refinement_steps), b, x);
    } catch (Error& error) {
        if (error.status != CULVERT_SINGULAR && error.status != CULVERT_INVALID_ARGUMENT &&
            error.status != CULVERT_NOT_CONVERGED)
            throw;
        blame(error, "system", system);
        throw;
    }
}

// The systems lie along the first axis. The result may have several axes in its place.
void solve_systems(Operation& op, const View& a, const View& b, const Result& result) {
    const int64_t count = a.shape[0];
    const int64_t n = a.shape[1];
    narrow(count, "the number of systems");
    narrow(std::max(n * n, b.rank() == 3 ? n * b.shape[2] : 0), "the number of elements in one system");
    op.budget().require(2 * static_cast<double>(a.bytes() + b.bytes()), "the factors of ", count, " systems");
    if (result.in(op).size() == 0) return;

    const auto batch_last = [](const View& view) {
        return (view.rank() == 2 ? view.expand(2) : view).permute({1, 2, 0});
    };
    const View matrices = batch_last(a);
    const View sides = batch_last(b);
    const Block solutions = op.allocate(a.type, sides.shape, Layout::column_major);
    const Block doubts = op.allocate(Type::uint8, {sides.columns() + 1, count}, Layout::column_major);
    if (n > largest_batched) {
        fill(op, Coefficient::of(Type::uint8, 1), doubts);
    } else {
        dispatch(a.type, [&]<class T>() { solve_together<T>(op, matrices, sides, solutions, doubts); });
    }
    if (reduce_to_host(op, Reducer::maximum, doubts, Type::float64) >= 1) {
        require_finite_systems(op, a);
        const Lines doubted = to_lines(op, doubts, {count});
        for (int64_t i = 0; i < count; ++i) {
            if (doubted[i] > 0) solve_alone(op, i, matrices.index(2, i), sides.index(2, i), solutions.index(2, i));
        }
    }
    const View& target = result.in(op);
    if (target.shape == b.shape) return copy(op, solutions, batch_last(target));
    with_output(
        op, target, target.is_packed(), Contents::ignored,
        [&](const View& all) { copy(op, solutions, batch_last(all.reshape(b.shape))); }, Layout::row_major);
}

}  // namespace

void solve_batch(Stream& stream, const Block& a, const Block& b, const Options& options, Result x) {
    Operation op(stream);
    options.allow({});
    op.require_live("dense algebra");
    require(a.rank() == 3 && a.shape[1] == a.shape[2], "a has shape ", a.shape,
            "; it must be a batch of square matrices, batch×n×n");
    require_field(op.read(a, "a").type, "a");
    require_same_type(a.type, "a", op.read(b, "b").type, "b");
    const int64_t count = a.shape[0];
    const int64_t n = a.shape[1];
    require((b.rank() == 2 || b.rank() == 3) && b.shape[0] == count && b.shape[1] == n, "a is ", a.shape, " but b is ",
            b.shape, "; it must be ", count, "×", n, ", or that with a third axis of right-hand sides");
    x.declare(op, "x", a.type, b.shape);
    solve_systems(op, a, b, x);
}

void solve_dense(Stream& stream, const Block& a, const Block& b, const Options& options, Result x) {
    Operation op(stream);
    options.allow({});
    const Stack stack(op, a);
    op.read(b, "b");
    if (a.rank() == 2 && b.rank() <= 2) {
        x.declare(op, "x", a.type, solution_shape(a.type, a.shape, b));
        solve(op, *factor(op, a, CULVERT_METHOD_AUTO, default_refinement_steps), b, x.in(op));
        return;
    }
    const Shape& matrix = stack.outline().shape;
    require_square(matrix, "each matrix of a");
    const int own = std::min(b.rank(), 2);
    const Shape sides = b.shape.part(b.rank() - own, b.rank());
    solution_shape(a.type, matrix, View::packed(b.type, sides));
    const Shape leading = broadcast(a.shape.part(0, a.rank() - 2), b.shape.part(0, b.rank() - own));
    x.declare(op, "x", a.type, leading.followed_by(sides));
    if (a.rank() == 2) {
        // One factorization serves them all.
        const Block all = clone(op, b.move_axis(b.rank() - 2, 0));
        const View columns = all.reshape({matrix[0], leading.product() * sides[1]});
        solve(op, *factor(op, a, CULVERT_METHOD_AUTO, default_refinement_steps), columns, columns);
        return copy(op, all.move_axis(0, b.rank() - 2), x.in(op));
    }
    const auto flat = [&](const Block& given, const Shape& each) {
        Block all = given.as(given.repeated(leading.followed_by(each)));
        if (leading.rank() > 1 && !all.is_packed()) all = clone(op, all);
        return all.as(all.reshape(Shape{leading.product()}.followed_by(each)));
    };
    solve_systems(op, flat(a, matrix), flat(b, sides), x);
}

void inverse(Stream& stream, const Block& a, Result inverse) {
    Operation op(stream);
    Stack stack(op, a);
    const Shape& shape = stack.outline().shape;
    require_square(shape, "a");
    inverse.declare(op, "inverse", a.type, a.shape);
    require_room(op, a.type, {shape, {shape[0], 6 * shape[0]}});
    const Block unit = identity(op, a.type, shape);
    if (a.rank() == 2) {
        solve(op, *factor(op, a, CULVERT_METHOD_AUTO, default_refinement_steps), unit, inverse.in(op),
              Refinement::only_if_needed);
        return;
    }
    solve_systems(op, stack.matrices(), unit.repeated(stack.matrices().shape), inverse);
}

}  // namespace culvert::solver

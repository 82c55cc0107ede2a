// Solves and inverses, of one matrix or of each of a stack.
#include "compute/packed_operand.hpp"
#include "solver/dense/decompositions.hpp"
#include "solver/dense/scaled_copy.hpp"
#include "solver/dense/system_jobs.hpp"
#include "solver/dense_checks.hpp"
#include "solver/factoring/factoring.hpp"

namespace culvert::solver {
namespace {

// A team is slower than the vendor's routines once a matrix is large, unless there are many to do side by side.
bool suits_teams(const Operation& op, const View& a, int64_t sides) {
    const int64_t count = a.shape[0];
    const int64_t n = a.shape[1];
    if (op.device().is_host()) return count > 1 ? n <= 128 : n * n * (n + 8 * sides) <= 100000;
    return count > 1 ? n <= 512
                     : n * n * size_of(a.type) <= op.device().integer(CULVERT_DEVICE_MAX_SHARED_BYTES) * 3 / 4 &&
                           sides <= 4096;
}

// The systems lie along the first axis, and each has a matrix of right-hand sides. Gives a row for each system, which
// is all zeros if its solutions can be trusted.
template <class T>
Block solve_by_teams(Operation& op, const View& a, const View& b, const View& x) {
    using Job = SolveSystems<T>;
    const int64_t count = a.shape[0];
    const auto n = static_cast<int>(a.shape[1]);
    const int64_t sides = b.shape[2];
    const bool is_host = op.device().is_host();
    const int64_t processors = op.device().integer(CULVERT_DEVICE_PROCESSORS);
    const int64_t room = is_host ? INT64_MAX : op.device().integer(CULVERT_DEVICE_MAX_SHARED_BYTES);
    int threads = n <= Job::largest_alone ? 32 : std::min(n / (count > 4 * processors ? 16 : 4) * 32, Job::threads);
    const auto crews = [&] { return is_host ? 1 : n <= Job::largest_alone ? threads : threads / 32; };
    while (threads > 32 && Job::shared_bytes(n, crews(), false) > room) threads -= 32;
    const bool holds_factors = Job::shared_bytes(n, crews(), true) <= room;
    const int64_t shares = is_host ? 1 : std::clamp<int64_t>(processors / count, 1, divide_up(sides + 1, crews()));
    const Block scaled = op.allocate(a.type, {count * shares, n, n});
    const Block factors = holds_factors ? Block() : op.allocate(a.type, {count * shares, n, n | 1});
    Block doubts = op.allocate(Type::uint8, {count, shares});
    run_teams(op, doubts.size(),
              Job{Stack::grids<T>(a), Stack::grids<T>(b), Stack::grids<T>(x), n, sides, static_cast<int>(shares),
                  scaled.data<T>(), holds_factors ? nullptr : factors.data<T>(), doubts.data<uint8_t>()},
              Job::shared_bytes(n, crews(), holds_factors), threads);
    return doubts;
}

// Gives a number for each system, which is above 0 if it has yet to be solved. The list is empty if none has.
Lines try_teams(Operation& op, const View& a, const View& b, const View& x) {
    if (!suits_teams(op, a, b.shape[2])) return Lines(a.shape[0], 1.0);
    const Block doubts = dispatch(a.type, [&]<class T>() { return solve_by_teams<T>(op, a, b, x); });
    return reduce_to_host(op, Reducer::maximum, doubts, Type::float64) >= 1 ? to_lines(op, doubts, {a.shape[0], 1})
                                                                            : Lines();
}

// A given array must stay as it is if the system is refused, and may overlap it.
void solve_one(Operation& op, const View& a, const View& b, const Result& result,
               Refinement refinement = Refinement::while_it_gains) {
    const View& x = result.in(op);
    if (a.rows() == a.columns() && x.size() > 0 && suits_teams(op, a.expand(0), as_columns(b).columns())) {
        const Block stand_in = result.is_given() ? op.allocate(x.type, x.shape) : Block();
        const View& made = result.is_given() ? stand_in : x;
        if (try_teams(op, a.expand(0), as_columns(b).expand(0), as_columns(made).expand(0)).empty())
            return copy(op, made, x);
    }
    solve(op, *factor(op, a, CULVERT_METHOD_AUTO, default_refinement_steps), b, x, refinement);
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

    const View& target = result.in(op);
    const View sides = b.rank() == 2 ? b.expand(2) : b;
    const auto work = [&](const View& all) {
        const View solutions = all.reshape(sides.shape);
        const Lines doubts = try_teams(op, a, sides, solutions);
        if (!doubts.empty()) require_finite_systems(op, a);
        for (int64_t i = 0; i < std::ssize(doubts); ++i) {
            if (doubts[i] > 0) solve_alone(op, i, a.index(0, i), sides.index(0, i), solutions.index(0, i));
        }
    };
    with_output(op, target, !result.is_given(), Contents::ignored, work, Layout::row_major);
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
        return solve_one(op, a, b, x);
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
    // Each diagonal of the identity is one element of this.
    const int64_t n = shape[0];
    const Block diagonals = op.allocate(a.type, {2 * n + 1});
    clear(op, diagonals);
    View unit = diagonals.index(0, n);
    fill(op, Coefficient::of(a.type, 1), unit);
    unit.shape = shape;
    unit.strides = {1, -1};
    if (a.rank() == 2) return solve_one(op, a, unit, inverse, Refinement::only_if_needed);
    solve_systems(op, stack.matrices(), unit.repeated(stack.matrices().shape), inverse);
}

}  // namespace culvert::solver

#include "operations/arrays/creation.hpp"

#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "operations/arange_jobs.hpp"

namespace culvert::operations {

Block positions(Operation& op, int64_t count) {
    Block made = op.allocate(Type::int64, {count});
    run_job(op, count, Count<int64_t>{made.data<int64_t>()});
    return made;
}

void space_evenly(Operation& op, double start, double stop, const View& y) {
    const int64_t count = y.size();
    const Block numbers = positions(op, count);
    const double steps = static_cast<double>(std::max<int64_t>(count - 1, 1));
    // The halves cannot overflow where the difference would.
    const double scale = std::isfinite(stop - start) ? 1 : 2;
    const Expression along = Expression(numbers) * ((stop / scale - start / scale) / steps) + start / scale;
    evaluate(op, select(Expression(numbers).then(Opcode::equal, steps), stop, along * scale), y);
}

void linspace(Stream& stream, Type type, double start, double stop, int64_t count, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(std::isfinite(start) && std::isfinite(stop), "the ends are ", start, " and ", stop,
            "; they must be finite");
    require_floating(type, "type");
    y.declare(op, "y", type, {count});
    space_evenly(op, start, stop, y.in(op));
}

void eye(Stream& stream, Type type, int64_t rows, int64_t columns, int64_t diagonal, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    y.declare(op, "y", type, {rows, columns});
    clear(op, y.in(op));
    diagonal = std::clamp(diagonal, -rows, columns);
    const View corner = diagonal < 0 ? y.in(op).slice(0, -diagonal, rows) : y.in(op).slice(1, diagonal, columns);
    fill(op, Coefficient::of(type, 1), corner.diagonal());
}

void triangle(Stream& stream, Side side, const Block& x, int64_t diagonal, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(op.read(x, "x").rank() >= 2, "x has shape ", x.shape, "; it must be a matrix, or a stack of them");
    y.declare(op, "y", x.type, x.shape);
    if (y.in(op).size() == 0) return;
    const Block rows = positions(op, x.shape[x.rank() - 2]);
    const Block columns = positions(op, x.shape[x.rank() - 1]);
    const Expression above = Expression(columns) - rows.expand(1);
    const Expression limit(culvert_integer(diagonal), Source::bound_numbers);
    const Expression kept =
        side == Side::lower ? above.then(Opcode::at_most, limit) : limit.then(Opcode::at_most, above);
    evaluate(op, where(kept, x), y.in(op));
}

}  // namespace culvert::operations

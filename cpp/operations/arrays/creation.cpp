#include "operations/arrays/creation.hpp"

#include <culvert/map.h>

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
    options.allow({CULVERT_OPTION_ENDPOINT});
    const bool reaches = options.flag(CULVERT_OPTION_ENDPOINT, "endpoint", true);
    require(std::isfinite(start) && std::isfinite(stop), "the ends are ", start, " and ", stop,
            "; they must be finite");
    require_floating(type, "type");
    y.declare(op, "y", type, {count});
    const double shortfall = reaches || count == 0 ? 0 : 1 / static_cast<double>(count);
    space_evenly(op, start, stop - (stop * shortfall - start * shortfall), y.in(op));
}

void steps(Stream& stream, Type type, double start, double stop, double step, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(step != 0, "step cannot be 0");
    const double count = std::max(std::ceil((stop - start) / step), 0.0);
    require(std::isfinite(start) && std::isfinite(step) && count < 0x1p58, "there is no end to the steps of ", step,
            " from ", start, " to ", stop);
    const double last = start + step * std::max(count - 1, 0.0);
    if (count > 0) to_element(culvert_real(start), type, "start");
    if (count > 0) to_element(culvert_real(last), type, "the last element");
    require(is_floating(type) || (step == std::floor(step) && std::max(std::fabs(start), std::fabs(stop)) <= 0x1p53),
            "the steps of an integer type must be whole, between ends of at most 53 bits");
    y.declare(op, "y", type, {static_cast<int64_t>(count)});
    const Block numbers = positions(op, y.in(op).size());
    evaluate(op, Expression(numbers) * step + start, y.in(op));
}

void eye(Stream& stream, Type type, int64_t rows, int64_t columns, int64_t diagonal, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    y.declare(op, "y", type, {rows, columns});
    clear(op, y.in(op));
    fill(op, Coefficient::of(type, 1), y.in(op).diagonal(diagonal));
}

void triangle(Stream& stream, Side side, const Block& x, int64_t diagonal, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require_matrices(op.read(x, "x"), "x");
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

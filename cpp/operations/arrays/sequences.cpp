#include "operations/arrays/sequences.hpp"

#include <culvert/sequences.h>

#include "compute/job.hpp"
#include "operations/arrays/promotion.hpp"
#include "operations/arrays/searching_jobs.hpp"
#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

View backwards(const View& x, int axis) { return x.slice(axis, x.shape[axis] - 1, -1, -1); }

// Fills an axis from `start + extent` to its end, from the elements that lie from `start` up to there.
void extend(Operation& op, culvert_padding mode, const View& y, int axis, int64_t start, int64_t extent) {
    const auto part = [&](int64_t first, int64_t count) { return y.slice(axis, first, first + count); };
    const int64_t end = y.shape[axis];
    int64_t done = start + extent;
    if (done == end) return;
    if (mode == CULVERT_PADDING_EDGE || extent == 1)
        return copy(op, part(done - 1, 1).repeated(part(done, end - done).shape), part(done, end - done));
    int64_t period = extent;
    if (mode != CULVERT_PADDING_WRAP) {
        const int64_t skipped = mode == CULVERT_PADDING_REFLECT ? 1 : 0;
        const int64_t count = std::min(extent - skipped, end - done);
        copy(op, backwards(part(done - skipped - count, count), axis), part(done, count));
        done += count;
        period = 2 * (extent - skipped);
    }
    for (; done < end; period *= 2) {
        const int64_t count = std::min(period, end - done);
        copy(op, part(done - period, count), part(done, count));
        done += count;
    }
}

int64_t width_for(const Shape& widths, const char* name, const View& x, int axis) {
    require(widths.rank() == 1 || widths.rank() == x.rank(), name, " has ", widths.rank(), " widths but x has shape ",
            x.shape, "; give one for all axes, or one for each");
    const int64_t width = widths[widths.rank() == 1 ? 0 : axis];
    require(width >= 0, name, " has the width ", width, "; it cannot be negative");
    return View::packed(Type::uint8, {width}).size();
}

}  // namespace

void pad(Stream& stream, const Block& x, const Shape& before, const Shape& after, const Options& options, Result y) {
    Operation op(stream);
    const culvert_padding mode = options.choice(CULVERT_OPTION_MODE, "mode", enumerations::padding);
    mode == CULVERT_PADDING_CONSTANT ? options.allow({CULVERT_OPTION_MODE, CULVERT_OPTION_VALUE})
                                     : options.allow({CULVERT_OPTION_MODE});
    const double constant = options.any_real(CULVERT_OPTION_VALUE, "value", 0);
    const Coefficient value{to_element(culvert_real(constant), x.type, "value")};
    require(!is_integer(x.type) || std::fabs(constant) < 0x1p53, "value is ", constant,
            ", which may be a rounded integer; make a full array, and assign x to its middle");
    Shape shape = op.read(x, "x").shape;
    Shape starts = shape;
    for (int axis = 0; axis < x.rank(); ++axis) {
        starts[axis] = width_for(before, "before", x, axis);
        shape[axis] += starts[axis] + width_for(after, "after", x, axis);
        require(mode == CULVERT_PADDING_CONSTANT || x.shape[axis] > 0 || shape[axis] == 0, "x has shape ", x.shape,
                ", and only a constant can pad an empty axis");
    }
    y.declare(op, "y", x.type, shape);
    if (y.in(op).size() == 0) return;
    // The part that is filled once the axes before this one are padded.
    const auto filled = [&](int end) {
        View part = y.in(op);
        for (int axis = end; axis < x.rank(); ++axis)
            part = part.slice(axis, starts[axis], starts[axis] + x.shape[axis]);
        return part;
    };
    copy(op, x, filled(0));
    for (int axis = 0; axis < x.rank(); ++axis) {
        const int64_t extent = x.shape[axis];
        for (const bool forwards : {true, false}) {
            const View line = forwards ? filled(axis + 1) : backwards(filled(axis + 1), axis);
            const int64_t start = forwards ? starts[axis] : shape[axis] - starts[axis] - extent;
            mode == CULVERT_PADDING_CONSTANT ? fill(op, value, line.slice(axis, start + extent, shape[axis]))
                                             : extend(op, mode, line, axis, start, extent);
        }
    }
}

void interp(Stream& stream, const Block& x, const Block& points, const Block& values, const Options& options,
            Result y) {
    Operation op(stream);
    options.allow({});
    op.require_live("an interpolation, which checks its points");
    require_ordered(op.read(x, "x").type, "x");
    require_ordered(op.read(points, "points").type, "points");
    require_vector(points, "points");
    require_shape(op.read(values, "values"), "values", points.shape);
    const int64_t count = points.size();
    require(count > 0, "there are no points to interpolate between");
    const Type real =
        promoted(promoted(field_type(x.type), field_type(points.type)), real_type(field_type(values.type)));
    y.declare(op, "y", is_complex(values.type) ? complex_of(real) : real, x.shape);
    const Block known = packed_as(op, points, real);
    const Expression rises = Expression(known.slice(0, 0, count - 1)).then(Opcode::at_most, known.slice(0, 1, count));
    if (count > 1 && reduce_to_host(op, Reducer::minimum, rises, Type::float64) == 0) {
        const auto at = static_cast<int64_t>(reduce_to_host(op, Reducer::argmin, rises, Type::float64));
        fail_at(at + 1, CULVERT_INVALID_ARGUMENT, "points must rise, but its elements ", at, " and ", at + 1,
                " do not");
    }
    const Block wanted = packed_as(op, x, real);
    const Block heights = packed_as(op, values, y.in(op).type);
    dispatch(heights.type, [&]<class T>() {
        run_job(op, x.size(),
                Interpolate<T>{known.data<Real<T>>(), heights.data<T>(), count, wanted.data<Real<T>>(),
                               y.in(op).data<T>()});
    });
}

void convolve(Stream& stream, const Block& x, const Block& weights, int32_t extent, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    require(enumerations::overlap.has(extent), "overlap is ", extent, "; it must be ", enumerations::overlap);
    require_vector(op.read(weights, "weights"), "weights");
    const int last = op.read(x, "x").axis(-1);
    require(x.shape[last] > 0 && weights.size() > 0, "x has shape ", x.shape, " and weights ", weights.shape,
            "; neither sequence may be empty");
    const bool swaps = weights.size() > x.shape[last];
    const View& longer = swaps ? weights : x;
    const View& shorter = swaps ? x : weights;
    const auto [taps, length] = std::minmax({weights.size(), x.shape[last]});
    const int64_t skipped = extent == CULVERT_OVERLAP_FULL   ? 0
                            : extent == CULVERT_OVERLAP_SAME ? (taps - 1) / 2
                                                             : taps - 1;
    Shape shape = x.shape;
    shape[last] = extent == CULVERT_OVERLAP_SAME ? length : length + taps - 1 - 2 * skipped;
    y.declare(op, "y", common_type(x.type, weights.type), shape);
    if (y.in(op).size() == 0) return;

    // Each result is a window of the longer sequence, between zeros, times the shorter one backwards.
    const int along = longer.rank() - 1;
    Shape padded_shape = longer.shape;
    padded_shape[along] += 2 * (taps - 1);
    const Block padded = op.allocate(y.in(op).type, padded_shape);
    clear(op, padded);
    copy(op, longer, padded.slice(along, taps - 1, taps - 1 + length));
    const auto windows = [&](const View& all) {
        return all.slice(all.rank() - 1, skipped, skipped + shape[last] + taps - 1).windows(all.rank() - 1, taps);
    };
    const Block reversed = clone(op, backwards(shorter, shorter.rank() - 1).expand(shorter.rank() - 1));
    Expression terms = Expression(windows(padded)) * reversed;
    const Block inside = op.allocate(Type::boolean, {padded_shape[along]});
    if (is_floating(shorter.type) && extent != CULVERT_OVERLAP_VALID) {
        // A weight that is not finite must not spoil a result that it lies outside of.
        clear(op, inside);
        fill(op, Coefficient::of(Type::boolean, 1), inside.slice(0, taps - 1, taps - 1 + length));
        terms = where(windows(inside), terms);
    }
    reduce(op, Reducer::sum, terms, y.in(op).expand(x.rank()));
}

}  // namespace culvert::operations

#include "view/subscript.hpp"

#include <algorithm>

namespace culvert {
namespace {

bool is_listed(const View& whole, const Shape& axes, int axis) {
    const auto count = std::ranges::count(axes, axis, [&](int64_t given) { return whole.axis(given); });
    require(count <= 1, "axis ", axis, " is given twice");
    return count == 1;
}

View take_range(const View& view, int axis, const View& whole, int own_axis, std::span<const int64_t> range) {
    const int64_t extent = view.shape[axis];
    const int64_t step = range[2];
    const auto bound = [&](int64_t given, int64_t otherwise) {
        if (given == INT64_MIN && step != 0) return otherwise;
        const int64_t position = given == INT64_MAX ? extent : given < 0 ? given + extent : given;
        require(position >= 0 && position < extent + (step != 0 ? 1 : 0), step != 0 ? "the bound " : "the index ",
                given == INT64_MAX ? extent : given, " is outside axis ", own_axis, " of an array of shape ",
                whole.shape);
        return position;
    };
    if (step == 0) return view.index(axis, bound(range[0], 0));
    const int64_t start = bound(range[0], step > 0 ? 0 : extent - 1);
    const int64_t stop = bound(range[1], step > 0 ? extent : -1);
    const bool is_empty = step > 0 ? start >= stop : start <= stop;
    return is_empty ? view.slice(axis, 0, 0) : view.slice(axis, start, stop, step);
}

}  // namespace

View subscript(const View& whole, std::span<const int64_t> ranges) {
    require(ranges.size() % 3 == 0, "ranges has ", ranges.size(), " numbers; it needs three for each axis");
    const auto count = static_cast<int64_t>(ranges.size() / 3);
    require(count <= whole.rank(), count, " slices were given for an array of shape ", whole.shape);
    View view = whole;
    for (int own_axis = 0; own_axis < count; ++own_axis)
        view =
            take_range(view, own_axis - (whole.rank() - view.rank()), whole, own_axis, ranges.subspan(3 * own_axis, 3));
    return view;
}

View flip(View whole, const Shape& axes) {
    for (const int64_t axis : axes) std::ignore = whole.axis(axis);
    for (int axis = 0; axis < whole.rank(); ++axis) {
        if (axes.rank() == 0 || is_listed(whole, axes, axis)) whole = whole.slice(axis, whole.shape[axis] - 1, -1, -1);
    }
    return whole;
}

View squeeze(const View& whole, const Shape& axes) {
    for (const int64_t axis : axes) {
        require(whole.shape[whole.axis(axis)] == 1, "axis ", axis, " of an array of shape ", whole.shape,
                " does not have extent 1");
    }
    View view = whole;
    for (int axis = whole.rank() - 1; axis >= 0; --axis) {
        if (axes.rank() == 0 ? whole.shape[axis] == 1 : is_listed(whole, axes, axis)) view = view.index(axis, 0);
    }
    return view;
}

}  // namespace culvert

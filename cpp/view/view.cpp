#include "view/view.hpp"

#include <algorithm>

namespace culvert {
namespace {

// Far beyond any memory, and small enough that sums of a few offsets cannot overflow.
constexpr int64_t most_bytes = int64_t{1} << 58;

// What cudaMallocPitch rounds to.
constexpr int64_t pitch_bytes = 512;

Shape with_inferred_extent(Shape wanted, const Shape& current) {
    const auto* unknown = std::ranges::find(wanted, -1);
    if (unknown == wanted.end()) return wanted;
    Shape known = wanted;
    const auto axis = static_cast<int>(unknown - wanted.begin());
    known[axis] = 1;
    const int64_t rest = View::packed(Type::uint8, known).size();
    require(rest > 0 && current.product() % rest == 0, "an array of shape ", current, " cannot take the shape ",
            wanted);
    wanted[axis] = current.product() / rest;
    return wanted;
}

}  // namespace

Shape::Shape(std::span<const int64_t> values) : rank_(static_cast<int>(values.size())) {
    if (values.size() > max_rank) fail(CULVERT_UNSUPPORTED, values.size(), " axes are past the limit of ", max_rank);
    std::ranges::copy(values, values_.begin());
}

void Shape::insert(int axis, int64_t value) {
    if (rank_ == max_rank) fail(CULVERT_UNSUPPORTED, "an array has at most ", max_rank, " axes");
    for (int i = rank_++; i > axis; --i) values_[i] = values_[i - 1];
    values_[axis] = value;
}

void Shape::erase(int axis) {
    std::shift_left(values_.begin() + axis, values_.end(), 1);
    values_[--rank_] = 0;
}

void append(std::string& out, const Shape& shape) {
    if (shape.rank() == 0) out += "()";
    for (int axis = 0; axis < shape.rank(); ++axis) out += text(axis > 0 ? "×" : "", shape[axis]);
}

View View::packed(Type type, const Shape& shape, Layout layout) {
    View view{.type = type, .shape = shape, .strides = shape};
    int64_t stride = 1;
    for (int i = 0; i < shape.rank(); ++i) {
        const int axis = layout == Layout::column_major ? i : shape.rank() - 1 - i;
        require(shape[axis] >= 0, "the shape ", shape, " has a negative extent");
        view.strides[axis] = stride;
        const bool overflows = __builtin_mul_overflow(stride, std::max<int64_t>(shape[axis], 1), &stride);
        require(!overflows && stride <= most_bytes / size_of(type), "the size of a ", type, " array of shape ", shape,
                " overflows");
        if (layout == Layout::pitched && i == 0) {
            const int64_t unit = pitch_bytes / size_of(type);
            stride = divide_up(stride, unit) * unit;
        }
    }
    return view;
}

bool View::is_packed(Layout layout) const {
    if (conjugated) return false;
    int64_t expected = 1;
    for (int i = 0; i < rank(); ++i) {
        const int axis = layout == Layout::column_major ? i : rank() - 1 - i;
        if (shape[axis] != 1 && strides[axis] != expected) return size() == 0;
        expected *= shape[axis];
    }
    return true;
}

void View::require_axis(int64_t axis) const {
    require(axis >= 0 && axis < rank(), "an array of shape ", shape, " has no axis ", axis);
}

int View::axis(int64_t number) const {
    if (number < 0 && number >= -rank()) number += rank();
    require_axis(number);
    return static_cast<int>(number);
}

View View::slice(int axis, int64_t start, int64_t stop, int64_t step) const {
    require_axis(axis);
    require(step != 0, "a slice's step cannot be 0");
    const int64_t extent = shape[axis];
    const bool inside = step > 0 ? 0 <= start && start <= stop && stop <= extent  //
                                 : -1 <= stop && stop <= start && start < extent;
    require(inside, "the slice from ", start, " to ", stop, " by ", step, " does not lie within axis ", axis,
            " of an array of shape ", shape);
    View view = *this;
    view.shape[axis] = start == stop ? 0 : (stop - start - (step > 0 ? 1 : -1)) / step + 1;
    if (view.size() > 0) view.offset += start * strides[axis] * size_of(type);
    if (view.shape[axis] > 1) view.strides[axis] *= step;
    return view;
}

View View::index(int axis, int64_t position) const {
    require_axis(axis);
    require(position >= -shape[axis] && position < shape[axis], "the index ", position, " is outside axis ", axis,
            " of an array of shape ", shape);
    if (position < 0) position += shape[axis];
    View view = slice(axis, position, position + 1);
    view.shape.erase(axis);
    view.strides.erase(axis);
    return view;
}

View View::reshape(const Shape& wanted) const {
    View view = packed(type, with_inferred_extent(wanted, shape));
    require(view.size() == size(), "an array of shape ", shape, " cannot take the shape ", wanted);
    view.buffer = buffer;
    view.offset = offset;
    view.conjugated = conjugated;
    if (size() <= 1) return view;

    // From the last axis on, each new axis takes its elements from a run of old axes that are evenly spaced.
    int old_axis = rank();
    int64_t run = 1;
    int64_t stride = 1;
    for (int axis = view.rank() - 1; axis >= 0; --axis) {
        while (run % view.shape[axis] != 0) {
            if (shape[--old_axis] == 1) continue;
            if (run == 1) stride = strides[old_axis];
            require(strides[old_axis] == stride * run, "a view of shape ", shape, " with strides ", strides,
                    " cannot take the shape ", wanted, " in place; copy it to a new array first");
            run *= shape[old_axis];
        }
        view.strides[axis] = stride;
        stride *= view.shape[axis];
        run /= view.shape[axis];
    }
    return view;
}

View View::permute(const Shape& axes) const {
    require(axes.rank() == rank(), axes.rank(), " axes were given for an array of shape ", shape);
    View view = *this;
    for (int i = 0; i < rank(); ++i) {
        const int from = axis(axes[i]);
        require(std::ranges::count(axes, from) + std::ranges::count(axes, from - rank()) == 1, "axis ", from,
                " is given twice");
        view.shape[i] = shape[from];
        view.strides[i] = strides[from];
    }
    return view;
}

View View::move_axis(int from, int to) const {
    View view = *this;
    view.shape.erase(from);
    view.strides.erase(from);
    view.shape.insert(to, shape[from]);
    view.strides.insert(to, strides[from]);
    return view;
}

View View::repeated(const Shape& wider) const {
    View view = *this;
    while (view.rank() < wider.rank()) view = view.expand(0);
    for (int i = 0; i < wider.rank(); ++i) {
        if (view.shape[i] != wider[i]) view.strides[i] = 0;
    }
    view.shape = wider;
    return view;
}

View View::transpose() const {
    View view = *this;
    for (int axis = 0; axis < rank(); ++axis) {
        view.shape[axis] = shape[rank() - 1 - axis];
        view.strides[axis] = strides[rank() - 1 - axis];
    }
    return view;
}

View View::matrix_transpose() const {
    require_matrices(*this, "the array");
    return move_axis(rank() - 1, rank() - 2);
}

View View::conjugate() const {
    View view = *this;
    view.conjugated = is_complex(type) && !conjugated;
    return view;
}

View View::reinterpret(Type other) const {
    require(!conjugated, "a conjugated view cannot be reinterpreted; copy it first");
    View view = *this;
    view.type = other;
    const auto rescaled = [&](int64_t elements) {
        require(elements * size_of(type) % size_of(other) == 0, "a ", type, " array of shape ", shape, " and strides ",
                strides, " does not divide into whole ", other, " elements");
        return elements * size_of(type) / size_of(other);
    };
    if (size_of(other) != size_of(type)) {
        const int last = rank() - 1;
        require(last >= 0 && (strides[last] == 1 || shape[last] <= 1), "the last axis must be contiguous to turn ",
                type, " into ", other);
        for (int axis = 0; axis < last; ++axis) view.strides[axis] = shape[axis] > 1 ? rescaled(strides[axis]) : 1;
        view.shape[last] = rescaled(shape[last]);
        view.strides[last] = 1;
    }
    require(reinterpret_cast<uintptr_t>(data()) % size_of(other) == 0, "the first element is not aligned for ", other);
    return view;
}

View View::element(const Shape& position) const {
    require(position.rank() == rank(), position.rank(), " indices were given for an array of shape ", shape);
    View view = *this;
    for (int axis = rank() - 1; axis >= 0; --axis) {
        require(position[axis] >= -shape[axis] && position[axis] < shape[axis], "the index ", position[axis],
                " is outside axis ", axis, " of an array of shape ", shape);
        view = view.index(axis, position[axis]);
    }
    return view;
}

View View::expand(int axis) const {
    View view = *this;
    view.shape.insert(axis, 1);
    view.strides.insert(axis, 1);
    return view;
}

View View::diagonal(int64_t above) const {
    require(rank() >= 2, "an array of shape ", shape, " has no diagonal; it must be a matrix, or a stack of them");
    const int down = rank() - 2;
    above = std::clamp(above, -shape[down], shape[down + 1]);
    View view = above < 0 ? slice(down, -above, shape[down]) : slice(down + 1, above, shape[down + 1]);
    view.shape[down] = std::min(view.shape[down], view.shape[down + 1]);
    view.strides[down] += view.strides[down + 1];
    view.shape.erase(down + 1);
    view.strides.erase(down + 1);
    return view;
}

View View::windows(int axis, int64_t length) const {
    require(length >= 1 && length <= shape[axis], "length is ", length, "; it must be from 1 to the axis's extent, ",
            shape[axis]);
    View view = *this;
    view.shape[axis] -= length - 1;
    view.shape.insert(rank(), length);
    view.strides.insert(rank(), strides[axis]);
    return view;
}

View View::part(bool imaginary) const {
    View view{buffer, offset + (imaginary ? size_of(type) / 2 : 0), real_type(type), false, shape, strides};
    for (int axis = 0; axis < rank(); ++axis) view.strides[axis] *= 2;
    return view;
}

View View::matrix_at(int64_t start, int64_t rows, int64_t columns, int64_t leading) const {
    return {buffer, offset + start * size_of(type), type, false, {rows, columns}, {1, leading}};
}

}  // namespace culvert

#include "dnn/tensor.hpp"

namespace culvert::dnn {
namespace {

// cuDNN's fastest kernels load this many bytes at once, and fault on less.
constexpr uintptr_t alignment = 16;

bool is_in(const View& view, Format format) {
    return view.type == format.type && format.in_order(view).is_packed() &&
           reinterpret_cast<uintptr_t>(view.data()) % alignment == 0;
}

}  // namespace

void require_within_limits(const Shape& shape, const char* name) {
    double elements = 1;
    for (const int64_t extent : shape) {
        require(extent >= 0, name, " has shape ", shape, ", with a negative extent");
        elements *= static_cast<double>(std::max<int64_t>(extent, 1));
    }
    if (elements > INT32_MAX)
        fail(CULVERT_UNSUPPORTED, name, " has shape ", shape, ", past the limit of ", INT32_MAX,
             " elements in a tensor; split the batch");
}

void declare_input(Operation& op, const Block& x, const char* name, int least_rank) {
    op.read(x, name);
    if (!op.device().runs_jobs()) fail(CULVERT_UNSUPPORTED, "this back end lacks the layers of neural networks");
    require(is_floating(x.type) && !is_complex(x.type), name, " is ", x.type,
            "; it must be float16, bfloat16, float32 or float64");
    require(x.rank() >= least_rank, name, " has shape ", x.shape, "; it must have a batch axis and at least one more");
    require_within_limits(x.shape, name);
}

void declare_input(Operation& op, const Block& input, const char* name, Type type, const Shape& shape) {
    require(input.type == type, name, " is ", input.type, "; it must be ", type);
    require_shape(op.read(input, name), name, shape);
}

View along_channels(const View& vector, int rank) {
    View view = vector;
    while (view.rank() < rank - 1) view = view.expand(1);
    return view;
}

Format Format::of(const View& view) {
    int last = view.rank() - 1;
    while (last > 1 && view.shape[last] == 1) --last;
    return {last > 1 && view.shape[1] > 1 && std::abs(view.strides[1]) < std::abs(view.strides[last]), view.type};
}

View Format::in_order(const View& view) const {
    if (!channels_last) return view;
    View ordered = view;
    for (Shape* list : {&ordered.shape, &ordered.strides}) {
        const int64_t of_channels = (*list)[1];
        list->erase(1);
        list->insert(list->rank(), of_channels);
    }
    return ordered;
}

View Format::packed(const Shape& shape) const {
    View view = View::packed(type, in_order(View::packed(type, shape)).shape);
    if (!channels_last) return view;
    view.shape = shape;
    view.strides.erase(shape.rank() - 1);
    view.strides.insert(1, 1);
    return view;
}

Block Format::allocate(Operation& op, const Shape& shape) const {
    return {packed(shape), op.allocate(type, shape).owner};
}

View Format::fold(const View& view, int axis) const {
    const View ordered = in_order(view);
    const int place = !channels_last || axis == 0 ? axis : axis == 1 ? view.rank() - 1 : axis - 1;
    Shape folded{1, view.shape[axis], 1};
    for (int other = 0; other < view.rank(); ++other) {
        if (other != place) folded[other < place ? 0 : 2] *= ordered.shape[other];
    }
    return ordered.reshape(folded);
}

const View& laid_out_like(Operation& op, const Result& result, const View& input) {
    return result.in_memory_from(
        [&](Type type, const Shape& shape) { return Format::of(input).with(type).allocate(op, shape); });
}

View StandIns::input(const View& view) { return inputs_.emplace_back(view); }

View StandIns::input(const View& view, Format format) {
    if (is_in(view, format)) return input(view);
    const Block& copied = copies_.emplace_back(format.allocate(op_, view.shape));
    copy(op_, view, copied);
    return copied;
}

View StandIns::output(const View& view) {
    const bool overlaps = std::ranges::any_of(inputs_, [&](const View& other) { return other.overlaps(view); });
    return overlaps ? stand_in(view, Format::of(view)) : view;
}

View StandIns::output(const View& view, Format format) {
    const bool overlaps = std::ranges::any_of(inputs_, [&](const View& other) { return other.overlaps(view); });
    return overlaps || !is_in(view, format) ? stand_in(view, format) : view;
}

View StandIns::stand_in(const View& view, Format format) {
    return outputs_.emplace_back(format.allocate(op_, view.shape), view).first;
}

void StandIns::finish() {
    for (const auto& [written, target] : outputs_) copy(op_, written, target);
}

}  // namespace culvert::dnn

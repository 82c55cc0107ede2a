#include "dnn/unfolding.hpp"

#include "blas/gemm.hpp"

namespace culvert::dnn {
namespace {

// In elements: what stays in a processor's cache, or fills a GPU.
int64_t longest_run(const Operation& op) { return int64_t{1} << (op.device().is_host() ? 21 : 26); }

int64_t reach_of(const Windows& windows, int axis) { return (windows.extent[axis] - 1) * windows.dilation[axis]; }

// The tensor that a pass slides its windows over: the padded input or, for the input's gradient, dy spread out by the
// stride with a window's reach of zeros on each side.
Shape canvas_shape(const Convolution& c) {
    const bool by_input = c.pass == CULVERT_PASS_BACKWARD_INPUT;
    Shape shape = by_input ? c.y : c.x;
    for (int axis = 0; axis < c.windows.extent.rank(); ++axis)
        shape[axis + 2] = c.x[axis + 2] + 2 * c.windows.padding[axis] + (by_input ? reach_of(c.windows, axis) : 0);
    return shape;
}

// With the channels before the batch.
View channels_first(View tensor) {
    std::swap(tensor.shape[0], tensor.shape[1]);
    std::swap(tensor.strides[0], tensor.strides[1]);
    return tensor;
}

class UnfoldedPlan final : public Plan {
public:
    explicit UnfoldedPlan(const Convolution& c) : c_(c), axes_(c.windows.extent.rank()) {}

    const Algorithm& run(Operation& op, const View& x, const View& weights, const View* bias, const View& y) override {
        if (c_.pass == CULVERT_PASS_FORWARD) {
            correlate(op, windows_of_input(op, x), clone(op, weights), bias, y);
        } else if (c_.pass == CULVERT_PASS_BACKWARD_INPUT) {
            correlate(op, windows_of_gradient(op, y), with_channels_exchanged(op, weights), nullptr, x);
        } else {
            sum_over_positions(op, windows_of_input(op, x), y, weights);
        }
        return algorithm_;
    }

private:
    // Windows have the axes: channel, those of the filter, batch, and those of the positions.
    [[nodiscard]] Block slide(const Block& canvas, const Shape& positions, const Shape& stride, int direction) const {
        Block windows = canvas;
        windows.shape = {canvas.shape[1], canvas.shape[0]};
        windows.strides = {canvas.strides[1], canvas.strides[0]};
        for (int axis = 0; axis < axes_; ++axis) {
            const int64_t step = canvas.strides[axis + 2];
            windows.shape.insert(1 + axis, c_.windows.extent[axis]);
            windows.strides.insert(1 + axis, direction * c_.windows.dilation[axis] * step);
            windows.shape.insert(windows.shape.rank(), positions[axis + 2]);
            windows.strides.insert(windows.strides.rank(), stride[axis] * step);
        }
        return windows;
    }

    // A canvas with a tensor's elements from `start` on, `gap` apart, and zeros elsewhere.
    [[nodiscard]] Block paint(Operation& op, const View& tensor, const Shape& start, const Shape& gap) const {
        Block canvas = op.allocate(tensor.type, canvas_shape(c_));
        View inside = canvas;
        for (int axis = 0; axis < axes_; ++axis) {
            const int64_t last = start[axis] + (tensor.shape[axis + 2] - 1) * gap[axis];
            inside = inside.slice(axis + 2, start[axis], last + 1, gap[axis]);
        }
        if (canvas.size() > tensor.size()) clear(op, canvas);
        copy(op, tensor, inside);
        return canvas;
    }

    [[nodiscard]] Block windows_of_input(Operation& op, const View& x) const {
        return slide(paint(op, x, c_.windows.padding, {1, 1, 1}), c_.y, c_.windows.stride, 1);
    }

    // An input's window holds the outputs that it reached, so it runs backwards.
    [[nodiscard]] Block windows_of_gradient(Operation& op, const View& dy) const {
        Shape reaches;
        for (int axis = 0; axis < axes_; ++axis) reaches.insert(axis, reach_of(c_.windows, axis));
        Block canvas = paint(op, dy, reaches, c_.windows.stride);
        for (int axis = 0; axis < axes_; ++axis)
            canvas.offset += (reaches[axis] + c_.windows.padding[axis]) * canvas.strides[axis + 2] * size_of(dy.type);
        return slide(canvas, c_.x, {1, 1, 1}, -1);
    }

    // Packed, with each group's input channels before its output channels.
    [[nodiscard]] Block with_channels_exchanged(Operation& op, const View& weights) const {
        View grouped = weights;
        grouped.shape[0] /= c_.groups;
        grouped = channels_first(grouped);
        grouped.shape.insert(0, c_.groups);
        grouped.strides.insert(0, weights.shape[0] / c_.groups * weights.strides[0]);
        return clone(op, grouped);
    }

    // A packed array whose first axis is in groups, as a batch of matrices with some columns.
    [[nodiscard]] View by_group(const View& packed, int64_t columns) const {
        return packed.reshape({c_.groups, -1, columns}).permute({1, 2, 0});
    }

    // Memory for one run's copy of an array that has some elements at each position.
    [[nodiscard]] static Block room_for(Operation& op, Type type, const View& whole, int64_t positions) {
        return op.allocate(type, {std::min(whole.size(), std::max(longest_run(op), whole.size() / positions))});
    }

    [[nodiscard]] static View within(const View& room, const Shape& shape) {
        return room.slice(0, 0, shape.product()).reshape(shape);
    }

    // Calls visit(matrices, part) for runs of positions: their windows as columns, and the part of `tensor` that lies
    // there. The tensor has its channels first.
    template <class F>
    void in_runs(Operation& op, const View& windows, const View& tensor, const View& room, const F& visit) const {
        const int64_t positions = tensor.size() / tensor.shape[0];
        if (positions == 1 || std::max(windows.size(), tensor.size()) <= longest_run(op)) {
            const View columns = within(room, windows.shape);
            copy(op, windows, columns);
            return visit(by_group(columns, positions), tensor);
        }
        int axis = 1;
        while (tensor.shape[axis] == 1) ++axis;
        const int64_t extent = tensor.shape[axis];
        for (const auto& [first, end] : {std::pair{int64_t{0}, extent / 2}, {extent / 2, extent}})
            in_runs(op, windows.slice(axes_ + axis, first, end), tensor.slice(axis, first, end), room, visit);
    }

    // The same, but visit(matrices, part, spare) also gets packed memory of the part's shape and of a type.
    template <class F>
    void unfold(Operation& op, const View& windows, const View& tensor, Type type, const F& visit) const {
        const int64_t positions = tensor.size() / tensor.shape[1];
        const Block spare = room_for(op, type, tensor, positions);
        in_runs(op, windows, channels_first(tensor), room_for(op, windows.type, windows, positions),
                [&](const View& columns, const View& part) { visit(columns, part, within(spare, part.shape)); });
    }

    void multiply(Operation& op, const View& a, const View& b, const View& c) const {
        blas::gemm(op, Coefficient::of(c.type, 1), a, b, {}, c,
                   c_.tf32 ? blas::Precision::tf32 : blas::Precision::full);
    }

    void correlate(Operation& op, const View& windows, const View& filters, const View* bias,
                   const View& result) const {
        unfold(op, windows, result, sum_type(result.type),
               [&](const View& columns, const View& part, const View& sums) {
                   multiply(op, by_group(filters, columns.rows()), columns, by_group(sums, columns.columns()));
                   if (bias == nullptr) return copy(op, sums, part);
                   evaluate(op, Expression(sums) + along_channels(*bias, part.rank() + 1), part);
               });
    }

    void sum_over_positions(Operation& op, const View& windows, const View& dy, const View& dweights) const {
        const Block sums = op.allocate(sum_type(dy.type), dweights.shape);
        const Block total = op.allocate(Type::float64, dweights.shape);
        clear(op, total);
        unfold(op, windows, dy, dy.type, [&](const View& columns, const View& part, const View& packed) {
            copy(op, part, packed);
            multiply(op, by_group(packed, columns.columns()), columns.permute({1, 0, 2}),
                     by_group(sums, columns.rows()));
            evaluate(op, Expression(total) + sums, total);
        });
        copy(op, total, dweights);
    }

    Convolution c_;
    int axes_;
    Algorithm algorithm_{CULVERT_ALGORITHM_GEMM, "UNFOLDED"};
};

}  // namespace

int64_t longest_sum(const Convolution& c) {
    if (c.pass == CULVERT_PASS_FORWARD) return c.weights.product() / c.weights[0];
    if (c.pass == CULVERT_PASS_BACKWARD_WEIGHTS) return c.y.product() / c.y[1];
    int64_t terms = c.weights[0] / c.groups;
    for (int axis = 0; axis < c.windows.extent.rank(); ++axis) {
        const int64_t outputs = std::min(c.y[axis + 2], reach_of(c.windows, axis) / c.windows.stride[axis] + 1);
        terms *= std::min(outputs, c.windows.extent[axis]);
    }
    return terms;
}

std::unique_ptr<Plan> plan_unfolded(const Convolution& c) {
    double canvas = 1;
    for (const int64_t extent : canvas_shape(c)) canvas *= static_cast<double>(extent);
    const auto tensors = static_cast<double>(c.x.product() + c.weights.product() + c.y.product());
    return canvas <= std::max(64 * tensors, 0x1p26) ? std::make_unique<UnfoldedPlan>(c) : nullptr;
}

}  // namespace culvert::dnn

#include "fourier/transforms.hpp"

#include <culvert/fft.h>

#include "compute/job.hpp"
#include "fourier/mirror_jobs.hpp"
#include "operations/arrays/creation.hpp"
#include "operations/arrays/joining.hpp"
#include "operations/reduce.hpp"

namespace culvert::fourier {
namespace {

using operations::Operand;

constexpr int most_together = 3;

Shape last_axes(int rank, int count) {
    Shape axes;
    for (int axis = -count; axis < 0; ++axis) axes.insert(axes.rank(), axis + (count <= rank ? rank : 0));
    return axes;
}

// One call, checked. Its work is done with the transformed axes side by side.
class Transforming {
public:
    Transforming(Request request, const Operand& x, Shape axes, Shape lengths, const Options& options)
        : request_(request), type_(complex_of(field_type(x.type()))), input_(x.shape()), output_(x.shape()) {
        require(request.kind != Kind::from_real || !is_complex(x.type()), "x is ", x.type(),
                ", but this transform takes real numbers; use fft, or take its real()");
        std::ignore = operations::AxisSet(input_, axes);
        double size = 1;
        for (int i = 0; i < axes.rank(); ++i) {
            const int axis = View{.shape = input_}.axis(axes[i]);
            const bool is_halved = is_real() && i == axes.rank() - 1;
            const bool reads_half = is_halved && request.kind == Kind::to_real;
            const int64_t length = lengths[i] != -1 ? lengths[i] : reads_half ? 2 * (input_[axis] - 1) : input_[axis];
            require(length >= 1, "a transform along axis ", axis, " of an array of shape ", x.shape(),
                    " would have the length ", length, "; it must be at least 1");
            input_[axis] = reads_half ? length / 2 + 1 : length;
            output_[axis] = is_halved && !reads_half ? length / 2 + 1 : length;
            size *= static_cast<double>(length);
            axes[i] = axis;
        }
        std::ignore = View::packed(type_, input_);
        arrange(axes);
        const culvert_scaling scaling = options.choice(CULVERT_OPTION_NORM, "norm", enumerations::scaling);
        const bool is_inverse = (request.kind == Kind::inverse || request.kind == Kind::to_real) != request.hermitian;
        if (scaling == (is_inverse ? CULVERT_SCALING_BACKWARD : CULVERT_SCALING_FORWARD)) scale_ = 1 / size;
        if (scaling == CULVERT_SCALING_ORTHO) scale_ = 1 / std::sqrt(size);
    }

    [[nodiscard]] Type type() const { return request_.kind == Kind::to_real ? real_type(type_) : type_; }
    [[nodiscard]] const Shape& shape() const { return output_; }

    void run(Operation& op, const Operand& x, const View& y) const {
        const Kind kind = request_.kind;
        const bool is_conjugated = request_.hermitian && kind == Kind::from_real;
        const View target = is_conjugated ? y.permute(order_).conjugate() : y.permute(order_);
        const Block stand_in = target.is_packed() ? Block() : op.allocate(y.type, target.shape);
        const View& made = target.is_packed() ? target : stand_in;

        Block room;
        View source = made;
        if (const Block* array = x.array(); array != nullptr && can_read(*array)) {
            source = array->permute(order_);
        } else {
            if (is_real()) source = room = op.allocate(input_type(), View::packed(type_, input_).permute(order_).shape);
            stage(op, x.expression(), source);
        }

        // The last axes go first, but a transform to real numbers must end with them.
        const Shape& whole = kind == Kind::to_real ? made.shape : source.shape;
        const int last = std::max(first_, end_ - most_together);
        const auto along = [&](Kind how, const Shape& shape, int first, int end) {
            return Transform{how, type_, shape.part(first, end), shape.part(0, first).product(),
                             shape.part(end, shape.rank()).product()};
        };
        const auto run_others = [&](Kind how, const View& data) {
            for (int end = last; end > first_; end -= most_together)
                op.backend<Routines>().transform(along(how, data.shape, std::max(first_, end - most_together), end),
                                                 data, data);
        };
        const Transform main = along(kind, whole, last, end_);
        if (kind == Kind::to_real) {
            run_others(Kind::inverse, source);
            mirror(op, main.lengths, source);
        }
        op.backend<Routines>().transform(main, source, made);
        if (kind != Kind::to_real) run_others(kind == Kind::inverse ? kind : Kind::forward, made);
        copy(op, made, target);
    }

private:
    [[nodiscard]] bool is_real() const { return request_.kind == Kind::from_real || request_.kind == Kind::to_real; }
    [[nodiscard]] Type input_type() const { return request_.kind == Kind::from_real ? real_type(type_) : type_; }

    // The axes stay where they are if they are neighbours, and a vendor can take them there. Otherwise they go last.
    void arrange(const Shape& axes) {
        const int rank = input_.rank();
        const auto [lowest, highest] = std::ranges::minmax(axes);
        // Long lines that lie only a few apart are slower to transform in place than to move.
        const bool is_cramped = highest < rank - 1 && input_.part(static_cast<int>(highest) + 1, rank).product() < 16 &&
                                input_[static_cast<int>(highest)] > 16384;
        const bool stays = !is_cramped && highest - lowest + 1 == axes.rank() &&
                           (is_real() ? axes[axes.rank() - 1] == rank - 1
                                      : highest == rank - 1 || input_.part(0, static_cast<int>(lowest)).product() == 1);
        for (int axis = 0; axis < rank; ++axis) {
            if (stays || std::ranges::count(axes, axis) == 0) order_.insert(order_.rank(), axis);
        }
        if (!stays) order_ = order_.followed_by(axes);
        first_ = stays ? static_cast<int>(lowest) : rank - axes.rank();
        end_ = first_ + axes.rank();
    }

    [[nodiscard]] bool can_read(const View& x) const {
        return request_.kind != Kind::to_real && scale_ == 1 && x.type == input_type() && x.shape == input_ &&
               x.permute(order_).is_packed() && reinterpret_cast<uintptr_t>(x.data()) % size_of(type_) == 0;
    }

    // One pass computes, converts, scales, moves the axes, and cuts each to its length or pads it with zeros.
    void stage(Operation& op, Expression values, const View& packed) const {
        Shape back = order_;
        for (int axis = 0; axis < order_.rank(); ++axis) back[static_cast<int>(order_[axis])] = axis;
        const Shape given = values.shape();
        const auto common = [&](View view) {
            for (int axis = 0; axis < given.rank(); ++axis)
                view = view.slice(axis, 0, std::min(given[axis], input_[axis]));
            return view;
        };
        const View target = common(packed.permute(back));
        if (target.size() < packed.size()) clear(op, packed);
        if (target.shape != given) values = values.viewed(common);
        if (request_.hermitian && request_.kind == Kind::to_real) values = values.then(Opcode::conjugate);
        evaluate(op, scale_ == 1 ? values : values * scale_, target, Author::user);
    }

    static void mirror(Operation& op, Shape lengths, const View& half) {
        while (lengths.rank() < most_together) lengths.insert(0, 1);
        dispatch_among<Complex<float>, Complex<double>>(half.type, [&]<class T>() {
            run_job(op, half.size() / half.shape[half.rank() - 1],
                    Mirror<T>{half.data<T>(), lengths[0], lengths[1], lengths[2]});
        });
    }

    Request request_;
    Type type_;
    Shape input_;  // As it is transformed.
    Shape output_;
    Shape order_;
    int first_ = 0;  // Of the transformed axes in that order.
    int end_ = 0;
    double scale_ = 1;
};

void run(Stream& stream, Request request, const Operand& x, const Shape& axes, const Shape& lengths,
         const Options& options, Result y) {
    Operation op(stream);
    x.declare(op, "x");
    const Transforming transforming(request, x, axes, lengths, options);
    y.declare(op, "y", transforming.type(), transforming.shape());
    x.start(op);
    if (y.in(op).size() > 0) transforming.run(op, x, y.in(op));
}

}  // namespace

void transform(Stream& stream, Request request, const Operand& x, int64_t length, int axis, const Options& options,
               Result y) {
    options.allow({CULVERT_OPTION_NORM});
    run(stream, request, x, {axis}, {length}, options, y);
}

void transform(Stream& stream, Request request, const Operand& x, const Shape& axes, const Options& options, Result y) {
    options.allow({CULVERT_OPTION_NORM, CULVERT_OPTION_LENGTHS});
    const int rank = x.shape().rank();
    require(rank > 0, "x has no axes to transform");
    Shape lengths = options.integers(CULVERT_OPTION_LENGTHS, "lengths", {});
    const Shape chosen = axes.rank() > 0 ? axes : last_axes(rank, lengths.rank() > 0 ? lengths.rank() : rank);
    require(lengths.rank() == 0 || lengths.rank() == chosen.rank(), "there are ", lengths.rank(), " lengths for ",
            chosen.rank(), " axes");
    while (lengths.rank() < chosen.rank()) lengths.insert(0, -1);
    run(stream, request, x, chosen, lengths, options, y);
}

void frequencies(Stream& stream, bool half, Type type, int64_t length, double spacing, const Options& options,
                 Result y) {
    Operation op(stream);
    options.allow({});
    require_floating(type, "type");
    require(length >= 1, "length is ", length, "; it must be at least 1");
    require(spacing != 0 && std::isfinite(spacing), "spacing is ", spacing, "; it must be finite, and not 0");
    y.declare(op, "y", type, {half ? length / 2 + 1 : length});
    const Block numbers = operations::positions(op, y.in(op).size());
    const auto count = static_cast<double>(length);
    const Expression cycles = numbers;
    const Expression is_negative = Expression(half ? count : (count - 1) / 2).then(Opcode::less, cycles);
    evaluate(op, select(is_negative, cycles - count, cycles) / (count * spacing), y.in(op));
}

void shift(Stream& stream, bool back, const Block& x, const Shape& axes, const Options& options, Result y) {
    const Shape chosen = axes.rank() > 0 ? axes : last_axes(x.rank(), x.rank());
    Shape shifts = chosen;
    for (int i = 0; i < chosen.rank(); ++i) shifts[i] = x.shape[x.axis(chosen[i])] / (back ? -2 : 2);
    operations::roll(stream, x, chosen.rank() > 0 ? shifts : Shape{0}, chosen, options, y);
}

}  // namespace culvert::fourier

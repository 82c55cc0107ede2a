#include "operations/indexing.hpp"

#include "array/transfer.hpp"
#include "compute/job.hpp"
#include "operations/indexing_jobs.hpp"
#include "operations/operand.hpp"
#include "operations/packing.hpp"
#include "operations/sorting.hpp"

namespace culvert::operations {
namespace {

using primitives::Combine;
using primitives::Pointing;

// Indices along one axis of an array.
class Indexing {
public:
    Indexing(Operation& op, const Block& indices, const View& indexed, int axis, const Options& options)
        : op_(op), indices_(indices), indexed_(indexed.shape), axis_(indexed.axis(axis)) {
        options.allow({CULVERT_OPTION_CHECK_INDICES});
        checks_ = options.flag(CULVERT_OPTION_CHECK_INDICES, "check indices", true);
        if (checks_) op.require_live("a wait for the check of the indices; turn that option off");
        require(is_integer(op.read(indices, "indices").type), "indices is ", indices.type,
                "; it must be of an integer type");
    }

    // The shape of the slices that they name.
    [[nodiscard]] Shape shape() const {
        Shape shape = indexed_;
        shape.erase(axis_);
        for (int i = 0; i < indices_.rank(); ++i) shape.insert(axis_ + i, indices_.shape[i]);
        return shape;
    }

    // Writes a result from a packed array. With `along`, there is an index for each of its elements.
    void gather_into(const Result& y, const std::function<Block()>& source, bool along) {
        Pointing from = pointing();
        if (along) from.count = indices_.shape[axis_];
        from.per_element = along;
        // A new array is dropped with an error, so the kernel that fills it can do the checking too.
        const bool checks_as_it_goes = checks_ && !y.is_given() && y.in(op_).size() > 0 && op_.device().runs_jobs();
        if (checks_as_it_goes) {
            from.alarm = op_.mailbox(Type::int64).data<int64_t>();
            *from.alarm = 0;
        } else if (checks_) {
            require_within(from);
        }
        const Block x = source();
        write_packed(op_, y.in(op_), {&x, &indices_}, [&](const View& target) { gather(op_, x, from, target); });
        if (checks_as_it_goes && op_.collect().as<int64_t>() != 0) require_within(from);
        op_.heed_own_alarm();
    }

    // The target is packed.
    void scatter_into(Combine how, const View& terms, int64_t items, const Pointing& to, const View& y) {
        if (!checks_) return primitives::scatter(op_, how, terms, items, to, y);
        const bool has_work = items > 0 && y.size() > 0 && op_.device().runs_jobs();
        if (!has_work || !primitives::try_scatter(op_, how, terms, items, to, y)) require_within(to);
    }

    // This starts the work. Without the check, an index outside the axis is refused at the next wait.
    Pointing pointing() {
        const bool is_narrow = size_of(indices_.type) < 4 || indices_.type == Type::int32;
        indices_ = packed_as(op_, indices_, is_narrow ? Type::int32 : Type::int64);
        if (!checks_) alarm_ = op_.alarm();
        return {{indices_.data(), is_narrow, indexed_[axis_]},
                indices_.size(),
                primitives::inner_of(indexed_, axis_),
                false,
                checks_ ? nullptr : alarm_.data<int64_t>()};
    }

    [[nodiscard]] const View& list() const { return indices_; }

private:
    void require_within(const Pointing& places) {
        const First stray = total_of(op_, indices_.size(), FindStray{places.indices});
        if (!stray.found()) return;
        const Block index = converted(op_, indices_.reshape({-1}).index(0, stray.index), Type::int64);
        fail_at(stray.index, CULVERT_INVALID_ARGUMENT, "the index ", to_host<int64_t>(op_, index)[0], ", element ",
                stray.index, " of indices, is outside axis ", axis_, " of an array of shape ", indexed_);
    }

    Operation& op_;
    Block indices_;
    Shape indexed_;
    int axis_;
    bool checks_;
    Block alarm_;
};

}  // namespace

Combine to_combine(culvert_combining combining) {
    switch (combining) {
        case CULVERT_COMBINING_SET: return Combine::replace;
        case CULVERT_COMBINING_ADD: return Combine::add;
        case CULVERT_COMBINING_MIN: return Combine::minimum;
        case CULVERT_COMBINING_MAX: return Combine::maximum;
        default: fail(CULVERT_INVALID_ARGUMENT, "combining is ", combining, "; it must be ", enumerations::combining);
    }
}

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y) {
    Operation op(stream);
    Indexing indexing(op, indices, op.read(x, "x"), axis, options);
    y.declare(op, "y", x.type, indexing.shape());
    indexing.gather_into(y, [&] { return packed(op, x); }, false);
}

void take_along_axis(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y) {
    Operation op(stream);
    axis = op.read(x, "x").axis(axis);
    require(indices.rank() == x.rank(), "indices has shape ", indices.shape, " but x has shape ", x.shape,
            "; they must have as many axes");
    Shape whole = x.shape;
    whole[axis] = indices.shape[axis];
    const Shape shape = View::packed(x.type, broadcast(whole, indices.shape)).shape;
    whole = shape;
    whole[axis] = x.shape[axis];
    Indexing indexing(op, {indices.repeated(shape), indices.owner}, x.repeated(whole), axis, options);
    y.declare(op, "y", x.type, shape);
    indexing.gather_into(y, [&] { return packed(op, {x.repeated(whole), x.owner}); }, true);
}

void scatter(Stream& stream, culvert_combining combining, const Block& values, const Block& indices, int axis,
             const Options& options, const Block& y) {
    Operation op(stream);
    const Combine how = to_combine(combining);
    Indexing indexing(op, indices, op.write(y, "y"), axis, options);
    require_same_type(op.read(values, "values").type, "values", y.type, "y");
    if (how == Combine::minimum || how == Combine::maximum) require_ordered(y.type, "y");
    const Shape shape = View::packed(y.type, indexing.shape()).shape;
    require(broadcast(values.shape, shape) == shape, "values has shape ", values.shape,
            ", but the slices that the indices name have shape ", shape);
    const Pointing to = indexing.pointing();
    const Block terms = packed(op, values.size() == 1 ? values : Block(values.repeated(shape), values.owner));
    write_packed(
        op, y, {&terms, &indexing.list()},
        [&](const View& target) { indexing.scatter_into(how, terms, shape.product(), to, target); }, Contents::needed);
    op.heed_own_alarm();
}

void select(Stream& stream, const Block& x, const Block& mask, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    op.require_live("a selection, whose size depends on the data");
    require_mask(op.read(mask, "mask").type);
    require(mask.rank() <= op.read(x, "x").rank() && std::equal(mask.shape.begin(), mask.shape.end(), x.shape.begin()),
            "mask has shape ", mask.shape, " but x has shape ", x.shape, "; the mask must match the first axes of x");
    Shape shape(std::span(x.shape.begin() + mask.rank(), x.shape.end()));
    const int64_t inner = shape.product();
    shape.insert(0, 0);
    const Block flags = packed(op, mask);
    shape[0] = primitives::count_true(op, flags);
    y.declare(op, "y", x.type, shape);
    const Block source = packed(op, x);
    if (inner == 1) return primitives::select(op, flags, &source, y.in(op));
    const Block positions = op.allocate(Type::int64, {shape[0]});
    primitives::select(op, flags, nullptr, positions);
    gather(op, source, primitives::pointing_at(positions, flags.size(), inner), y.in(op));
}

}  // namespace culvert::operations

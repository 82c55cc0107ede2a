#include "operations/take.hpp"

#include "array/transfer.hpp"
#include "compute/job.hpp"
#include "operations/operations.hpp"
#include "operations/packing.hpp"
#include "operations/take_jobs.hpp"

namespace culvert::operations {

void gather(Operation& op, const View& x, int axis, const View& indices, int64_t count, bool per_element,
            int64_t* alarm, const View& y) {
    write_packed(op, y, {&x, &indices}, [&](const View& target) {
        dispatch_among<uint8_t, uint16_t, uint32_t, uint64_t, Complex<double>>(bits_type(x.type), [&]<class T>() {
            run_job(op, y.size(),
                    Take<T>{x.data<T>(), indices.data<int64_t>(), target.data<T>(), x.shape[axis], count,
                            inner_of(x.shape, axis), per_element, alarm});
        });
    });
}

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_CHECK_INDICES});
    const bool checks = options.flag(CULVERT_OPTION_CHECK_INDICES, "check indices", true);
    if (checks) op.require_live("a wait for the check of the indices; turn that option off");
    op.read(x, "x").require_axis(axis);
    require(is_integer(op.read(indices, "indices").type), "indices is ", indices.type,
            "; it must be of an integer type");
    Shape shape = x.shape;
    shape.erase(axis);
    for (int i = 0; i < indices.rank(); ++i) shape.insert(axis + i, indices.shape[i]);
    y.declare(op, "y", x.type, shape);
    const Block list = packed_as(op, indices, Type::int64);
    if (const First stray =
            checks ? total_of(op, list.size(), FindStray{list.data<int64_t>(), x.shape[axis]}) : First{};
        stray.found()) {
        fail_at(stray.index, CULVERT_INVALID_ARGUMENT, "the index ",
                to_host<int64_t>(op, list.reshape({-1}).index(0, stray.index))[0], ", element ", stray.index,
                " of indices, is outside axis ", axis, " of an array of shape ", x.shape);
    }
    const Block alarm = checks ? Block() : op.alarm();
    gather(op, packed_as(op, x, x.type), axis, list, list.size(), false, checks ? nullptr : alarm.data<int64_t>(),
           y.in(op));
    op.heed_own_alarm();
}

}  // namespace culvert::operations

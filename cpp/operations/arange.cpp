#include "operations/arange.hpp"

#include "compute/job.hpp"
#include "operations/arange_jobs.hpp"
#include "operations/packing.hpp"

namespace culvert::operations {

void arange(Stream& stream, Type type, const Shape& shape, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    const int64_t count = View::packed(type, shape).size();
    if (count > 0) to_element(culvert_integer(count - 1), type, "the last element");
    y.declare(op, "y", type, shape);
    write_packed(op, y.in(op), {}, [&](const View& target) {
        dispatch_all(type, [&]<class T>() { run_job(op, count, Count<T>{target.data<T>()}); });
    });
}

}  // namespace culvert::operations

#include "operations/map.hpp"

#include "callback.hpp"
#include "operands.hpp"
#include "operations/arange.hpp"
#include "operations/cumulate.hpp"
#include "operations/diff.hpp"
#include "operations/indexing.hpp"
#include "operations/sorting.hpp"

using namespace culvert;
using namespace culvert::capi;
using primitives::Combine;

namespace {

// A formula with its values, of which an expression is computed first.
class Formula {
public:
    Formula(culvert_stream stream, const char* source, const char* names, const culvert_scalar* values, size_t count)
        : source_(capi::use(source, "formula")), names_(capi::use(names, "names")), values_(values, count) {
        require(values != nullptr || count == 0, "arguments is null, but has a length of ", count);
        if (count > kernel::most_parameters)
            fail(CULVERT_UNSUPPORTED, count, " arguments are past the limit of ", kernel::most_parameters);
        arrays_.reserve(count);
        addresses_.resize(count);
        for (size_t i = 0; i < count; ++i) {
            if (values[i].kind == CULVERT_SCALAR_ARRAY)
                addresses_[i] = &arrays_.emplace_back(input(stream, values[i].array, text("argument ", i).c_str()));
        }
    }

    operations::Bound operator*() const { return {source_, names_, {values_, addresses_.data()}}; }

private:
    std::string source_;
    std::string names_;
    std::span<const culvert_scalar> values_;
    std::vector<Block> arrays_;
    std::vector<const Block*> addresses_;
};

}  // namespace

culvert_status culvert_kernel_map(culvert_stream stream, const char* formula, const char* names,
                                  const culvert_scalar* arguments, size_t count, culvert_options options,
                                  culvert_array* result) {
    return give(library::kernel, __func__, result, [&] {
        const auto on = use(stream);
        return adopt(*on, operations::map(*on, *Formula(stream, formula, names, arguments, count), use(options)));
    });
}

culvert_status culvert_kernel_map_into(culvert_stream stream, const char* formula, const char* names,
                                       const culvert_scalar* arguments, size_t count, culvert_options options,
                                       culvert_array result) {
    return guard(library::kernel, __func__, [&] {
        operations::map(*use(stream), *Formula(stream, formula, names, arguments, count), use(options),
                        *use(result, "result"));
    });
}

culvert_status culvert_kernel_reduce(culvert_stream stream, culvert_reduction reduction, const char* formula,
                                     const char* names, const culvert_scalar* arguments, size_t count,
                                     culvert_options options, culvert_array* result) {
    return give(library::kernel, __func__, result, [&] {
        const auto on = use(stream);
        return adopt(
            *on, operations::reduce(*on, reduction, *Formula(stream, formula, names, arguments, count), use(options)));
    });
}

culvert_status culvert_kernel_reduce_into(culvert_stream stream, culvert_reduction reduction, const char* formula,
                                          const char* names, const culvert_scalar* arguments, size_t count,
                                          culvert_options options, culvert_array result) {
    return guard(library::kernel, __func__, [&] {
        operations::reduce(*use(stream), reduction, *Formula(stream, formula, names, arguments, count), use(options),
                           *use(result, "result"));
    });
}

culvert_status culvert_kernel_total(culvert_stream stream, culvert_reduction reduction, const char* formula,
                                    const char* names, const culvert_scalar* arguments, size_t count,
                                    culvert_options options, culvert_scalar* result) {
    return give(library::kernel, __func__, result, [&] {
        expect_none(options);
        return operations::total(*use(stream), reduction, *Formula(stream, formula, names, arguments, count), {});
    });
}

culvert_status culvert_kernel_total_async(culvert_stream stream, culvert_reduction reduction, const char* formula,
                                          const char* names, const culvert_scalar* arguments, size_t count,
                                          culvert_options options, culvert_result_callback callback, void* user,
                                          culvert_release release) {
    return guard_async(library::kernel, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) {
                           expect_none(options);
                           operations::total(on, reduction, *Formula(stream, formula, names, arguments, count), to);
                       });
}

culvert_status culvert_kernel_take(culvert_stream stream, culvert_array x, culvert_array indices, int32_t axis,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::take(on, input(stream, x, "x"), input(stream, indices, "indices"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_take_into(culvert_stream stream, culvert_array x, culvert_array indices, int32_t axis,
                                        culvert_options options, culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        operations::take(*use(stream), input(stream, x, "x"), input(stream, indices, "indices"), axis, use(options),
                         *use(y, "y"));
    });
}

culvert_status culvert_kernel_arange(culvert_stream stream, culvert_type type, int64_t count, culvert_options options,
                                     culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::arange(on, to_type(type, "type"), {count}, use(options), made); },
        y);
}

culvert_status culvert_kernel_arange_into(culvert_stream stream, culvert_options options, culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        const auto target = use(y, "y");
        operations::arange(*use(stream), target->type, target->shape, use(options), *target);
    });
}

culvert_status culvert_kernel_cumsum(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                     culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::cumulate(on, Combine::add, input(stream, x, "x"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_cumsum_into(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                          culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        operations::cumulate(*use(stream), Combine::add, input(stream, x, "x"), axis, use(options), *use(y, "y"));
    });
}

culvert_status culvert_kernel_cumprod(culvert_stream stream, culvert_array x, int32_t axis, culvert_options options,
                                      culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) {
            operations::cumulate(on, Combine::multiply, input(stream, x, "x"), axis, use(options), made);
        },
        y);
}

culvert_status culvert_kernel_diff(culvert_stream stream, culvert_array x, int32_t order, int32_t axis,
                                   culvert_options options, culvert_array* y) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, Result made) { operations::diff(on, input(stream, x, "x"), order, axis, use(options), made); },
        y);
}

culvert_status culvert_kernel_top_k(culvert_stream stream, culvert_array x, int64_t k, int32_t axis,
                                    culvert_options options, culvert_array* values, culvert_array* indices) {
    return produce(
        library::kernel, __func__, stream,
        [&](Stream& on, auto... made) { operations::top_k(on, input(stream, x, "x"), k, axis, use(options), made...); },
        values, indices);
}

culvert_status culvert_kernel_top_k_into(culvert_stream stream, culvert_array x, int64_t k, int32_t axis,
                                         culvert_options options, culvert_array values, culvert_array indices) {
    return guard(library::kernel, __func__, [&] {
        operations::top_k(*use(stream), input(stream, x, "x"), k, axis, use(options), *use(values, "values"),
                          *use(indices, "indices"));
    });
}

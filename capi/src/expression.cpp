#include "operands.hpp"
#include "operations/arrays/expressions.hpp"
#include "operations/arrays/printing.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

template <class F>
culvert_status give_expression(const char* function, culvert_stream stream, culvert_array* expression, F build) {
    return give(library::kernel, function, expression, [&] {
        const auto on = capi::use(stream);
        return on->adopt(std::make_shared<operations::Deferred>(build(*on)));
    });
}

}  // namespace

culvert_status culvert_kernel_apply(culvert_stream stream, culvert_function function, const culvert_scalar* arguments,
                                    size_t count, culvert_array* expression) {
    return give_expression(__func__, stream, expression, [&](Stream& on) {
        require(arguments != nullptr || count == 0, "arguments is null, but has a length of ", count);
        require(count <= 3, "there are ", count, " arguments, but no function takes more than 3");
        std::vector<operations::Operand> operands;
        operands.reserve(count);
        for (size_t i = 0; i < count; ++i) {
            // A power by a whole number is a product only if the kernel knows the number.
            const bool is_exponent = function == CULVERT_FUNCTION_POW && i == 1;
            operands.push_back(
                operand(arguments[i], "an operand", is_exponent ? Source::literals : Source::bound_numbers));
        }
        return operations::apply(on, function, std::move(operands));
    });
}

culvert_status culvert_kernel_cast(culvert_stream stream, culvert_array x, culvert_type type,
                                   culvert_array* expression) {
    return give_expression(__func__, stream, expression,
                           [&](Stream& on) { return operations::cast(on, operand(x, "x"), to_type(type, "type")); });
}

culvert_status culvert_kernel_broadcast_to(culvert_stream stream, culvert_array x, const int64_t* shape, size_t rank,
                                           culvert_array* expression) {
    return give_expression(__func__, stream, expression, [&](Stream& on) {
        return operations::broadcast_to(on, operand(x, "x"), use(shape, rank, "shape"));
    });
}

culvert_status culvert_kernel_sliding_windows(culvert_stream stream, culvert_array x, int64_t length, int32_t axis,
                                              culvert_array* expression) {
    return give_expression(__func__, stream, expression, [&](Stream& on) {
        return operations::sliding_windows(on, input(stream, x, "x"), length, axis);
    });
}

culvert_status culvert_kernel_evaluate(culvert_stream stream, culvert_array x, culvert_array* y) {
    return give(library::kernel, __func__, y, [&] {
        const auto on = use(stream);
        const operations::Operand values = operand(x, "x");
        return adopt(*on, values.evaluated(*on, "x", values.type()));
    });
}

culvert_status culvert_kernel_assign(culvert_stream stream, culvert_scalar value, culvert_array y) {
    return guard(library::kernel, __func__,
                 [&] { operations::assign(*use(stream), operand(value, "value"), *use(y, "y")); });
}

culvert_status culvert_kernel_assign_where(culvert_stream stream, culvert_array mask, culvert_scalar value,
                                           culvert_array y) {
    return guard(library::kernel, __func__, [&] {
        operations::assign_where(*use(stream), operand(mask, "mask"), operand(value, "value"), *use(y, "y"));
    });
}

culvert_status culvert_kernel_item(culvert_stream stream, culvert_array x, culvert_scalar* value) {
    return give(library::kernel, __func__, value, [&] { return operations::item(*use(stream), operand(x, "x")); });
}

culvert_status culvert_kernel_format(culvert_stream stream, culvert_array x, const char** text) {
    return give(library::kernel, __func__, text,
                [&] { return lend(operations::format(*use(stream), operand(x, "x"))); });
}

culvert_status culvert_kernel_meshgrid(culvert_stream stream, const culvert_array* arrays, size_t count, int32_t which,
                                       culvert_bool matrix_indexing, culvert_array* expression) {
    return give_expression(__func__, stream, expression, [&](Stream& on) {
        return operations::meshgrid(on, inputs(stream, arrays, count, "arrays"), which, matrix_indexing != 0);
    });
}

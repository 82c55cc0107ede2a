#include "operands.hpp"
#include "operations/algebra/matrix_functions.hpp"
#include "operations/algebra/norms.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_solver_vector_norm(culvert_stream stream, culvert_array x, double order, const int64_t* axes,
                                          size_t rank, culvert_options options, culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) {
            operations::vector_norm(on, operand(x, "x"), order, use(axes, rank, "axes"), use(options), made);
        },
        y);
}

culvert_status culvert_solver_matrix_norm(culvert_stream stream, culvert_array a, culvert_matrix_norm kind,
                                          culvert_options options, culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { operations::matrix_norm(on, input(stream, a, "a"), kind, use(options), made); },
        y);
}

culvert_status culvert_solver_matrix_power(culvert_stream stream, culvert_array a, int64_t exponent,
                                           culvert_options options, culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) {
            operations::matrix_power(on, input(stream, a, "a"), exponent, use(options), made);
        },
        y);
}

culvert_status culvert_solver_matrix_rank(culvert_stream stream, culvert_array a, culvert_options options,
                                          culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { operations::matrix_rank(on, input(stream, a, "a"), use(options), made); }, y);
}

culvert_status culvert_solver_pinv(culvert_stream stream, culvert_array a, culvert_options options, culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { operations::pinv(on, input(stream, a, "a"), use(options), made); }, y);
}

#include "blas/level1.hpp"
#include "blas/level2.hpp"
#include "blas/norm.hpp"
#include "callback.hpp"

using namespace culvert;
using namespace culvert::capi;

constexpr culvert_library library = CULVERT_LIBRARY_BLAS;

culvert_status culvert_blas_scal(culvert_stream stream, culvert_scalar alpha, culvert_array x) {
    return guard(library, __func__, [&] { blas::scal(*use(stream), *use(alpha, "alpha"), *use(x, "x")); });
}

culvert_status culvert_blas_axpy(culvert_stream stream, culvert_scalar alpha, culvert_array x, culvert_array y) {
    return guard(library, __func__,
                 [&] { blas::axpy(*use(stream), *use(alpha, "alpha"), *use(x, "x"), *use(y, "y")); });
}

culvert_status culvert_blas_dot(culvert_stream stream, culvert_array x, culvert_array y, culvert_scalar* result) {
    return give(library, __func__, result, [&] { return blas::dot(*use(stream), *use(x, "x"), *use(y, "y"), {}); });
}

culvert_status culvert_blas_dot_into(culvert_stream stream, culvert_array x, culvert_array y, culvert_array result) {
    return guard(library, __func__,
                 [&] { blas::dot(*use(stream), *use(x, "x"), *use(y, "y"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_dot_async(culvert_stream stream, culvert_array x, culvert_array y,
                                      culvert_result_callback callback, void* user, culvert_release release) {
    return guard_async(library, __func__, callback, user, release,
                       [&](const blas::Destination& to) { blas::dot(*use(stream), *use(x, "x"), *use(y, "y"), to); });
}

culvert_status culvert_blas_nrm2(culvert_stream stream, culvert_array x, double* result) {
    return give(library, __func__, result, [&] { return blas::nrm2(*use(stream), *use(x, "x"), {}).real; });
}

culvert_status culvert_blas_nrm2_into(culvert_stream stream, culvert_array x, culvert_array result) {
    return guard(library, __func__, [&] { blas::nrm2(*use(stream), *use(x, "x"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_nrm2_async(culvert_stream stream, culvert_array x, culvert_result_callback callback,
                                       void* user, culvert_release release) {
    return guard_async(library, __func__, callback, user, release,
                       [&](const blas::Destination& to) { blas::nrm2(*use(stream), *use(x, "x"), to); });
}

culvert_status culvert_blas_norm(culvert_stream stream, culvert_array a, culvert_norm norm, double* result) {
    return give(library, __func__, result, [&] { return blas::norm(*use(stream), *use(a, "a"), norm, {}).real; });
}

culvert_status culvert_blas_norm_into(culvert_stream stream, culvert_array a, culvert_norm norm, culvert_array result) {
    return guard(library, __func__, [&] { blas::norm(*use(stream), *use(a, "a"), norm, {&*use(result, "result")}); });
}

culvert_status culvert_blas_norm_async(culvert_stream stream, culvert_array a, culvert_norm norm,
                                       culvert_result_callback callback, void* user, culvert_release release) {
    return guard_async(library, __func__, callback, user, release,
                       [&](const blas::Destination& to) { blas::norm(*use(stream), *use(a, "a"), norm, to); });
}

culvert_status culvert_blas_gemv(culvert_stream stream, culvert_array a, culvert_array x, culvert_array* y) {
    return give(library, __func__, y, [&] {
        const auto on = use(stream);
        return adopt(*on, blas::gemv(*on, *use(a, "a"), *use(x, "x")));
    });
}

culvert_status culvert_blas_gemv_into(culvert_stream stream, culvert_scalar alpha, culvert_array a, culvert_array x,
                                      culvert_scalar beta, culvert_array y) {
    return guard(library, __func__, [&] {
        blas::gemv(*use(stream), *use(alpha, "alpha"), *use(a, "a"), *use(x, "x"), *use(beta, "beta"), *use(y, "y"));
    });
}

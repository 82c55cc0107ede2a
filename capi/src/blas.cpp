#include "blas/gemm.hpp"
#include "blas/level1.hpp"
#include "blas/level2.hpp"
#include "blas/norm.hpp"
#include "blas/symmetric.hpp"
#include "blas/triangular.hpp"
#include "callback.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_blas_scal(culvert_stream stream, culvert_scalar alpha, culvert_array x) {
    return guard(library::blas, __func__, [&] { blas::scal(*use(stream), *use(alpha, "alpha"), *use(x, "x")); });
}

culvert_status culvert_blas_axpy(culvert_stream stream, culvert_scalar alpha, culvert_array x, culvert_array y) {
    return guard(library::blas, __func__,
                 [&] { blas::axpy(*use(stream), *use(alpha, "alpha"), *use(x, "x"), *use(y, "y")); });
}

culvert_status culvert_blas_dot(culvert_stream stream, culvert_array x, culvert_array y, culvert_scalar* result) {
    return give(library::blas, __func__, result,
                [&] { return blas::dot(*use(stream), *use(x, "x"), *use(y, "y"), {}); });
}

culvert_status culvert_blas_dot_into(culvert_stream stream, culvert_array x, culvert_array y, culvert_array result) {
    return guard(library::blas, __func__,
                 [&] { blas::dot(*use(stream), *use(x, "x"), *use(y, "y"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_dot_async(culvert_stream stream, culvert_array x, culvert_array y,
                                      culvert_result_callback callback, void* user, culvert_release release) {
    return guard_async(library::blas, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) { blas::dot(on, *use(x, "x"), *use(y, "y"), to); });
}

culvert_status culvert_blas_nrm2(culvert_stream stream, culvert_array x, double* result) {
    return give(library::blas, __func__, result, [&] { return blas::nrm2(*use(stream), *use(x, "x"), {}).real; });
}

culvert_status culvert_blas_nrm2_into(culvert_stream stream, culvert_array x, culvert_array result) {
    return guard(library::blas, __func__, [&] { blas::nrm2(*use(stream), *use(x, "x"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_nrm2_async(culvert_stream stream, culvert_array x, culvert_result_callback callback,
                                       void* user, culvert_release release) {
    return guard_async(library::blas, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) { blas::nrm2(on, *use(x, "x"), to); });
}

culvert_status culvert_blas_norm(culvert_stream stream, culvert_array a, culvert_norm norm, double* result) {
    return give(library::blas, __func__, result, [&] { return blas::norm(*use(stream), *use(a, "a"), norm, {}).real; });
}

culvert_status culvert_blas_norm_into(culvert_stream stream, culvert_array a, culvert_norm norm, culvert_array result) {
    return guard(library::blas, __func__,
                 [&] { blas::norm(*use(stream), *use(a, "a"), norm, {&*use(result, "result")}); });
}

culvert_status culvert_blas_norm_async(culvert_stream stream, culvert_array a, culvert_norm norm,
                                       culvert_result_callback callback, void* user, culvert_release release) {
    return guard_async(library::blas, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) { blas::norm(on, *use(a, "a"), norm, to); });
}

culvert_status culvert_blas_gemv(culvert_stream stream, culvert_array a, culvert_array x, culvert_array* y) {
    return give(library::blas, __func__, y, [&] {
        const auto on = use(stream);
        return adopt(*on, blas::gemv(*on, *use(a, "a"), *use(x, "x")));
    });
}

culvert_status culvert_blas_gemv_into(culvert_stream stream, culvert_scalar alpha, culvert_array a, culvert_array x,
                                      culvert_scalar beta, culvert_array y) {
    return guard(library::blas, __func__, [&] {
        blas::gemv(*use(stream), *use(alpha, "alpha"), *use(a, "a"), *use(x, "x"), *use(beta, "beta"), *use(y, "y"));
    });
}

culvert_status culvert_blas_swap(culvert_stream stream, culvert_array x, culvert_array y) {
    return guard(library::blas, __func__, [&] { blas::swap(*use(stream), *use(x, "x"), *use(y, "y")); });
}

culvert_status culvert_blas_rot(culvert_stream stream, culvert_scalar c, culvert_scalar s, culvert_array x,
                                culvert_array y) {
    return guard(library::blas, __func__,
                 [&] { blas::rot(*use(stream), *use(c, "c"), *use(s, "s"), *use(x, "x"), *use(y, "y")); });
}

culvert_status culvert_blas_asum(culvert_stream stream, culvert_array x, double* result) {
    return give(library::blas, __func__, result, [&] { return blas::asum(*use(stream), *use(x, "x"), {}).real; });
}

culvert_status culvert_blas_asum_into(culvert_stream stream, culvert_array x, culvert_array result) {
    return guard(library::blas, __func__, [&] { blas::asum(*use(stream), *use(x, "x"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_asum_async(culvert_stream stream, culvert_array x, culvert_result_callback callback,
                                       void* user, culvert_release release) {
    return guard_async(library::blas, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) { blas::asum(on, *use(x, "x"), to); });
}

culvert_status culvert_blas_iamax(culvert_stream stream, culvert_array x, int64_t* result) {
    return give(library::blas, __func__, result,
                [&] { return blas::find(*use(stream), blas::Extreme::largest, *use(x, "x"), {}).integer; });
}

culvert_status culvert_blas_iamax_into(culvert_stream stream, culvert_array x, culvert_array result) {
    return guard(library::blas, __func__,
                 [&] { blas::find(*use(stream), blas::Extreme::largest, *use(x, "x"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_iamax_async(culvert_stream stream, culvert_array x, culvert_result_callback callback,
                                        void* user, culvert_release release) {
    return guard_async(
        library::blas, __func__, stream, callback, user, release,
        [&](Stream& on, const blas::Destination& to) { blas::find(on, blas::Extreme::largest, *use(x, "x"), to); });
}

culvert_status culvert_blas_iamin(culvert_stream stream, culvert_array x, int64_t* result) {
    return give(library::blas, __func__, result,
                [&] { return blas::find(*use(stream), blas::Extreme::smallest, *use(x, "x"), {}).integer; });
}

culvert_status culvert_blas_iamin_into(culvert_stream stream, culvert_array x, culvert_array result) {
    return guard(library::blas, __func__,
                 [&] { blas::find(*use(stream), blas::Extreme::smallest, *use(x, "x"), {&*use(result, "result")}); });
}

culvert_status culvert_blas_iamin_async(culvert_stream stream, culvert_array x, culvert_result_callback callback,
                                        void* user, culvert_release release) {
    return guard_async(
        library::blas, __func__, stream, callback, user, release,
        [&](Stream& on, const blas::Destination& to) { blas::find(on, blas::Extreme::smallest, *use(x, "x"), to); });
}

culvert_status culvert_blas_ger(culvert_stream stream, culvert_scalar alpha, culvert_array x, culvert_array y,
                                culvert_array a) {
    return guard(library::blas, __func__,
                 [&] { blas::ger(*use(stream), *use(alpha, "alpha"), *use(x, "x"), *use(y, "y"), *use(a, "a")); });
}

culvert_status culvert_blas_symv(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                 culvert_array a, culvert_array x, culvert_scalar beta, culvert_array y) {
    return guard(library::blas, __func__, [&] {
        blas::symv(*use(stream), blas::Symmetry::symmetric, blas::to_triangle(triangle), *use(alpha, "alpha"),
                   *use(a, "a"), *use(x, "x"), *use(beta, "beta"), *use(y, "y"));
    });
}

culvert_status culvert_blas_hemv(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                 culvert_array a, culvert_array x, culvert_scalar beta, culvert_array y) {
    return guard(library::blas, __func__, [&] {
        blas::symv(*use(stream), blas::Symmetry::hermitian, blas::to_triangle(triangle), *use(alpha, "alpha"),
                   *use(a, "a"), *use(x, "x"), *use(beta, "beta"), *use(y, "y"));
    });
}

culvert_status culvert_blas_symm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                 culvert_scalar alpha, culvert_array a, culvert_array b, culvert_scalar beta,
                                 culvert_options options, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        expect_none(options);
        blas::symm(*use(stream), blas::Symmetry::symmetric, blas::to_side(side), blas::to_triangle(triangle),
                   *use(alpha, "alpha"), *use(a, "a"), *use(b, "b"), *use(beta, "beta"), *use(c, "c"));
    });
}

culvert_status culvert_blas_hemm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                 culvert_scalar alpha, culvert_array a, culvert_array b, culvert_scalar beta,
                                 culvert_options options, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        expect_none(options);
        blas::symm(*use(stream), blas::Symmetry::hermitian, blas::to_side(side), blas::to_triangle(triangle),
                   *use(alpha, "alpha"), *use(a, "a"), *use(b, "b"), *use(beta, "beta"), *use(c, "c"));
    });
}

culvert_status culvert_blas_syrk(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                 culvert_array a, culvert_scalar beta, culvert_options options, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        expect_none(options);
        blas::syrk(*use(stream), blas::Symmetry::symmetric, blas::to_triangle(triangle), *use(alpha, "alpha"),
                   *use(a, "a"), *use(beta, "beta"), *use(c, "c"));
    });
}

culvert_status culvert_blas_herk(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                 culvert_array a, culvert_scalar beta, culvert_options options, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        expect_none(options);
        blas::syrk(*use(stream), blas::Symmetry::hermitian, blas::to_triangle(triangle), *use(alpha, "alpha"),
                   *use(a, "a"), *use(beta, "beta"), *use(c, "c"));
    });
}

culvert_status culvert_blas_trmv(culvert_stream stream, culvert_triangle triangle, culvert_array a, culvert_array x) {
    return guard(library::blas, __func__,
                 [&] { blas::trmv(*use(stream), blas::to_part(triangle), *use(a, "a"), *use(x, "x")); });
}

culvert_status culvert_blas_trsv(culvert_stream stream, culvert_triangle triangle, culvert_array a,
                                 culvert_options options, culvert_array x) {
    return guard(library::blas, __func__,
                 [&] { blas::trsv(*use(stream), blas::to_part(triangle), *use(a, "a"), use(options), *use(x, "x")); });
}

culvert_status culvert_blas_trmm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                 culvert_scalar alpha, culvert_array a, culvert_options options, culvert_array b) {
    return guard(library::blas, __func__, [&] {
        expect_none(options);
        blas::trmm(*use(stream), blas::to_side(side), blas::to_part(triangle), *use(alpha, "alpha"), *use(a, "a"),
                   *use(b, "b"));
    });
}

culvert_status culvert_blas_trsm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                 culvert_scalar alpha, culvert_array a, culvert_options options, culvert_array b) {
    return guard(library::blas, __func__, [&] {
        blas::trsm(*use(stream), blas::to_side(side), blas::to_part(triangle), *use(alpha, "alpha"), *use(a, "a"),
                   use(options), *use(b, "b"));
    });
}

culvert_status culvert_blas_gemm(culvert_stream stream, culvert_array a, culvert_array b, culvert_options options,
                                 culvert_array* c) {
    return produce(
        library::blas, __func__, stream,
        [&](Stream& on, Result made) {
            blas::gemm(on, {culvert_real(1)}, *use(a, "a"), *use(b, "b"), {culvert_real(0)}, use(options), made);
        },
        c);
}

culvert_status culvert_blas_gemm_into(culvert_stream stream, culvert_scalar alpha, culvert_array a, culvert_array b,
                                      culvert_scalar beta, culvert_options options, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        blas::gemm(*use(stream), *use(alpha, "alpha"), *use(a, "a"), *use(b, "b"), *use(beta, "beta"), use(options),
                   *use(c, "c"));
    });
}

culvert_status culvert_blas_gemm_lists(culvert_stream stream, culvert_scalar alpha, const culvert_array* a,
                                       size_t a_count, const culvert_array* b, size_t b_count, culvert_scalar beta,
                                       culvert_options options, const culvert_array* c, size_t c_count) {
    return guard(library::blas, __func__, [&] {
        blas::gemm_lists(*use(stream), *use(alpha, "alpha"), use(a, a_count, "a"), use(b, b_count, "b"),
                         *use(beta, "beta"), use(options), use(c, c_count, "c"));
    });
}

culvert_status culvert_blas_geam(culvert_stream stream, culvert_scalar alpha, culvert_array a, culvert_scalar beta,
                                 culvert_array b, culvert_array* c) {
    return produce(
        library::blas, __func__, stream,
        [&](Stream& on, Result made) {
            blas::geam(on, *use(alpha, "alpha"), *use(a, "a"), *use(beta, "beta"), *use(b, "b"), made);
        },
        c);
}

culvert_status culvert_blas_geam_into(culvert_stream stream, culvert_scalar alpha, culvert_array a, culvert_scalar beta,
                                      culvert_array b, culvert_array c) {
    return guard(library::blas, __func__, [&] {
        blas::geam(*use(stream), *use(alpha, "alpha"), *use(a, "a"), *use(beta, "beta"), *use(b, "b"), *use(c, "c"));
    });
}

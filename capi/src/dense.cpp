#include "guard.hpp"
#include "solver/dense/decompositions.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_solver_lu_factors(culvert_stream stream, culvert_array a, culvert_array* p, culvert_array* l,
                                         culvert_array* u) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::lu_factors(on, *use(a, "a"), made...); }, p, l, u);
}

culvert_status culvert_solver_lu_factors_into(culvert_stream stream, culvert_array a, culvert_array p, culvert_array l,
                                              culvert_array u) {
    return guard(library::solver, __func__,
                 [&] { solver::lu_factors(*use(stream), *use(a, "a"), *use(p, "p"), *use(l, "l"), *use(u, "u")); });
}

culvert_status culvert_solver_cholesky_factor(culvert_stream stream, culvert_array a, culvert_options options,
                                              culvert_array* l) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::cholesky_factor(on, *use(a, "a"), use(options), made); }, l);
}

culvert_status culvert_solver_cholesky_factor_into(culvert_stream stream, culvert_array a, culvert_options options,
                                                   culvert_array l) {
    return guard(library::solver, __func__,
                 [&] { solver::cholesky_factor(*use(stream), *use(a, "a"), use(options), *use(l, "l")); });
}

culvert_status culvert_solver_qr_factors(culvert_stream stream, culvert_array a, culvert_options options,
                                         culvert_array* q, culvert_array* r) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::qr_factors(on, *use(a, "a"), use(options), made...); }, q, r);
}

culvert_status culvert_solver_qr_factors_into(culvert_stream stream, culvert_array a, culvert_options options,
                                              culvert_array q, culvert_array r) {
    return guard(library::solver, __func__,
                 [&] { solver::qr_factors(*use(stream), *use(a, "a"), use(options), *use(q, "q"), *use(r, "r")); });
}

culvert_status culvert_solver_inverse(culvert_stream stream, culvert_array a, culvert_array* inverse) {
    return produce(
        library::solver, __func__, stream, [&](Stream& on, Result made) { solver::inverse(on, *use(a, "a"), made); },
        inverse);
}

culvert_status culvert_solver_inverse_into(culvert_stream stream, culvert_array a, culvert_array inverse) {
    return guard(library::solver, __func__,
                 [&] { solver::inverse(*use(stream), *use(a, "a"), *use(inverse, "inverse")); });
}

culvert_status culvert_solver_svd(culvert_stream stream, culvert_array a, culvert_options options, culvert_array* u,
                                  culvert_array* s, culvert_array* vh) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::svd(on, *use(a, "a"), use(options), made...); }, u, s, vh);
}

culvert_status culvert_solver_svd_into(culvert_stream stream, culvert_array a, culvert_options options, culvert_array u,
                                       culvert_array s, culvert_array vh) {
    return guard(library::solver, __func__, [&] {
        solver::svd(*use(stream), *use(a, "a"), use(options), *use(u, "u"), *use(s, "s"), *use(vh, "vh"));
    });
}

culvert_status culvert_solver_svd_values(culvert_stream stream, culvert_array a, culvert_array* s) {
    return produce(
        library::solver, __func__, stream, [&](Stream& on, Result made) { solver::svd_values(on, *use(a, "a"), made); },
        s);
}

culvert_status culvert_solver_svd_values_into(culvert_stream stream, culvert_array a, culvert_array s) {
    return guard(library::solver, __func__, [&] { solver::svd_values(*use(stream), *use(a, "a"), *use(s, "s")); });
}

culvert_status culvert_solver_eigh(culvert_stream stream, culvert_array a, culvert_options options,
                                   culvert_array* values, culvert_array* vectors) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::eigh(on, *use(a, "a"), use(options), made...); }, values, vectors);
}

culvert_status culvert_solver_eigh_into(culvert_stream stream, culvert_array a, culvert_options options,
                                        culvert_array values, culvert_array vectors) {
    return guard(library::solver, __func__, [&] {
        solver::eigh(*use(stream), *use(a, "a"), use(options), *use(values, "values"), *use(vectors, "vectors"));
    });
}

culvert_status culvert_solver_eigh_values(culvert_stream stream, culvert_array a, culvert_options options,
                                          culvert_array* values) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::eigh(on, *use(a, "a"), use(options), made, Result(nullptr)); }, values);
}

culvert_status culvert_solver_eigh_values_into(culvert_stream stream, culvert_array a, culvert_options options,
                                               culvert_array values) {
    return guard(library::solver, __func__, [&] {
        solver::eigh(*use(stream), *use(a, "a"), use(options), *use(values, "values"), Result(nullptr));
    });
}

culvert_status culvert_solver_solve_batch(culvert_stream stream, culvert_array a, culvert_array b,
                                          culvert_options options, culvert_array* x) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::solve_batch(on, *use(a, "a"), *use(b, "b"), use(options), made); }, x);
}

culvert_status culvert_solver_solve_batch_into(culvert_stream stream, culvert_array a, culvert_array b,
                                               culvert_options options, culvert_array x) {
    return guard(library::solver, __func__,
                 [&] { solver::solve_batch(*use(stream), *use(a, "a"), *use(b, "b"), use(options), *use(x, "x")); });
}

culvert_status culvert_solver_determinant(culvert_stream stream, culvert_array a, culvert_scalar* determinant) {
    return give(library::solver, __func__, determinant,
                [&] { return solver::determinant(*use(stream), *use(a, "a")).value(); });
}

culvert_status culvert_solver_log_determinant(culvert_stream stream, culvert_array a, culvert_scalar* sign,
                                              double* logarithm) {
    return give(library::solver, __func__, logarithm, [&] {
        require_address(sign);
        const solver::Determinant determinant = solver::determinant(*use(stream), *use(a, "a"));
        *sign = determinant.sign();
        return determinant.logarithm();
    });
}

culvert_status culvert_solver_least_squares(culvert_stream stream, culvert_array a, culvert_array b,
                                            culvert_options options, culvert_array* x, int64_t* rank) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) {
            write(rank, [&] { return solver::least_squares(on, *use(a, "a"), *use(b, "b"), use(options), made); });
        },
        x);
}

culvert_status culvert_solver_least_squares_into(culvert_stream stream, culvert_array a, culvert_array b,
                                                 culvert_options options, culvert_array x, int64_t* rank) {
    return give(library::solver, __func__, rank, [&] {
        return solver::least_squares(*use(stream), *use(a, "a"), *use(b, "b"), use(options), *use(x, "x"));
    });
}

culvert_status culvert_solver_solve_dense(culvert_stream stream, culvert_array a, culvert_array b,
                                          culvert_options options, culvert_array* x) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::solve_dense(on, *use(a, "a"), *use(b, "b"), use(options), made); }, x);
}

culvert_status culvert_solver_determinants(culvert_stream stream, culvert_array a, culvert_options options,
                                           culvert_array* y) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::determinants(on, *use(a, "a"), use(options), made, Result(nullptr)); },
        y);
}

culvert_status culvert_solver_log_determinants(culvert_stream stream, culvert_array a, culvert_options options,
                                               culvert_array* sign, culvert_array* logarithm) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::determinants(on, *use(a, "a"), use(options), made...); }, sign,
        logarithm);
}

culvert_status culvert_solver_generalized_eigh(culvert_stream stream, culvert_array a, culvert_array b,
                                               culvert_options options, culvert_array* values, culvert_array* vectors) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) {
            solver::generalized_eigh(on, *use(a, "a"), *use(b, "b"), use(options), made...);
        },
        values, vectors);
}

culvert_status culvert_solver_eig(culvert_stream stream, culvert_array a, culvert_options options,
                                  culvert_array* values, culvert_array* vectors) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) { solver::eig(on, *use(a, "a"), use(options), made...); }, values, vectors);
}

culvert_status culvert_solver_eig_values(culvert_stream stream, culvert_array a, culvert_options options,
                                         culvert_array* values) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { solver::eig(on, *use(a, "a"), use(options), made, Result(nullptr)); }, values);
}

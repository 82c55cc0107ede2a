#include "operators.hpp"
#include "solver/factoring/factorization.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

using capi::use;

Renewed<solver::Factorization> use(culvert_factorization handle) { return {handle, "factorization"}; }

culvert_status solve(const char* function, culvert_stream stream, culvert_factorization factorization,
                     sparse::Form form, culvert_array b, culvert_options options, culvert_array* x) {
    return produce(
        library::solver, function, stream,
        [&](Stream& on, Result made) {
            expect_none(options);
            use(factorization)->solve(on, form, *use(b, "b"), made);
        },
        x);
}

culvert_status solve(const char* function, culvert_stream stream, culvert_factorization factorization,
                     sparse::Form form, culvert_array b, culvert_options options, culvert_array x) {
    return guard(library::solver, function, [&] {
        expect_none(options);
        use(factorization)->solve(*use(stream), form, *use(b, "b"), *use(x, "x"));
    });
}

}  // namespace

culvert_status culvert_solver_factor_dense(culvert_stream stream, culvert_array a, culvert_method method,
                                           culvert_options options, culvert_factorization* factorization) {
    return give(library::solver, __func__, factorization, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<solver::Factorization>(*on, *use(a, "a"), method, use(options)));
    });
}

culvert_status culvert_solver_factor_sparse(culvert_stream stream, culvert_sparse a, culvert_method method,
                                            culvert_options options, culvert_factorization* factorization) {
    return give(library::solver, __func__, factorization, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<solver::Factorization>(*on, *use(a, "a"), method, use(options)));
    });
}

culvert_status culvert_solver_refactor_dense(culvert_stream stream, culvert_array a,
                                             culvert_factorization factorization) {
    return guard(library::solver, __func__, [&] { use(factorization)->refactor(*use(stream), *use(a, "a")); });
}

culvert_status culvert_solver_refactor_sparse(culvert_stream stream, culvert_sparse a,
                                              culvert_factorization factorization) {
    return guard(library::solver, __func__, [&] { use(factorization)->refactor(*use(stream), *use(a, "a")); });
}

culvert_status culvert_solver_solve(culvert_stream stream, culvert_factorization factorization, culvert_array b,
                                    culvert_options options, culvert_array* x) {
    return solve(__func__, stream, factorization, {}, b, options, x);
}

culvert_status culvert_solver_solve_into(culvert_stream stream, culvert_factorization factorization, culvert_array b,
                                         culvert_options options, culvert_array x) {
    return solve(__func__, stream, factorization, {}, b, options, x);
}

culvert_status culvert_solver_solve_transposed(culvert_stream stream, culvert_factorization factorization,
                                               culvert_array b, culvert_options options, culvert_array* x) {
    return solve(__func__, stream, factorization, {true, false}, b, options, x);
}

culvert_status culvert_solver_solve_transposed_into(culvert_stream stream, culvert_factorization factorization,
                                                    culvert_array b, culvert_options options, culvert_array x) {
    return solve(__func__, stream, factorization, {true, false}, b, options, x);
}

culvert_status culvert_solver_solve_adjoint(culvert_stream stream, culvert_factorization factorization, culvert_array b,
                                            culvert_options options, culvert_array* x) {
    return solve(__func__, stream, factorization, {true, true}, b, options, x);
}

culvert_status culvert_solver_solve_adjoint_into(culvert_stream stream, culvert_factorization factorization,
                                                 culvert_array b, culvert_options options, culvert_array x) {
    return solve(__func__, stream, factorization, {true, true}, b, options, x);
}

culvert_status culvert_factorization_close(culvert_factorization factorization) {
    return guard(library::solver, __func__,
                 [&] { close(*Pinned<solver::Factorization>(bits(factorization), "factorization"), "factorization"); });
}

culvert_status culvert_factorization_integer(culvert_factorization factorization, culvert_factorization_key key,
                                             int64_t* value) {
    return give(library::solver, __func__, value, [&] { return use(factorization)->integer(key); });
}

culvert_status culvert_factorization_reciprocal_condition(culvert_factorization factorization, double* value) {
    return give(library::solver, __func__, value, [&] { return use(factorization)->reciprocal_condition(); });
}

culvert_status culvert_factorization_log_determinant(culvert_factorization factorization, culvert_scalar* sign,
                                                     double* logarithm) {
    return give(library::solver, __func__, logarithm, [&] {
        require_address(sign);
        const solver::Determinant determinant = use(factorization)->determinant();
        *sign = determinant.sign();
        return determinant.logarithm();
    });
}

culvert_status culvert_factorization_inertia(culvert_factorization factorization, int64_t* positive,
                                             int64_t* negative) {
    return guard(library::solver, __func__, [&] {
        require_address(positive);
        require_address(negative);
        std::tie(*positive, *negative) = use(factorization)->inertia();
    });
}

culvert_status culvert_factorization_device(culvert_factorization factorization, culvert_device* device) {
    return give(library::solver, __func__, device, [&] { return use(factorization)->device().handle(); });
}

culvert_status culvert_factorization_ran_on(culvert_factorization factorization, culvert_device* device) {
    return give(library::solver, __func__, device, [&] { return use(factorization)->ran_on().handle(); });
}

culvert_status culvert_factorization_reason(culvert_factorization factorization, const char** text) {
    return give(library::solver, __func__, text, [&] { return lend(use(factorization)->current()->reason); });
}

#include "solver/factoring/factorization.hpp"
#include "sparse.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<solver::Factorization> use(culvert_factorization handle) { return {bits(handle), "factorization"}; }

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
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) {
            expect_none(options);
            use(factorization)->solve(on, *use(b, "b"), made);
        },
        x);
}

culvert_status culvert_solver_solve_into(culvert_stream stream, culvert_factorization factorization, culvert_array b,
                                         culvert_options options, culvert_array x) {
    return guard(library::solver, __func__, [&] {
        expect_none(options);
        use(factorization)->solve(*use(stream), *use(b, "b"), *use(x, "x"));
    });
}

culvert_status culvert_factorization_close(culvert_factorization factorization) {
    return guard(library::solver, __func__, [&] { close(*use(factorization), "factorization"); });
}

culvert_status culvert_factorization_integer(culvert_factorization factorization, culvert_factorization_key key,
                                             int64_t* value) {
    return give(library::solver, __func__, value, [&] { return use(factorization)->integer(key); });
}

culvert_status culvert_factorization_reciprocal_condition(culvert_factorization factorization, double* value) {
    return give(library::solver, __func__, value, [&] { return use(factorization)->reciprocal_condition(); });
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

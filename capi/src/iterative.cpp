#include "callback.hpp"
#include "operators.hpp"
#include "solver/iterative/iterate.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Renewed<solver::Preconditioner> use(culvert_preconditioner handle) { return {handle, "preconditioner"}; }

}  // namespace

culvert_status culvert_solver_operator(culvert_stream stream, culvert_type type, int64_t rows, int64_t columns,
                                       culvert_bool has_adjoint, culvert_apply callback, void* user,
                                       culvert_release release, culvert_operator* made) {
    return guard(library::solver, __func__, [&] {
        const UserData held = hold(user, release);
        require(callback != nullptr, "callback is null");
        const auto apply = [callback, held](Handle x, Handle y, bool adjoint) {
            return callback(held.get(), std::bit_cast<culvert_array>(x), std::bit_cast<culvert_array>(y),
                            adjoint ? 1 : 0) != 0;
        };
        write(made, [&] {
            return use(stream)->adopt(
                std::make_shared<solver::Callback>(to_type(type, "type"), rows, columns, has_adjoint != 0, apply));
        });
    });
}

culvert_status culvert_operator_close(culvert_operator made) {
    return guard(library::solver, __func__,
                 [&] { close(*Pinned<solver::Callback>(bits(made), "operator"), "operator"); });
}

culvert_status culvert_solver_iterate(culvert_stream stream, culvert_iteration method, culvert_handle a,
                                      culvert_array b, culvert_handle preconditioner, culvert_options options,
                                      culvert_progress callback, void* user, culvert_release release, culvert_array x,
                                      int64_t* steps, double* residual) {
    return guard(library::solver, __func__, [&] {
        const UserData held = hold(user, release);
        require_address(steps);
        require_address(residual);
        solver::Progress progress;
        if (callback != nullptr)
            progress = [&](int64_t done, double estimate) { return callback(user, done, estimate) != 0; };
        const solver::Convergence reached =
            solver::iterate(*use(stream), method, use_operator(a, "a"), *use(b, "b"), use_inverse(preconditioner),
                            use(options), progress, *use(x, "x"));
        *steps = reached.steps;
        *residual = reached.residual;
    });
}

culvert_status culvert_solver_preconditioner(culvert_stream stream, culvert_sparse a, culvert_preconditioner_kind kind,
                                             culvert_options options, culvert_preconditioner* preconditioner) {
    return give(library::solver, __func__, preconditioner, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<solver::Preconditioner>(*on, *use(a, "a"), kind, use(options)));
    });
}

culvert_status culvert_solver_as_preconditioner(culvert_stream stream, culvert_factorization factorization,
                                                culvert_preconditioner* preconditioner) {
    return give(library::solver, __func__, preconditioner, [&] {
        const auto on = use(stream);
        const Renewed<solver::Factorization> factors(factorization, "factorization");
        return on->adopt(std::make_shared<solver::Preconditioner>(*on, *factors));
    });
}

culvert_status culvert_solver_refresh(culvert_stream stream, culvert_sparse a, culvert_preconditioner preconditioner) {
    return guard(library::solver, __func__, [&] { use(preconditioner)->refresh(*use(stream), *use(a, "a")); });
}

culvert_status culvert_solver_precondition(culvert_stream stream, culvert_preconditioner preconditioner,
                                           culvert_array b, culvert_array* x) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, Result made) { use(preconditioner)->apply(on, *use(b, "b"), made); }, x);
}

culvert_status culvert_solver_precondition_into(culvert_stream stream, culvert_preconditioner preconditioner,
                                                culvert_array b, culvert_array x) {
    return guard(library::solver, __func__,
                 [&] { use(preconditioner)->apply(*use(stream), *use(b, "b"), *use(x, "x")); });
}

culvert_status culvert_preconditioner_close(culvert_preconditioner preconditioner) {
    return guard(library::solver, __func__, [&] {
        close(*Pinned<solver::Preconditioner>(bits(preconditioner), "preconditioner"), "preconditioner");
    });
}

culvert_status culvert_preconditioner_device(culvert_preconditioner preconditioner, culvert_device* device) {
    return give(library::solver, __func__, device, [&] { return use(preconditioner)->device().handle(); });
}

culvert_status culvert_preconditioner_integer(culvert_preconditioner preconditioner, culvert_preconditioner_key key,
                                              int64_t* value) {
    return give(library::solver, __func__, value, [&] { return use(preconditioner)->integer(key); });
}

culvert_status culvert_preconditioner_level(culvert_preconditioner preconditioner, int32_t level, int64_t* rows,
                                            int64_t* entries) {
    return guard(library::solver, __func__, [&] {
        require_address(rows);
        require_address(entries);
        std::tie(*rows, *entries) = use(preconditioner)->level(level);
    });
}

culvert_status culvert_preconditioner_complexity(culvert_preconditioner preconditioner, double* value) {
    return give(library::solver, __func__, value, [&] { return use(preconditioner)->complexity(); });
}

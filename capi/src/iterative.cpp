#include "callback.hpp"
#include "solver/iterative/iterate.hpp"
#include "sparse.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<solver::Preconditioner> use(culvert_preconditioner handle) { return {bits(handle), "preconditioner"}; }

}  // namespace

culvert_status culvert_solver_iterate(culvert_stream stream, culvert_iteration method, culvert_sparse a,
                                      culvert_array b, culvert_preconditioner preconditioner, culvert_options options,
                                      culvert_progress callback, void* user, culvert_release release, culvert_array x,
                                      int64_t* steps, double* residual) {
    return guard(library::solver, __func__, [&] {
        const UserData held = hold(user, release);
        require_address(steps);
        require_address(residual);
        std::optional<Pinned<solver::Preconditioner>> pinned;
        if (preconditioner != nullptr) pinned.emplace(bits(preconditioner), "preconditioner");
        solver::Progress progress;
        if (callback != nullptr)
            progress = [&](int64_t done, double estimate) { return callback(user, done, estimate) != 0; };
        const solver::Convergence reached =
            solver::iterate(*use(stream), method, *use(a, "a"), *use(b, "b"), pinned ? &**pinned : nullptr,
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
    return guard(library::solver, __func__, [&] { close(*use(preconditioner), "preconditioner"); });
}

culvert_status culvert_preconditioner_device(culvert_preconditioner preconditioner, culvert_device* device) {
    return give(library::solver, __func__, device, [&] { return use(preconditioner)->device().handle(); });
}

culvert_status culvert_preconditioner_integer(culvert_preconditioner preconditioner, culvert_preconditioner_key key,
                                              int64_t* value) {
    return give(library::solver, __func__, value, [&] { return use(preconditioner)->integer(key); });
}

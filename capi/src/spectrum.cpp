#include "solver/spectrum/spectrum.hpp"

#include "operators.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_solver_eigsh(culvert_stream stream, culvert_handle a, culvert_handle mass, int64_t count,
                                    culvert_spectrum which, culvert_handle preconditioner, culvert_options options,
                                    culvert_array* values, culvert_array* vectors, culvert_array* residuals,
                                    int64_t* steps) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) {
            write(steps, [&] {
                const solver::spectrum::Request request{
                    use_operator(a, "a"), mass != nullptr ? std::optional(use_operator(mass, "mass")) : std::nullopt,
                    count, which, use_inverse(preconditioner)};
                return solver::spectrum::eigsh(on, request, use(options), made...);
            });
        },
        values, vectors, residuals);
}

culvert_status culvert_solver_svds(culvert_stream stream, culvert_handle a, int64_t count, culvert_options options,
                                   culvert_array* u, culvert_array* s, culvert_array* vh, culvert_array* residuals,
                                   int64_t* steps) {
    return produce(
        library::solver, __func__, stream,
        [&](Stream& on, auto... made) {
            write(steps,
                  [&] { return solver::spectrum::svds(on, use_operator(a, "a"), count, use(options), made...); });
        },
        u, s, vh, residuals);
}

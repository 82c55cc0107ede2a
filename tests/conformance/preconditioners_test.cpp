// The preconditioners other than multigrid, beyond what every method's tests do with them.
#include "iteration.hpp"
#include "meshes.hpp"

namespace {

class Preconditioners : public Iterating {
protected:
    int64_t steps_with(culvert_iteration method, culvert_type type, const Triplets& a, culvert_handle m) {
        const Numbers b = Numbers(a.rows, 1);
        culvert_array x = create(type, {a.rows});
        const Outcome outcome = iterate(method, sparse(type, a), put(type, b), x, m);
        EXPECT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
        EXPECT_LE(true_residual(a, b, x), real_type(type) == CULVERT_FLOAT32 ? 1e-4 : 1e-8);
        return outcome.steps;
    }
};
ON_EVERY_DEVICE(Preconditioners);

TEST_P(Preconditioners, block_jacobi_inverts_the_blocks_even_with_zeros_on_the_diagonal) {
    for_many_cases(6, [&](culvert_type type) {
        const int64_t block = 1 + below(below(2) == 0 ? 5 : 32);
        const Triplets whole = system(type, 1 + below(100), 20, false);
        const int64_t n = whole.rows;
        Triplets a = whole;
        for (int64_t& row : a.row_indices) {
            const int64_t first = row / block * block;
            row = first + (row - first + 1) % std::min(block, n - first);
        }
        const Dense all(a);
        const Dense blocks =
            Dense::of(n, n, [&](int64_t i, int64_t j) { return i / block == j / block ? all(i, j) : 0; });
        const Dense x = matrix(type, n, 1 + below(3));
        culvert_preconditioner m = precondition(sparse(type, a), CULVERT_PRECONDITIONER_BLOCK_JACOBI,
                                                Options{{CULVERT_OPTION_BLOCK_SIZE, block}});
        EXPECT_TRUE(holds(get(culvert_solver_precondition, stream, m, put(type, blocks * x)), x, 16 * epsilon(type)));
    });
    culvert_preconditioner made = nullptr;
    EXPECT_FAILS(culvert_solver_preconditioner(stream, of({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 2}, {0, 0, 2, 4}}),
                                               CULVERT_PRECONDITIONER_BLOCK_JACOBI,
                                               Options{{CULVERT_OPTION_BLOCK_SIZE, 2}}, &made),
                 CULVERT_SINGULAR, "row 2");
}

TEST_P(Preconditioners, approximate_factors_are_exact_for_small_blocks_and_nearly_halve_the_steps_on_a_mesh) {
    const Options approximate{{CULVERT_OPTION_TRIANGULAR_SOLVES, CULVERT_TRIANGULAR_SOLVES_APPROXIMATE}};
    for_many_cases(2, [&](culvert_type type) {
        const bool hermitian = below(2) == 0;
        const int kind = hermitian ? CULVERT_PRECONDITIONER_IC0 : CULVERT_PRECONDITIONER_ILU0;
        Triplets blocks{0, 0};
        for (; blocks.rows < 60; blocks.columns = blocks.rows += 3) {
            const Dense own(system(type, 3, 9, hermitian));
            for (int64_t e = 0; e < 9; ++e) blocks.add(blocks.rows + e / 3, blocks.rows + e % 3, own.values[e]);
        }
        const Dense x = matrix(type, blocks.rows, 2);
        culvert_preconditioner exact = precondition(sparse(type, blocks), kind, approximate);
        EXPECT_TRUE(holds(get(culvert_solver_precondition, stream, exact, put(type, Dense(blocks) * x)), x,
                          16 * epsilon(type)));

        Triplets a =
            diffusion({14 + below(9), 15, 16}, [&](int64_t /*cell*/, int64_t /*axis*/) { return 1 + below(4); });
        for (int64_t i = 1; i < a.rows && type == CULVERT_FLOAT64; ++i) add_link(a, a.rows - 1, i - 1, 0x1p-14L);
        culvert_sparse stored = sparse(type, a);
        const culvert_iteration method = hermitian ? CULVERT_ITERATION_CG : CULVERT_ITERATION_BICGSTAB;
        EXPECT_LT(steps_with(method, type, a, precondition(stored, kind, approximate)),
                  steps_with(method, type, a, precondition(stored, CULVERT_PRECONDITIONER_JACOBI)) * 3 / 4);
    });
    culvert_preconditioner made = nullptr;
    EXPECT_FAILS(
        culvert_solver_preconditioner(stream, of({{1, 0}, {0, -1}}), CULVERT_PRECONDITIONER_IC0, approximate, &made),
        CULVERT_NOT_POSITIVE_DEFINITE, "row 1");
}

TEST_P(Preconditioners, the_incomplete_factors_of_a_long_band_stay_exact) {
    const Triplets a = uniform_grid({6000, 1, 1});
    EXPECT_LE(steps_with(CULVERT_ITERATION_GMRES, CULVERT_FLOAT64, a,
                         precondition(sparse(CULVERT_FLOAT64, a), CULVERT_PRECONDITIONER_ILU0)),
              2);
}

TEST_P(Preconditioners, single_precision_serves_a_system_in_double_of_any_size) {
    for (const culvert_iteration method : iterative_methods) {
        const bool is_real = below(2) == 0;
        const culvert_type type = is_real ? CULVERT_FLOAT64 : CULVERT_COMPLEX128;
        Triplets a = diffusion({30 + below(20), 40, 1},
                               [&](int64_t /*cell*/, int64_t /*axis*/) { return 1 + below(100) / 7.0L; });
        culvert_sparse rounded = sparse(is_real ? CULVERT_FLOAT32 : CULVERT_COMPLEX64, a);
        culvert_factorization factors =
            get(culvert_solver_factor_sparse, stream, rounded, CULVERT_METHOD_AUTO, nullptr);
        culvert_preconditioner given = get(culvert_solver_as_preconditioner, stream, factors);
        ok(culvert_factorization_close(factors));
        a = entries_of(sparse(type, a));
        EXPECT_LE(steps_with(method, type, a, given), 4);
        EXPECT_LE(steps_with(method, type, a, precondition(rounded, CULVERT_PRECONDITIONER_AMG)), 40);
        EXPECT_FAILS(culvert_solver_refresh(stream, rounded, given), CULVERT_INVALID_ARGUMENT,
                     "made from a factorization");

        culvert_preconditioner own = precondition(sparse(type, a), CULVERT_PRECONDITIONER_FACTORIZATION,
                                                  Options{{CULVERT_OPTION_SINGLE_PRECISION, 1}});
        for (Number& value : a.values) value *= 0x1p-600L;
        ok(culvert_solver_refresh(stream, sparse(type, a), own));
        const int64_t steps = steps_with(method, type, a, own);
        EXPECT_TRUE(steps >= 1 && steps <= 4) << steps;
        EXPECT_EQ(get(culvert_preconditioner_integer, own, CULVERT_PRECONDITIONER_KIND),
                  CULVERT_PRECONDITIONER_FACTORIZATION);
    }
}

}  // namespace

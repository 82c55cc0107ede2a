// Dense factorizations at drawn sizes that the CPU takes in several panels, and triangles that it halves.
#include <culvert/threads.h>

#include "algebra.hpp"

namespace {

class DensePanels : public Algebra {
protected:
    void TearDown() override {
        ok(culvert_thread_budget_set(0));
        Algebra::TearDown();
    }

    template <class F>
    void for_each_case(F visit) {
        for_many_cases(2, [&](culvert_type type) {
            ok(culvert_thread_budget_set(std::array{1, 2, 3, 7}[below(4)]));
            visit(type);
        });
    }

    culvert_array product(culvert_array a, culvert_array b) { return get(culvert_blas_gemm, stream, a, b, nullptr); }
    culvert_array adjoint(culvert_array a) {
        return get(culvert_array_conjugate, get(culvert_array_transpose, a, nullptr, size_t{0}));
    }
};
ON_EVERY_DEVICE(DensePanels);

TEST_P(DensePanels, lu_and_qr_give_back_a_matrix_of_any_shape) {
    for_each_case([&](culvert_type type) {
        const Dense a = matrix(type, 260 + below(300), 260 + below(300));
        const double tolerance = 2000 * epsilon(type);
        culvert_array order = nullptr;
        culvert_array l = nullptr;
        culvert_array u = get(culvert_solver_lu_factors, stream, put(type, a), &order, &l);
        const Numbers rows = read(order);
        const auto moved = [&](int64_t i, int64_t j) { return a(static_cast<int64_t>(rows[i].real()), j); };
        EXPECT_TRUE(holds(product(l, u), Dense::of(a.rows, a.columns, moved), tolerance));

        culvert_array q = nullptr;
        culvert_array r = get(culvert_solver_qr_factors, stream, put(type, a), nullptr, &q);
        EXPECT_TRUE(holds(product(q, r), a, tolerance));
        EXPECT_TRUE(holds(product(adjoint(q), q), Dense::identity(std::min(a.rows, a.columns)), tolerance));
    });
}

TEST_P(DensePanels, each_method_solves_for_any_number_of_sides) {
    for_each_case([&](culvert_type type) {
        const int64_t n = below(4) == 0 ? 1030 + below(100) : 300 + below(200);
        Dense a = matrix(type, n, n);
        const auto method = std::array{CULVERT_METHOD_LU, CULVERT_METHOD_CHOLESKY, CULVERT_METHOD_QR}[below(3)];
        if (method == CULVERT_METHOD_CHOLESKY) a = a + a.adjoint();
        // LU must exchange rows to find the large entries.
        const int64_t shift = method == CULVERT_METHOD_CHOLESKY ? 0 : below(n);
        for (int64_t i = 0; i < n; ++i) a(i, (i + shift) % n) = 256;
        culvert_array placed = put(type, a);
        culvert_factorization f = get(culvert_solver_factor_dense, stream, placed, method, nullptr);
        const Dense x = matrix(type, n, std::array{1, 3, 40, 150}[below(4)]);
        const double tolerance = 200 * epsilon(type);
        EXPECT_TRUE(holds(get(culvert_solver_solve, stream, f, product(placed, put(type, x)), nullptr), x, tolerance));
        culvert_array b = product(adjoint(placed), put(type, x));
        EXPECT_TRUE(holds(get(culvert_solver_solve_adjoint, stream, f, b, nullptr), x, tolerance));
    });
}

TEST_P(DensePanels, a_pivot_that_fails_is_named_in_any_panel) {
    for_each_case([&](culvert_type type) {
        const int64_t n = 320 + below(200);
        const int64_t bad = 1 + below(n - 1);
        Dense a = Dense::identity(n);
        for (const auto& [method, status] : {std::pair{CULVERT_METHOD_LU, CULVERT_SINGULAR},
                                             std::pair{CULVERT_METHOD_CHOLESKY, CULVERT_NOT_POSITIVE_DEFINITE}}) {
            // The pivot becomes 0 or -3.
            a(0, bad) = a(bad, 0) = method == CULVERT_METHOD_LU ? 1 : 2;
            culvert_factorization f = nullptr;
            EXPECT_EQ(culvert_solver_factor_dense(stream, put(type, a), method, nullptr, &f), status);
            EXPECT_EQ(culvert_error_position(), bad);
        }
    });
}

}  // namespace

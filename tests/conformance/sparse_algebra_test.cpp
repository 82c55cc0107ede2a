#include "algebra.hpp"

namespace {

class SparseAlgebra : public Algebra {
protected:
    Triplets any_sparse(culvert_type type, int64_t rows, int64_t columns) {
        return scattered(type, rows, columns, std::array{INT64_C(0), rows, 30 * rows}[below(3)]);
    }

    // 1 at each stored position.
    static Dense pattern(Triplets matrix) {
        Dense marks(matrix.rows, matrix.columns);
        for (size_t e = 0; e < matrix.values.size(); ++e) marks(matrix.row_indices[e], matrix.column_indices[e]) = 1;
        return marks;
    }

    // Checks the values, and that the coordinates are those of the pattern, in order.
    void expect_matrix(culvert_sparse a, const Dense& values, const Dense& marks, double tolerance) {
        EXPECT_TRUE(close_to(read_matrix(a).values, values.values, tolerance));
        std::array<Numbers, 2> expected;
        for (int64_t e = 0; e < std::ssize(marks.values); ++e) {
            if (marks.values[e] == Number(0)) continue;
            expected[0].emplace_back(std::div(e, marks.columns).quot);
            expected[1].emplace_back(e % marks.columns);
        }
        std::array<culvert_array, 3> parts{};
        ok(culvert_sparse_to_coo(stream, a, &parts[0], &parts[1], &parts[2]));
        EXPECT_TRUE(read(parts[0]) == expected[0] && read(parts[1]) == expected[1]);
    }

    // A matrix, or with one column a vector, that starts so many elements into new memory.
    culvert_array shifted(culvert_type type, const Dense& a, int64_t start, bool by_columns, int64_t padding) {
        const Extents outer{by_columns ? a.columns : a.rows, (by_columns ? a.rows : a.columns) + padding};
        const int64_t end = start + outer[0] * outer[1];
        culvert_array view = get(culvert_array_slice, create(type, {end}), 0, start, end, 1);
        view = get(culvert_array_reshape, view, outer.data(), outer.size());
        view = get(culvert_array_slice, view, 1, 0, outer[1] - padding, 1);
        if (by_columns) view = get(culvert_array_transpose, view, nullptr, size_t{0});
        const auto bytes = encode(type, a.values);
        ok(culvert_array_upload(stream, type, bytes.data(), bytes.size(), view));
        return view;
    }

    static int64_t property(culvert_factorization factors, int key) {
        return get(culvert_factorization_integer, factors, key);
    }
};
ON_EVERY_DEVICE(SparseAlgebra);

TEST_P(SparseAlgebra, every_form_multiplies_vectors_and_matrices) {
    for_many_cases(60, [&](culvert_type type) {
        const Triplets matrix_a = any_sparse(type, any_size(), any_size());
        const culvert_form form = below(4);
        const Dense a = Dense(matrix_a).in_form(form);
        const bool vector = below(3) == 0;
        const Dense x = matrix(type, a.columns, vector ? 1 : any_size());
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        const Dense y = Number(beta == Number(0) ? NAN : 1) * matrix(type, a.rows, x.columns);
        culvert_sparse stored = sparse(type, matrix_a);
        culvert_array input = vector ? put(type, x.values) : put(type, x);
        culvert_array output = vector ? put(type, y.values) : put(type, y);
        ok(culvert_sparse_multiply_into(stream, scalar(type, alpha), stored, form, input, scalar(type, beta), output));
        EXPECT_TRUE(holds(output, alpha * (a * x) + beta * y, 16 * epsilon(type)));
        EXPECT_TRUE(holds(get(culvert_sparse_multiply, stream, stored, form, input), a * x, 16 * epsilon(type)));
    });
}

TEST_P(SparseAlgebra, dense_operands_may_start_at_any_element) {
    for_many_cases(on("cuda") ? 8 : 1, [&](culvert_type type) {
        const int64_t n = 24 + below(16);
        const Dense a = dominant(type, n);
        culvert_sparse stored = get(culvert_sparse_from_dense, stream, put(type, a));
        for (int layout = 0; layout < 16 && !HasFailure(); ++layout) {
            const auto as_result = [&](const Dense& y) {
                return shifted(type, y, layout % 4, layout % 8 > 3, layout / 8);
            };
            const Dense x = matrix(type, n, std::array{1, 1, 2, 3, 8, 33}[below(6)]);
            const Dense y = matrix(type, n, x.columns);
            const double beta = below(3) / 2.0;
            SCOPED_TRACE(testing::Message() << "layout " << layout << ", " << x.columns << " columns, beta " << beta);
            culvert_array input = shifted(type, x, below(4), below(2) == 0, below(2));
            culvert_array output = as_result(y);
            ok(culvert_sparse_multiply_into(stream, culvert_real(1), stored, CULVERT_FORM_PLAIN, input,
                                            culvert_real(beta), output));
            ASSERT_EQ(culvert_stream_synchronize(stream), CULVERT_OK) << "the product";
            EXPECT_TRUE(holds(output, a * x + Number(beta) * y, 16 * epsilon(type)));

            const Dense lower = a.triangle(CULVERT_TRIANGLE_LOWER);
            ok(culvert_sparse_solve_triangular_into(stream, CULVERT_TRIANGLE_LOWER, stored, CULVERT_FORM_PLAIN,
                                                    put(type, lower * x), nullptr, output));
            ASSERT_EQ(culvert_stream_synchronize(stream), CULVERT_OK) << "the solve";
            EXPECT_TRUE(holds(output, x, 64 * epsilon(type)));

            output = as_result(Dense(n, n));
            ok(culvert_sparse_to_dense_into(stream, stored, output));
            ASSERT_EQ(culvert_stream_synchronize(stream), CULVERT_OK) << "the dense form";
            EXPECT_TRUE(holds(output, a, epsilon(type)));
        }
    });
}

TEST_P(SparseAlgebra, sums_products_and_transposes_have_the_right_values_and_patterns) {
    for_many_cases(16, [&](culvert_type type) {
        const Triplets a = any_sparse(type, any_size(), any_size());
        const Triplets b = any_sparse(type, a.rows, a.columns);
        const Triplets c = any_sparse(type, a.columns, any_size());
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        culvert_sparse first = sparse(type, a);
        expect_matrix(get(culvert_sparse_add, stream, scalar(type, alpha), first, scalar(type, beta), sparse(type, b)),
                      alpha * Dense(a) + beta * Dense(b), pattern(a) + pattern(b), 2 * epsilon(type));
        expect_matrix(get(culvert_sparse_multiply_sparse, stream, first, sparse(type, c)), Dense(a) * Dense(c),
                      pattern(a) * pattern(c), 8 * epsilon(type));
        expect_matrix(get(culvert_sparse_transpose, stream, first), Dense(a).transpose(), pattern(a).transpose(), 0);
        expect_matrix(get(culvert_sparse_adjoint, stream, first), Dense(a).adjoint(), pattern(a).transpose(), 0);
        expect_matrix(get(culvert_sparse_from_dense, stream, put(type, Dense(a))), Dense(a), Dense(a), 0);

        const Dense whole(a);
        const Dense diagonal =
            Dense::of(std::min(a.rows, a.columns), 1, [&](int64_t i, int64_t) { return whole(i, i); });
        culvert_array given = blank(type, {diagonal.rows});
        ok(culvert_sparse_diagonal_into(stream, first, given));
        EXPECT_EQ(read(given), diagonal.values);
        EXPECT_EQ(read(get(culvert_sparse_diagonal, stream, first)), diagonal.values);
    });
}

TEST_P(SparseAlgebra, what_cancels_stays_in_the_pattern) {
    const Triplets a = Triplets::from_rows({{1, 1}, {1, -1}});
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    expect_matrix(get(culvert_sparse_multiply_sparse, stream, stored, stored), Number(2) * Dense::identity(2),
                  pattern(a), 0);
    expect_matrix(get(culvert_sparse_add, stream, culvert_real(1), stored, culvert_real(-1), stored), Dense(2, 2),
                  pattern(a), 0);
}

TEST_P(SparseAlgebra, a_large_product_matches_two_products_with_a_vector) {
    const Triplets grid = Triplets::laplacian(200);
    culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
    culvert_sparse square = get(culvert_sparse_multiply_sparse, stream, a, get(culvert_sparse_transpose, stream, a));
    const Numbers x = random(CULVERT_FLOAT64, grid.rows);
    EXPECT_TRUE(
        close_to(read(get(culvert_sparse_multiply, stream, square, CULVERT_FORM_PLAIN, put(CULVERT_FLOAT64, x))),
                 grid.times(grid.times(x)), 1e-15));
}

TEST_P(SparseAlgebra, a_product_past_the_budget_is_refused) {
    Triplets column{20000, 1};
    for (int64_t i = 0; i < column.rows; ++i) column.add(i, 0, 1);
    culvert_sparse a = sparse(CULVERT_FLOAT64, column);
    culvert_sparse b = sparse(CULVERT_FLOAT64, column.adjoint());
    ok(culvert_context_set_memory_budget(context, 64 << 20));
    EXPECT_FAILS(culvert_sparse_multiply_sparse(stream, a, b, &a), CULVERT_OVER_BUDGET, "budget");
}

TEST_P(SparseAlgebra, compressed_rows_come_out_sorted) {
    const Triplets a{3, 4, {2, 0, 2, 2}, {3, 1, 0, 3}, {1, 0, 3, 4}};
    const std::array<Numbers, 3> expected{{{0, 1, 1, 3}, {1, 0, 3}, {0, 3, 5}}};
    std::array<culvert_array, 3> made{};
    const std::array given{blank(CULVERT_INT32, {4}), blank(CULVERT_INT32, {3}), blank(CULVERT_COMPLEX64, {3})};
    culvert_sparse stored = sparse(CULVERT_COMPLEX64, a);
    ok(culvert_sparse_to_csr(stream, stored, &made[0], &made[1], &made[2]));
    ok(culvert_sparse_to_csr_into(stream, stored, given[0], given[1], given[2]));
    for (const int i : {0, 1, 2}) EXPECT_TRUE(read(made[i]) == expected[i] && read(given[i]) == expected[i]) << i;
    culvert_array rows = blank(CULVERT_INT32, {3});
    ok(culvert_sparse_to_coo_into(stream, stored, rows, given[1], given[2]));
    EXPECT_EQ(read(rows), (Numbers{0, 2, 2}));
    EXPECT_FAILS(culvert_sparse_to_coo_into(stream, stored, rows, rows, given[2]), CULVERT_INVALID_ARGUMENT, "overlap");
}

TEST_P(SparseAlgebra, triangular_solves_read_one_triangle_in_any_form) {
    for_many_cases(24, [&](culvert_type type) {
        const int64_t n = any_size();
        const culvert_triangle triangle = below(4);
        const culvert_form form = below(4);
        Triplets a = scattered(type, n, n, 3 * n);
        for (Number& value : a.values) value /= 8;
        for (int64_t i = 0; triangle <= CULVERT_TRIANGLE_UPPER && i < n; ++i)
            a.add(i, i, is_complex(type) ? Number(2, 1) : 2);
        const Dense x = matrix(type, n, below(4));
        const Dense b = Dense(a).triangle(triangle).in_form(form) * x;
        culvert_array sides = x.columns == 1 ? put(type, b.values) : put(type, b);
        EXPECT_TRUE(holds(get(culvert_sparse_solve_triangular, stream, triangle, sparse(type, a), form, sides, nullptr),
                          x, 8 * epsilon(type)));
        ok(culvert_sparse_solve_triangular_into(stream, triangle, sparse(type, a), form, sides, nullptr, sides));
        EXPECT_TRUE(holds(sides, x, 8 * epsilon(type)));
    });
    culvert_array b = ones(CULVERT_FLOAT64, 2);
    culvert_sparse gap = sparse(CULVERT_FLOAT64, Triplets::from_rows({{1, 0}, {1, 0}}));
    EXPECT_FAILS(
        culvert_sparse_solve_triangular_into(stream, CULVERT_TRIANGLE_LOWER, gap, CULVERT_FORM_PLAIN, b, nullptr, b),
        CULVERT_SINGULAR, "zero in row 1");
}

TEST_P(SparseAlgebra, new_values_come_in_the_order_of_construction) {
    for_many_cases(16, [&](culvert_type type) {
        Triplets a = any_sparse(type, any_size(), any_size());
        if (below(2) == 0) {
            // No duplicates, in order or not.
            a = {7, 3};
            const int64_t step = below(2) == 0 ? 1 : 5;
            for (int64_t e = 0; e < 21; ++e) a.add(e * step % 21 / 3, e * step % 21 % 3, 1);
        }
        culvert_sparse stored = sparse(type, a);
        const int64_t count = get(culvert_sparse_integer, stored, CULVERT_SPARSE_GIVEN_ENTRIES);
        ASSERT_EQ(count, std::ssize(a.values));
        a.values = random(type, count);
        ok(culvert_sparse_set_values(stream, put(type, a.values), stored));
        expect_matrix(stored, Dense(a), pattern(a), 0);
        a.values = random(type, count);
        if (count > 0) a.values[0] = 0;
        const auto bytes = encode(type, a.values);
        ok(culvert_sparse_upload_values(stream, below(2) == 0 ? type : real_type(type), bytes.data(), bytes.size(),
                                        stored));
        expect_matrix(stored, Dense(a), pattern(a), 0);
    });
}

TEST_P(SparseAlgebra, a_recorded_update_reads_its_values_at_each_replay) {
    culvert_sparse a = sparse(CULVERT_FLOAT64, {1, 1, {0, 0}, {0, 0}, {1, 1}});
    culvert_array values = place(CULVERT_FLOAT64, {2}, {2, 3});
    culvert_array x = ones(CULVERT_FLOAT64, 1);
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_sparse_set_values(stream, values, a));
    ok(culvert_sparse_multiply_into(stream, culvert_real(1), a, CULVERT_FORM_PLAIN, x, culvert_real(0), x));
    culvert_graph graph = get(culvert_graph_end, stream);
    ok(culvert_graph_replay(stream, graph));
    ok(culvert_blas_scal(stream, culvert_real(2), values));
    ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(x), Numbers{50});
}

TEST_P(SparseAlgebra, bad_values_and_mismatched_matrices_are_refused) {
    const auto invalid = CULVERT_INVALID_ARGUMENT;
    culvert_sparse a = sparse(CULVERT_FLOAT64, {2, 2, {0, 1, 0}, {0, 1, 0}, {1, 1, 1}});
    culvert_sparse wide = sparse(CULVERT_FLOAT64, {2, 3});
    culvert_sparse made = nullptr;
    const std::array<double, 3> values{1, INFINITY, 1};
    EXPECT_FAILS(culvert_sparse_set_values(stream, ones(CULVERT_FLOAT64, 2), a), invalid,
                 "2 values but the matrix was made from 3");
    EXPECT_FAILS(culvert_sparse_set_values(stream, ones(CULVERT_FLOAT32, 3), a), invalid, "types must match");
    EXPECT_FAILS(culvert_sparse_upload_values(stream, CULVERT_INT64, values.data(), 24, a), invalid,
                 "types must match");
    EXPECT_FAILS(culvert_sparse_upload_values(stream, CULVERT_FLOAT64, values.data(), 24, a), invalid,
                 "value 1 is NaN");
    EXPECT_EQ(read_matrix(a).values, (Numbers{2, 0, 0, 1}));
    EXPECT_FAILS(culvert_sparse_add(stream, culvert_real(1), a, culvert_real(1), wide, &made), invalid,
                 "2×2 but b is 2×3");
    EXPECT_FAILS(culvert_sparse_multiply_sparse(stream, wide, a, &made), invalid, "inner sizes");
    culvert_array x = ones(CULVERT_FLOAT64, 3);
    EXPECT_FAILS(culvert_sparse_multiply(stream, wide, CULVERT_FORM_ADJOINT, x, &x), invalid,
                 "the transpose of a is 3×2");
    EXPECT_FAILS(culvert_sparse_multiply(stream, wide, 4, x, &x), invalid, "names no form");

    ok(culvert_sparse_set_values(stream, place(CULVERT_FLOAT64, {3}, {1, NAN, 1}), a));
    culvert_factorization factors = nullptr;
    EXPECT_FAILS(culvert_solver_factor_sparse(stream, a, CULVERT_METHOD_AUTO, nullptr, &factors), invalid,
                 "NaN or infinity at row 1, column 1");
}

TEST_P(SparseAlgebra, refactoring_reuses_the_analysis_and_survives_a_failure) {
    for (const culvert_type type : field_types) {
        for (const culvert_method method : {CULVERT_METHOD_CHOLESKY, CULVERT_METHOD_LU, CULVERT_METHOD_QR}) {
            Triplets grid = Triplets::laplacian(6);
            culvert_sparse a = sparse(type, grid);
            culvert_factorization factors = get(culvert_solver_factor_sparse, stream, a, method, nullptr);
            const Numbers x = random(type, grid.rows);
            const auto solves = [&] {
                return close_to(read(get(culvert_solver_solve, stream, factors, put(type, grid.times(x)), nullptr)), x,
                                64 * epsilon(type));
            };

            ok(culvert_sparse_set_values(stream, put(type, Numbers(grid.values.size(), 0)), a));
            EXPECT_FAILS(culvert_solver_refactor_sparse(stream, a, factors), CULVERT_SINGULAR, "singular");
            EXPECT_TRUE(solves());
            for (Number& value : grid.values) value *= value.real() > 0 ? 3 : 2;
            ok(culvert_sparse_set_values(stream, put(type, grid.values), a));
            ok(culvert_solver_refactor_sparse(stream, a, factors));
            EXPECT_TRUE(solves());
            for (Number& value : grid.values) value *= 5;
            ok(culvert_solver_refactor_sparse(stream, sparse(type, grid), factors));
            EXPECT_TRUE(solves());
            EXPECT_EQ(property(factors, CULVERT_FACTORIZATION_ANALYSES), 1);
        }
    }
}

TEST_P(SparseAlgebra, an_automatic_refactoring_chooses_again_and_another_pattern_is_refused) {
    const auto of = [&](const std::vector<std::vector<long double>>& rows) {
        return sparse(CULVERT_FLOAT64, Triplets::from_rows(rows));
    };
    culvert_factorization factors =
        get(culvert_solver_factor_sparse, stream, of({{2, 1}, {1, 2}}), CULVERT_METHOD_AUTO, nullptr);
    ok(culvert_solver_refactor_sparse(stream, of({{1, 3}, {3, 1}}), factors));
    EXPECT_EQ(property(factors, CULVERT_FACTORIZATION_METHOD), CULVERT_METHOD_LDL);
    EXPECT_TRUE(close_to(read(get(culvert_solver_solve, stream, factors, ones(CULVERT_FLOAT64, 2), nullptr)),
                         {0.25, 0.25}, 1e-15));

    factors = get(culvert_solver_factor_sparse, stream, of({{1, 0}, {0, 1}}), CULVERT_METHOD_LU, nullptr);
    EXPECT_FAILS(culvert_solver_refactor_sparse(stream, of({{0, 1}, {1, 0}}), factors), CULVERT_INVALID_ARGUMENT,
                 "another pattern");
    EXPECT_FAILS(culvert_solver_refactor_sparse(stream, of({{1}}), factors), CULVERT_INVALID_ARGUMENT,
                 "of a 2×2 matrix");
    culvert_array dense = place(CULVERT_FLOAT64, {2, 2}, {0, 2, 4, 0});
    EXPECT_FAILS(culvert_solver_refactor_dense(stream, dense, factors), CULVERT_INVALID_ARGUMENT, "a is dense");

    factors = get(culvert_solver_factor_dense, stream, place(CULVERT_FLOAT64, {2, 2}, {1, 0, 0, 1}), CULVERT_METHOD_LU,
                  nullptr);
    ok(culvert_solver_refactor_dense(stream, dense, factors));
    EXPECT_EQ(read(get(culvert_solver_solve, stream, factors, ones(CULVERT_FLOAT64, 2), nullptr)),
              (Numbers{0.25, 0.5}));
}

}  // namespace

// Operators, several right-hand sides, null spaces and least squares.
#include "iteration.hpp"
#include "meshes.hpp"

namespace {

class Operators : public Iterating {
protected:
    static constexpr auto lsmr = CULVERT_ITERATION_LSMR;

    // Of full rank and well conditioned.
    Triplets rectangle(culvert_type type, int64_t rows, int64_t columns) {
        Triplets a = scattered(type, rows, columns, 2 * std::min(rows, columns));
        for (int64_t i = 0; i < std::max(rows, columns); ++i) a.add(i % rows, i % columns, 4 + i % 3);
        return entries_of(sparse(type, a));
    }

    Numbers by_dense_solver(culvert_type type, const Dense& a, const Dense& b) {
        culvert_array x = nullptr;
        get(culvert_solver_least_squares, stream, put(type, a), put(type, b), nullptr, &x);
        return read(x);
    }
};
ON_EVERY_DEVICE(Operators);

TEST_P(Operators, every_method_takes_every_form_of_matrix_and_preconditioner_and_several_sides) {
    for (culvert_iteration method = 0; method <= lsmr; ++method) {
        SCOPED_TRACE(testing::Message() << "method " << method);
        for_many_cases(6, [&](culvert_type type) {
            const Triplets a = entries_of(
                sparse(type, system(type, std::array{1, 9, 70, 300}[below(4)], below(2) == 0 ? 2 : 20, true)));
            Dense b = matrix(type, a.rows, std::array{1, 2, 5}[below(3)]);
            for (int64_t j = 0; j < b.columns; ++j) {
                const long double size = below(5) == 0 ? 0 : std::ldexp(1.0L, below(81) - 40);
                for (int64_t i = 0; i < b.rows; ++i) b(i, j) *= size;
            }
            culvert_preconditioner made = precondition(sparse(type, a), below(7) - 1);
            culvert_handle m = made;
            if (made != nullptr && below(2) == 0) {
                m = function(type, a.rows, a.rows, [&](culvert_array x, culvert_array y, bool /*adjoint*/) {
                    return culvert_solver_precondition_into(stream, made, x, y) == CULVERT_OK;
                });
            }
            if (made != nullptr &&
                get(culvert_preconditioner_integer, made, CULVERT_PRECONDITIONER_KIND) == CULVERT_PRECONDITIONER_ILU0)
                m = nullptr;
            culvert_array sides = put(type, b);
            culvert_array x = below(3) == 0 ? sides : blank(type, {b.rows, b.columns});
            const Outcome outcome = iterate(method, in_form(below(3), type, a), sides, x, m);
            ASSERT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
            EXPECT_LE(outcome.residual, real_type(type) == CULVERT_FLOAT32 ? 1e-4 : 1e-8);
            EXPECT_NEAR(outcome.residual, true_residual(a, b, x), 4 * epsilon(type));
        });
    }
}

TEST_P(Operators, several_sides_take_about_the_steps_of_one_with_even_rows_or_uneven) {
    for (const long double penalty : {0.0L, 1e30L}) {
        Triplets a = uniform_grid({50, 45, 1});
        a.add(7, 7, penalty);
        culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
        culvert_preconditioner m = precondition(stored, CULVERT_PRECONDITIONER_AMG);
        const Dense b = matrix(CULVERT_FLOAT64, a.rows, 20);
        culvert_array x = blank(CULVERT_FLOAT64, {b.rows, b.columns});
        const int64_t one = iterate(CULVERT_ITERATION_CG, stored, put(CULVERT_FLOAT64, column(b, 0)),
                                    create(CULVERT_FLOAT64, {a.rows}), m)
                                .steps;
        const Outcome all = iterate(CULVERT_ITERATION_CG, stored, put(CULVERT_FLOAT64, b), x, m);
        EXPECT_TRUE(all.status == CULVERT_OK && all.steps <= one + 4) << all.steps << " against " << one;
        EXPECT_LE(true_residual(a, b, x), 1e-8);
        EXPECT_EQ(iterate(CULVERT_ITERATION_CG, stored, put(CULVERT_FLOAT64, b), x, m,
                          Options{{CULVERT_OPTION_WARM_START, 1}})
                      .steps,
                  0);
        const Outcome cut = iterate(CULVERT_ITERATION_CG, stored, put(CULVERT_FLOAT64, b), x, m,
                                    Options{{CULVERT_OPTION_STEP_LIMIT, 3}});
        EXPECT_FAILS(cut.status, CULVERT_NOT_CONVERGED, "after 3 steps");
        EXPECT_NEAR(cut.residual, true_residual(a, b, x), 1e-12);
        ok(iterate(CULVERT_ITERATION_CG, stored, create(CULVERT_FLOAT64, {a.rows, 0}),
                   create(CULVERT_FLOAT64, {a.rows, 0}))
               .status);
    }
}

TEST_P(Operators, flexible_gmres_takes_an_inner_solve_as_its_preconditioner) {
    const Triplets a = uniform_grid({30, 30, 1});
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    const Options rough{};
    ok(culvert_options_set_real(rough, CULVERT_OPTION_TOLERANCE, 0.05));
    culvert_operator inner =
        function(CULVERT_FLOAT64, a.rows, a.rows, [&](culvert_array x, culvert_array y, bool /*adjoint*/) {
            return iterate(CULVERT_ITERATION_CG, stored, x, y, nullptr, rough).status == CULVERT_OK;
        });
    const Numbers b = random(CULVERT_FLOAT64, a.rows);
    culvert_array x = blank(CULVERT_FLOAT64, {a.rows});
    EXPECT_LE(iterate(CULVERT_ITERATION_FGMRES, stored, put(CULVERT_FLOAT64, b), x, inner).steps, 7);
    EXPECT_LE(true_residual(a, b, x), 1e-8);
}

TEST_P(Operators, a_callback_that_stops_or_misbehaves_ends_the_solve_and_leaves_nothing_open) {
    culvert_array b = place(CULVERT_FLOAT64, {2}, {1, 2});
    culvert_array x = place(CULVERT_FLOAT64, {2}, {7, 8});
    const int64_t arrays = get(culvert_context_count, context, CULVERT_KIND_ARRAY);
    const auto solve = [&](Apply apply, culvert_iteration method = CULVERT_ITERATION_GMRES) {
        culvert_operator a = function(CULVERT_FLOAT64, 2, 2, std::move(apply), false);
        const culvert_status status = iterate(method, a, b, x).status;
        culvert_discard(a);
        return status;
    };
    const auto token = std::make_shared<int>();
    EXPECT_FAILS(solve([token](auto... /*ignored*/) { return false; }), CULVERT_CANCELLED, "callback stopped");
    EXPECT_EQ(token.use_count(), 1);
    EXPECT_EQ(read(x), (Numbers{7, 8}));
    EXPECT_FAILS(solve([](auto... /*ignored*/) { return true; }, lsmr), CULVERT_INVALID_ARGUMENT, "no adjoint");
    EXPECT_EQ(solve([](auto... /*ignored*/) { return true; }), CULVERT_NOT_CONVERGED);
    EXPECT_EQ(solve([&](culvert_array /*from*/, culvert_array to, bool /*adjoint*/) {
                  return culvert_array_fill(stream, culvert_real(NAN), to) == CULVERT_OK;
              }),
              CULVERT_NOT_CONVERGED);
    ok(solve([&](culvert_array from, culvert_array to, bool /*adjoint*/) {
        ok(culvert_array_copy(stream, from, to));
        ok(culvert_array_fill(stream, culvert_real(NAN), from));
        return culvert_array_close(to) == CULVERT_OK;
    }));
    EXPECT_TRUE(close_to(read(x), {1, 2}, 1e-15));
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_ARRAY), arrays);
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_OPERATOR), 0);
    culvert_operator made = nullptr;
    EXPECT_FAILS(culvert_solver_operator(stream, CULVERT_FLOAT64, 2, 2, 0, nullptr, nullptr, nullptr, &made),
                 CULVERT_INVALID_ARGUMENT, "callback is null");
    EXPECT_FAILS(iterate(CULVERT_ITERATION_CG, b, b, x).status, CULVERT_INVALID_ARGUMENT, "must be a matrix");
}

TEST_P(Operators, a_singular_system_is_solved_with_no_part_in_its_null_space) {
    for (const culvert_iteration method : iterative_methods) {
        for_many_cases(2, [&](culvert_type type) {
            const Extents sides{14 + below(9), 16, 1};
            const Triplets a = diffusion(
                sides, [&](int64_t i, int64_t axis) { return axis == 0 && i % sides[0] == 5 ? 0 : 1 + below(4); },
                false);
            const Dense spanning =
                Dense::of(a.rows, 2, [&](int64_t i, int64_t j) { return Number(j == 0 || i % sides[0] > 5 ? 3 : 0); });
            const Options options{{CULVERT_OPTION_WARM_START, below(2)}};
            ok(culvert_options_set_array(options, CULVERT_OPTION_NULL_SPACE, put(type, spanning)));
            culvert_sparse stored = sparse(type, a);
            culvert_preconditioner m =
                precondition(stored, std::array<int, 3>{no_preconditioner, CULVERT_PRECONDITIONER_JACOBI,
                                                        CULVERT_PRECONDITIONER_AMG}[below(3)]);
            const Dense b = read_matrix(put(type, Dense(a.rows, 2, a.times(random(type, 2 * a.rows), 2))));
            culvert_array x = put(type, matrix(type, a.rows, 2));
            const Outcome outcome = iterate(method, in_form(below(3), type, a), put(type, b), x, m, options);
            ASSERT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
            EXPECT_LE(true_residual(a, b, x), real_type(type) == CULVERT_FLOAT32 ? 1.01e-4 : 1e-8);
            EXPECT_LE(length((spanning.adjoint() * read_matrix(x)).values), 2000 * epsilon(type));
        });
    }
    const auto solve = [&](const Numbers& b, const Dense& spanning) {
        const Options options{};
        ok(culvert_options_set_array(options, CULVERT_OPTION_NULL_SPACE, put(CULVERT_FLOAT64, spanning)));
        return iterate(CULVERT_ITERATION_CG, of({{1, -1}, {-1, 1}}), put(CULVERT_FLOAT64, b),
                       create(CULVERT_FLOAT64, {2}), nullptr, options)
            .status;
    };
    ok(solve({1, -1}, {2, 1, {1, 1}}));
    EXPECT_FAILS(solve({1, 0}, {2, 1, {1, 1}}), CULVERT_INVALID_ARGUMENT, "has no solution");
    EXPECT_FAILS(solve({1, -1}, {2, 1, {1, 2}}), CULVERT_INVALID_ARGUMENT, "does not take column 0");
    EXPECT_FAILS(solve({1, -1}, {2, 2, {1, 2, 1, 2}}), CULVERT_INVALID_ARGUMENT, "combination of the earlier");
}

TEST_P(Operators, lsmr_gives_the_shortest_least_squares_solution_with_or_without_damping) {
    for_many_cases(12, [&](culvert_type type) {
        Triplets a = rectangle(type, 1 + below(90), 1 + below(90));
        const bool repeats = below(3) == 0;
        for (size_t e = 0, entries = a.values.size(); e < entries && repeats; ++e) {
            if (a.column_indices[e] == 0) a.add(a.row_indices[e], a.columns, Number(a.values[e]));
        }
        a.columns += repeats ? 1 : 0;
        const double damping = below(2) == 0 ? 0 : 0.5;
        const Dense b = matrix(type, a.rows, 1 + below(2));
        const Dense all(a);
        const int64_t tall = a.rows + a.columns;
        const Numbers expected = by_dense_solver(
            type,
            Dense::of(
                tall, a.columns,
                [&](int64_t i, int64_t j) { return i < a.rows ? all(i, j) : Number(i - a.rows == j ? damping : 0); }),
            Dense::of(tall, b.columns, [&](int64_t i, int64_t j) { return i < a.rows ? b(i, j) : 0; }));
        const Options options{};
        ok(culvert_options_set_real(options, CULVERT_OPTION_DAMPING, damping));
        culvert_array x = blank(type, {a.columns, b.columns});
        const Outcome outcome = iterate(lsmr, in_form(below(3), type, a), put(type, b), x, nullptr, options);
        ASSERT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
        EXPECT_TRUE(close_to(read(x), expected, real_type(type) == CULVERT_FLOAT32 ? 1e-3 : 1e-7));
        EXPECT_NEAR(outcome.residual, true_residual(a, b, x), 8 * epsilon(type));
    });
}

TEST_P(Operators, lsmr_does_not_stop_once_a_heavy_row_alone_is_met) {
    for (const long double penalty : {1e5L, 1e12L, 1e30L}) {
        Triplets a = uniform_grid({8, 9, 1});
        a.add(5, 5, penalty);
        const Numbers expected = random(CULVERT_FLOAT64, a.rows);
        culvert_array x = blank(CULVERT_FLOAT64, {a.rows});
        const culvert_status status =
            iterate(lsmr, sparse(CULVERT_FLOAT64, a), put(CULVERT_FLOAT64, a.times(expected)), x).status;
        EXPECT_TRUE(status == CULVERT_OK ? close_to(read(x), expected, 1e-5)
                                         : testing::AssertionResult(status == CULVERT_NOT_CONVERGED && penalty > 1e5L));
    }
}

TEST_P(Operators, lsmr_finds_the_unknowns_of_light_columns_and_gains_from_a_preconditioner) {
    Triplets a = rectangle(CULVERT_FLOAT64, 400, 150);
    const Dense b = matrix(CULVERT_FLOAT64, a.rows, 1);
    const Numbers expected = by_dense_solver(CULVERT_FLOAT64, Dense(a), b);
    const auto unit = [](int64_t j) { return std::ldexp(1.0L, static_cast<int>(200 - 4 * (j % 11))); };
    for (size_t e = 0; e < a.values.size(); ++e) a.values[e] *= unit(a.column_indices[e]);
    culvert_array x = blank(CULVERT_FLOAT64, {a.columns});
    const auto steps_with = [&](culvert_handle stored, culvert_handle m) {
        const Outcome outcome = iterate(lsmr, stored, put(CULVERT_FLOAT64, b.values), x, m);
        EXPECT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
        Numbers found = read(x);
        for (int64_t j = 0; j < a.columns; ++j) found[j] *= unit(j);
        EXPECT_TRUE(close_to(found, expected, 1e-7));
        return outcome.steps;
    };
    for (const int form : {0, 1}) EXPECT_GT(steps_with(in_form(form, CULVERT_FLOAT64, a), nullptr), 5);
    culvert_array normal = put(CULVERT_FLOAT64, Dense(a).adjoint() * Dense(a));
    culvert_factorization factors = get(culvert_solver_factor_dense, stream, normal, CULVERT_METHOD_AUTO, nullptr);
    EXPECT_LE(steps_with(sparse(CULVERT_FLOAT64, a), get(culvert_solver_as_preconditioner, stream, factors)), 2);
    const Outcome cut = iterate(lsmr, sparse(CULVERT_FLOAT64, a), put(CULVERT_FLOAT64, b.values), x, nullptr, nullptr,
                                [](int64_t steps, double /*residual*/) { return steps < 3; });
    EXPECT_FAILS(cut.status, CULVERT_CANCELLED, "after 3 steps");
    EXPECT_NEAR(cut.residual, true_residual(a, b.values, x), 1e-13);
}

}  // namespace

#include "iteration.hpp"
#include "meshes.hpp"

namespace {

class Spectra : public Iterating {
protected:
    using Values = std::vector<long double>;

    struct Pairs {
        culvert_status status;
        culvert_array values;
        culvert_array vectors;
        culvert_array residuals;
        int64_t steps;
    };

    Pairs eigsh(culvert_handle a, culvert_handle mass, int64_t count, culvert_spectrum which,
                culvert_options options = nullptr, culvert_handle m = nullptr) {
        Pairs found{};
        found.status = culvert_solver_eigsh(stream, a, mass, count, which, m, options, &found.values, &found.vectors,
                                            &found.residuals, &found.steps);
        return found;
    }

    static Values wanted(Values all, int64_t count, culvert_spectrum which, long double shift = 0) {
        std::ranges::sort(all, {}, [&](long double value) {
            return std::array{-value, value, -std::abs(value), std::abs(value - shift)}[which];
        });
        all.resize(count);
        std::ranges::sort(all);
        return all;
    }

    Values reals(culvert_array array) {
        Values values;
        for (const Number& number : read(array)) values.push_back(number.real());
        return values;
    }

    // The values within an error, orthonormal vectors, and residuals that are small and true. `size` is a's.
    void check(culvert_type type, const Pairs& found, const Triplets& a, const Triplets* mass, const Values& expected,
               long double error, long double size) {
        ASSERT_EQ(found.status, CULVERT_OK) << culvert_error_message();
        const Values values = reals(found.values);
        const Values residuals = reals(found.residuals);
        const Dense x = read_matrix(found.vectors);
        const Dense images(x.rows, x.columns, a.times(x.values, x.columns));
        const Dense weighed(x.rows, x.columns, mass != nullptr ? mass->times(x.values, x.columns) : x.values);
        ASSERT_EQ(values.size(), expected.size());
        EXPECT_TRUE(close_to((x.adjoint() * weighed).values, Dense::identity(x.columns).values, 1024 * epsilon(type)));
        for (int64_t j = 0; j < x.columns; ++j) {
            EXPECT_LE(std::abs(values[j] - expected[j]), error) << "value " << j << " is " << values[j];
            const long double residual = length(column(images + Number(-values[j]) * weighed, j));
            const long double rounding = epsilon(type) * size * length(column(x, j));
            EXPECT_LE(std::abs(residuals[j] - residual), 16 * rounding);
            EXPECT_LE(residual, (real_type(type) == CULVERT_FLOAT32 ? 1e-4 : 1e-8) * std::abs(values[j]) *
                                        length(column(weighed, j)) +
                                    1024 * rounding);
        }
    }
};
ON_EVERY_DEVICE(Spectra);

TEST_P(Spectra, each_method_finds_every_copy_of_the_repeated_values_of_a_square_and_a_cube) {
    for (int turn = 0; turn < 12; ++turn) {
        const int64_t side = 8 + below(4);
        const Extents sides = turn % 2 == 0 ? Extents{3 * side, 3 * side, 1} : Extents{side, side, side};
        const bool is_held = below(2) == 0;
        const Triplets a = uniform_grid(sides, is_held);
        const culvert_spectrum which = turn / 2 % 2;
        const int64_t count = 1 + below(17);
        SCOPED_TRACE(testing::Message() << "turn " << turn << " count " << count);
        const Pairs found =
            eigsh(sparse(CULVERT_FLOAT64, a), nullptr, count, which, Options{{CULVERT_OPTION_METHOD, turn / 4}});
        check(CULVERT_FLOAT64, found, a, nullptr, wanted(grid_values(sides, is_held), count, which), 1e-11, 12);
    }
}

TEST_P(Spectra, drawn_problems_agree_with_the_dense_solver) {
    for_many_cases(12, [&](culvert_type type) {
        const int64_t n = std::array{1, 2, 7, 30, 150, 260}[below(6)];
        Triplets a = scattered(type, n, n, 3 * n);
        const Triplets mirrored = a.adjoint();
        for (size_t e = 0; e < mirrored.values.size(); ++e)
            a.add(mirrored.row_indices[e], mirrored.column_indices[e], mirrored.values[e]);
        Triplets mass = system(type, n, 2, true);
        const long double size = std::ldexp(1.0L, below(61) - 30);
        const long double weight = std::ldexp(1.0L, below(61) - 30);
        for (Number& value : a.values) value *= size;
        for (Number& value : mass.values) value *= weight;
        a = entries_of(sparse(type, a));
        mass = entries_of(sparse(type, mass));
        const bool has_mass = below(2) == 0;
        const culvert_type wide = is_complex(type) ? CULVERT_COMPLEX128 : CULVERT_FLOAT64;
        culvert_array all = nullptr;
        const auto whole = [&](const Dense& given) { return put(wide, Number(0.5) * (given + given.adjoint())); };
        get(culvert_solver_generalized_eigh, stream, whole(Dense(a)),
            whole(has_mass ? Dense(mass) : Dense::identity(n)), nullptr, &all);
        const Values values = reals(all);
        const long double largest = std::max(-values.front(), values.back());

        const culvert_spectrum which = below(4);
        const bool is_nearest = which == CULVERT_SPECTRUM_NEAREST;
        const double shift = static_cast<double>(largest) * (below(100) - 50) / 101;
        const Options options{};
        if (is_nearest) ok(culvert_options_set_real(options, CULVERT_OPTION_SHIFT, shift));
        const int64_t count = 1 + below(static_cast<int32_t>(std::min<int64_t>(n, 8)));
        const std::array forms{is_nearest ? 0 : below(3), is_nearest ? 0 : below(3)};
        SCOPED_TRACE(testing::Message() << n << " rows, which " << which << ", mass " << has_mass << ", forms "
                                        << forms[0] << forms[1]);
        const Pairs found = eigsh(in_form(forms[0], type, a), has_mass ? in_form(forms[1], type, mass) : nullptr, count,
                                  which, options);
        check(type, found, a, has_mass ? &mass : nullptr, wanted(values, count, which, shift),
              largest * (real_type(type) == CULVERT_FLOAT32 ? 2e-5 : 1e-11), 16 * size);
    });
}

TEST_P(Spectra, a_shift_may_lie_on_a_value) {
    const Extents sides{25, 20, 1};
    const Triplets a = uniform_grid(sides, false);
    const Values all = grid_values(sides, false);
    for (const long double shift : {0.0L, all[137], all[3] + 1e-13L, 100.0L}) {
        const Options options{};
        ok(culvert_options_set_real(options, CULVERT_OPTION_SHIFT, static_cast<double>(shift)));
        const Pairs found = eigsh(sparse(CULVERT_FLOAT64, a), nullptr, 5, CULVERT_SPECTRUM_NEAREST, options);
        check(CULVERT_FLOAT64, found, a, nullptr, wanted(all, 5, CULVERT_SPECTRUM_NEAREST, shift), 1e-11, 8);
    }
}

TEST_P(Spectra, the_smallest_values_are_right_for_pieces_penalties_offsets_and_single_precision) {
    const auto smallest = CULVERT_SPECTRUM_SMALLEST;
    const Extents sides{40, 30, 1};
    const Triplets pieces =
        diffusion(sides, [](int64_t i, int64_t axis) { return axis == 0 && i >= 3 ? 1 : 0; }, false);
    for (const int method : {CULVERT_EIGEN_METHOD_AUTO, CULVERT_EIGEN_METHOD_LANCZOS}) {
        const int64_t count = 1 + below(20);
        const Pairs zeros =
            eigsh(sparse(CULVERT_FLOAT64, pieces), nullptr, count, smallest, Options{{CULVERT_OPTION_METHOD, method}});
        check(CULVERT_FLOAT64, zeros, pieces, nullptr, Values(count, 0), 1e-13, 2000);
    }

    Triplets held = uniform_grid(sides);
    for (int64_t i = 0; i < sides[0]; ++i) held.add(i, i, 1e30L);
    const Pairs found = eigsh(sparse(CULVERT_FLOAT64, held), nullptr, 4, smallest);
    check(CULVERT_FLOAT64, found, held, nullptr, wanted(grid_values({40, 29, 1}), 4, smallest), 1e-12, 8);

    for (const long double offset : {-0.125L, 4096.0L}) {
        Triplets a = uniform_grid(sides);
        Values values = wanted(grid_values(sides), 6, smallest);
        for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, offset);
        for (long double& value : values) value += offset;
        check(CULVERT_FLOAT64, eigsh(sparse(CULVERT_FLOAT64, a), nullptr, 6, smallest), a, nullptr, values, 1e-6,
              8 + offset);
    }

    const Triplets line = uniform_grid({20000, 1, 1});
    check(CULVERT_FLOAT32, eigsh(sparse(CULVERT_FLOAT32, line), nullptr, 3, smallest), line, nullptr,
          wanted(grid_values({20000, 1, 1}), 3, smallest), 1e-13, 4);
}

TEST_P(Spectra, no_smallest_value_hides_in_a_heavy_piece_or_below_zero) {
    const Extents sides{60 + below(20), 60, 1};
    const auto smallest = [&](const Triplets& a, int64_t count) {
        const Pairs found = eigsh(sparse(CULVERT_FLOAT64, a), nullptr, count, CULVERT_SPECTRUM_SMALLEST);
        ok(found.status);
        return reals(found.values).back();
    };
    Triplets a = uniform_grid(sides, false);
    const int64_t first = a.rows;
    a.rows = a.columns += 90;
    for (int64_t i = first; i + 1 < a.rows; ++i) add_link(a, i, i + 1, 1e4L * (1 + below(9)));
    EXPECT_LE(std::abs(smallest(a, 2)), 1e-9);

    Triplets pieces =
        diffusion(sides, [&](int64_t i, int64_t axis) { return axis == 0 || i / sides[0] >= 30 ? 1 : 0; }, false);
    for (int64_t i = 30 * sides[0]; i < pieces.rows; ++i) pieces.add(i, i, -0x1p-10L);
    EXPECT_LE(std::abs(smallest(pieces, 1) + 0x1p-10L), 1e-12);

    // Each lowest value is at most that of the vector with ones at the two rows.
    for (const bool is_on_diagonal : {true, false}) {
        Triplets dented = uniform_grid(sides);
        const int64_t i = below(3000);
        dented.add(i, is_on_diagonal ? i : i + 1, -50);
        dented.add(i + 1, is_on_diagonal ? i + 1 : i, -50);
        EXPECT_LE(smallest(dented, 1), -46);
    }
}

TEST_P(Spectra, the_edge_of_a_cluster_wins_over_lone_values_that_are_a_little_farther) {
    for (const culvert_spectrum which : {CULVERT_SPECTRUM_NEAREST, CULVERT_SPECTRUM_LARGEST_MAGNITUDE}) {
        const Extents sides{300 + below(300), 1, 1};
        Triplets a = uniform_grid(sides);
        for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, 1);
        const bool is_nearest = which == CULVERT_SPECTRUM_NEAREST;
        for (int lone = 1 + below(8); lone > 0; --lone, a.columns = ++a.rows)
            a.add(a.rows, a.rows, is_nearest ? -1 - 0x1p-10L * lone : -5 + 0x1p-10L * lone);
        const long double edge = 1 + (is_nearest ? grid_values(sides).front() : grid_values(sides).back());
        check(CULVERT_FLOAT64, eigsh(sparse(CULVERT_FLOAT64, a), nullptr, 1, which), a, nullptr, {edge}, 1e-10, 6);
    }
}

TEST_P(Spectra, one_heavy_entry_never_passes_the_rest_off_as_rounding) {
    for (const auto& [type, form, penalty, which] : {std::tuple(CULVERT_FLOAT64, 0, 1e15L, CULVERT_SPECTRUM_LARGEST),
                                                     {CULVERT_FLOAT64, 0, 1e30L, CULVERT_SPECTRUM_LARGEST},
                                                     {CULVERT_FLOAT32, 1, 1e7L, CULVERT_SPECTRUM_SMALLEST}}) {
        Triplets a = uniform_grid({12, 12, 1});
        for (int64_t i = 0; i < 12; ++i) a.add(i, i, penalty);
        const bool is_top = which == CULVERT_SPECTRUM_LARGEST;
        const Pairs found =
            eigsh(in_form(form, type, a), nullptr, is_top ? 13 : 1, which, Options{{CULVERT_OPTION_STEP_LIMIT, 60}});
        const Values rest = grid_values({12, 11, 1});
        EXPECT_TRUE(found.status == CULVERT_NOT_CONVERGED ||
                    (found.status == CULVERT_OK &&
                     std::abs(reals(found.values)[0] - (is_top ? rest.back() : rest.front())) < 1e-4));
    }
}

TEST_P(Spectra, a_preconditioner_and_a_start_save_steps_and_a_start_hides_no_value) {
    const Extents sides{40, 45, 1};
    const Triplets grid = uniform_grid(sides);
    culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
    const Options options{{CULVERT_OPTION_METHOD, CULVERT_EIGEN_METHOD_LOBPCG}};
    const auto smallest = CULVERT_SPECTRUM_SMALLEST;
    const Pairs plain = eigsh(a, nullptr, 4, smallest, options);
    const Pairs quick = eigsh(a, nullptr, 4, smallest, options, precondition(a, CULVERT_PRECONDITIONER_AMG));
    check(CULVERT_FLOAT64, quick, grid, nullptr, wanted(grid_values(sides), 4, smallest), 1e-12, 8);
    EXPECT_LT(3 * quick.steps, plain.steps);
    ok(culvert_options_set_array(options, CULVERT_OPTION_START, quick.vectors));
    EXPECT_LT(eigsh(a, nullptr, 4, smallest, options).steps, plain.steps);

    // These are eigenvectors, but not the wanted ones.
    const Options misled{};
    ok(culvert_options_set_array(misled, CULVERT_OPTION_START, get(culvert_array_slice, quick.vectors, 1, 1, 4, 1)));
    check(CULVERT_FLOAT64, eigsh(a, nullptr, 2, smallest, misled), grid, nullptr,
          wanted(grid_values(sides), 2, smallest), 1e-12, 8);
}

TEST_P(Spectra, bad_problems_are_refused_by_name) {
    const auto invalid = CULVERT_INVALID_ARGUMENT;
    const auto largest = CULVERT_SPECTRUM_LARGEST;
    const Triplets grid = uniform_grid({20, 20, 1});
    culvert_sparse a = sparse(CULVERT_FLOAT64, grid);
    Triplets skewed = grid;
    skewed.add(3, 4, 0.5);
    for (const int form : {0, 1, 2})
        EXPECT_FAILS(eigsh(in_form(form, CULVERT_FLOAT64, skewed), nullptr, 2, largest).status, invalid,
                     "not symmetric");
    Triplets negative = grid;
    for (int64_t i = 0; i < grid.rows; ++i) negative.add(i, i, -4);
    for (const int form : {0, 2})
        EXPECT_FAILS(eigsh(a, in_form(form, CULVERT_FLOAT64, negative), 2, largest).status,
                     CULVERT_NOT_POSITIVE_DEFINITE, "mass matrix");
    EXPECT_FAILS(eigsh(of({{1, 0}, {0, 1}}), of({{1, 0}, {0, -1}}), 1, CULVERT_SPECTRUM_SMALLEST).status,
                 CULVERT_NOT_POSITIVE_DEFINITE, "its diagonal");
    EXPECT_FAILS(eigsh(a, nullptr, 401, largest).status, invalid, "count is 401");
    EXPECT_FAILS(eigsh(a, nullptr, 1, 4).status, invalid, "which is 4");
    EXPECT_FAILS(eigsh(a, of({{1}}), 1, largest).status, invalid, "shapes must match");
    EXPECT_FAILS(eigsh(a, nullptr, 1, largest, Options{{CULVERT_OPTION_SHIFT, 1}}).status, invalid, "shift option");
    EXPECT_FAILS(eigsh(in_form(2, CULVERT_FLOAT64, grid), nullptr, 1, CULVERT_SPECTRUM_NEAREST).status, invalid,
                 "sparse matrices");
    EXPECT_FAILS(eigsh(a, nullptr, 3, largest, Options{{CULVERT_OPTION_STEP_LIMIT, 1}}).status, CULVERT_NOT_CONVERGED,
                 "after 1 step ");
    EXPECT_GT(culvert_error_residual(), 1e-8);
    EXPECT_EQ(shape_of(eigsh(a, nullptr, 0, largest).vectors), (Extents{400, 0}));
    ok(culvert_context_set_memory_budget(context, 100000));
    EXPECT_FAILS(eigsh(a, nullptr, 10, largest).status, CULVERT_OVER_BUDGET, "vectors");
}

TEST_P(Spectra, truncated_decompositions_agree_with_the_dense_one_at_any_rank) {
    for_many_cases(8, [&](culvert_type type) {
        const int64_t rows = 1 + below(below(2) == 0 ? 10 : 200);
        const int64_t columns = 1 + below(200);
        const Triplets a = entries_of(
            sparse(type, scattered(type, rows, columns, std::array<int64_t, 3>{3, rows, 9 * rows}[below(3)])));
        const int64_t count = 1 + below(static_cast<int32_t>(std::min<int64_t>({rows, columns, 8})));
        std::array<culvert_array, 4> parts{};
        get(culvert_solver_svds, stream, in_form(below(3), type, a), count, nullptr, &parts[0], &parts[1], &parts[2],
            &parts[3]);
        Numbers expected = read(get(culvert_solver_svd_values, stream, put(type, Dense(a))));
        expected.resize(count);
        const double tolerance = real_type(type) == CULVERT_FLOAT32 ? 1e-4 : 1e-8;
        EXPECT_TRUE(close_to(read(parts[1]), expected, tolerance / 10));
        const Dense u = read_matrix(parts[0]);
        const Dense v = read_matrix(parts[2]).adjoint();
        const Dense minus_s = Number(-1) * Dense::diagonal(count, count, read(parts[1]));
        for (const Dense& side : {u, v})
            EXPECT_TRUE(close_to((side.adjoint() * side).values, Dense::identity(count).values, 64 * epsilon(type)));
        for (int64_t j = 0; j < count; ++j) {
            const long double residual = std::max(length(column(Dense(a) * v + u * minus_s, j)),
                                                  length(column(Dense(a).adjoint() * u + v * minus_s, j)));
            EXPECT_LE(residual, tolerance * expected[0].real());
            EXPECT_LE(std::abs(read(parts[3])[j] - residual), 16 * epsilon(type) * expected[0].real());
        }
    });
}

}  // namespace

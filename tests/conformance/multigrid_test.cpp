#include <numeric>
#include <ranges>

#include "iteration.hpp"
#include "meshes.hpp"

namespace {

class Multigrid : public Iterating {
protected:
    static constexpr int amg = CULVERT_PRECONDITIONER_AMG;

    // About so many cells, in two or three dimensions.
    Extents any_box(int64_t cells) {
        const int64_t first = below(2) == 0 ? 1 : 12 + below(20);
        const auto second = static_cast<int64_t>(std::sqrt(cells / first) * (0.7 + 0.1 * below(7)));
        return {cells / first / second, second, first};
    }

    // The steps to the default tolerance, for a drawn b.
    int64_t steps_for(culvert_type type, const Triplets& a, culvert_options options = nullptr,
                      culvert_iteration method = CULVERT_ITERATION_CG) {
        culvert_sparse stored = sparse(type, a);
        const Numbers b = random(type, a.rows);
        culvert_array x = create(type, {a.rows});
        const Outcome outcome =
            iterate(method, stored, place(type, {a.rows}, b), x, precondition(stored, amg, options));
        EXPECT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
        EXPECT_LE(true_residual(a, b, x), real_type(type) == CULVERT_FLOAT32 ? 1e-4 : 1e-8);
        return outcome.steps;
    }

    static std::vector<std::pair<int64_t, int64_t>> levels_of(culvert_preconditioner m) {
        std::vector<std::pair<int64_t, int64_t>> levels(
            get(culvert_preconditioner_integer, m, CULVERT_PRECONDITIONER_LEVELS));
        for (int32_t k = 0; auto& [rows, entries] : levels) entries = get(culvert_preconditioner_level, m, k++, &rows);
        return levels;
    }

    Numbers applied(culvert_preconditioner m, culvert_array b) {
        return read(get(culvert_solver_precondition, stream, m, b));
    }
};
ON_EVERY_DEVICE(Multigrid);

TEST_P(Multigrid, its_steps_hardly_grow_with_the_mesh_in_any_type_sign_or_size) {
    for_many_cases(2, [&](culvert_type type) {
        const bool is_single = real_type(type) == CULVERT_FLOAT32;
        const int64_t side = 8 + below(is_single ? 5 : 40);
        const long double size = std::ldexp(below(2) == 0 ? 1.0L : -1.0L, below(121) - 60);
        const auto steps_at = [&](int64_t times) {
            return steps_for(type,
                             diffusion({times * side, times * (side + 4), 1}, [&](int64_t, int64_t) { return size; }));
        };
        const int64_t fewer = steps_at(2);
        EXPECT_LE(steps_at(is_single ? 4 : 8), std::min<int64_t>(fewer * 3 / 2 + 1, 25));
    });
}

TEST_P(Multigrid, it_suits_jumps_and_anisotropy_with_no_options) {
    for (int turn = 0; turn < 12; ++turn) {
        const Extents sides = any_box(20000);
        const int64_t boxes = 2 + below(5);
        std::vector<long double> materials(boxes * boxes * 3);
        for (long double& material : materials) material = std::ldexp(1.0L, below(turn % 2 == 0 ? 18 : 10));
        const auto weight = [&](int64_t i, int64_t axis) {
            const int64_t box = i % sides[0] * boxes / sides[0] * boxes + i / sides[0] % sides[1] * boxes / sides[1];
            return materials[3 * box + (turn % 2 == 0 ? 0 : axis)];
        };
        EXPECT_LE(steps_for(CULVERT_FLOAT64, diffusion(sides, weight)), 30) << "turn " << turn;
    }
}

TEST_P(Multigrid, it_suits_graphs_with_hubs_far_links_and_no_order_in_bounded_memory) {
    for (int turn = 0; turn < 6; ++turn) {
        const Extents sides = any_box(40000);
        Triplets a = uniform_grid(sides);
        const auto n = static_cast<int32_t>(a.rows);
        for (int32_t k = 0; k < std::array{n / 500, 3 * n, 0}[turn % 3]; ++k)
            add_link(a, below(n), below(1 + below(1 + below(n))), 1);
        for (int32_t i = 1; i < n && turn % 3 == 2; ++i) add_link(a, 0, i, 0x1p-12L);
        Extents names(n);
        std::iota(names.begin(), names.end(), 0);
        if (turn >= 3) std::ranges::shuffle(names, generator);
        for (Extents* indices : {&a.row_indices, &a.column_indices}) {
            for (int64_t& index : *indices) index = names[index];
        }
        const culvert_type type = turn % 2 == 0 ? CULVERT_FLOAT64 : CULVERT_COMPLEX128;
        EXPECT_LE(steps_for(type, a), 36) << "turn " << turn;
        EXPECT_LE(get(culvert_preconditioner_complexity, precondition(sparse(type, a), amg)), 3);
    }
}

TEST_P(Multigrid, it_suits_convection_and_rows_that_only_set_a_value) {
    for (int turn = 0; turn < 8; ++turn) {
        const Extents sides = any_box(20000);
        Triplets a = uniform_grid(sides);
        const long double wind = std::ldexp(1.0L, below(10) - 4);
        for (int64_t i = 0; i < a.rows; ++i) {
            a.add(i, i, 1.5L * wind);
            if (i % sides[0] > 0) a.add(i, i - 1, -wind);
            if (i / sides[0] % sides[1] + 1 < sides[1]) a.add(i, i + sides[0], -wind / 2);
        }
        for (size_t e = 0; e < a.values.size() && turn % 4 >= 2; ++e) {
            if (a.row_indices[e] % sides[0] == 0) a.values[e] = a.row_indices[e] == a.column_indices[e] ? 0x1p-20L : 0;
        }
        const bool is_gmres = turn % 2 == 0;
        EXPECT_LE(steps_for(turn < 4 ? CULVERT_FLOAT64 : CULVERT_COMPLEX128, a, nullptr,
                            is_gmres ? CULVERT_ITERATION_GMRES : CULVERT_ITERATION_BICGSTAB),
                  is_gmres ? 70 : 35)
            << "turn " << turn;
    }
}

TEST_P(Multigrid, it_suits_equations_that_were_each_divided_by_something) {
    for (int turn = 0; turn < 8; ++turn) {
        const Extents sides = any_box(15000);
        const bool has_jumps = turn % 4 != 0;
        Triplets a = diffusion(sides, [&](int64_t i, int64_t /*axis*/) {
            return has_jumps && (i % sides[0] / 9 + i / sides[0] % sides[1] / 9) % 2 == 0 ? 4096 : 1;
        });
        for (int64_t i = 1; i < a.rows && !has_jumps; ++i) {
            a.add(i, i, 2);
            if (i % sides[0] > 0) a.add(i, i - 1, -2);
        }
        Numbers divisors(a.rows);
        for (size_t e = 0; e < a.values.size(); ++e)
            divisors[a.row_indices[e]] += a.row_indices[e] == a.column_indices[e] ? a.values[e] : 0;
        for (int64_t i = 0; i < a.rows && turn % 2 == 0; ++i) divisors[i] = 1 + below(100);
        for (size_t e = 0; e < a.values.size(); ++e) a.values[e] /= divisors[a.row_indices[e]];
        const culvert_type type = turn < 4 ? CULVERT_FLOAT64 : CULVERT_COMPLEX128;
        EXPECT_LE(steps_for(type, entries_of(sparse(type, a)), nullptr, CULVERT_ITERATION_BICGSTAB), 35)
            << "turn " << turn;
    }
}

TEST_P(Multigrid, elasticity_takes_few_steps_with_its_coordinates) {
    for (const Extents& sides : {Extents{90 + below(40), 30 + below(20), 1},
                                 {30 + below(20), 8 + below(4), 8 + below(4)},
                                 {40 + below(20), 40, 3}}) {
        Truss truss(sides);
        const int64_t nodes = truss.a.rows / truss.axes;
        const Options options{};
        ok(culvert_options_set_array(options, CULVERT_OPTION_COORDINATES,
                                     put(CULVERT_FLOAT32, Dense(nodes, truss.axes, truss.coordinates))));
        const int64_t steps = steps_for(CULVERT_FLOAT64, truss.a, options);
        EXPECT_LE(steps, 40);
        EXPECT_GT(steps_for(CULVERT_FLOAT64, truss.a, Options{{CULVERT_OPTION_BLOCK_SIZE, truss.axes}}), steps);

        // Some are held by a penalty.
        for (int64_t i = 0; i < truss.a.rows; i += 1 + below(2000)) truss.a.add(i, i, 1e30L);
        EXPECT_LE(steps_for(CULVERT_COMPLEX128, truss.a, options), 60);
    }
}

TEST_P(Multigrid, a_near_null_space_serves_unknowns_in_any_units_and_phases) {
    for (const int64_t modes : {1, 2}) {
        Triplets a = uniform_grid(any_box(10000));
        Numbers units(a.rows);
        for (Number& unit : units) unit = std::array{Number(1), Number(0, 4), Number(-16)}[below(3)];
        for (size_t e = 0; e < a.values.size(); ++e)
            a.values[e] *= std::conj(units[a.row_indices[e]]) * units[a.column_indices[e]];
        const Options options{};
        const Dense vectors =
            Dense::of(a.rows, modes, [&](int64_t i, int64_t /*alike*/) { return Number(1) / units[i]; });
        ok(culvert_options_set_array(options, CULVERT_OPTION_NEAR_NULL_SPACE, put(CULVERT_COMPLEX128, vectors)));
        EXPECT_LE(steps_for(CULVERT_COMPLEX128, a, options), 30);
    }
}

TEST_P(Multigrid, it_solves_a_consistent_singular_system_in_pieces_with_no_null_space_given) {
    for_many_cases(1, [&](culvert_type type) {
        const Extents sides{60 + below(40), 60, 1};
        // The cuts leave two large pieces, many lines, and single cells.
        const auto weight = [&](int64_t i, int64_t axis) {
            return i / sides[0] < 3 ? (axis == 0 && i > 9 ? 3 : 0) : axis == 0 && i % sides[0] == 20 ? 0 : 3;
        };
        const Triplets a = diffusion(sides, weight, false);
        culvert_sparse stored = sparse(type, a);
        culvert_array b = put(type, a.times(random(type, a.rows)));
        const Outcome outcome =
            iterate(CULVERT_ITERATION_CG, stored, b, create(type, {a.rows}), precondition(stored, amg));
        EXPECT_EQ(outcome.status, CULVERT_OK) << culvert_error_message();
        EXPECT_LE(outcome.steps, 30);
    });
}

TEST_P(Multigrid, a_cycle_is_symmetric_repeats_its_bits_and_treats_columns_alike) {
    Triplets a = diffusion(any_box(50000), [&](int64_t /*cell*/, int64_t /*axis*/) { return 1 + below(1000) / 7.0L; });
    for (int64_t i = 1; i < a.rows; ++i) add_link(a, 0, i, 1e-3L);
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    const Dense b = matrix(CULVERT_FLOAT64, a.rows, 3);
    culvert_array sides = put(CULVERT_FLOAT64, b);
    const Dense x(a.rows, 3, applied(precondition(stored, amg), sides));
    for (int turn = 0; turn < 3; ++turn) EXPECT_TRUE(applied(precondition(stored, amg), sides) == x.values);
    EXPECT_TRUE(close_to(applied(precondition(stored, amg), put(CULVERT_FLOAT64, column(b, 1))), column(x, 1), 1e-13));
    const Dense products = b.adjoint() * x;
    EXPECT_TRUE(close_to(products.values, products.adjoint().values, 1e-7));
}

TEST_P(Multigrid, a_refresh_keeps_the_levels_and_follows_the_values) {
    const Extents sides = any_box(15000);
    culvert_preconditioner m = precondition(sparse(CULVERT_FLOAT64, uniform_grid(sides)), amg);
    const auto before = levels_of(m);
    ASSERT_GE(before.size(), 3U);
    EXPECT_EQ(before[0].first, sides[0] * sides[1] * sides[2]);
    double entries = 0;
    for (const auto& level : before) entries += static_cast<double>(level.second);
    EXPECT_DOUBLE_EQ(get(culvert_preconditioner_complexity, m), entries / static_cast<double>(before[0].second));

    const Triplets a = diffusion(sides, [&](int64_t i, int64_t /*axis*/) {
        return std::exp2(12.0L * (i % sides[0]) / sides[0]) * (2 + below(3));
    });
    culvert_sparse changed = sparse(CULVERT_FLOAT64, a);
    ok(culvert_solver_refresh(stream, changed, m));
    EXPECT_TRUE(std::ranges::equal(levels_of(m) | std::views::keys, before | std::views::keys));
    const Outcome outcome =
        iterate(CULVERT_ITERATION_CG, changed, ones(CULVERT_FLOAT64, a.rows), create(CULVERT_FLOAT64, {a.rows}), m);
    EXPECT_TRUE(outcome.status == CULVERT_OK && outcome.steps <= 30) << outcome.steps;
}

TEST_P(Multigrid, small_and_diagonal_matrices_need_one_level) {
    for (const int64_t n : {1, 2, 40, 96})
        EXPECT_EQ(steps_for(CULVERT_COMPLEX128, system(CULVERT_COMPLEX128, n, 3, true)), 1);
    Triplets a{500, 500};
    for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, 1 + i);
    EXPECT_EQ(steps_for(CULVERT_FLOAT32, a), 1);
    EXPECT_EQ(levels_of(precondition(sparse(CULVERT_FLOAT32, a), amg)).size(), 1U);
    EXPECT_EQ(levels_of(precondition(sparse(CULVERT_FLOAT32, {0, 0}), amg)).size(), 1U);
}

TEST_P(Multigrid, a_matrix_that_it_does_not_suit_ends_soon_with_the_reason) {
    culvert_preconditioner made = nullptr;
    EXPECT_FAILS(culvert_solver_preconditioner(stream, of({{2, 1}, {1, 0}}), amg, nullptr, &made),
                 CULVERT_NOT_CONVERGED, "row 1 has zero on its diagonal");
    Triplets waves = uniform_grid({70, 70, 1});
    Triplets noise = scattered(CULVERT_FLOAT64, waves.rows, waves.rows, 6 * waves.rows);
    for (int64_t i = 0; i < waves.rows; ++i) {
        waves.add(i, i, -1.5);
        noise.add(i, i, 0.01);
    }
    for (const Triplets& a : {waves, noise}) {
        culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
        culvert_preconditioner m = precondition(stored, amg);
        EXPECT_LE(get(culvert_preconditioner_complexity, m), 8);
        for (const culvert_iteration method : {CULVERT_ITERATION_GMRES, CULVERT_ITERATION_BICGSTAB}) {
            const Outcome outcome =
                iterate(method, stored, ones(CULVERT_FLOAT64, a.rows), create(CULVERT_FLOAT64, {a.rows}), m);
            EXPECT_FAILS(outcome.status, CULVERT_NOT_CONVERGED, "multigrid may not suit");
            EXPECT_LE(outcome.steps, 1000);
        }
    }
}

TEST_P(Multigrid, bad_options_a_small_budget_and_a_cancelled_watch_are_refused) {
    culvert_sparse a = sparse(CULVERT_FLOAT64, uniform_grid({30, 30, 1}));
    culvert_preconditioner made = nullptr;
    const auto make = [&](culvert_options options, int kind = amg) {
        return culvert_solver_preconditioner(stream, a, kind, options, &made);
    };
    const auto with = [&](culvert_option key, culvert_array array) {
        const Options options{};
        ok(culvert_options_set_array(options, key, array));
        return make(options);
    };
    const auto invalid = CULVERT_INVALID_ARGUMENT;
    EXPECT_FAILS(make(Options{{CULVERT_OPTION_BLOCK_SIZE, 7}}), invalid, "no multiple of the block size");
    EXPECT_FAILS(make(Options{{CULVERT_OPTION_BLOCK_SIZE, 2}}, CULVERT_PRECONDITIONER_IC0), invalid,
                 "only for AMG and block Jacobi");
    EXPECT_FAILS(make(Options{{CULVERT_OPTION_COORDINATES, 2}}), invalid, "must be an array");
    EXPECT_FAILS(with(CULVERT_OPTION_COORDINATES, put(CULVERT_FLOAT64, Dense(900, 2))), invalid, "a row for each node");
    EXPECT_FAILS(with(CULVERT_OPTION_COORDINATES, put(CULVERT_FLOAT64, Dense(450, 2, Numbers(900, NAN)))), invalid,
                 "coordinates has NaN");
    EXPECT_FAILS(with(CULVERT_OPTION_NEAR_NULL_SPACE, put(CULVERT_FLOAT64, Dense(900, 13))), invalid,
                 "1 to 12 columns");
    culvert_array closed = create(CULVERT_FLOAT64, {900});
    const Options stale{};
    ok(culvert_options_set_array(stale, CULVERT_OPTION_NEAR_NULL_SPACE, closed));
    ok(culvert_array_close(closed));
    EXPECT_FAILS(make(stale), CULVERT_INVALID_HANDLE, "near-null space is closed");
    culvert_watch watch = get(culvert_watch_open, context);
    ok(culvert_watch_cancel(watch));
    EXPECT_FAILS(make(nullptr), CULVERT_CANCELLED, "cancelled");
    ok(culvert_watch_close(watch));
    ok(culvert_context_set_memory_budget(context, 100000));
    EXPECT_FAILS(make(nullptr), CULVERT_OVER_BUDGET, "multigrid's set-up");
    EXPECT_EQ(made, nullptr);
}

}  // namespace

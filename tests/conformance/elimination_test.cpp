// Sparse Cholesky, LDLᵀ and LU.
#include <numbers>
#include <thread>

#include "drawn_systems.hpp"

namespace {

class Elimination : public DrawnSystems {
protected:
    static culvert_method method_for(Mirroring mirroring) {
        return mirroring == Mirroring::none ? CULVERT_METHOD_LU : CULVERT_METHOD_LDL;
    }

    // The links of a grid with nothing on the diagonal. Its eigenvalues pair off, and many of its parts are singular.
    Triplets adjacency(int64_t x, int64_t y) {
        Triplets a{x * y, x * y};
        for (const auto& [u, v] : grid(x, y)) add_pair(a, u, v, 1, Mirroring::symmetric);
        const Extents numbers = shuffled(a.rows);
        return permuted(a, numbers, numbers);
    }

    // Flows along the edges of a grid, with a constraint at each vertex from the given one on.
    Triplets saddle(int64_t side, int64_t first_constraint) {
        const Edges edges = grid(side, side);
        const int64_t flows = std::ssize(edges);
        const int64_t n = flows + side * side - first_constraint;
        Triplets a{n, n};
        for (int64_t e = 0; e < flows; ++e) {
            a.add(e, e, 4);
            if (e > 0) add_pair(a, e, e - 1, -1, Mirroring::symmetric);
            for (const auto& [v, sign] : {std::pair{edges[e].first, 1}, {edges[e].second, -1}}) {
                if (v >= first_constraint) add_pair(a, e, flows + v - first_constraint, sign, Mirroring::symmetric);
            }
        }
        const Extents numbers = shuffled(n);
        return permuted(a, numbers, numbers);
    }

    // The sign and the logarithm, by elimination in long double.
    static std::pair<Number, long double> determinant_of(const Triplets& a) {
        Numbers m = a.dense();
        const int64_t n = a.rows;
        std::pair<Number, long double> found{1, 0};
        for (int64_t k = 0; k < n; ++k) {
            int64_t best = k;
            for (int64_t i = k; i < n; ++i) best = std::norm(m[i * n + k]) > std::norm(m[best * n + k]) ? i : best;
            if (best != k) std::swap_ranges(&m[k * n], &m[k * n] + n, &m[best * n]);
            const Number pivot = m[k * n + k];
            found = {found.first * pivot / (best != k ? -std::abs(pivot) : std::abs(pivot)),
                     found.second + std::log(std::abs(pivot))};
            for (int64_t i = k + 1; i < n; ++i) {
                const Number factor = m[i * n + k] / pivot;
                for (int64_t j = k; j < n && factor != Number(0); ++j) m[i * n + j] -= factor * m[k * n + j];
            }
        }
        return found;
    }

    void expect_determinant(std::pair<Number, long double> expected, double tolerance) {
        culvert_scalar sign{};
        const double logarithm = get(culvert_factorization_log_determinant, factors, &sign);
        EXPECT_TRUE(close_to({{sign.real, sign.imaginary}}, {expected.first}, tolerance));
        EXPECT_NEAR(logarithm, static_cast<double>(expected.second), tolerance);
    }
};
ON_EVERY_DEVICE(Elimination);

// Without refinement, which would hide a small fault in the factors.
TEST_P(Elimination, drawn_systems_are_solved_to_rounding_by_the_factors_alone) {
    for (int turn = 0; turn < 72; ++turn) {
        const culvert_type type = field_types.at(turn % 4);
        const auto mirroring = static_cast<Mirroring>(turn % 3);
        const int64_t n = between(1, turn < 36 ? 120 : 1500);
        const int ordering =
            n > 400 ? (turn % 5 == 0 ? CULVERT_ORDERING_DISSECTION : 0) : static_cast<int>(between(0, 5));
        const double off_diagonal = std::array{0.0, 0.2, 1.0}.at(between(0, 2));
        SCOPED_TRACE(testing::Message() << "turn " << turn << ", n " << n << ", off the diagonal " << off_diagonal);
        int64_t negatives = 0;
        Triplets a = regular(type, n, mirroring, off_diagonal, &negatives);
        if (mirroring == Mirroring::none && turn % 2 == 0) a = permuted(a, shuffled(n), shuffled(n));
        ok(attempt(type, a, method_for(mirroring), ordering, 0));
        EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), method_for(mirroring));
        EXPECT_EQ(get(culvert_factorization_ran_on, factors), device);
        EXPECT_LT(backward_error(type, a), 100);
        EXPECT_LT(backward_error(type, a, between(2, 21)), 100);
        EXPECT_LT(backward_error(type, a.adjoint(), between(1, 4), culvert_solver_solve_adjoint), 100);
        if (mirroring != Mirroring::hermitian) continue;
        EXPECT_EQ(inertia(), std::pair(n - negatives, negatives));
    }
}

TEST_P(Elimination, fronts_of_many_tiles_give_the_same_bits_on_every_run) {
    for (int turn = 0; turn < 6; ++turn) {
        const culvert_type type = field_types.at(turn % 4);
        const auto mirroring = static_cast<Mirroring>(turn % 3);
        const int64_t side = between(19, 23);
        Triplets a{side * side * side, side * side * side};
        for (const auto& [u, v] : grid(side, side, side)) add_pair(a, u, v, draw(type), mirroring);
        for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, between(0, 1) == 0 ? 7 : -7);
        if (mirroring == Mirroring::none) a.add(0, 1, 0.5);
        culvert_array b = place(type, {a.rows}, random(type, a.rows));
        std::array<Numbers, 2> runs;
        for (Numbers& x : runs) {
            ok(attempt(type, a, CULVERT_METHOD_AUTO, turn < 3 ? CULVERT_ORDERING_AMD : CULVERT_ORDERING_DISSECTION, 0));
            x = read(get(culvert_solver_solve, stream, factors, b, nullptr));
        }
        EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), method_for(mirroring));
        EXPECT_TRUE(runs[0] == runs[1]) << turn;
        for (const int64_t sides : {1, 3, 11}) EXPECT_LT(backward_error(type, a, sides), 100) << turn;
    }
}

TEST_P(Elimination, matrices_that_are_hard_to_pivot_keep_their_method_and_their_inertia) {
    for (int turn = 0; turn < 8; ++turn) {
        const int64_t side = 2 * between(6, 20);
        const bool is_saddle = turn % 2 == 0;
        const Triplets a = is_saddle ? saddle(side, 1) : adjacency(side, side + 1);
        const int64_t negatives = is_saddle ? side * side - 1 : a.rows / 2;
        const culvert_type type = turn % 4 < 2 ? CULVERT_FLOAT64 : CULVERT_COMPLEX128;
        SCOPED_TRACE(testing::Message() << "turn " << turn << ", side " << side);
        ok(attempt(type, a, CULVERT_METHOD_AUTO, turn < 4 ? CULVERT_ORDERING_AUTO : CULVERT_ORDERING_DISSECTION));
        ASSERT_EQ(property(CULVERT_FACTORIZATION_METHOD), CULVERT_METHOD_LDL);
        EXPECT_EQ(inertia(), std::pair(a.rows - negatives, negatives));
        EXPECT_LT(backward_error(type, a, 2), 4);
        const int64_t analyses = property(CULVERT_FACTORIZATION_ANALYSES);
        ok(culvert_solver_refactor_sparse(stream, sparse(type, a), factors));
        EXPECT_EQ(property(CULVERT_FACTORIZATION_ANALYSES), analyses);

        const Triplets mixed = permuted(a, shuffled(a.rows), shuffled(a.rows));
        ok(attempt(type, turn < 4 ? a : mixed, CULVERT_METHOD_LU));
        EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), CULVERT_METHOD_LU);
        EXPECT_LT(backward_error(type, turn < 4 ? a : mixed), 4);
    }
}

TEST_P(Elimination, the_inertia_counts_the_eigenvalues_below_a_shift) {
    for (int turn = 0; turn < 6; ++turn) {
        const int64_t side = between(10, 60);
        const long double shift = 4 + 3.9L * draw(CULVERT_FLOAT64).real();
        Triplets a = Triplets::laplacian(side);
        int64_t below = 0;
        std::pair<Number, long double> determinant{1, 0};
        for (int64_t v = 0; v < a.rows; ++v) {
            a.add(v, v, -static_cast<double>(shift));
            const auto wave = [&](int64_t k) {
                return 2 * std::cos(std::numbers::pi_v<long double> * (k + 1) / (side + 1));
            };
            const long double value = 4 - wave(v % side) - wave(v / side) - static_cast<double>(shift);
            below += value < 0 ? 1 : 0;
            determinant = {value < 0 ? -determinant.first : determinant.first,
                           determinant.second + std::log(std::abs(value))};
        }
        ok(attempt(CULVERT_FLOAT64, a, CULVERT_METHOD_AUTO));
        EXPECT_EQ(inertia(), std::pair(a.rows - below, below));
        expect_determinant(determinant, 1e-7);
        EXPECT_LT(backward_error(CULVERT_FLOAT64, a), 4);
    }
}

TEST_P(Elimination, every_method_gives_the_determinant_and_solves_with_the_transposes) {
    for (int turn = 0; turn < 32; ++turn) {
        const culvert_type type = field_types.at(turn % 4);
        const culvert_method method = 1 + turn / 4 % 4;
        const int64_t n = between(1, 90);
        const Mirroring mirroring = method == CULVERT_METHOD_LDL        ? static_cast<Mirroring>(between(1, 2))
                                    : method == CULVERT_METHOD_CHOLESKY ? Mirroring::hermitian
                                                                        : Mirroring::none;
        Triplets a = regular(type, n, mirroring, 0.5);
        if (mirroring == Mirroring::none) a = permuted(a, shuffled(n), shuffled(n));
        for (int64_t i = 0; i < n && method == CULVERT_METHOD_CHOLESKY; ++i) a.add(i, i, 8 * n + 16);
        SCOPED_TRACE(testing::Message() << "turn " << turn << ", n " << n);
        ok(turn < 16 ? attempt(type, a, method)
                     : culvert_solver_factor_dense(stream, place(type, {n, n}, a.dense()), method, nullptr, &factors));
        expect_determinant(determinant_of(a), 2000 * epsilon(type));
        Triplets transposed = a;
        std::swap(transposed.row_indices, transposed.column_indices);
        EXPECT_LT(backward_error(type, transposed, 2, culvert_solver_solve_transposed), 10);
        EXPECT_LT(backward_error(type, a.adjoint(), 1, culvert_solver_solve_adjoint), 10);
        EXPECT_LT(backward_error(type, a), 10);
    }
}

// The pivots that suited a heavy diagonal grow a millionfold without it, which two steps of refinement make up for.
TEST_P(Elimination, poor_pivots_spoil_neither_the_determinant_nor_a_solve_with_one_step) {
    for (int turn = 0; turn < 6; ++turn) {
        const int64_t side = 2 * between(5, 9);
        Triplets links{side * side, side * side};
        for (const auto& [u, v] : grid(side, side)) add_pair(links, u, v, draw(CULVERT_FLOAT64), Mirroring::symmetric);
        Triplets heavy = links;
        Triplets light = links;
        for (int64_t i = 0; i < links.rows; ++i) {
            heavy.add(i, i, i % 3 == 0 ? -8 : 8);
            light.add(i, i, draw(CULVERT_FLOAT64) * std::ldexp(1.0L, -16 - 2 * turn));
        }
        ok(attempt(CULVERT_FLOAT64, heavy, CULVERT_METHOD_AUTO, 0, turn % 2 == 0 ? 1 : 4));
        ok(culvert_solver_refactor_sparse(stream, sparse(CULVERT_FLOAT64, light), factors));
        expect_determinant(determinant_of(light), 1e-9);
        EXPECT_LT(backward_error(CULVERT_FLOAT64, light), 32);
        EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), CULVERT_METHOD_LDL);
    }
}

TEST_P(Elimination, what_factors_cannot_tell_is_refused) {
    int64_t count = 0;
    culvert_scalar sign{};
    double logarithm = 0;
    const Triplets lopsided = Triplets::from_rows({{4, 1}, {0, 4}});
    EXPECT_FAILS(attempt(CULVERT_FLOAT64, lopsided, CULVERT_METHOD_LDL), CULVERT_INVALID_ARGUMENT,
                 "not symmetric: the entries at (0, 1)");
    ok(attempt(CULVERT_FLOAT64, lopsided, CULVERT_METHOD_AUTO));
    EXPECT_FAILS(culvert_factorization_inertia(factors, &count, &count), CULVERT_INVALID_ARGUMENT, "not symmetric");
    ok(attempt(CULVERT_COMPLEX128, {2, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, {4, {0, 1}, {0, 1}, 4}}, CULVERT_METHOD_AUTO));
    EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), CULVERT_METHOD_LDL);
    EXPECT_FAILS(culvert_factorization_inertia(factors, &count, &count), CULVERT_INVALID_ARGUMENT, "complex symmetric");

    ok(attempt(CULVERT_FLOAT64, Triplets::from_rows({{1}, {2}}), CULVERT_METHOD_AUTO));
    EXPECT_FAILS(culvert_factorization_log_determinant(factors, &sign, &logarithm), CULVERT_INVALID_ARGUMENT, "square");
    EXPECT_TRUE(
        close_to(read(get(culvert_solver_solve_transposed, stream, factors, place(CULVERT_FLOAT64, {1}, {5}), nullptr)),
                 {1, 2}, 1e-15));
    ok(attempt(CULVERT_FLOAT64, {0, 0}, CULVERT_METHOD_LDL));
    expect_determinant({1, 0}, 0);
}

TEST_P(Elimination, entries_over_thirty_orders_of_magnitude_are_solved_in_their_own_units) {
    for (int turn = 0; turn < 24; ++turn) {
        const culvert_type type = turn % 2 == 0 ? CULVERT_FLOAT64 : CULVERT_COMPLEX128;
        const auto mirroring = static_cast<Mirroring>(turn % 3);
        Triplets a = regular(type, between(20, 600), mirroring, 0.25 * static_cast<double>(between(0, 4)));
        const Numbers x = random(type, a.rows);
        Numbers b = a.times(x);
        std::vector<long double> units(2 * a.rows);
        for (long double& unit : units) unit = std::ldexp(1.0L, static_cast<int>(between(-50, 50)));
        const long double* columns = units.data() + (mirroring == Mirroring::none ? a.rows : 0);
        for (size_t e = 0; e < a.values.size(); ++e)
            a.values[e] *= units[a.row_indices[e]] * columns[a.column_indices[e]];
        for (int64_t i = 0; i < a.rows; ++i) b[i] *= units[i];
        SCOPED_TRACE(testing::Message() << "turn " << turn << ", n " << a.rows);
        ok(attempt(type, a, CULVERT_METHOD_AUTO));
        for (int round = 0; round < 2; ++round) {
            EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), method_for(mirroring));
            Numbers found = read(get(culvert_solver_solve, stream, factors, place(type, {a.rows}, b), nullptr));
            for (int64_t j = 0; j < a.rows; ++j) found[j] *= columns[j];
            EXPECT_TRUE(close_to(found, x, 1e-13));
            ok(culvert_solver_refactor_sparse(stream, sparse(type, a), factors));
        }
    }
}

TEST_P(Elimination, singular_saddle_points_and_dependent_rows_are_refused) {
    for (int turn = 0; turn < 16; ++turn) {
        const culvert_type type = field_types.at(turn % 4);
        const int64_t side = between(3, 16);
        const culvert_method method = turn % 8 < 4 ? CULVERT_METHOD_AUTO : CULVERT_METHOD_LU;
        EXPECT_FAILS(attempt(type, turn < 8 ? saddle(side, 0) : adjacency(side, side), method), CULVERT_SINGULAR,
                     "singular")
            << turn;

        Triplets a = regular(type, 30 * side, Mirroring::none, 0.3);
        const int64_t lost = between(2, a.rows - 1);
        for (size_t e = a.values.size(); e-- > 0;) {
            a.values[e] = a.row_indices[e] == lost ? 0 : std::round(8 * a.values[e].real());
            if (a.row_indices[e] < 2) a.add(lost, a.column_indices[e], a.values[e]);
        }
        EXPECT_FAILS(attempt(type, a, CULVERT_METHOD_AUTO), CULVERT_SINGULAR, "singular") << turn;
    }
}

// Each matrix has its heavy entries elsewhere in one pattern, and explicit zeros where the others have theirs.
TEST_P(Elimination, new_values_may_spoil_the_pivots_or_change_the_method_and_a_failure_changes_nothing) {
    const culvert_type type = CULVERT_FLOAT64;
    constexpr int64_t n = 400;
    std::vector<std::pair<Triplets, culvert_method>> steps;
    for (int turn = 0; turn < 9; ++turn) {
        const Mirroring mirroring = turn % 4 < 2 ? Mirroring::hermitian : Mirroring::none;
        steps.emplace_back(regular(type, n, mirroring, turn % 3 == 0 ? 0 : 1), method_for(mirroring));
    }
    steps.insert(steps.begin() + 1, 2, {Triplets::laplacian(20), CULVERT_METHOD_CHOLESKY});
    const auto on_whole_pattern = [&](Triplets a) {
        for (const auto& [other, method] : steps) {
            for (size_t e = 0; e < other.values.size(); ++e) a.add(other.row_indices[e], other.column_indices[e], 0);
        }
        return a;
    };
    culvert_sparse singular = sparse(type, on_whole_pattern(Triplets::laplacian(20, true)));
    ok(attempt(type, on_whole_pattern(steps.back().first), CULVERT_METHOD_AUTO));
    for (const auto& [a, method] : steps) {
        ok(culvert_solver_refactor_sparse(stream, sparse(type, on_whole_pattern(a)), factors));
        const int64_t analyses = property(CULVERT_FACTORIZATION_ANALYSES);
        EXPECT_FAILS(culvert_solver_refactor_sparse(stream, singular, factors), CULVERT_SINGULAR, "singular");
        EXPECT_EQ(property(CULVERT_FACTORIZATION_ANALYSES), analyses);
        EXPECT_EQ(property(CULVERT_FACTORIZATION_METHOD), method);
        EXPECT_LT(backward_error(type, a), 4);
        EXPECT_LT(backward_error(type, a.adjoint(), 1, culvert_solver_solve_adjoint), 4);
    }
}

TEST_P(Elimination, lu_stays_within_the_budget_that_admits_it) {
    Triplets a{27000, 27000};
    for (const auto& [u, v] : grid(30, 30, 30)) {
        a.add(u, v, -1.5);
        a.add(v, u, -0.5);
    }
    for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, 6);
    ok(culvert_context_set_memory_budget(context, 64 << 20));
    EXPECT_FAILS(attempt(CULVERT_FLOAT64, a, CULVERT_METHOD_AUTO), CULVERT_OVER_BUDGET, "the LU factors");
    ok(culvert_context_set_memory_budget(context, 128 << 20));
    ok(attempt(CULVERT_FLOAT64, a, CULVERT_METHOD_AUTO));
    EXPECT_LT(8 * property(CULVERT_FACTORIZATION_ENTRIES), 128 << 20);
    EXPECT_LT(backward_error(CULVERT_FLOAT64, a), 4);
}

TEST_P(Elimination, the_budget_counts_the_lists_that_outweigh_small_factors) {
    Triplets a{200000, 200000};
    for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, 2);
    for (const culvert_method method : {CULVERT_METHOD_CHOLESKY, CULVERT_METHOD_LDL, CULVERT_METHOD_LU}) {
        ok(culvert_context_set_memory_budget(context, 64 << 20));
        EXPECT_FAILS(attempt(CULVERT_FLOAT64, a, method), CULVERT_OVER_BUDGET, "factors");
        ok(culvert_context_set_memory_budget(context, 160 << 20));
        ok(attempt(CULVERT_FLOAT64, a, method));
    }
}

TEST_P(Elimination, a_watch_follows_each_stage_and_stops_it_with_the_old_factors_kept) {
    const Triplets a = adjacency(100, 101);
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    ok(attempt(CULVERT_FLOAT64, a, CULVERT_METHOD_AUTO));
    culvert_stream inner = get(culvert_context_stream, get(culvert_context_open_scope, stream));
    const Options dissected{{CULVERT_OPTION_ORDERING, CULVERT_ORDERING_DISSECTION}};
    for (const culvert_stage wanted : {CULVERT_STAGE_ORDERING, CULVERT_STAGE_PIVOTING, CULVERT_STAGE_FACTORING}) {
        culvert_watch watch = get(culvert_watch_open, context);
        culvert_stage stage = CULVERT_STAGE_IDLE;
        {
            const std::jthread watcher([&](const std::stop_token& over) {
                while (stage != wanted && !over.stop_requested()) {
                    const double fraction = get(culvert_watch_read, watch, &stage);
                    EXPECT_TRUE(fraction >= 0 && fraction <= 1);
                }
                ok(culvert_watch_cancel(watch));
            });
            culvert_status status = CULVERT_OK;
            for (int tries = 0; tries < 200 && status == CULVERT_OK; ++tries) {
                culvert_factorization other = nullptr;
                status = wanted == CULVERT_STAGE_FACTORING
                             ? culvert_solver_refactor_sparse(inner, stored, factors)
                             : culvert_solver_factor_sparse(inner, stored, 0, dissected, &other);
                culvert_discard(other);
            }
            EXPECT_FAILS(status, CULVERT_CANCELLED, "cancelled") << wanted;
        }
        EXPECT_EQ(get(culvert_watch_read, watch, &stage), 0);
        EXPECT_EQ(stage, CULVERT_STAGE_IDLE);
        EXPECT_FAILS(culvert_solver_refactor_sparse(stream, stored, factors), CULVERT_CANCELLED, "cancelled");
        EXPECT_LT(backward_error(CULVERT_FLOAT64, a), 4);

        culvert_context apart = get(culvert_context_open, device);
        ok(culvert_solver_refactor_sparse(get(culvert_context_stream, apart), stored, factors));
        ok(culvert_context_close(apart));
        ok(culvert_watch_close(watch));
        ok(culvert_solver_refactor_sparse(stream, stored, factors));
    }
}

}  // namespace

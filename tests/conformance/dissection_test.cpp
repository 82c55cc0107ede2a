#include <numeric>

#include "harness.hpp"

namespace {

using Edges = std::vector<std::pair<int64_t, int64_t>>;

class Dissection : public OnDevice {
protected:
    int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(generator() % (high - low + 1)); }

    static Edges mesh(int64_t x, int64_t y, int64_t z, bool has_diagonals) {
        Edges edges;
        for (int64_t v = 0; v < x * y * z; ++v) {
            const bool goes_right = v % x + 1 < x;
            const bool goes_down = v / x % y + 1 < y;
            if (goes_right) edges.emplace_back(v, v + 1);
            if (goes_down) edges.emplace_back(v, v + x);
            if (goes_right && goes_down && has_diagonals) edges.emplace_back(v, v + x + 1);
            if (v + x * y < x * y * z) edges.emplace_back(v, v + x * y);
        }
        return edges;
    }

    // A positive definite matrix with several unknowns at each vertex, which are numbered in order or at random.
    Triplets matrix_of(const Edges& edges, int64_t vertices, int64_t unknowns, bool is_shuffled) {
        Extents numbers(vertices * unknowns);
        std::iota(numbers.begin(), numbers.end(), 0);
        if (is_shuffled) std::ranges::shuffle(numbers, generator);
        Triplets a{std::ssize(numbers), std::ssize(numbers)};
        std::vector<double> diagonal(a.rows, 1);
        const auto join = [&](int64_t u, int64_t v) {
            for (int64_t pair = 0; pair < unknowns * unknowns; ++pair) {
                const int64_t i = numbers[u * unknowns + pair / unknowns];
                const int64_t j = numbers[v * unknowns + pair % unknowns];
                if (i == j) continue;
                for (const auto& [row, column] : {std::pair{i, j}, {j, i}}) {
                    a.add(row, column, -1);
                    diagonal[row] += 2;
                }
            }
        };
        for (int64_t v = 0; v < vertices; ++v) join(v, v);
        for (const auto& [u, v] : edges) join(u, v);
        for (int64_t i = 0; i < a.rows; ++i) a.add(i, i, diagonal[i]);
        return a;
    }

    void factor(culvert_sparse a, int ordering) {
        const Options options{{CULVERT_OPTION_ORDERING, ordering}, {CULVERT_OPTION_REFINEMENT_STEPS, 0}};
        ok(culvert_solver_factor_sparse(stream, a, CULVERT_METHOD_CHOLESKY, options, &factors));
    }

    int64_t property(culvert_factorization_key key) { return get(culvert_factorization_integer, factors, key); }

    void expect_solves(const Triplets& a) {
        const Numbers x = random(CULVERT_FLOAT64, a.rows);
        culvert_array b = place(CULVERT_FLOAT64, {a.rows}, a.times(x));
        EXPECT_TRUE(close_to(read(get(culvert_solver_solve, stream, factors, b, nullptr)), x, 1e-12));
    }

    // The factors' entries, as a share of those in another ordering.
    double compare(const Triplets& a, int other) {
        culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
        factor(stored, other);
        const auto theirs = static_cast<double>(property(CULVERT_FACTORIZATION_ENTRIES));
        factor(stored, CULVERT_ORDERING_DISSECTION);
        expect_solves(a);
        const int64_t own = property(CULVERT_FACTORIZATION_ENTRIES);
        factor(stored, CULVERT_ORDERING_DISSECTION);
        EXPECT_EQ(property(CULVERT_FACTORIZATION_ENTRIES), own) << "the order changed between two runs";
        return static_cast<double>(own) / theirs;
    }

    culvert_factorization factors = nullptr;
};
ON_EVERY_DEVICE(Dissection);

TEST_P(Dissection, meshes_fill_about_as_little_as_by_metis) {
    for (int turn = 0; turn < 4; ++turn) {
        const bool is_flat = turn % 2 == 0;
        const int64_t unknowns = turn < 2 ? 1 : between(2, 3);
        const int64_t side = (is_flat ? between(135, 170) : between(15, 20)) / (is_flat ? unknowns : 1);
        const Extents shape{side, side + between(0, 9), is_flat ? 1 : side / unknowns};
        const int64_t vertices = shape[0] * shape[1] * shape[2];
        Edges edges = mesh(shape[0], shape[1], shape[2], generator() % 2 == 0);
        // A thread hangs from the mesh, and a few vertices lie apart.
        for (int64_t v = vertices; v < vertices + 40; ++v) edges.emplace_back(v - 1, v);
        const Triplets a = matrix_of(edges, vertices + 60, unknowns, generator() % 2 == 0);
        EXPECT_LT(compare(a, CULVERT_ORDERING_METIS), 1.2) << testing::PrintToString(shape) << " " << unknowns;
    }
}

TEST_P(Dissection, graphs_of_loose_pieces_trees_hubs_and_cliques_are_ordered_well) {
    for (int turn = 0; turn < 12; ++turn) {
        Edges edges;
        int64_t vertices = 0;
        for (int64_t pieces = between(1, 4); pieces > 0; --pieces) {
            const int64_t kind = between(0, 4);
            const int64_t size = kind == 4 ? between(170, 220) : between(1, 2000);
            for (int64_t v = 1; v < size; ++v) {
                const auto join = [&](int64_t u) { edges.emplace_back(vertices + u, vertices + v); };
                if (kind == 1) join(v - 1);
                if (kind == 2) join(between(0, v - 1));
                if (kind == 3) join(between(0, std::min<int64_t>(v - 1, 4)));
                for (int64_t u = 0; u < v && kind == 4; ++u) {
                    if (generator() % 16 != 0) join(u);
                }
            }
            vertices += size;
        }
        const Triplets a = matrix_of(edges, vertices, 1, generator() % 2 == 0);
        EXPECT_LT(compare(a, CULVERT_ORDERING_AMD), 2.5) << turn;
    }
}

TEST_P(Dissection, the_automatic_ordering_takes_it_where_amd_would_pass_the_budget) {
    const Triplets a = matrix_of(mesh(24, 24, 24, false), int64_t{24} * 24 * 24, 1, false);
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    ok(culvert_context_set_memory_budget(context, 29 << 20));
    const Options by_amd{{CULVERT_OPTION_ORDERING, CULVERT_ORDERING_AMD}};
    EXPECT_FAILS(culvert_solver_factor_sparse(stream, stored, CULVERT_METHOD_CHOLESKY, by_amd, &factors),
                 CULVERT_OVER_BUDGET, "budget");
    factor(stored, CULVERT_ORDERING_AUTO);
    EXPECT_EQ(property(CULVERT_FACTORIZATION_ORDERING), CULVERT_ORDERING_DISSECTION);
    expect_solves(a);
}

TEST_P(Dissection, only_the_automatic_ordering_moves_to_it_after_many_refactorings) {
    const Triplets a = matrix_of(mesh(14, 14, 14, false), int64_t{14} * 14 * 14, 1, false);
    culvert_sparse stored = sparse(CULVERT_FLOAT64, a);
    factor(stored, CULVERT_ORDERING_AUTO);
    ASSERT_EQ(property(CULVERT_FACTORIZATION_ORDERING), CULVERT_ORDERING_AMD);
    const int64_t entries = property(CULVERT_FACTORIZATION_ENTRIES);
    int turns = 0;
    for (; turns < 5000 && property(CULVERT_FACTORIZATION_ANALYSES) == 1; ++turns)
        ok(culvert_solver_refactor_sparse(stream, stored, factors));
    ok(culvert_solver_refactor_sparse(stream, stored, factors));
    EXPECT_EQ(property(CULVERT_FACTORIZATION_ORDERING), CULVERT_ORDERING_DISSECTION);
    EXPECT_EQ(property(CULVERT_FACTORIZATION_ANALYSES), 2);
    EXPECT_LT(property(CULVERT_FACTORIZATION_ENTRIES), entries);
    expect_solves(a);

    factor(stored, CULVERT_ORDERING_AMD);
    for (; turns >= 0; --turns) ok(culvert_solver_refactor_sparse(stream, stored, factors));
    EXPECT_EQ(property(CULVERT_FACTORIZATION_ANALYSES), 1);
}

}  // namespace

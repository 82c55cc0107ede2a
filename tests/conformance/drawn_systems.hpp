// Sparse systems that are drawn from a seed, and the measure of their answers.
#pragma once

#include <numeric>

#include "harness.hpp"

enum class Mirroring : uint8_t { none, symmetric, hermitian };

class DrawnSystems : public OnDevice {
protected:
    using Edges = std::vector<std::pair<int64_t, int64_t>>;

    int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(generator() % (high - low + 1)); }
    Number draw(culvert_type type) { return random(type, 1)[0]; }

    Extents shuffled(int64_t count) {
        Extents numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        std::ranges::shuffle(numbers, generator);
        return numbers;
    }

    static Edges grid(int64_t x, int64_t y, int64_t z = 1) {
        Edges edges;
        for (int64_t v = 0; v < x * y * z; ++v) {
            if (v % x + 1 < x) edges.emplace_back(v, v + 1);
            if (v / x % y + 1 < y) edges.emplace_back(v, v + x);
            if (v + x * y < x * y * z) edges.emplace_back(v, v + x * y);
        }
        return edges;
    }

    /// A mesh in two or three dimensions, a random graph that fills in, a band, or a forest with a few hubs.
    Edges any_graph(int64_t n) {
        const int64_t kind = between(0, 4);
        const auto side = static_cast<int64_t>(std::pow(n, kind == 0 ? 0.5 : 1.0 / 3));
        Edges edges = kind == 0 ? grid(side, n / side) : kind == 1 ? grid(side, side, n / side / side) : Edges();
        for (int64_t v = 1; v < n && kind > 1; ++v) {
            edges.emplace_back(between(kind == 3 ? std::max<int64_t>(v - 40, 0) : 0, v - 1), v);
            if (kind == 2 || v % 2 == 0)
                edges.emplace_back(between(0, kind == 4 ? std::min<int64_t>(v - 1, 2) : v - 1), v);
        }
        return edges;
    }

    static void add_pair(Triplets& a, int64_t i, int64_t j, Number value, Mirroring mirroring) {
        a.add(i, j, value);
        if (i != j) a.add(j, i, mirroring == Mirroring::hermitian ? std::conj(value) : value);
    }

    static Triplets permuted(Triplets a, const Extents& rows, const Extents& columns) {
        for (int64_t& i : a.row_indices) i = rows[i];
        for (int64_t& j : a.column_indices) j = columns[j];
        return a;
    }

    /// Well conditioned: each row has one entry that outweighs its others. Those lie on the diagonal with either sign,
    /// or for a share of the rows off it, with nothing there. `negatives` counts a Hermitian one's eigenvalues.
    Triplets regular(culvert_type type, int64_t n, Mirroring mirroring, double off_diagonal,
                     int64_t* negatives = nullptr) {
        Triplets a{n, n};
        for (const auto& [u, v] : any_graph(n)) {
            if (mirroring != Mirroring::none) add_pair(a, u, v, draw(type), mirroring);
            if (mirroring == Mirroring::none) a.add(u, v, draw(type));
            if (mirroring == Mirroring::none && between(0, 3) > 0) a.add(v, u, draw(type));
        }
        std::vector<long double> weights(n, 1);
        for (size_t e = 0; e < a.values.size(); ++e) {
            for (const int64_t line : {a.row_indices[e], a.column_indices[e]}) weights[line] += 1;
        }
        const Extents order = shuffled(n);
        int64_t count = 0;
        for (int64_t k = 0; k < n; ++k) {
            const int64_t i = order[k];
            const bool is_paired = k + 1 < n && static_cast<double>(k) < off_diagonal * static_cast<double>(n);
            const int64_t j = is_paired ? order[++k] : i;
            const long double heavy = std::max(weights[i], weights[j]) * (between(0, 1) == 0 ? -1 : 1);
            add_pair(a, i, j, heavy, mirroring);
            count += is_paired || heavy < 0 ? 1 : 0;
        }
        if (negatives != nullptr) *negatives = count;
        return a;
    }

    culvert_status attempt(culvert_type type, const Triplets& a, culvert_method method, int ordering = 0,
                           int steps = 4) {
        const Options options{{CULVERT_OPTION_ORDERING, ordering}, {CULVERT_OPTION_REFINEMENT_STEPS, steps}};
        return culvert_solver_factor_sparse(stream, sparse(type, a), method, options, &factors);
    }

    int64_t property(culvert_factorization_key key) { return get(culvert_factorization_integer, factors, key); }

    std::pair<int64_t, int64_t> inertia() {
        int64_t positive = 0;
        const int64_t negative = get(culvert_factorization_inertia, factors, &positive);
        return {positive, negative};
    }

    /// In epsilons: the largest residual of a solve, against the largest terms of any row.
    template <class Solve = decltype(&culvert_solver_solve)>
    double backward_error(culvert_type type, const Triplets& a, int64_t sides = 1, Solve solve = culvert_solver_solve) {
        const Numbers b = random(type, a.rows * sides);
        culvert_array given = place(type, {a.rows, sides}, b, placements[generator() % placements.size()]);
        Numbers x = read(get(solve, stream, factors, given, nullptr));
        const Numbers product = a.times(x, sides);
        Triplets sizes = a;
        for (Numbers* numbers : {&sizes.values, &x})
            std::ranges::transform(*numbers, numbers->begin(), [](Number v) { return std::abs(v); });
        const Numbers terms = sizes.times(x, sides);
        long double residual = 0;
        long double largest = 0;
        for (size_t i = 0; i < b.size(); ++i) {
            residual = std::abs(product[i] - b[i]) <= residual ? residual : std::abs(product[i] - b[i]);
            largest = std::max(largest, terms[i].real() + std::abs(b[i]));
        }
        return std::isfinite(length(x)) ? static_cast<double>(residual / largest) / epsilon(type) : INFINITY;
    }

    culvert_factorization factors = nullptr;
};

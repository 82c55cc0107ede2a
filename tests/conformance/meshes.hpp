// The matrices of grids and graphs.
#pragma once

#include <numbers>

#include "harness.hpp"

/// Joins two nodes by a conductance.
inline void add_link(Triplets& a, int64_t i, int64_t j, long double weight) {
    a.add(i, i, weight);
    a.add(j, j, weight);
    a.add(i, j, -weight);
    a.add(j, i, -weight);
}

/// Diffusion on a box with three sides, some of which may be 1. weight(cell, axis) is that of the face after a cell.
template <class F>
Triplets diffusion(const Extents& sides, F weight, bool is_held = true) {
    const int64_t cells = sides[0] * sides[1] * sides[2];
    Triplets a{cells, cells};
    for (int64_t axis = 0, step = 1; axis < 3; step *= sides[axis++]) {
        for (int64_t i = 0; i < cells && sides[axis] > 1; ++i) {
            const int64_t place = i / step % sides[axis];
            if (place + 1 < sides[axis]) add_link(a, i, i + step, weight(i, axis));
            if (is_held && (place == 0 || place + 1 == sides[axis])) a.add(i, i, weight(i, axis));
        }
    }
    return a;
}

inline Triplets uniform_grid(const Extents& sides, bool is_held = true) {
    return diffusion(sides, [](int64_t /*cell*/, int64_t /*axis*/) { return 1.0L; }, is_held);
}

/// Its eigenvalues, in rising order.
inline std::vector<long double> grid_values(const Extents& sides, bool is_held = true) {
    std::vector<long double> values{0};
    for (const int64_t side : sides) {
        std::vector<long double> sums;
        for (int64_t k = 0; k < side; ++k) {
            const long double angle =
                std::numbers::pi_v<long double> * (k + int64_t{is_held}) / (side + int64_t{is_held});
            for (const long double value : values) sums.push_back(value + (side > 1 ? 2 - 2 * std::cos(angle) : 0));
        }
        values = sums;
    }
    std::ranges::sort(values);
    return values;
}

/// Springs that join each node of a grid to all the nodes around it, with the first face held.
struct Truss {
    explicit Truss(const Extents& sides) : axes(sides[2] > 1 ? 3 : 2) {
        const int64_t nodes = sides[0] * sides[1] * sides[2];
        a.rows = a.columns = axes * nodes;
        for (int64_t i = 0; i < nodes; ++i) {
            const std::array place{i % sides[0], i / sides[0] % sides[1], i / sides[0] / sides[1]};
            for (int64_t k = 0; k < axes; ++k) coordinates.emplace_back(1000 + place[k]);
            for (int64_t k = 0; k < axes && place[0] == 0; ++k) a.add(axes * i + k, axes * i + k, 1);
            for (int64_t way = 14; way < 27; ++way) {
                const std::array step{way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
                const auto is_inside = [&](int k) { return place[k] + step[k] >= 0 && place[k] + step[k] < sides[k]; };
                if (is_inside(0) && is_inside(1) && is_inside(2))
                    add_spring(i, i + step[0] + sides[0] * (step[1] + sides[1] * step[2]), step);
            }
        }
    }

    void add_spring(int64_t i, int64_t j, const std::array<int64_t, 3>& step) {
        for (int64_t e = 0; e < 4 * axes * axes; ++e) {
            const int64_t p = e / 4 % axes;
            const int64_t q = e / 4 / axes;
            const bool from = e % 2 == 0;
            const bool to = e / 2 % 2 == 0;
            if (step[p] * step[q] != 0)
                a.add(axes * (from ? i : j) + p, axes * (to ? i : j) + q, (from == to ? 1 : -1) * step[p] * step[q]);
        }
    }

    int64_t axes;
    Triplets a;
    Numbers coordinates;
};

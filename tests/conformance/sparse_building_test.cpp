#include "drawn_systems.hpp"

namespace {

class SparseBuilding : public DrawnSystems {
protected:
    // Some are empty, and some have a full row.
    Triplets any(culvert_type type, int64_t rows, int64_t columns) {
        Triplets a{rows, columns};
        for (int64_t e = between(0, rows * columns / 3); e > 0; --e)
            a.add(between(0, rows - 1), between(0, columns - 1), draw(type));
        for (int64_t j = 0; j < columns && rows % 2 == 1; ++j) a.add(rows / 2, j, draw(type));
        return a;
    }

    template <class F>
    void expect_matrix(culvert_type type, culvert_sparse made, int64_t rows, int64_t columns, F element) {
        Numbers expected;
        for (int64_t e = 0; e < rows * columns; ++e) expected.push_back(element(e / columns, e % columns));
        culvert_array dense = get(culvert_sparse_to_dense, stream, made);
        ASSERT_EQ(shape_of(dense), (Extents{rows, columns}));
        EXPECT_TRUE(close_to(read(dense), expected, 4 * epsilon(type)));
        culvert_array offsets = nullptr;
        culvert_array indices = nullptr;
        get(culvert_sparse_to_csr, stream, made, &offsets, &indices);
        const Numbers starts = read(offsets);
        const Numbers places = read(indices);
        for (size_t e = 1; e < places.size(); ++e)
            EXPECT_TRUE(places[e - 1].real() < places[e].real() || std::ranges::count(starts, Number(e)) > 0) << e;
    }

    Placement anywhere() { return placements[generator() % placements.size()]; }

    culvert_sparse made = nullptr;
};
ON_EVERY_DEVICE(SparseBuilding);

TEST_P(SparseBuilding, drawn_matrices_agree_with_their_dense_forms) {
    for (int turn = 0; turn < 32; ++turn) {
        SCOPED_TRACE(turn);
        const culvert_type type = field_types.at(turn % 4);
        const int64_t m = between(turn < 8 ? 0 : 1, turn < 8 ? 2 : 24);
        const int64_t n = between(turn < 8 ? 0 : 1, turn < 8 ? 2 : 24);
        const std::array parts{any(type, m, n), any(type, between(1, 7), between(1, 7))};
        const int64_t p = parts[1].rows;
        const int64_t q = parts[1].columns;
        const std::array stored{sparse(type, parts[0]), sparse(type, parts[1])};
        const auto a = [n, all = parts[0].dense()](int64_t i, int64_t j) { return all[i * n + j]; };
        const auto b = [q, all = parts[1].dense()](int64_t i, int64_t j) { return all[i * q + j]; };

        expect_matrix(type, get(culvert_sparse_kron, stream, stored[0], stored[1]), m * p, n * q,
                      [&](int64_t i, int64_t j) { return a(i / p, j / q) * b(i % p, j % q); });

        const std::array<culvert_sparse, 6> blocks{stored[0], nullptr, stored[0], nullptr, stored[1], nullptr};
        expect_matrix(type, get(culvert_sparse_from_blocks, stream, blocks.data(), 6, 3), m + p, 2 * n + q,
                      [&](int64_t i, int64_t j) {
                          const bool is_middle = j >= n && j < n + q;
                          return is_middle != (i >= m) ? 0 : is_middle ? b(i - m, j - n) : a(i, j < n ? j : j - n - q);
                      });

        const Extents from{between(0, m), between(0, n)};
        const Extents to{between(from[0], m), between(from[1], n)};
        expect_matrix(type, get(culvert_sparse_slice, stream, stored[0], from[0], to[0], from[1], to[1]),
                      to[0] - from[0], to[1] - from[1],
                      [&](int64_t i, int64_t j) { return a(from[0] + i, from[1] + j); });

        Numbers rows(m > 0 ? between(0, 2 * m) : 0);
        for (Number& row : rows) row = between(-m, m - 1);
        Numbers mask(n);
        Extents kept;
        for (int64_t j = 0; j < n; ++j) {
            mask[j] = turn % 3 == 0 ? 1 : between(0, 1);
            if (mask[j] == Number(1)) kept.push_back(j);
        }
        culvert_array picked =
            place(turn % 2 == 0 ? CULVERT_INT16 : CULVERT_INT64, {std::ssize(rows)}, rows, Placement::reversed);
        expect_matrix(
            type,
            get(culvert_sparse_submatrix, stream, stored[0], picked,
                turn % 3 == 0 ? nullptr
                              : get(culvert_array_reinterpret, place(CULVERT_UINT8, {n}, mask), CULVERT_BOOL)),
            std::ssize(rows), std::ssize(kept),
            [&](int64_t i, int64_t j) { return a((static_cast<int64_t>(rows[i].real()) + m) % m, kept[j]); });

        const Numbers left = turn % 3 == 1 ? Numbers(m, 1) : random(type, m);
        const Numbers right = random(real_type(type), n);
        expect_matrix(
            type,
            get(culvert_sparse_scale, stream, stored[0], turn % 3 == 1 ? nullptr : place(type, {m}, left, anywhere()),
                place(real_type(type), {n}, right, Placement::strided)),
            m, n, [&](int64_t i, int64_t j) { return left[i] * a(i, j) * right[j]; });

        expect_matrix(type, get(culvert_sparse_from_diagonal, stream, place(type, {m}, left, anywhere())), m, m,
                      [&](int64_t i, int64_t j) { return i == j ? left[i] : 0; });

        Extents offsets = shuffled(m + n + 1);
        offsets.resize(between(1, m + n + 1));
        std::map<int64_t, Numbers> lines;
        std::vector<culvert_array> diagonals;
        for (int64_t& offset : offsets) {
            offset -= m;
            const int64_t length = between(0, 2) == 0 ? 1 : std::min({m, n, m + offset, n - offset});
            diagonals.push_back(place(type, {length}, lines[offset] = random(type, length), anywhere()));
        }
        ok(culvert_sparse_from_diagonals(stream, m, n, diagonals.data(), diagonals.size(), offsets.data(),
                                         offsets.size(), &made));
        expect_matrix(type, made, m, n, [&](int64_t i, int64_t j) {
            return lines.contains(j - i) ? lines[j - i][std::min(i, j) % lines[j - i].size()] : 0;
        });
    }
}

TEST_P(SparseBuilding, parts_that_do_not_fit_are_named) {
    const auto refused = CULVERT_INVALID_ARGUMENT;
    culvert_sparse a = sparse(CULVERT_FLOAT64, Triplets::laplacian(2));
    culvert_sparse b = sparse(CULVERT_FLOAT64, Triplets::laplacian(250));
    const auto join = [&](std::vector<culvert_sparse> blocks, int64_t columns) {
        return culvert_sparse_from_blocks(stream, blocks.data(), blocks.size(), columns, &made);
    };
    EXPECT_FAILS(join({a, b}, 2), refused,
                 "the block at (0, 1) is 62500×62500, but another in its row of the grid has 4 rows");
    EXPECT_FAILS(join({a, nullptr}, 2), refused, "column 1 of the grid has only null blocks");
    EXPECT_FAILS(join({a, a, a}, 2), refused, "make no grid");
    EXPECT_FAILS(join({a, sparse(CULVERT_FLOAT32, Triplets::laplacian(2))}, 1), refused, "float32");
    EXPECT_FAILS(culvert_sparse_kron(stream, b, b, &made), CULVERT_OVER_BUDGET, "3906250000×3906250000");
    EXPECT_FAILS(culvert_sparse_slice(stream, a, 0, 5, 0, 4, &made), refused, "the rows from 0 up to 5");
    EXPECT_FAILS(culvert_sparse_submatrix(stream, a, nullptr, place(CULVERT_INT32, {2}, {3, -5}), &made), refused,
                 "columns[1] is -5, but a has 4 columns");
    EXPECT_FAILS(culvert_sparse_submatrix(stream, a, ones(CULVERT_FLOAT64, 2), nullptr, &made), refused,
                 "integers or bools");
    EXPECT_FAILS(culvert_sparse_scale(stream, a, ones(CULVERT_FLOAT64, 3), nullptr, &made), refused, "a vector of 4");
    EXPECT_FAILS(culvert_sparse_scale(stream, a, nullptr, ones(CULVERT_COMPLEX64, 4), &made), refused, "a is real");
    const std::array diagonals{ones(CULVERT_FLOAT64, 3), ones(CULVERT_FLOAT64, 1)};
    const auto band = [&](Extents offsets) {
        return culvert_sparse_from_diagonals(stream, 4, 4, diagonals.data(), 2, offsets.data(), offsets.size(), &made);
    };
    EXPECT_FAILS(band({0, 1}), refused, "needs 4 elements, or one for all");
    EXPECT_FAILS(band({1, 1}), refused, "offsets has 1 twice");
    EXPECT_FAILS(band({1, 5}), refused, "offsets[1] is 5");
    EXPECT_FAILS(band({1}), refused, "as many of each");
    EXPECT_EQ(made, nullptr);
}

}  // namespace

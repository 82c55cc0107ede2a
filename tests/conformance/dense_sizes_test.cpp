// Dense algebra at the sizes where a vendor's 32-bit count or grid runs out. The matrices are made on the device.
#include <numeric>

#include "harness.hpp"

namespace {

class HugeDense : public OnDevice {
protected:
    // Each element is a formula of its row i and column j.
    culvert_array table(culvert_type type, int64_t rows, int64_t columns, const char* formula) {
        culvert_array made = create(type, {rows, columns}, CULVERT_MEMORY_DEVICE, CULVERT_LAYOUT_COLUMN_MAJOR);
        const std::array values{culvert_on_device(ramp({rows, 1})), culvert_on_device(ramp({1, columns}))};
        ok(culvert_kernel_map_into(stream, formula, "i,j", values.data(), 2, nullptr, made));
        return made;
    }

    culvert_array ramp(const Extents& shape) {
        std::vector<double> values(shape[0] * shape[1]);
        std::iota(values.begin(), values.end(), 0);
        culvert_array made = create(CULVERT_FLOAT64, shape);
        ok(culvert_array_upload(stream, CULVERT_FLOAT64, values.data(), 8 * values.size(), made));
        return made;
    }

    double gap(culvert_array a, culvert_array b) {
        const std::array values{culvert_on_device(a), culvert_on_device(b)};
        return get(culvert_kernel_total, stream, CULVERT_REDUCTION_MAX, "abs(a - b)", "a,b", values.data(), 2, nullptr)
            .real;
    }

    culvert_array product(culvert_array a, culvert_array b) { return get(culvert_blas_gemm, stream, a, b, nullptr); }

    void expect_fit(culvert_type type, int64_t rows, int64_t columns) {
        culvert_array a = table(type, rows, columns, "j == 0 ? 1 : i % (97 + 2 * j)");
        culvert_array y = table(type, columns, 1, "3 - i");
        culvert_array b = product(a, y);
        culvert_array x = nullptr;
        EXPECT_EQ(get(culvert_solver_least_squares, stream, a, b, nullptr, &x), columns);
        EXPECT_LT(gap(x, y), 256 * epsilon(type));
        culvert_array q = nullptr;
        culvert_array r = get(culvert_solver_qr_factors, stream, a, nullptr, &q);
        EXPECT_LT(gap(product(q, r), a), 0x1p20 * epsilon(type));
        EXPECT_NEAR(std::abs(read(r)[0]) / std::sqrt(rows), 1, 64 * epsilon(type));
        culvert_array s = nullptr;
        culvert_array vh = get(culvert_solver_svd, stream, a, nullptr, &q, &s);
        EXPECT_LT(gap(get(culvert_solver_svd_values, stream, r), s), 64 * epsilon(type) * read(s)[0].real());
        EXPECT_EQ(shape_of(vh), (Extents{columns, columns}));
    }

    [[nodiscard]] bool has_room(int64_t gibibytes) const {
        return on("cuda") && get(culvert_device_integer, device, CULVERT_DEVICE_TOTAL_MEMORY) > gibibytes << 30;
    }
};
ON_EVERY_DEVICE(HugeDense);

TEST_P(HugeDense, qr_and_least_squares_take_millions_of_rows) {
    expect_fit(CULVERT_FLOAT32, on("cuda") ? 8'400'000 : 2'000'000, 2);
    if (!has_room(12)) return;
    expect_fit(CULVERT_FLOAT64, 20'000'000, 4);
    expect_fit(CULVERT_COMPLEX64, 20'000'000, 4);
}

TEST_P(HugeDense, sparse_qr_takes_millions_of_rows) {
    if (!has_room(4)) GTEST_SKIP() << "only cuSOLVER has this limit";
    culvert_array a = table(CULVERT_FLOAT32, 8'400'000, 2, "j == 0 ? 1 : 1 + i % 100");
    culvert_array y = table(CULVERT_FLOAT32, 2, 1, "3 - i");
    culvert_factorization factors = get(culvert_solver_factor_sparse, stream, get(culvert_sparse_from_dense, stream, a),
                                        CULVERT_METHOD_AUTO, nullptr);
    EXPECT_LT(gap(get(culvert_solver_solve, stream, factors, product(a, y), nullptr), y), 1e-4);
}

TEST_P(HugeDense, every_method_takes_millions_of_right_hand_sides) {
    if (!has_room(12)) GTEST_SKIP() << "only a GPU has a grid to run out of";
    culvert_array a = table(CULVERT_FLOAT32, 3, 3, "i == j ? 4 : 1");
    culvert_array y = table(CULVERT_FLOAT32, 3, 9'000'000, "1 + i + j % 11");
    culvert_array b = product(a, y);
    for (const culvert_method method : {CULVERT_METHOD_CHOLESKY, CULVERT_METHOD_LU, CULVERT_METHOD_QR}) {
        for (culvert_factorization factors :
             {get(culvert_solver_factor_dense, stream, a, method, nullptr),
              get(culvert_solver_factor_sparse, stream, get(culvert_sparse_from_dense, stream, a), method, nullptr)}) {
            EXPECT_LT(gap(get(culvert_solver_solve, stream, factors, b, nullptr), y), 1e-4) << method;
            EXPECT_STREQ(get(culvert_factorization_reason, factors), "it was asked for");
        }
    }
    const auto as_batch = [&](culvert_array matrix) {
        const Extents shape{1, 3, shape_of(matrix)[1]};
        return get(culvert_array_reshape, product(table(CULVERT_FLOAT32, 3, 3, "i == j ? 1 : 0"), matrix), shape.data(),
                   3);
    };
    EXPECT_LT(gap(get(culvert_solver_solve_batch, stream, as_batch(a), as_batch(b), nullptr), y), 1e-4);
}

TEST_P(HugeDense, lu_and_qr_factor_matrices_with_millions_of_rows_or_columns) {
    if (!has_room(12)) GTEST_SKIP() << "only a GPU has a grid to run out of";
    for (const auto& [rows, columns] : {std::pair{20'000'000, 3}, {3, 20'000'000}}) {
        // Its pivots are on the diagonal.
        culvert_array a = table(CULVERT_FLOAT32, rows, columns, "i == j ? 64 : (i + 3 * j) % 7");
        culvert_array p = nullptr;
        culvert_array left = nullptr;
        culvert_array right = get(culvert_solver_lu_factors, stream, a, &p, &left);
        EXPECT_LT(gap(product(left, right), a), 1e-4) << rows;
        right = get(culvert_solver_qr_factors, stream, a, nullptr, &left);
        EXPECT_LT(gap(product(left, right), a), 1e-2) << rows;
    }
}

TEST_P(HugeDense, a_square_matrix_may_have_over_2_to_the_31_elements) {
    if (!has_room(60)) GTEST_SKIP() << "it needs a GPU with 60 GiB";
    const int64_t n = 46500;
    culvert_array a = table(CULVERT_FLOAT32, n, n, "i == j ? 4 : ((i + j) % 5 - 2) / 65536");
    culvert_array y = table(CULVERT_FLOAT32, n, 2, "1 + j + i % 3");
    culvert_array b = product(a, y);
    for (const culvert_method method : {CULVERT_METHOD_CHOLESKY, CULVERT_METHOD_LU, CULVERT_METHOD_QR}) {
        culvert_factorization factors = get(culvert_solver_factor_dense, stream, a, method, nullptr);
        EXPECT_LT(gap(get(culvert_solver_solve, stream, factors, b, nullptr), y), 1e-3) << method;
        EXPECT_STREQ(get(culvert_factorization_reason, factors), "it was asked for");
        ok(culvert_factorization_close(factors));
    }
}

TEST_P(HugeDense, eigh_takes_33000_rows) {
    if (!has_room(60)) GTEST_SKIP() << "it needs a GPU with 60 GiB";
    // A diagonal matrix D between two reflections by the vector of ones, so its eigenvalues are D's: i / n.
    const int64_t n = 33000;
    culvert_array a = table(CULVERT_FLOAT32, n, n, "(i == j ? i / 33000 : 0) - 2 * (i + j - 32999) / 33000 / 33000");
    culvert_array values = nullptr;
    culvert_array vectors = get(culvert_solver_eigh, stream, a, nullptr, &values);
    EXPECT_LT(gap(values, table(CULVERT_FLOAT32, 1, n, "j / 33000")), 1e-4);
    culvert_array weights = table(CULVERT_FLOAT32, n, 1, "1 + i % 3");
    culvert_array stretched = table(CULVERT_FLOAT32, n, 1, "(1 + i % 3) * i / 33000");
    culvert_array mixed = product(vectors, weights);
    EXPECT_LT(gap(product(a, mixed), product(vectors, stretched)), 1e-2);
    EXPECT_LT(gap(product(get(culvert_array_transpose, vectors, nullptr, 0), mixed), weights), 1e-2);
}

}  // namespace

// The math libraries on a GPU, at sizes past an axis of a grid, which has 65,535 blocks, and past 32 bits.
#include "large_arrays.hpp"

namespace {

constexpr int64_t past_31_bits = (int64_t{1} << 31) + 1000;

class HugeGrids : public LargeArrays {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (!on("cuda")) GTEST_SKIP() << "only a GPU has grids";
    }

    // Seeded whole numbers from 1 to 3, whose short sums are exact.
    culvert_array any(culvert_type type, const Extents& shape, bool column_major = false) {
        culvert_array whole = create(CULVERT_INT8, shape);
        ok(culvert_random_integers(stream,
                                   get(culvert_random_create, stream, CULVERT_GENERATOR_PHILOX, generator(), nullptr),
                                   one, culvert_real(3), whole));
        culvert_array array = filled(type, shape, 0, column_major);
        ok(culvert_array_convert_into(stream, whole, array));
        return array;
    }

    // Whether a formula in the arrays a, b, c and so on is zero throughout.
    testing::AssertionResult vanishes(const std::string& formula, const std::vector<culvert_array>& arrays) {
        std::vector<culvert_scalar> arguments;
        std::string names;
        for (culvert_array array : arrays) {
            names += std::string(names.empty() ? "" : ", ") + static_cast<char>('a' + arguments.size());
            arguments.push_back(culvert_on_device(array));
        }
        const double gap = get(culvert_kernel_total, stream, CULVERT_REDUCTION_MAX, ("abs(" + formula + ")").c_str(),
                               names.c_str(), arguments.data(), arguments.size(), nullptr)
                               .real;
        return gap == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << formula << " reaches " << gap;
    }

    static culvert_array row(culvert_array a, int64_t i) { return at(a, 0, i); }
};
ON_EVERY_DEVICE(HugeGrids);

TEST_P(HugeGrids, a_sparse_product_fills_every_column) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_COMPLEX128}) {
        for (int layouts = 0; layouts < 8; ++layouts) {
            start_afresh();
            const int64_t n = std::array{1'048'561, 1'048'577, 4'300'000}[below(3)];
            const bool transposed = (layouts & 4) != 0;
            SCOPED_TRACE(testing::Message() << n << " columns in layout " << layouts);
            culvert_array x = any(type, {2, n}, (layouts & 1) != 0);
            culvert_array y = filled(type, {2, n}, NAN, (layouts & 2) != 0);
            ok(culvert_sparse_multiply_into(stream, one, sparse(type, Triplets::from_rows({{0, 1}, {2, 3}})),
                                            transposed ? CULVERT_FORM_TRANSPOSED : CULVERT_FORM_PLAIN, x, zero, y));
            EXPECT_TRUE(vanishes(transposed ? "a - 2 * b" : "a - b", {row(y, 0), row(x, 1)}));
            EXPECT_TRUE(
                vanishes(transposed ? "a - b - 3 * c" : "a - 2 * b - 3 * c", {row(y, 1), row(x, 0), row(x, 1)}));
        }
    }
}

TEST_P(HugeGrids, sparse_algebra_takes_every_row) {
    const culvert_type type = CULVERT_FLOAT32;
    const int64_t n = 4'300'000;
    culvert_array dense = any(type, {n, 2});
    culvert_sparse a = get(culvert_sparse_from_dense, stream, dense);
    culvert_sparse twice = banded(type, 2, 2, 1, 1, 2);
    const auto to_dense = [&](culvert_sparse matrix) { return get(culvert_sparse_to_dense, stream, matrix); };
    EXPECT_TRUE(vanishes("a - b", {to_dense(a), dense}));
    EXPECT_TRUE(vanishes("a - b", {to_dense(get(culvert_sparse_transpose, stream, a)), turned(dense)}));
    EXPECT_TRUE(vanishes("a - 2 * b", {to_dense(get(culvert_sparse_multiply_sparse, stream, a, twice)), dense}));
    for (const bool by_columns : {false, true}) {
        culvert_array y = filled(type, {n, 2}, NAN, by_columns);
        ok(culvert_sparse_multiply_into(stream, one, a, CULVERT_FORM_PLAIN, to_dense(twice), zero, y));
        EXPECT_TRUE(vanishes("a - 2 * b", {y, dense}));
    }
    culvert_array x = get(culvert_sparse_solve_triangular, stream, CULVERT_TRIANGLE_LOWER, banded(type, n, n, 1, 1, 2),
                          CULVERT_FORM_PLAIN, dense, nullptr);
    EXPECT_TRUE(vanishes("2 * a - b", {x, dense}));
}

TEST_P(HugeGrids, dense_products_fill_every_row_column_and_matrix) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_COMPLEX128, CULVERT_FLOAT16}) {
        for (const auto& [batch, columns] : {std::pair<int64_t, int64_t>{1, 20'000'000}, {5'000'000, 2}}) {
            for (const bool by_columns : {false, true}) {
                start_afresh();
                culvert_array a = any(type, {batch, 2, 2});
                culvert_array b = any(type, {batch, 2, columns});
                culvert_array c = by_columns ? turned(filled(sum_type(type), {batch, columns, 2}, NAN), {0, 2, 1})
                                             : filled(sum_type(type), {batch, 2, columns}, NAN);
                ok(culvert_blas_gemm_into(stream, one, a, b, zero, nullptr, c));
                EXPECT_TRUE(vanishes("a - b * c - d * e",
                                     {c, slice(a, 2, 0, 1), slice(b, 1, 0, 1), slice(a, 2, 1, 2), slice(b, 1, 1, 2)}));
            }
        }
    }
}

TEST_P(HugeGrids, square_matrices_multiply_and_solve_every_column) {
    const int64_t n = 20'000'000;
    for (int round = 0; round < 4; ++round) {
        start_afresh();
        const culvert_type type = round < 2 ? CULVERT_FLOAT32 : CULVERT_COMPLEX128;
        culvert_array a = place(type, {2, 2}, {1, 9, 2, 1});
        culvert_array b = any(type, {2, n}, round % 2 == 0);
        culvert_array c = filled(type, {2, n}, NAN, round % 2 == 0);
        ok(culvert_blas_symm(stream, CULVERT_SIDE_LEFT, CULVERT_TRIANGLE_LOWER, one, a, b, zero, nullptr, c));
        EXPECT_TRUE(vanishes("a - b - 2 * c", {row(c, 0), row(b, 0), row(b, 1)}));
        ok(culvert_array_copy(stream, b, c));
        ok(culvert_blas_trmm(stream, CULVERT_SIDE_LEFT, CULVERT_TRIANGLE_LOWER, one, a, nullptr, c));
        EXPECT_TRUE(vanishes("a - 2 * b - c", {row(c, 1), row(b, 0), row(b, 1)}));
        EXPECT_TRUE(vanishes("a - b", {get(culvert_blas_gemv, stream, turned(b), row(a, 1)), row(c, 1)}));
        ok(culvert_blas_trsm(stream, CULVERT_SIDE_LEFT, CULVERT_TRIANGLE_LOWER, one, a, nullptr, c));
        EXPECT_TRUE(vanishes("a - b", {c, b}));
    }
}

TEST_P(HugeGrids, layers_take_every_item_channel_and_pixel) {
    const culvert_type type = CULVERT_FLOAT32;
    for (const Extents& shape : {Extents{9'000'000, 2, 1, 1}, Extents{70'000, 2, 2, 2}, Extents{2, 140'000, 2, 2},
                                 Extents{1, 2, 9'000'000, 1}}) {
        for (const bool channels_last : {false, true}) {
            SCOPED_TRACE(testing::PrintToString(shape) + (channels_last ? " with the channels last" : ""));
            start_afresh();
            const int64_t channels = shape[1];
            const long double count = shape[0] * shape[2] * shape[3];
            culvert_array x = pictures(type, shape, 0, channels_last);
            ok(culvert_array_copy(stream, any(type, shape), x));
            culvert_array twos = pictures(type, shape, 2, channels_last);
            const auto blank = [&] { return pictures(type, shape, NAN, channels_last); };

            const Options each_channel{{CULVERT_OPTION_GROUPS, channels}};
            culvert_array weights = any(type, {channels, 1, 1, 1});
            culvert_array spread = reshaped(weights, {channels, 1, 1});
            culvert_array y = blank();
            ok(culvert_dnn_convolution_into(stream, x, weights, nullptr, each_channel, y));
            EXPECT_TRUE(vanishes("a - b * c", {y, x, spread}));
            culvert_array dweights = filled(type, {channels, 1, 1, 1}, NAN);
            ok(culvert_dnn_convolution_backward_into(stream, twos, weights, twos, each_channel, y = blank(), dweights,
                                                     nullptr));
            EXPECT_TRUE(vanishes("a - 2 * b", {y, spread}));
            EXPECT_TRUE(all_near(dweights, 4 * count));

            ok(culvert_dnn_softmax_into(stream, twos, 1, y = blank()));
            EXPECT_TRUE(all_near(y, 1.0L / channels));
            const int64_t window = 1;
            ok(culvert_dnn_pooling_into(stream, CULVERT_POOLING_MAX, x, &window, 1, nullptr, y = blank()));
            EXPECT_TRUE(vanishes("a - b", {y, x}));

            culvert_array vector = reshaped(weights, {channels});
            culvert_array mean = filled(type, {channels}, NAN);
            culvert_array variance = filled(type, {channels}, NAN);
            ok(culvert_dnn_batch_norm_training_into(stream, twos, vector, vector, nullptr, nullptr, nullptr,
                                                    y = blank(), mean, variance));
            EXPECT_TRUE(all_near(mean, 2));
            EXPECT_LE(largest("abs(x - y)", y, culvert_on_device(spread)), 1e-3);
            culvert_array dshift = filled(type, {channels}, NAN);
            ok(culvert_dnn_batch_norm_backward_into(stream, twos, vector, mean, variance, twos, nullptr, y = blank(),
                                                    nullptr, dshift));
            EXPECT_TRUE(all_near(dshift, 2 * count));
            EXPECT_LE(largest("abs(x - y)", y, zero), 1e-2);
        }
    }
}

class HugeCounts : public HugeGrids {
protected:
    void SetUp() override {
        HugeGrids::SetUp();
        if (on("cuda") && get(culvert_device_integer, device, CULVERT_DEVICE_TOTAL_MEMORY) < int64_t{30} << 30)
            GTEST_SKIP() << "this needs a GPU with 30 GiB";
    }

    const culvert_type type = CULVERT_FLOAT32;
};
ON_EVERY_DEVICE(HugeCounts);

TEST_P(HugeCounts, of_a_vector_are_all_taken) {
    const Number term = any_term(type);
    const auto n = static_cast<long double>(past_31_bits);
    culvert_array x = filled(type, {past_31_bits}, term);
    culvert_array y = filled(type, {past_31_bits}, term);
    const auto near = [&](double actual, Number expected) { return close_to({actual}, {expected}, tolerance(type)); };
    EXPECT_TRUE(near(get(culvert_blas_dot, stream, x, y).real, n * term * term));
    EXPECT_TRUE(near(get(culvert_blas_nrm2, stream, x), std::sqrt(n) * term));
    EXPECT_TRUE(near(get(culvert_blas_asum, stream, x), n * term));
    EXPECT_TRUE(all_near(get(culvert_blas_gemv, stream, reshaped(x, {1, -1}), y), n * term * term));
    ok(culvert_blas_scal(stream, culvert_real(2), y));
    ok(culvert_blas_axpy(stream, culvert_real(2), x, y));
    EXPECT_TRUE(all_near(y, 4.0L * term, 0));
    ok(culvert_blas_gemv_into(stream, one, reshaped(x, {-1, 1}), filled(type, {1}, 8), zero, y));
    EXPECT_TRUE(all_near(y, 8.0L * term, 0));
    ok(culvert_blas_gemm_into(stream, one, reshaped(x, {-1, 1, 1}), reshaped(x, {-1, 1, 1}), zero, nullptr,
                              reshaped(y, {-1, 1, 1})));
    EXPECT_TRUE(all_near(y, term * term));
    ok(culvert_array_fill(stream, one, at(x, 0, past_31_bits - 2)));
    EXPECT_EQ(get(culvert_blas_iamax, stream, x), past_31_bits - 2);
}

TEST_P(HugeCounts, of_a_matrix_are_all_taken) {
    const int64_t n = 47000;
    culvert_array a = filled(type, {n, n}, NAN);
    ok(culvert_blas_gemm_into(stream, one, filled(type, {n, 2}, 1), filled(type, {2, n}, 1), zero, nullptr, a));
    EXPECT_TRUE(all_near(a, 2, 0));
    for (culvert_array square : {a, turned(a)}) {
        culvert_array x = filled(type, {n}, 1);
        EXPECT_TRUE(all_near(get(culvert_blas_gemv, stream, square, x), 2 * n, 0));
        culvert_array y = filled(type, {n}, NAN);
        ok(culvert_blas_symv(stream, CULVERT_TRIANGLE_LOWER, one, square, x, zero, y));
        EXPECT_TRUE(all_near(y, 2 * n, 0));
        ok(culvert_blas_trmv(stream, CULVERT_TRIANGLE_LOWER, square, x));
        EXPECT_TRUE(vanishes("a - 2 * (b + 1)", {x, get(culvert_kernel_arange, stream, type, n, nullptr)}));
        ok(culvert_blas_trsv(stream, CULVERT_TRIANGLE_LOWER, square, nullptr, x));
        EXPECT_TRUE(all_near(x, 1, 0));
    }
    culvert_sparse thrice = banded(type, n, n, 1, 1, 3);
    culvert_array y = filled(type, {n, n}, NAN);
    ok(culvert_sparse_multiply_into(stream, one, thrice, CULVERT_FORM_PLAIN, a, zero, y));
    EXPECT_TRUE(all_near(y, 6, 0));
    ok(culvert_sparse_to_dense_into(stream, thrice, y));
    EXPECT_TRUE(all_near(get(culvert_array_diagonal, y), 3, 0));
    EXPECT_EQ(get(culvert_blas_asum, stream, reshaped(y, {-1})), 3 * n);
    ok(culvert_blas_syrk(stream, CULVERT_TRIANGLE_LOWER, one, filled(type, {n, 3}, 1), zero, nullptr, a));
    EXPECT_TRUE(all_near(row(a, n - 1), 3, 0));
}

TEST_P(HugeCounts, of_the_largest_tensor_are_all_taken) {
    const Extents shape{511, 4, 1024, 1024};
    culvert_array x = filled(type, shape, 1);
    culvert_array y = filled(type, shape, NAN);
    culvert_array weights = filled(type, {4, 4, 1, 1}, 1);
    ok(culvert_dnn_convolution_into(stream, x, weights, nullptr, nullptr, y));
    EXPECT_TRUE(all_near(y, 4, 0));
    ok(culvert_dnn_softmax_into(stream, x, 1, y));
    EXPECT_TRUE(all_near(y, 0.25));
    culvert_array dweights = filled(type, {4, 4, 1, 1}, NAN);
    ok(culvert_dnn_convolution_backward_into(stream, x, weights, x, nullptr, y, dweights, nullptr));
    EXPECT_TRUE(all_near(y, 4, 0));
    EXPECT_TRUE(all_near(dweights, 511 << 20));
    culvert_array twos = filled(type, {4}, 2);
    ok(culvert_dnn_batch_norm_training_into(stream, x, twos, twos, nullptr, nullptr, nullptr, y, filled(type, {4}, 0),
                                            filled(type, {4}, 0)));
    EXPECT_TRUE(all_near(y, 2));
}

TEST_P(HugeCounts, of_random_numbers_are_those_at_their_offsets) {
    const int64_t n = 2 * past_31_bits;
    culvert_array all = create(type, {n});
    for (culvert_generator kind = CULVERT_GENERATOR_PHILOX; kind <= CULVERT_GENERATOR_SOBOL; ++kind) {
        const int64_t count = kind == CULVERT_GENERATOR_SOBOL ? past_31_bits : n;
        culvert_random source = get(culvert_random_create, stream, kind, 0, nullptr);
        ok(culvert_array_fill(stream, culvert_real(NAN), all));
        ok(culvert_random_normal(stream, source, 0, 1, slice(all, 0, 0, count)));
        for (const int64_t first : {past_31_bits - 1500, count - 1000}) {
            culvert_array part = create(type, {1000});
            ok(culvert_random_seek(stream, first, source));
            ok(culvert_random_normal(stream, source, 0, 1, part));
            EXPECT_TRUE(vanishes("a - b", {part, slice(all, 0, first, first + 1000)})) << "generator " << kind;
        }
    }
}

}  // namespace

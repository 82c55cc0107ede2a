// The error of a sum does not grow with its length.
#include "large_arrays.hpp"

namespace {

constexpr int64_t ten_million = 10'000'000;

// Lengths just past those at which the work is cut, with values that show a term that is lost or out of place.
class Blocks : public LargeArrays {
protected:
    int64_t any_length() { return std::array{1025, 4097, 8448, 9001, 16385}[below(5)]; }
};
ON_EVERY_DEVICE(Blocks);

TEST_P(Blocks, of_a_long_product_make_up_the_whole) {
    for_many_cases(6, [&](culvert_type type) {
        const Dense a = matrix(type, 1 + below(3), any_length());
        const Dense b = matrix(type, a.columns, 1 + below(3));
        const Dense c = matrix(type, a.rows, b.columns);
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        culvert_array left = put(type, a);
        culvert_array result = beta == Number(0) ? blank(type, {c.rows, c.columns}) : put(type, c);
        ok(culvert_blas_gemm_into(stream, scalar(type, alpha), left, put(type, b), scalar(type, beta), nullptr,
                                  result));
        EXPECT_TRUE(holds(result, alpha * (a * b) + beta * c, 10 * tolerance(type)));

        const Dense x = matrix(type, a.columns, 1);
        const Dense y = matrix(type, a.rows, 1);
        result = put(type, y.values);
        ok(culvert_blas_gemv_into(stream, scalar(type, alpha), left, put(type, x.values), scalar(type, beta), result));
        EXPECT_TRUE(holds(result, alpha * (a * x) + beta * y, 10 * tolerance(type)));

        const culvert_triangle triangle = below(2);
        const bool hermitian = below(2) == 0;
        Dense square = matrix(type, a.rows, a.rows);
        for (int64_t i = 0; i < a.rows; ++i) square(i, i) = square(i, i).real();
        result = put(type, square);
        ok((hermitian ? culvert_blas_herk : culvert_blas_syrk)(stream, triangle, culvert_real(2), left,
                                                               culvert_real(-3), nullptr, result));
        const Dense updated = Number(2) * (a * (hermitian ? a.adjoint() : a.transpose())) + Number(-3) * square;
        EXPECT_TRUE(holds(result, updated.within(triangle, square), tolerance(type)));
    });
}

TEST_P(Blocks, of_a_long_batch_or_list_make_up_the_whole_also_in_a_graph) {
    for (const auto& [count, inner] : {std::pair<int64_t, int64_t>{2, 8500}, {20, 4200}}) {
        const culvert_type type = CULVERT_FLOAT32;
        const Dense a = matrix(type, 2 * count, inner);
        const Dense b = matrix(type, inner, 3);
        culvert_array left = place(type, {count, 2, inner}, a.values);
        culvert_array right = put(type, b);
        culvert_array result = blank(type, {count, 2, 3});
        ok(culvert_graph_begin(stream, nullptr));
        ok(culvert_blas_gemm_into(stream, one, left, right, zero, nullptr, result));
        culvert_graph graph = get(culvert_graph_end, stream);
        for (int replay = 0; replay < 2; ++replay) ok(culvert_graph_replay(stream, graph));
        EXPECT_TRUE(holds(result, a * b, tolerance(type)));

        result = filled(type, {count, 2, 3}, NAN);
        std::array<std::vector<culvert_array>, 3> lists;
        for (int64_t i = 0; i < count; ++i) {
            lists[0].push_back(at(left, 0, i));
            lists[1].push_back(right);
            lists[2].push_back(at(result, 0, i));
        }
        ok(culvert_blas_gemm_lists(stream, one, lists[0].data(), count, lists[1].data(), count, zero, nullptr,
                                   lists[2].data(), count));
        EXPECT_TRUE(holds(result, a * b, tolerance(type)));
    }
}

TEST_P(Blocks, of_long_sparse_rows_make_up_the_whole) {
    for_many_cases(3, [&](culvert_type type) {
        // Long rows among short and empty ones.
        const int64_t n = on("cuda") ? 40000 : 1500;
        Triplets a = scattered(type, n, n, n / 2);
        for (const int64_t row : {int64_t{0}, int64_t{below(1000)}, n - 1}) {
            const Numbers values = random(type, n - below(200));
            for (int64_t j = 0; j < std::ssize(values); ++j) a.add(row, j, values[j] / 64.0L);
        }
        const int64_t sides = 1 + below(3);
        const Dense x = matrix(type, n, sides);
        const Dense y = matrix(type, n, sides);
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        culvert_sparse stored = sparse(type, a);
        for (const culvert_form form : {CULVERT_FORM_PLAIN, CULVERT_FORM_ADJOINT}) {
            culvert_array result = put(type, y);
            ok(culvert_sparse_multiply_into(stream, scalar(type, alpha), stored, form, put(type, x), scalar(type, beta),
                                            result));
            const Dense product(n, sides, (form == CULVERT_FORM_PLAIN ? a : a.adjoint()).times(x.values, sides));
            EXPECT_TRUE(holds(result, alpha * product + beta * y, tolerance(type)));
        }

        for (int64_t i = 0; i < n; ++i) a.add(i, i, 4);
        const culvert_triangle which = below(4);
        const bool unit = which >= CULVERT_TRIANGLE_UNIT_LOWER;
        Triplets triangle{n, n};
        for (size_t e = 0; e < a.values.size(); ++e) {
            const int64_t below_diagonal = a.row_indices[e] - a.column_indices[e];
            if (below_diagonal == 0 ? !unit : (below_diagonal > 0) == (which % 2 == CULVERT_TRIANGLE_LOWER))
                triangle.add(a.row_indices[e], a.column_indices[e], a.values[e]);
        }
        for (int64_t i = 0; unit && i < n; ++i) triangle.add(i, i, 1);
        culvert_array b = put(type, Dense(n, sides, triangle.times(x.values, sides)));
        ok(culvert_sparse_solve_triangular_into(stream, which, sparse(type, a), CULVERT_FORM_PLAIN, b, nullptr, b));
        EXPECT_TRUE(holds(b, x, tolerance(type)));
    });
}

TEST_P(Blocks, keep_an_infinity) {
    const int64_t n = 70000;
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64}) {
        culvert_array x = filled(type, {n}, 1);
        ok(culvert_array_fill(stream, culvert_real(INFINITY), at(x, 0, 5)));
        EXPECT_EQ(get(culvert_blas_asum, stream, x), INFINITY);
        for (culvert_array sum :
             {get(culvert_blas_gemv, stream, filled(type, {1, n}, 1), x),
              get(culvert_sparse_multiply, stream, banded(type, 1, n, n, 0, 1), CULVERT_FORM_PLAIN, x),
              get(culvert_sparse_multiply, stream, banded(type, n, 1, 1, 0, 1), CULVERT_FORM_TRANSPOSED, x)})
            EXPECT_EQ(read(sum), Numbers{INFINITY});
    }
}

class HugeSums : public LargeArrays {
protected:
    // Calls visit(type, length, term) for each type. Those that add as float32 does take fewer terms, to save time.
    template <class F>
    void for_each_type(F visit, std::initializer_list<culvert_type> types = {CULVERT_FLOAT32, CULVERT_FLOAT64,
                                                                             CULVERT_COMPLEX64, CULVERT_COMPLEX128}) {
        for (const culvert_type type : types) {
            SCOPED_TRACE(culvert_type_name(type));
            start_afresh();
            visit(type, type == CULVERT_FLOAT32 || on("cuda") ? ten_million : ten_million / 10, any_term(type));
        }
    }

    static Number times(int64_t count, Number term) { return static_cast<long double>(count) * term; }

    static testing::AssertionResult near(Number actual, Number expected, culvert_type type) {
        return close_to({actual}, {expected}, tolerance(type));
    }

    Number dot(culvert_array x, culvert_array y) {
        const culvert_scalar sum = get(culvert_blas_dot, stream, x, y);
        return {sum.real, sum.imaginary};
    }
};
ON_EVERY_DEVICE(HugeSums);

TEST_P(HugeSums, a_million_tenths_add_up_to_100000) {
    const int32_t n = 1'000'000;
    const culvert_type type = CULVERT_FLOAT32;
    culvert_array x = filled(type, {n}, 1);
    culvert_sparse row = banded(type, 1, n, n, 0, 0.1F);
    EXPECT_NEAR(get(culvert_sparse_norm, stream, row, CULVERT_NORM_INFINITY), 1e5, 1);
    EXPECT_NEAR(get(culvert_sparse_norm, stream, get(culvert_sparse_transpose, stream, row), CULVERT_NORM_ONE), 1e5, 1);
    EXPECT_TRUE(all_near(get(culvert_sparse_multiply, stream, row, CULVERT_FORM_PLAIN, x), 1e5));
    EXPECT_TRUE(all_near(get(culvert_blas_gemv, stream, filled(type, {1, n}, 0.1F), x), 1e5));
}

TEST_P(HugeSums, of_vectors) {
    for_each_type([&](culvert_type type, int64_t n, Number term) {
        culvert_array both = filled(type, {2 * n}, term);
        for (culvert_array x : {slice(both, 0, 0, n), slice(both, 0, 0, 2 * n, 2)}) {
            EXPECT_TRUE(near(dot(x, x), times(n, term * term), type));
            EXPECT_TRUE(near(get(culvert_blas_nrm2, stream, x), std::sqrt(times(n, std::norm(term))), type));
            EXPECT_TRUE(near(get(culvert_blas_asum, stream, x), times(n, term.real() + term.imag()), type));
        }
    });
}

TEST_P(HugeSums, of_dense_norms) {
    for_each_type([&](culvert_type type, int64_t n, Number term) {
        culvert_array a = filled(type, {n, 2}, term);
        EXPECT_TRUE(near(get(culvert_blas_norm, stream, a, CULVERT_NORM_ONE), times(n, std::abs(term)), type));
        EXPECT_TRUE(near(get(culvert_blas_norm, stream, a, CULVERT_NORM_FROBENIUS),
                         std::sqrt(times(2 * n, std::norm(term))), type));
    });
}

TEST_P(HugeSums, of_dense_products) {
    for_each_type([&](culvert_type type, int64_t n, Number term) {
        const Number expected = times(n, term * term);
        for (const bool by_columns : {false, true}) {
            culvert_array a = filled(type, {3, n}, term, by_columns);
            EXPECT_TRUE(all_near(get(culvert_blas_gemv, stream, a, at(a, 0, 1)), expected));
            EXPECT_TRUE(all_near(get(culvert_blas_gemm, stream, a, turned(a), nullptr), expected));
            culvert_array c = filled(type, {3, 3}, expected);
            ok(culvert_blas_syrk(stream, CULVERT_TRIANGLE_LOWER, culvert_real(2), a, culvert_real(-1), nullptr, c));
            EXPECT_TRUE(all_near(c, expected, 2 * tolerance(type)));
        }
        culvert_array batch = filled(type, {2, 20, n / 20}, term);
        EXPECT_TRUE(all_near(get(culvert_blas_gemm, stream, batch, turned(batch, {0, 2, 1}), nullptr),
                             times(n / 20, term * term)));
    });
}

TEST_P(HugeSums, of_sixteen_bit_products) {
    for_each_type(
        [&](culvert_type type, int64_t n, Number term) {
            culvert_array a = filled(type, {2, n}, term);
            const Number expected = times(n, term * term);
            EXPECT_TRUE(all_near(get(culvert_blas_gemm, stream, a, turned(a), nullptr), expected));
            EXPECT_TRUE(all_near(get(culvert_blas_gemv, stream, a, at(a, 0, 0)), expected));
            EXPECT_TRUE(near(dot(at(a, 0, 0), at(a, 0, 1)), expected, type));
            EXPECT_TRUE(near(get(culvert_blas_nrm2, stream, at(a, 0, 0)), std::sqrt(expected), type));
        },
        {CULVERT_FLOAT16, CULVERT_BFLOAT16});
}

TEST_P(HugeSums, of_products_with_a_large_result) {
    if (!on("cuda")) GTEST_SKIP() << "only a GPU adds blocks onto the result itself";
    const int64_t inner = 100'003;
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT16}) {
        const Number term = any_term(type);
        const Number expected = times(inner, term * term);
        for (const int64_t side : {1100, 2100}) {
            start_afresh();
            culvert_array a = filled(type, {side, inner}, term);
            culvert_array c = filled(CULVERT_FLOAT32, {side, side}, expected);
            ok(culvert_blas_gemm_into(stream, culvert_real(2), a, turned(a), culvert_real(-1), nullptr, c));
            EXPECT_TRUE(all_near(c, expected, 1.5e-4));
            if (type != CULVERT_FLOAT32) continue;
            c = filled(type, {side, side}, expected);
            ok(culvert_blas_syrk(stream, CULVERT_TRIANGLE_UPPER, culvert_real(2), a, culvert_real(-1), nullptr, c));
            EXPECT_TRUE(all_near(c, expected, 6e-5));
        }
    }
}

// The matrix is u vᵀ, so that running sums give the product with any triangle of it.
TEST_P(HugeSums, of_symmetric_and_triangular_matrices) {
    const int64_t n = on("cuda") ? 16500 : 2100;
    for (int round = 0; round < 24; ++round) {
        SCOPED_TRACE(round);
        start_afresh();
        const culvert_type type = round % 2 == 0 ? CULVERT_FLOAT32 : CULVERT_COMPLEX64;
        Numbers u = random(type, n);
        for (Number& value : u) value /= 256;
        const Numbers v = random(type, n);
        culvert_array a = filled(type, {n, n}, 0, below(2) == 0);
        if (below(2) == 0) a = get(culvert_array_conjugate, a);
        ok(culvert_blas_ger(stream, one, put(type, u), put(type, v), a));
        ok(culvert_array_fill(stream, culvert_real(2), get(culvert_array_diagonal, a)));
        const culvert_triangle triangle = below(2);
        const bool vector = below(2) == 0;
        const bool right = !vector && below(2) == 0;
        const Dense x = matrix(type, n, vector ? 1 : 2);

        // The product of x with the triangle in some form, less its diagonal.
        const auto product = [&](bool transposed, bool conjugated) {
            Dense y(n, x.columns);
            const auto factor = [&](bool of_row, int64_t i) {
                const Number value = (of_row != transposed ? u : v)[i];
                return conjugated ? std::conj(value) : value;
            };
            for (int64_t j = 0; j < x.columns; ++j) {
                Number sum = 0;
                for (int64_t step = 0; step < n; ++step) {
                    const int64_t i = (triangle == CULVERT_TRIANGLE_LOWER) != transposed ? step : n - 1 - step;
                    y(i, j) = factor(true, i) * sum;
                    sum += factor(false, i) * x(i, j);
                }
            }
            return y;
        };
        const auto laid = [&](const Dense& m) { return right ? m.transpose() : m; };
        const auto array = [&](const Dense& m) { return vector ? put(type, m.values) : put(type, laid(m)); };
        const culvert_side side = right ? CULVERT_SIDE_RIGHT : CULVERT_SIDE_LEFT;

        const Dense triangular = product(right, false) + Number(2) * x;
        culvert_array b = array(x);
        ok(vector ? culvert_blas_trmv(stream, triangle, a, b)
                  : culvert_blas_trmm(stream, side, triangle, one, a, nullptr, b));
        EXPECT_TRUE(holds(b, laid(triangular), tolerance(type)));
        b = array(triangular);
        ok(vector ? culvert_blas_trsv(stream, triangle, a, nullptr, b)
                  : culvert_blas_trsm(stream, side, triangle, one, a, nullptr, b));
        EXPECT_TRUE(holds(b, laid(x), tolerance(type)));

        const bool hermitian = below(2) == 0;
        culvert_array c = array(x);
        ok(vector ? (hermitian ? culvert_blas_hemv : culvert_blas_symv)(stream, triangle, one, a, array(x),
                                                                        culvert_real(3), c)
                  : (hermitian ? culvert_blas_hemm : culvert_blas_symm)(stream, side, triangle, one, a, array(x),
                                                                        culvert_real(3), nullptr, c));
        EXPECT_TRUE(holds(c, laid(triangular + product(!right, hermitian) + Number(3) * x), tolerance(type)));
    }

    start_afresh();
    const int64_t size = on("cuda") ? 30000 : 8000;
    const Number term = any_term(CULVERT_FLOAT32);
    culvert_array a = filled(CULVERT_FLOAT32, {size, size}, term);
    for (const culvert_triangle triangle : {CULVERT_TRIANGLE_LOWER, CULVERT_TRIANGLE_UPPER}) {
        culvert_array x = filled(CULVERT_FLOAT32, {size, 2}, 1);
        culvert_array y = filled(CULVERT_FLOAT32, {size, 2}, NAN);
        ok(culvert_blas_symm(stream, CULVERT_SIDE_LEFT, triangle, one, a, x, zero, nullptr, y));
        EXPECT_TRUE(all_near(y, times(size, term)));
        ok(culvert_blas_symv(stream, triangle, one, a, at(x, 1, 0), zero, at(y, 1, 0)));
        EXPECT_TRUE(all_near(y, times(size, term)));
        ok(culvert_blas_trmv(stream, triangle, a, at(x, 1, 0)));
        EXPECT_TRUE(near(largest("x * y", x, one), times(size, term), CULVERT_FLOAT32));
    }
}

TEST_P(HugeSums, of_sparse_matrices) {
    for_each_type(
        [&](culvert_type type, int64_t n, Number term) {
            const auto count = static_cast<int32_t>(n);
            const Number expected = times(n, term);
            culvert_sparse row = banded(type, 1, n, count, 0, term);
            culvert_sparse column = get(culvert_sparse_transpose, stream, row);
            for (culvert_array x : {filled(type, {n}, 1), filled(type, {n, 2}, 1, below(2) == 0)}) {
                EXPECT_TRUE(all_near(get(culvert_sparse_multiply, stream, row, CULVERT_FORM_PLAIN, x), expected));
                EXPECT_TRUE(all_near(get(culvert_sparse_multiply, stream, column, CULVERT_FORM_ADJOINT, x),
                                     std::conj(expected)));
            }
            EXPECT_TRUE(near(get(culvert_sparse_norm, stream, row, CULVERT_NORM_INFINITY), std::abs(expected), type));
            EXPECT_TRUE(near(get(culvert_sparse_norm, stream, column, CULVERT_NORM_ONE), std::abs(expected), type));

            // cuSPARSE takes seconds over one row of a product, and over one of a solve.
            const int32_t fewer = count / 10;
            culvert_sparse product = get(culvert_sparse_multiply_sparse, stream, banded(type, 1, fewer, fewer, 0, term),
                                         banded(type, fewer, 1, 1, 0, 1));
            EXPECT_TRUE(all_near(get(culvert_sparse_to_dense, stream, product), times(fewer, term)));
            std::vector<int32_t> offsets(fewer + 2);
            std::vector<int32_t> indices(offsets.back() = fewer);
            std::iota(indices.begin(), indices.end(), 0);
            culvert_array x = get(culvert_sparse_solve_triangular, stream, CULVERT_TRIANGLE_UNIT_LOWER,
                                  from_rows(type, fewer + 1, offsets, indices, term), CULVERT_FORM_PLAIN,
                                  filled(type, {fewer + 1}, 1), nullptr);
            EXPECT_TRUE(all_near(slice(x, 0, fewer, fewer + 1), 1.0L - times(fewer, term)));

            culvert_sparse duplicates = from_rows(type, 1, {0, fewer}, std::vector<int32_t>(fewer), term);
            EXPECT_TRUE(all_near(get(culvert_sparse_to_dense, stream, duplicates), times(fewer, term)));
            ok(culvert_sparse_set_values(stream, filled(type, {fewer}, -term), duplicates));
            EXPECT_TRUE(all_near(get(culvert_sparse_to_dense, stream, duplicates), times(fewer, -term)));
        },
        {CULVERT_FLOAT32, CULVERT_COMPLEX128});
}

TEST_P(HugeSums, of_batch_normalisation_keep_a_small_variance_beside_a_large_mean) {
    const culvert_type type = CULVERT_FLOAT32;
    const int64_t count = 64 * 224 * 224;
    for (const bool channels_last : {true, false}) {
        start_afresh();
        // Each picture is 299 in its left half and 301 in its right.
        culvert_array x = pictures(type, {64, 3, 224, 224}, 299, channels_last);
        ok(culvert_array_fill(stream, culvert_real(301), slice(x, 3, 112, 224)));
        culvert_array scale = filled(type, {3}, 2);
        std::array<culvert_array, 3> made{};
        auto& [y, mean, variance] = made;
        ok(culvert_dnn_batch_norm_training(stream, x, scale, filled(type, {3}, 5), nullptr, nullptr, nullptr, &y, &mean,
                                           &variance));
        EXPECT_TRUE(all_near(mean, 300, 1e-7));
        EXPECT_TRUE(all_near(variance, 1));
        EXPECT_TRUE(all_near(slice(y, 3, 0, 112), 3));
        EXPECT_TRUE(all_near(slice(y, 3, 112, 224), 7));

        // The gradient is a term in the top right quarter, and zero elsewhere.
        const Number term = any_term(type);
        const long double inverse = 1 / std::sqrt(1 + 1e-5L);
        culvert_array dy = pictures(type, {64, 3, 224, 224}, 0, channels_last);
        const auto quarter = [](culvert_array tensor) { return slice(slice(tensor, 2, 0, 112), 3, 112, 224); };
        ok(culvert_array_fill(stream, on_host(term), quarter(dy)));
        std::array<culvert_array, 3> gradients{};
        auto& [dx, dscale, dshift] = gradients;
        ok(culvert_dnn_batch_norm_backward(stream, x, scale, mean, variance, dy, nullptr, &dx, &dscale, &dshift));
        EXPECT_TRUE(all_near(dshift, times(count / 4, term)));
        EXPECT_TRUE(all_near(dscale, times(count / 4, term) * inverse));
        EXPECT_TRUE(all_near(quarter(dx), 2 * inverse * term * (0.75L - inverse * inverse / 4)));
    }
}

TEST_P(HugeSums, of_softmax_pooling_and_response_normalisation) {
    for_each_type(
        [&](culvert_type type, int64_t n, Number term) {
            for (const int64_t lines : {1, 2}) {
                const int64_t size = n / lines;
                culvert_array x = filled(type, {1, size, lines}, -term);
                ok(culvert_array_fill(stream, zero, at(x, 1, 0)));
                const Number sum = 1.0L + times(size - 1, std::exp(-term));
                EXPECT_TRUE(all_near(at(get(culvert_dnn_softmax, stream, x, 1), 1, 0), 1.0L / sum));
                EXPECT_TRUE(all_near(at(get(culvert_dnn_log_softmax, stream, x, 1), 1, 0), -std::log(sum)));
                EXPECT_TRUE(
                    all_near(at(get(culvert_dnn_log_softmax_backward, stream, x, 1, x), 1, 0), times(size - 1, term)));
                culvert_array dx = get(culvert_dnn_softmax_backward, stream, x, 1, x);
                EXPECT_TRUE(all_near(at(dx, 1, 1), term * (term + times(size - 1, term * term))));
            }
            const Extents whole{1000, n / 1000};
            culvert_array x = filled(type, {1, 1, whole[0], whole[1]}, term);
            EXPECT_TRUE(
                all_near(get(culvert_dnn_pooling, stream, CULVERT_POOLING_AVERAGE, x, whole.data(), 2, nullptr), term));

            // A picture of one pixel, which a million windows hold.
            const int64_t side = 1000;
            const Options padded{{CULVERT_OPTION_STRIDE, 1}, {CULVERT_OPTION_PADDING, side - 1}};
            culvert_array dx = filled(type, {1, 1, 1, 1}, NAN);
            ok(culvert_dnn_pooling_backward_into(stream, CULVERT_POOLING_AVERAGE, filled(type, {1, 1, 1, 1}, 1), &side,
                                                 1, filled(type, {1, 1, side, side}, term), padded, dx));
            EXPECT_TRUE(all_near(dx, term));

            const int32_t channels = 5000;
            const Options weighted{{CULVERT_OPTION_ALPHA, 2'000'000}, {CULVERT_OPTION_BETA, 1}};
            culvert_array y = filled(type, {1, channels}, NAN);
            ok(culvert_dnn_lrn_into(stream, filled(type, {1, channels}, term), 2 * channels, weighted, y));
            EXPECT_TRUE(all_near(y, term / (1.0L + times(1'000'000, term * term))));
        },
        {CULVERT_FLOAT32, CULVERT_FLOAT64});
}

TEST_P(HugeSums, of_the_linear_layer_and_convolution) {
    const culvert_type type = CULVERT_FLOAT32;
    const Number term = any_term(type);
    const Number square = term * term;
    const int64_t n = ten_million;
    std::array<culvert_array, 3> gradients{};
    auto& [dx, dweights, dbias] = gradients;

    culvert_array wide = filled(type, {2, n}, term);
    EXPECT_TRUE(all_near(get(culvert_dnn_linear, stream, wide, wide, nullptr, nullptr), times(n, square)));
    culvert_array tall = reshaped(wide, {n, 2});
    ok(culvert_dnn_linear_backward(stream, tall, filled(type, {2, 2}, 1), tall, nullptr, &dx, &dweights, &dbias));
    EXPECT_TRUE(all_near(dweights, times(n, square)));
    EXPECT_TRUE(all_near(dbias, times(n, term)));

    // Many pictures, and one large one.
    for (const Extents& shape : {Extents{64, 2, 126, 126}, Extents{1, 2, 1002, 1002}}) {
        const bool channels_last = shape[0] > 1;
        const Extents output{shape[0], 2, shape[2] - 2, shape[3] - 2};
        const int64_t count = output[0] * output[2] * output[3];
        ok(culvert_dnn_convolution_backward(stream, pictures(type, shape, term, channels_last),
                                            filled(type, {2, 2, 3, 3}, 1), pictures(type, output, term, channels_last),
                                            nullptr, &dx, &dweights, &dbias));
        EXPECT_TRUE(all_near(dweights, times(count, square)));
        EXPECT_TRUE(all_near(dbias, times(count, term)));
    }

    const int64_t channels = 1'000'000;
    culvert_array deep = filled(type, {2, channels, 1}, term);
    EXPECT_TRUE(all_near(get(culvert_dnn_convolution, stream, deep, deep, nullptr, nullptr), times(channels, square)));
    dx = filled(type, {2, 2, 1}, NAN);
    ok(culvert_dnn_convolution_backward_into(stream, dx, reshaped(deep, {channels, 2, 1}), deep, nullptr, dx, nullptr,
                                             nullptr));
    EXPECT_TRUE(all_near(dx, times(channels, square)));
}

// A weight's gradient is a convolution's derivative along it, and that is the convolution with a single 1.
TEST_P(HugeSums, of_a_weight_gradient_take_each_position_once) {
    // One picture that is too large for a vendor, and many that are not.
    for (const auto& [type, batch, side] : {std::tuple{CULVERT_FLOAT32, 1, 301},
                                            {CULVERT_FLOAT16, 1, 521},
                                            {CULVERT_FLOAT32, 101, 31},
                                            {CULVERT_FLOAT16, 301, 31}}) {
        const auto any = [&](const Extents& shape) {
            culvert_array array = filled(type, shape, 0);
            culvert_random source = get(culvert_random_create, stream, CULVERT_GENERATOR_PHILOX, generator(), nullptr);
            ok(culvert_random_normal(stream, source, 0, 1, array));
            return array;
        };
        const Options options{{CULVERT_OPTION_STRIDE, 2}, {CULVERT_OPTION_PADDING, 1}, {CULVERT_OPTION_GROUPS, 2}};
        culvert_array x = any({batch, 4, 2 * side - 1, 2 * side - 3});
        culvert_array dy = any({batch, 6, side, side - 1});
        culvert_array weights = filled(type, {6, 2, 3, 3}, 0);
        culvert_array dweights = filled(type, {6, 2, 3, 3}, NAN);
        ok(culvert_dnn_convolution_backward_into(stream, x, weights, dy, options, nullptr, dweights, nullptr));
        for (int trial = 0; trial < 3; ++trial) {
            const int64_t which = below(108);
            ok(culvert_array_fill(stream, zero, weights));
            ok(culvert_array_fill(stream, one, at(reshaped(weights, {108}), 0, which)));
            culvert_array y =
                get(culvert_dnn_convolution, stream, x, weights, nullptr, static_cast<culvert_options>(options));
            const Number expected = dot(reshaped(y, {-1}), reshaped(dy, {-1}));
            const Numbers found = read(get(culvert_array_convert, stream, dweights, CULVERT_FLOAT64));
            EXPECT_LE(std::abs(found[which] - expected), type == CULVERT_FLOAT32 ? 0.01 : 1);
        }
    }
}

}  // namespace

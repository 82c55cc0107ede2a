#include "algebra.hpp"

namespace {

class BlasProducts : public Algebra {
protected:
    // What an output holds before a call. A beta of zero must not read it.
    Dense before(culvert_type type, int64_t rows, int64_t columns, Number beta) {
        return Number(beta == Number(0) ? NAN : 1) * matrix(type, rows, columns);
    }

    static Dense from_side(culvert_side side, const Dense& a, const Dense& b) {
        return side == CULVERT_SIDE_LEFT ? a * b : b * a;
    }

    static Numbers stacked(const std::vector<Dense>& batch) {
        Numbers all;
        for (const Dense& item : batch) all.insert(all.end(), item.values.begin(), item.values.end());
        return all;
    }

    // Eighths, which both 16-bit types hold exactly.
    Dense coarse(int64_t rows, int64_t columns) {
        return Dense::of(rows, columns, [&](int64_t, int64_t) { return (below(33) - 16) / 8.0L; });
    }

    culvert_array halved(culvert_type type, const Extents& shape, const Numbers& values) {
        culvert_array whole = create(type, shape, CULVERT_MEMORY_DEVICE, below(3));
        if (below(3) == 0) whole = get(culvert_array_slice, whole, 0, shape[0] - 1, -1, -1);
        ok(culvert_array_convert_into(stream, place(CULVERT_FLOAT32, shape, values), whole));
        return whole;
    }

    const culvert_scalar one = culvert_real(1);
    const culvert_scalar zero = culvert_real(0);
};
ON_EVERY_DEVICE(BlasProducts);

TEST_P(BlasProducts, gemm_and_ger_match_the_reference) {
    for_many_cases(60, [&](culvert_type type) {
        const Dense a = matrix(type, any_size(), any_size());
        const Dense b = matrix(type, a.columns, any_size());
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        const Dense c = before(type, a.rows, b.columns, beta);
        culvert_array result = put(type, c);
        ok(culvert_blas_gemm_into(stream, scalar(type, alpha), put(type, a), put(type, b), scalar(type, beta), nullptr,
                                  result));
        EXPECT_TRUE(holds(result, alpha * (a * b) + beta * c, 8 * epsilon(type)));
        result = get(culvert_blas_gemm, stream, put(type, a), put(type, b), nullptr);
        EXPECT_EQ(shape_of(result), (Extents{a.rows, b.columns}));
        EXPECT_TRUE(holds(result, a * b, 8 * epsilon(type)));

        const Dense x = matrix(type, a.rows, 1);
        const Dense y = matrix(type, 1, a.columns);
        result = put(type, a);
        ok(culvert_blas_ger(stream, scalar(type, alpha), put(type, x.values), put(type, y.values), result));
        EXPECT_TRUE(holds(result, alpha * (x * y) + a, 4 * epsilon(type)));
    });
}

TEST_P(BlasProducts, batches_and_lists_match_the_reference) {
    for_many_cases(24, [&](culvert_type type) {
        const auto [count, m, k, n] =
            std::array<int64_t, 4>{below(5), any_size() % 20, any_size() % 20, any_size() % 20};
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        const int shared = below(4);
        std::vector<Dense> a{matrix(type, m, k)};
        std::vector<Dense> b{matrix(type, k, n)};
        std::vector<Dense> c;
        std::vector<Dense> expected;
        std::array<std::vector<culvert_array>, 3> lists;
        const std::array alike{any_placement(), any_placement(), any_placement()};
        for (int64_t i = 0; i < count; ++i) {
            if (i > 0 && shared != 0) a.push_back(matrix(type, m, k));
            if (i > 0 && shared != 1) b.push_back(matrix(type, k, n));
            c.push_back(before(type, m, n, beta));
            expected.push_back(alpha * (a.back() * b.back()) + beta * c.back());
            for (int which = 0; const Dense* item : {&a.back(), &b.back(), &c.back()}) {
                lists[which].push_back(place(type, {item->rows, item->columns}, item->values,
                                             shared == 3 ? any_placement() : alike[which]));
                ++which;
            }
        }
        ok(culvert_blas_gemm_lists(stream, scalar(type, alpha), lists[0].data(), count, lists[1].data(), count,
                                   scalar(type, beta), nullptr, lists[2].data(), count));
        for (int64_t i = 0; i < count; ++i) EXPECT_TRUE(holds(lists[2][i], expected[i], 8 * epsilon(type)));

        if (count == 0) (shared == 0 ? b : a).clear();
        culvert_array left =
            shared == 0 ? put(type, a[0]) : place(type, {std::ssize(a), m, k}, stacked(a), any_placement());
        culvert_array result = place(type, {count, m, n}, stacked(c), any_placement());
        ok(culvert_blas_gemm_into(stream, scalar(type, alpha), left,
                                  place(type, {std::ssize(b), k, n}, stacked(b), any_placement()), scalar(type, beta),
                                  nullptr, result));
        EXPECT_TRUE(close_to(read(result), stacked(expected), 8 * epsilon(type)));
    });
}

TEST_P(BlasProducts, sixteen_bit_inputs_give_float32_sums) {
    for (const culvert_type type : {CULVERT_FLOAT16, CULVERT_BFLOAT16}) {
        for (const auto& [m, k, n] :
             {std::array<int64_t, 3>{1, 0, 2}, {3, 5, 1}, {16, 8, 24}, {7, 3001, 3}, {530, 9, 514}}) {
            const Dense a = coarse(m, k);
            const Dense b = coarse(k, n);
            const Dense x = coarse(k, 1);
            culvert_array left = halved(type, {m, k}, a.values);
            culvert_array vector = halved(type, {k}, x.values);
            culvert_array product = get(culvert_blas_gemm, stream, left, halved(type, {k, n}, b.values), nullptr);
            EXPECT_EQ(get(culvert_array_integer, product, CULVERT_ARRAY_TYPE), CULVERT_FLOAT32);
            EXPECT_TRUE(holds(product, a * b, 0));
            culvert_array y = put(CULVERT_FLOAT32, Numbers(m, 1));
            ok(culvert_blas_gemv_into(stream, scalar(CULVERT_FLOAT32, 2), left, vector, scalar(CULVERT_FLOAT32, 3), y));
            EXPECT_TRUE(holds(y, Number(2) * (a * x) + Dense(m, 1, Numbers(m, 3)), 0));
            EXPECT_EQ(get(culvert_blas_dot, stream, vector, vector).real, (x.transpose() * x)(0, 0).real());
            EXPECT_TRUE(close_to({get(culvert_blas_nrm2, stream, vector)}, {length(x.values)}, 1e-7));
            EXPECT_FAILS(culvert_blas_gemv_into(stream, one, left, vector, zero, create(type, {m})),
                         CULVERT_INVALID_ARGUMENT, "must be float32");
        }
    }
    EXPECT_EQ(get(culvert_blas_nrm2, stream, halved(CULVERT_BFLOAT16, {2}, {0x3p100L, 0x4p100L})), 0x5p100);
}

TEST_P(BlasProducts, tf32_is_used_only_on_request) {
    // Off by 2⁻¹⁸, which TF32 rounds away.
    const int64_t n = 256;
    culvert_array a = place(CULVERT_FLOAT32, {n, n}, Numbers(n * n, 1 + 0x1p-18L));
    culvert_array b = place(CULVERT_FLOAT32, {n, n}, Dense::identity(n).values);
    EXPECT_EQ(read(get(culvert_blas_gemm, stream, a, b, nullptr))[7], Number(1 + 0x1p-18L));
    const bool has_tf32 = get(culvert_device_integer, device, CULVERT_DEVICE_CAPABILITY_MAJOR) >= 8;
    const Options tf32{{CULVERT_OPTION_TF32, 1}};
    EXPECT_EQ(read(get(culvert_blas_gemm, stream, a, b, static_cast<culvert_options>(tf32)))[7],
              Number(has_tf32 ? 1 : 1 + 0x1p-18L));
}

TEST_P(BlasProducts, symmetric_and_hermitian_products_read_one_triangle) {
    for_many_cases(60, [&](culvert_type type) {
        const bool hermitian = below(2) == 0;
        const culvert_triangle triangle = below(2);
        const culvert_side side = below(2);
        const Dense half = matrix(type, any_size(), 3);
        const Dense a = half * (hermitian ? half.adjoint() : half.transpose());
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        const Dense b = side == CULVERT_SIDE_LEFT ? matrix(type, a.rows, any_size()) : matrix(type, any_size(), a.rows);
        const Dense c = before(type, b.rows, b.columns, beta);
        Dense stored = a.only(triangle);
        for (int64_t i = 0; hermitian && is_complex(type) && i < a.rows; ++i) stored(i, i).imag(9);
        culvert_array result = put(type, c);
        ok((hermitian ? culvert_blas_hemm : culvert_blas_symm)(stream, side, triangle, scalar(type, alpha),
                                                               put(type, stored), put(type, b), scalar(type, beta),
                                                               nullptr, result));
        EXPECT_TRUE(holds(result, alpha * from_side(side, a, b) + beta * c, 16 * epsilon(type)));

        const Dense x = matrix(type, a.rows, 1);
        const Dense y = before(type, a.rows, 1, beta);
        result = put(type, y.values);
        ok((hermitian ? culvert_blas_hemv : culvert_blas_symv)(stream, triangle, scalar(type, alpha), put(type, stored),
                                                               put(type, x.values), scalar(type, beta), result));
        EXPECT_TRUE(holds(result, alpha * (a * x) + beta * y, 16 * epsilon(type)));
    });
}

TEST_P(BlasProducts, rank_updates_write_one_triangle) {
    for_many_cases(60, [&](culvert_type type) {
        const bool hermitian = below(2) == 0;
        const culvert_triangle triangle = below(2);
        const Dense a = matrix(type, any_size(), any_size());
        const Number alpha = any_number(hermitian ? real_type(type) : type);
        const Number beta = any_number(hermitian ? real_type(type) : type);
        const Dense other = matrix(type, a.rows, a.rows);
        const Dense c = before(type, a.rows, a.rows, beta).within(triangle, other);
        Dense expected = (alpha * (a * (hermitian ? a.adjoint() : a.transpose())) + beta * c).within(triangle, other);
        for (int64_t i = 0; hermitian && i < a.rows; ++i) expected(i, i).imag(0);
        culvert_array result = put(type, c);
        ok((hermitian ? culvert_blas_herk : culvert_blas_syrk)(stream, triangle, scalar(type, alpha), put(type, a),
                                                               scalar(hermitian ? real_type(type) : type, beta),
                                                               nullptr, result));
        EXPECT_TRUE(holds(result, expected, 8 * epsilon(type)));
    });
}

TEST_P(BlasProducts, triangular_products_and_solves_read_one_triangle) {
    for_many_cases(60, [&](culvert_type type) {
        const culvert_triangle triangle = below(4);
        const culvert_side side = below(2);
        const Dense a = dominant(type, any_size()).triangle(triangle);
        const Dense b = side == CULVERT_SIDE_LEFT ? matrix(type, a.rows, any_size()) : matrix(type, any_size(), a.rows);
        const Dense x = matrix(type, a.rows, 1);
        const Number alpha = any_number(type);
        const double tolerance = 8 * epsilon(type);
        culvert_array stored = put(type, a.only(triangle));

        culvert_array result = put(type, b);
        ok(culvert_blas_trmm(stream, side, triangle, scalar(type, alpha), stored, nullptr, result));
        EXPECT_TRUE(holds(result, alpha * from_side(side, a, b), tolerance));
        result = put(type, from_side(side, a, b));
        ok(culvert_blas_trsm(stream, side, triangle, scalar(type, alpha), stored, nullptr, result));
        EXPECT_TRUE(holds(result, alpha * b, tolerance));

        result = put(type, x.values);
        ok(culvert_blas_trmv(stream, triangle, stored, result));
        EXPECT_TRUE(holds(result, a * x, tolerance));
        ok(culvert_blas_trsv(stream, triangle, stored, nullptr, result));
        EXPECT_TRUE(holds(result, x, tolerance));
    });
}

TEST_P(BlasProducts, a_zero_on_the_diagonal_is_refused_unless_the_check_is_off) {
    culvert_array a = place(CULVERT_FLOAT64, {2, 2}, {2, 0, 1, 0});
    culvert_array x = ones(CULVERT_FLOAT64, 2);
    EXPECT_FAILS(culvert_blas_trsv(stream, CULVERT_TRIANGLE_LOWER, a, nullptr, x), CULVERT_SINGULAR, "zero in row 1");
    EXPECT_EQ(culvert_error_position(), 1);
    EXPECT_FAILS(culvert_blas_trsm(stream, CULVERT_SIDE_RIGHT, CULVERT_TRIANGLE_UPPER, one, a, nullptr, a),
                 CULVERT_SINGULAR, "zero in row 1");
    EXPECT_EQ(read(x), Numbers(2, 1));
    ok(culvert_graph_begin(stream, nullptr));
    EXPECT_FAILS(culvert_blas_trsv(stream, CULVERT_TRIANGLE_LOWER, a, nullptr, x), CULVERT_INVALID_ARGUMENT,
                 "turn that option off");
    ok(culvert_blas_trsv(stream, CULVERT_TRIANGLE_LOWER, a, Options{{CULVERT_OPTION_CHECK_DIAGONAL, 0}}, x));
    ok(culvert_graph_replay(stream, get(culvert_graph_end, stream)));
    EXPECT_FALSE(std::isfinite(read(x)[1].real()));
}

TEST_P(BlasProducts, an_output_may_be_an_input) {
    const Dense a = dominant(CULVERT_FLOAT64, 9);
    const Dense lower = a.triangle(CULVERT_TRIANGLE_LOWER);
    const auto after = [&](auto call) {
        culvert_array x = place(CULVERT_FLOAT64, {9, 9}, a.values);
        ok(call(x));
        return read(x);
    };
    EXPECT_TRUE(close_to(after([&](auto x) { return culvert_blas_gemm_into(stream, one, x, x, one, nullptr, x); }),
                         (a * a + a).values, 1e-15));
    EXPECT_TRUE(close_to(after([&](auto x) {
                             return culvert_blas_trmm(stream, CULVERT_SIDE_LEFT, CULVERT_TRIANGLE_LOWER, one, x,
                                                      nullptr, x);
                         }),
                         (lower * a).values, 1e-15));
    EXPECT_TRUE(close_to(
        after([&](auto x) { return culvert_blas_syrk(stream, CULVERT_TRIANGLE_UPPER, one, x, zero, nullptr, x); }),
        (a * a.transpose()).within(CULVERT_TRIANGLE_UPPER, a).values, 1e-15));
    EXPECT_TRUE(close_to(after([&](auto x) {
                             return culvert_blas_symm(stream, CULVERT_SIDE_LEFT, CULVERT_TRIANGLE_LOWER, one, x, x,
                                                      zero, nullptr, x);
                         }),
                         (a.within(CULVERT_TRIANGLE_LOWER, a.transpose()) * a).values, 1e-15));
}

TEST_P(BlasProducts, a_recorded_list_keeps_its_matrices) {
    std::array<culvert_array, 2> a{place(CULVERT_FLOAT32, {1, 1}, {2}), place(CULVERT_FLOAT32, {1, 1}, {3})};
    std::array<culvert_array, 2> c{place(CULVERT_FLOAT32, {1, 1}, {0}), place(CULVERT_FLOAT32, {1, 1}, {0})};
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_blas_gemm_lists(stream, one, a.data(), 2, a.data(), 2, one, nullptr, c.data(), 2));
    culvert_graph graph = get(culvert_graph_end, stream);
    ok(culvert_graph_replay(stream, graph));
    ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(c[1]), Numbers{18});
}

TEST_P(BlasProducts, mismatched_arguments_are_refused) {
    const auto invalid = CULVERT_INVALID_ARGUMENT;
    culvert_array a = create(CULVERT_FLOAT32, {3, 4});
    culvert_array square = create(CULVERT_FLOAT32, {3, 3});
    culvert_array made = nullptr;
    EXPECT_FAILS(culvert_blas_gemm(stream, a, create(CULVERT_FLOAT32, {5, 2}), nullptr, &made), invalid,
                 "blas.gemm: a is 3×4 but b is 5×2; the inner sizes must match");
    EXPECT_FAILS(culvert_blas_gemm(stream, square, create(CULVERT_FLOAT64, {3, 3}), nullptr, &made), invalid,
                 "types must match");
    EXPECT_FAILS(culvert_blas_gemm(stream, create(CULVERT_INT32, {1, 1}), a, nullptr, &made), invalid, "a is int32");
    EXPECT_FAILS(culvert_blas_gemm(stream, create(CULVERT_FLOAT32, {2, 1, 1}), create(CULVERT_FLOAT32, {3, 1, 1}),
                                   nullptr, &made),
                 invalid, "batch of 2 but b of 3");
    EXPECT_FAILS(culvert_blas_gemm_into(stream, one, square, a, zero, nullptr, square), invalid, "must have shape 3×4");
    EXPECT_FAILS(culvert_blas_gemm(stream, square, a, Options{{CULVERT_OPTION_FULL, 1}}, &made), invalid, "no option");
    EXPECT_FAILS(
        culvert_blas_symm(stream, CULVERT_SIDE_RIGHT, CULVERT_TRIANGLE_LOWER, one, square, a, zero, nullptr, a),
        invalid, "inner sizes");
    EXPECT_FAILS(culvert_blas_syrk(stream, CULVERT_TRIANGLE_UNIT_LOWER, one, a, zero, nullptr, square), invalid,
                 "unit diagonal");
    EXPECT_FAILS(culvert_blas_trmm(stream, 2, CULVERT_TRIANGLE_LOWER, one, square, nullptr, a), invalid,
                 "names no side");
    EXPECT_FAILS(culvert_blas_trmv(stream, 4, square, ones(CULVERT_FLOAT32, 3)), invalid, "names no triangle");
    EXPECT_FAILS(culvert_blas_trmv(stream, CULVERT_TRIANGLE_LOWER, a, ones(CULVERT_FLOAT32, 3)), invalid, "square");
    culvert_array z = create(CULVERT_COMPLEX64, {1, 1});
    EXPECT_FAILS(culvert_blas_herk(stream, CULVERT_TRIANGLE_LOWER, culvert_complex(1, 1), z, zero, nullptr, z), invalid,
                 "imaginary part");
    EXPECT_EQ(made, nullptr);

    const std::array inputs{square, square};
    const auto into = [&](culvert_array first, culvert_array second, size_t count = 2) {
        return culvert_blas_gemm_lists(stream, one, inputs.data(), 2, inputs.data(), 2, zero, nullptr,
                                       std::array{first, second}.data(), count);
    };
    culvert_array output = create(CULVERT_FLOAT32, {3, 3});
    EXPECT_FAILS(into(output, output), invalid, "overlap");
    EXPECT_FAILS(into(output, square), invalid, "c[1]");
    EXPECT_FAILS(into(output, a), invalid, "in product 1, c has shape 3×4");
    EXPECT_FAILS(into(output, nullptr), CULVERT_INVALID_HANDLE, "c[1] is null");
    EXPECT_FAILS(into(output, a, 1), invalid, "2, 2 and 1 matrices");
}

}  // namespace

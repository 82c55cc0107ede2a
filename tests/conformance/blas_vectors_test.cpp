#include "algebra.hpp"

namespace {

class BlasVectors : public Algebra {
protected:
    int64_t any_length() { return std::array{0, 1, 2, 31, 513, 20000}[below(6)]; }

    culvert_array column(culvert_array a, int64_t j) { return get(culvert_array_index, a, 1, j); }
};
ON_EVERY_DEVICE(BlasVectors);

TEST_P(BlasVectors, swap_and_rot_match_the_reference) {
    for_many_cases(12, [&](culvert_type type) {
        const int64_t n = any_length();
        const Dense x = matrix(type, n, 1);
        const Dense y = matrix(type, n, 1);
        culvert_array first = put(type, y.values);
        culvert_array second = put(type, x.values);
        ok(culvert_blas_swap(stream, first, second));
        EXPECT_TRUE(read(first) == x.values && read(second) == y.values);
        const Number c = random(real_type(type), 1)[0];
        const Number s = any_number(type);
        ok(culvert_blas_rot(stream, scalar(real_type(type), c), scalar(type, s), first, second));
        EXPECT_TRUE(holds(first, c * x + s * y, 2 * epsilon(type)));
        EXPECT_TRUE(holds(second, c * y + -std::conj(s) * x, 2 * epsilon(type)));
    });
}

TEST_P(BlasVectors, interleaved_outputs_are_taken_and_those_that_share_an_element_refused) {
    culvert_array a = place(CULVERT_FLOAT64, {2, 3}, {1, 2, 3, 4, 5, 6});
    ok(culvert_blas_swap(stream, column(a, 0), column(a, 2)));
    ok(culvert_blas_swap(stream, column(a, 1), column(a, 1)));
    EXPECT_EQ(read(a), (Numbers{3, 2, 1, 6, 5, 4}));
    culvert_array corner = get(culvert_array_index, column(a, 2), 0, 0);
    ok(culvert_blas_rot(stream, culvert_on_device(corner), culvert_on_device(corner), column(a, 2), column(a, 1)));
    EXPECT_EQ(read(a), (Numbers{3, 1, 3, 6, 1, 9}));
    culvert_array row = get(culvert_array_slice, get(culvert_array_index, a, 0, 1), 0, 0, 2, 1);
    EXPECT_FAILS(culvert_blas_swap(stream, row, column(a, 1)), CULVERT_INVALID_ARGUMENT, "x and y overlap");
    EXPECT_FAILS(culvert_blas_rot(stream, culvert_real(1), culvert_real(0), row, row), CULVERT_INVALID_ARGUMENT,
                 "overlap");
}

TEST_P(BlasVectors, slices_are_refused_just_when_they_share_an_element) {
    culvert_array whole = ones(CULVERT_FLOAT32, 64);
    for (int i = 0; i < 2000; ++i) {
        const int64_t count = 1 + below(6);
        std::array<culvert_array, 2> slices{};
        std::array<uint64_t, 2> used{};
        std::array<Extents, 2> indices;
        for (const int side : {0, 1}) {
            const int64_t step = (1 + below(5)) * (below(2) == 0 ? 1 : -1);
            const int64_t start = 26 + below(12);
            slices[side] =
                get(culvert_array_slice, whole, 0, start, start + (count - 1) * step + (step > 0 ? 1 : -1), step);
            for (int64_t k = 0; k < count; ++k)
                used[side] |= uint64_t{1} << indices[side].emplace_back(start + k * step);
        }
        const bool apart = (used[0] & used[1]) == 0;
        ASSERT_EQ(culvert_blas_rot(stream, culvert_real(1), culvert_real(0), slices[0], slices[1]) == CULVERT_OK, apart)
            << i;
    }
}

TEST_P(BlasVectors, sums_and_extremes_match_the_reference_on_the_host_and_on_the_device) {
    for_many_cases(12, [&](culvert_type type) {
        const Numbers x = random(type, any_length());
        std::vector<long double> sizes;
        long double sum = 0;
        for (const Number& value : x) sum += sizes.emplace_back(std::fabs(value.real()) + std::fabs(value.imag()));
        const int64_t largest = x.empty() ? -1 : std::ranges::max_element(sizes) - sizes.begin();
        const int64_t smallest = x.empty() ? -1 : std::ranges::min_element(sizes) - sizes.begin();
        culvert_array vector = put(type, x);
        EXPECT_TRUE(close_to({get(culvert_blas_asum, stream, vector)}, {sum}, epsilon(type)));
        EXPECT_EQ(get(culvert_blas_iamax, stream, vector), largest);
        EXPECT_EQ(get(culvert_blas_iamin, stream, vector), smallest);

        culvert_array total = blank(real_type(type), {1});
        culvert_array indices = blank(CULVERT_INT64, {2});
        ok(culvert_blas_asum_into(stream, vector, total));
        ok(culvert_blas_iamax_into(stream, vector, get(culvert_array_index, indices, 0, 0)));
        ok(culvert_blas_iamin_into(stream, vector, get(culvert_array_index, indices, 0, 1)));
        EXPECT_TRUE(close_to(read(total), {sum}, epsilon(type)));
        EXPECT_EQ(read(indices), (Numbers{Number(largest), Number(smallest)}));
    });
}

TEST_P(BlasVectors, the_first_nan_is_both_extremes_even_among_millions) {
    culvert_array x = create(CULVERT_FLOAT32, {3'000'000});
    ok(culvert_array_fill(stream, culvert_real(-2), x));
    EXPECT_EQ(get(culvert_blas_asum, stream, x), 6e6);
    EXPECT_EQ(get(culvert_blas_iamax, stream, x), 0);
    for (const int64_t i : {2'999'999, 1'234'567})
        ok(culvert_array_fill(stream, culvert_real(NAN), get(culvert_array_index, x, 0, i)));
    EXPECT_EQ(get(culvert_blas_iamax, stream, x), 1'234'567);
    EXPECT_EQ(get(culvert_blas_iamin, stream, x), 1'234'567);
    EXPECT_TRUE(std::isnan(get(culvert_blas_asum, stream, x)));
}

TEST_P(BlasVectors, scal_and_axpy_agree_on_both_sides_of_the_longest_short_vector) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64, CULVERT_COMPLEX64, CULVERT_COMPLEX128}) {
        for (const int64_t n : {262144, 262145}) {
            SCOPED_TRACE(testing::Message() << "type " << type << ", length " << n);
            culvert_array pairs = create(type, {n, 2});
            culvert_array x = column(pairs, 0);
            culvert_array y = column(pairs, 1);
            const auto ends = [&] { return read(get(culvert_array_slice, pairs, 0, 0, n, n - 1)); };
            ok(culvert_array_fill(stream, culvert_real(1), pairs));
            ok(culvert_blas_scal(stream, culvert_real(2), x));
            ok(culvert_blas_axpy(stream, culvert_real(3), x, y));
            EXPECT_EQ(ends(), (Numbers{2, 7, 2, 7}));
            EXPECT_EQ(get(culvert_blas_asum, stream, y), 7 * n);

            ok(culvert_array_fill(stream, culvert_real(NAN), x));
            ok(culvert_blas_scal(stream, culvert_real(0), x));
            EXPECT_TRUE(std::isnan(ends()[2].real()));
        }
    }
}

TEST_P(BlasVectors, a_conjugated_view_gives_the_inner_product) {
    culvert_array x = place(CULVERT_COMPLEX64, {2}, {{1, 2}, {0, 3}});
    const culvert_scalar inner = get(culvert_blas_dot, stream, get(culvert_array_conjugate, x), x);
    EXPECT_EQ(Number(inner.real, inner.imaginary), Number(14));
}

TEST_P(BlasVectors, recorded_reductions_read_their_vector_at_each_replay) {
    culvert_array x = ones(CULVERT_FLOAT64, 50000);
    culvert_array sum = blank(CULVERT_FLOAT64, {1});
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_blas_scal(stream, culvert_real(-2), x));
    ok(culvert_blas_asum_into(stream, x, sum));
    culvert_graph graph = get(culvert_graph_end, stream);
    for (const long double expected : {1e5L, 2e5L}) {
        ok(culvert_graph_replay(stream, graph));
        EXPECT_EQ(read(sum), Numbers{expected});
    }
}

TEST_P(BlasVectors, the_scaled_sum_matches_the_reference) {
    for_many_cases(12, [&](culvert_type type) {
        const Dense a = matrix(type, any_size(), any_size() * 2);
        const Dense b = matrix(type, a.rows, a.columns);
        const Number alpha = any_number(type);
        const Number beta = any_number(type);
        culvert_array second = put(type, beta == Number(0) ? Number(NAN) * b : b);
        EXPECT_TRUE(holds(get(culvert_blas_geam, stream, scalar(type, alpha), put(type, a), scalar(type, beta), second),
                          alpha * a + beta * b, 2 * epsilon(type)));
        ok(culvert_blas_geam_into(stream, scalar(type, alpha), put(type, a), scalar(type, beta), second, second));
        EXPECT_TRUE(holds(second, alpha * a + beta * b, 2 * epsilon(type)));
    });
}

}  // namespace

#include <numeric>

#include "harness.hpp"

namespace {

class Axes : public OnDevice {
protected:
    std::pair<Numbers, Numbers> top(culvert_array x, int64_t k, int axis, bool smallest = false) {
        culvert_array values = nullptr;
        culvert_array indices = nullptr;
        ok(culvert_kernel_top_k(stream, x, k, axis, Options{{CULVERT_OPTION_SMALLEST, smallest}}, &values, &indices));
        return {read(values), read(indices)};
    }
};
ON_EVERY_DEVICE(Axes);

TEST_P(Axes, take_puts_the_indices_shape_in_the_axiss_place) {
    for (const Placement placement : placements) {
        culvert_array x = place(CULVERT_INT16, {2, 3}, {1, 2, 3, 4, 5, 6}, placement);
        culvert_array y = get(culvert_kernel_take, stream, x, place(CULVERT_INT32, {2, 2}, {2, 0, 0, 1}), 1, nullptr);
        EXPECT_EQ(shape_of(y), (Extents{2, 2, 2}));
        EXPECT_EQ(read(y), (Numbers{3, 1, 1, 2, 6, 4, 4, 5}));
    }
}

TEST_P(Axes, a_stray_index_is_refused_at_once_or_at_the_next_wait) {
    culvert_array x = place(CULVERT_FLOAT32, {2}, {7, 8});
    culvert_array indices = place(CULVERT_INT64, {3}, {1, 2, -1});
    culvert_array y = nullptr;
    EXPECT_FAILS(culvert_kernel_take(stream, x, indices, 0, nullptr, &y), CULVERT_INVALID_ARGUMENT, "the index 2");
    const Options later{{CULVERT_OPTION_CHECK_INDICES, 0}};
    const culvert_status queued = culvert_kernel_take(stream, x, place(CULVERT_INT8, {2}, {1, -7}), 0, later, &y);
    EXPECT_FAILS(queued != CULVERT_OK ? queued : culvert_stream_synchronize(stream), CULVERT_INVALID_ARGUMENT,
                 "the index -7,");
    ok(culvert_kernel_take(stream, x, place(CULVERT_INT8, {2}, {-1, -2}), 0, later, &y));
    EXPECT_EQ(read(y), (Numbers{8, 7}));
}

TEST_P(Axes, arange_numbers_any_type_and_layout) {
    for (culvert_type type = CULVERT_INT8; type <= CULVERT_COMPLEX128; ++type) {
        culvert_array y = get(culvert_kernel_arange, stream, type, 4, nullptr);
        EXPECT_EQ(read(get(culvert_array_convert, stream, y, CULVERT_COMPLEX128)), (Numbers{0, 1, 2, 3})) << type;
    }
    for (const Placement placement : placements) {
        culvert_array y = place(CULVERT_INT16, {2, 3}, Numbers(6, 9), placement);
        ok(culvert_kernel_arange_into(stream, nullptr, y));
        EXPECT_EQ(read(y), (Numbers{0, 1, 2, 3, 4, 5}));
    }
    EXPECT_EQ(shape_of(get(culvert_kernel_arange, stream, CULVERT_UINT8, 0, nullptr)), Extents{0});
    EXPECT_EQ(read(get(culvert_kernel_arange, stream, CULVERT_INT32, 100'001, nullptr)).back(), Number(100'000));
}

TEST_P(Axes, arange_refuses_a_count_that_its_type_cannot_reach) {
    EXPECT_EQ(read(get(culvert_kernel_arange, stream, CULVERT_INT8, 128, nullptr)).back(), Number(127));
    culvert_array y = ones(CULVERT_INT8, 129);
    EXPECT_FAILS(culvert_kernel_arange_into(stream, nullptr, y), CULVERT_INVALID_ARGUMENT,
                 "the last element is 128, which does not fit int8");
    EXPECT_EQ(read(y), Numbers(129, 1));
    EXPECT_FAILS(culvert_kernel_arange(stream, CULVERT_FLOAT16, 70'000, nullptr, &y), CULVERT_INVALID_ARGUMENT,
                 "too large for float16");
    EXPECT_FAILS(culvert_kernel_arange(stream, CULVERT_INT32, -1, nullptr, &y), CULVERT_INVALID_ARGUMENT, "negative");
}

TEST_P(Axes, running_sums_agree_with_a_reference) {
    for (const auto& [rows, columns] : {std::pair<int64_t, int64_t>{3, 5}, {2, 70'001}, {3000, 7}, {0, 4}}) {
        const Numbers values = random(CULVERT_COMPLEX128, rows * columns);
        culvert_array x = place(CULVERT_COMPLEX128, {rows, columns}, values, Placement::padded);
        for (const int axis : {0, 1}) {
            Numbers expected = values;
            for (int64_t i = 0; i < rows * columns; ++i) {
                if (axis == 0 ? i >= columns : i % columns > 0) expected[i] += expected[i - (axis == 0 ? columns : 1)];
            }
            EXPECT_TRUE(read(get(culvert_kernel_cumsum, stream, x, axis, nullptr)) == expected) << rows << " " << axis;
        }
    }
    EXPECT_EQ(read(get(culvert_kernel_cumsum, stream, place(CULVERT_INT8, {2}, {-100, -100}), 0, nullptr)),
              (Numbers{-100, -200}));
    culvert_array flags = get(culvert_array_reinterpret, place(CULVERT_UINT8, {3}, {9, 0, 1}), CULVERT_BOOL);
    EXPECT_EQ(read(get(culvert_kernel_cumsum, stream, flags, 0, nullptr)), (Numbers{1, 1, 2}));
}

TEST_P(Axes, running_products_go_along_either_axis) {
    culvert_array x = place(CULVERT_INT8, {2, 3}, {100, -2, 3, 100, 5, 0});
    EXPECT_EQ(read(get(culvert_kernel_cumprod, stream, x, 0, nullptr)), (Numbers{100, -2, 3, 10000, -10, 0}));
    EXPECT_EQ(read(get(culvert_kernel_cumprod, stream, x, 1, nullptr)), (Numbers{100, -200, -600, 100, 500, 0}));
    culvert_array turns = place(CULVERT_COMPLEX64, {5001}, Numbers(5001, {0, 1}));
    EXPECT_EQ(read(get(culvert_kernel_cumprod, stream, turns, 0, nullptr)).back(), Number(0, 1));
}

TEST_P(Axes, differences_shorten_their_axis) {
    for (const Placement placement : placements) {
        culvert_array x = place(CULVERT_INT8, {2, 3}, {-100, 100, 127, 1, 4, 9}, placement);
        EXPECT_EQ(read(get(culvert_kernel_diff, stream, x, 1, 0, nullptr)), (Numbers{101, -96, -118}));
        EXPECT_EQ(read(get(culvert_kernel_diff, stream, x, 2, -1, nullptr)), (Numbers{-128, 2}));
        EXPECT_EQ(read(get(culvert_kernel_diff, stream, x, 0, 1, nullptr)), read(x));
        EXPECT_EQ(shape_of(get(culvert_kernel_diff, stream, x, 5, 1, nullptr)), (Extents{2, 0}));
        EXPECT_FAILS(culvert_kernel_diff(stream, x, -1, 0, nullptr, &x), CULVERT_INVALID_ARGUMENT, "order is -1");
    }
    culvert_array flags = get(culvert_array_reinterpret, place(CULVERT_UINT8, {4}, {0, 1, 7, 0}), CULVERT_BOOL);
    EXPECT_EQ(read(get(culvert_kernel_diff, stream, flags, 1, 0, nullptr)), (Numbers{1, 0, 1}));
}

TEST_P(Axes, top_k_agrees_with_a_stable_sort) {
    constexpr int64_t length = 5003;
    const Numbers values = random(CULVERT_FLOAT32, 2 * length);
    culvert_array x = place(CULVERT_FLOAT32, {2, length}, values, Placement::column_major);
    for (const auto& [k, smallest] : {std::pair<int64_t, bool>{1, false}, {10, true}, {777, false}, {length, true}}) {
        std::pair<Numbers, Numbers> expected;
        for (const int64_t start : {int64_t{0}, length}) {
            std::vector<int64_t> order(length);
            std::iota(order.begin(), order.end(), 0);
            const int sign = smallest ? 1 : -1;
            std::ranges::stable_sort(order, {}, [&](int64_t i) { return sign * values[start + i].real(); });
            for (int64_t i = 0; i < k; ++i) {
                expected.first.push_back(values[start + order[i]]);
                expected.second.emplace_back(order[i]);
            }
        }
        EXPECT_TRUE(top(x, k, 1, smallest) == expected) << k;
    }
}

TEST_P(Axes, top_k_counts_nan_as_largest_and_checks_k) {
    culvert_array x = place(CULVERT_FLOAT64, {3, 2}, {1, -0.0, NAN, 0, INFINITY, -5});
    EXPECT_EQ(top(x, 2, 0).second, (Numbers{1, 0, 2, 1}));
    culvert_array none = nullptr;
    EXPECT_FAILS(culvert_kernel_top_k(stream, x, 4, 0, nullptr, &none, &none), CULVERT_INVALID_ARGUMENT, "k is 4");
}

}  // namespace

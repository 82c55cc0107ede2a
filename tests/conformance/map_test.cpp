#include <numeric>

#include "harness.hpp"

namespace {

using Values = std::vector<culvert_scalar>;

class Maps : public OnDevice {
protected:
    culvert_array map(const char* formula, const char* names, const Values& values) {
        return get(culvert_kernel_map, stream, formula, names, values.data(), values.size(), nullptr);
    }

    culvert_status try_map(const std::string& formula, const char* names, const Values& values) {
        culvert_array result = nullptr;
        return culvert_kernel_map(stream, formula.c_str(), names, values.data(), values.size(), nullptr, &result);
    }

    culvert_array reduce(culvert_reduction reduction, const char* formula, culvert_scalar x, int axis = -1) {
        const Options options{};
        if (axis >= 0) ok(culvert_options_set_integer(options, CULVERT_OPTION_AXIS, axis));
        return get(culvert_kernel_reduce, stream, reduction, formula, "x", &x, 1,
                   static_cast<culvert_options>(options));
    }

    culvert_scalar bound(culvert_type type, const Extents& shape, const Numbers& values, Placement placement = {}) {
        return culvert_on_device(place(type, shape, values, placement));
    }

    static int64_t type_of(culvert_array array) { return get(culvert_array_integer, array, CULVERT_ARRAY_TYPE); }
};
ALSO_ON_OPENCL(Maps);

TEST_P(Maps, arrays_in_any_layout_broadcast_with_numbers) {
    constexpr int64_t rows = 37;
    constexpr int64_t columns = 129;
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64}) {
        const Numbers x = random(type, rows * columns);
        const Numbers y = random(type, columns);
        Numbers expected;
        for (size_t i = 0; i < x.size(); ++i) expected.push_back(2.5L * x[i] + std::sin(y[i % columns]));
        for (const Placement placement : placements) {
            culvert_array result = map(
                "a * x + sin(y)", "a, x, y",
                {culvert_real(2.5), bound(type, {rows, columns}, x, placement), bound(type, {columns}, y, placement)});
            EXPECT_EQ(shape_of(result), (Extents{rows, columns}));
            EXPECT_TRUE(close_to(read(result), expected, 4 * epsilon(type)));
        }
    }
}

TEST_P(Maps, every_length_is_mapped_in_place_to_its_end) {
    for (const int64_t count : {0, 1, 3, 4, 5, 1023, 4099, 300'001}) {
        const Numbers values = random(CULVERT_FLOAT32, count);
        const culvert_scalar x = bound(CULVERT_FLOAT32, {count}, values);
        ok(culvert_kernel_map_into(stream, "x + x", "x", &x, 1, nullptr, x.array));
        Numbers expected = values;
        for (Number& value : expected) value *= 2;
        EXPECT_TRUE(read(x.array) == expected) << count;
        const Number sum = std::reduce(expected.begin(), expected.end());
        EXPECT_TRUE(close_to(read(reduce(CULVERT_REDUCTION_SUM, "x", x)), {sum}, 1e-4)) << count;
    }
}

TEST_P(Maps, operators_bind_as_the_grammar_says) {
    const culvert_scalar x = bound(CULVERT_FLOAT64, {1}, {3});
    for (const auto& [formula, value] :
         std::vector<std::pair<const char*, long double>>{{"1 + 2 * x - 8 / 4 / 2", 6},
                                                          {"-x^2", -9},
                                                          {"2 ** x ** 2", 512},
                                                          {"2^-x", 0.125},
                                                          {"7 % x + .5e1", 6},
                                                          {"x > 2 && x <= 3 || 0", 1},
                                                          {"x < 0 ? 1 : x != 3 ? 2 : 4", 4},
                                                          {"!x + !0", 1},
                                                          {"max(min(x, 2), abs(-1))", 2},
                                                          {"where(x >= 4, 1, floor(pi))", 3},
                                                          {"\tsqrt(x * 3)\n", 3}})
        EXPECT_TRUE(close_to(read(map(formula, "x", {x})), {value}, 1e-14)) << formula;
}

TEST_P(Maps, integers_stay_exact_and_complex_numbers_stay_complex) {
    const culvert_scalar n = bound(CULVERT_INT64, {2}, {0x1p60L + 1, -3});
    EXPECT_EQ(read(map("n + 2", "n", {n})), (Numbers{0x1p60L + 3, -1}));
    EXPECT_EQ(read(map("n / 2", "n", {bound(CULVERT_INT32, {1}, {-3})})), Numbers{-1.5});
    const culvert_scalar z = bound(CULVERT_COMPLEX64, {1}, {Number(3, 4)}, Placement::conjugated);
    EXPECT_EQ(read(map("z * w", "z,w", {z, culvert_complex(0, 1)})), Numbers{Number(-4, 3)});
    culvert_array magnitude = map("abs(z)", "z", {z});
    EXPECT_EQ(type_of(magnitude), CULVERT_FLOAT32);
    EXPECT_TRUE(close_to(read(magnitude), {5}, 1e-6));
    EXPECT_FAILS(try_map("z < 1", "z", {z}), CULVERT_INVALID_ARGUMENT, "needs real numbers");
}

TEST_P(Maps, reductions_agree_with_a_reference_along_each_axis) {
    const Extents shape{5, 700, 3};
    const Extents strides{2100, 3, 1};
    const Numbers values = random(CULVERT_FLOAT32, 10500);
    for (const Placement placement : {Placement::row_major, Placement::column_major}) {
        const culvert_scalar x = bound(CULVERT_FLOAT32, shape, values, placement);
        for (int axis = -1; axis < 3; ++axis) {
            const int64_t extent = axis < 0 ? 10500 : shape[axis];
            const int64_t stride = axis < 0 ? 1 : strides[axis];
            std::array<Numbers, 6> expected;
            for (int64_t start = 0; start < 10500; ++start) {
                if (start / stride % extent != 0) continue;
                std::vector<long double> line(extent);
                for (int64_t i = 0; i < extent; ++i) line[i] = 2 * values[start + i * stride].real();
                const long double sum = std::reduce(line.begin(), line.end());
                const auto least = std::ranges::min_element(line);
                const auto most = std::ranges::max_element(line);
                const Numbers all{
                    sum, sum / extent, *least, *most, Number(least - line.begin()), Number(most - line.begin())};
                for (size_t i = 0; i < all.size(); ++i) expected[i].push_back(all[i]);
            }
            for (int i = 0; i < 6; ++i)
                EXPECT_TRUE(close_to(read(reduce(i, "2 * x", x, axis)), expected[i], 1e-6)) << i << " along " << axis;
        }
    }
}

TEST_P(Maps, nan_wins_and_the_greatest_of_nothing_is_refused) {
    const culvert_scalar x = bound(CULVERT_FLOAT32, {4}, {1, NAN, 9, NAN});
    EXPECT_TRUE(std::isnan(read(reduce(CULVERT_REDUCTION_MIN, "x", x))[0].real()));
    EXPECT_EQ(get(culvert_kernel_total, stream, CULVERT_REDUCTION_ARGMAX, "x", "x", &x, 1, nullptr).integer, 1);
    const culvert_scalar bytes = bound(CULVERT_UINT8, {300}, Numbers(300, 200));
    EXPECT_EQ(get(culvert_kernel_total, stream, CULVERT_REDUCTION_SUM, "x", "x", &bytes, 1, nullptr).integer, 60000);
    const culvert_scalar none = bound(CULVERT_FLOAT32, {0}, {});
    culvert_scalar result{};
    EXPECT_FAILS(culvert_kernel_total(stream, CULVERT_REDUCTION_MAX, "x", "x", &none, 1, nullptr, &result),
                 CULVERT_INVALID_ARGUMENT, "no least or greatest");
}

TEST_P(Maps, a_product_has_the_type_of_a_sum_and_is_one_of_nothing) {
    EXPECT_EQ(read(reduce(CULVERT_REDUCTION_PROD, "x", bound(CULVERT_INT8, {2, 2}, {100, -100, 3, 0}), 1)),
              (Numbers{-10000, 0}));
    EXPECT_EQ(read(reduce(CULVERT_REDUCTION_PROD, "x", bound(CULVERT_FLOAT32, {2, 0}, {}), 1)), (Numbers{1, 1}));
    Numbers turns(70'001, {0, 1});
    turns[generator() % turns.size()] *= 3;
    EXPECT_EQ(read(reduce(CULVERT_REDUCTION_PROD, "x", bound(CULVERT_COMPLEX64, {70'001}, turns))), (Numbers{{0, 3}}));
}

// The terms repeat by broadcasting, so ten million of them take no memory.
TEST_P(Maps, a_sums_error_does_not_grow_with_its_length) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64}) {
        const long double tenth = type == CULVERT_FLOAT32 ? 0.1F : 0.1;
        const int64_t rows = on("cuda") ? 1'000'000 : 2500;
        const Values terms{bound(type, {rows, 1}, Numbers(rows, tenth)), bound(type, {4000}, Numbers(4000, 1))};
        for (const int axis : {-1, 0}) {
            const Options options{};
            if (axis >= 0) ok(culvert_options_set_integer(options, CULVERT_OPTION_AXIS, axis));
            const Numbers sums = read(get(culvert_kernel_reduce, stream, CULVERT_REDUCTION_SUM, "x * y", "x,y",
                                          terms.data(), terms.size(), static_cast<culvert_options>(options)));
            const Numbers expected(sums.size(), tenth * rows * (axis < 0 ? 4000 : 1));
            EXPECT_TRUE(close_to(sums, expected, (type == CULVERT_FLOAT32 ? 2 : 32) * epsilon(type)))
                << type << " " << axis;
        }
        const culvert_scalar unbounded = bound(type, {3000}, Numbers(3000, INFINITY));
        EXPECT_EQ(read(reduce(CULVERT_REDUCTION_SUM, "x", unbounded)), Numbers{INFINITY});
    }
}

TEST_P(Maps, a_bad_formula_is_refused_with_its_place) {
    const culvert_scalar x = culvert_on_device(ones(CULVERT_FLOAT32, 3));
    for (const auto& [formula, words] :
         std::vector<std::pair<const char*, const char*>>{{"", "at its end"},
                                                          {"x +", "at its end"},
                                                          {"(x", "')' is expected"},
                                                          {"x x", "an operator"},
                                                          {"1,5 * x", "an operator"},
                                                          {"y", "nothing is bound to the name y"},
                                                          {"system(x)", "no function system"},
                                                          {"min(x)", "takes 2 arguments"},
                                                          {"x; }", "an operator"},
                                                          {"1e999", "too large"}})
        EXPECT_FAILS(try_map(formula, "x", {x}), CULVERT_INVALID_ARGUMENT, words) << formula;
    EXPECT_FAILS(try_map(std::string(65, '(') + "x" + std::string(65, ')'), "x", {x}), CULVERT_UNSUPPORTED, "nested");
    EXPECT_FAILS(try_map(std::string(5000, '-'), "x", {x}), CULVERT_UNSUPPORTED, "4096 bytes");
    EXPECT_FAILS(try_map("x", "x,x", {x, x}), CULVERT_INVALID_ARGUMENT, "given twice");
    EXPECT_FAILS(try_map("x + y", "x,y", {x, culvert_on_device(ones(CULVERT_FLOAT32, 4))}), CULVERT_INVALID_ARGUMENT,
                 "shape");
}

}  // namespace

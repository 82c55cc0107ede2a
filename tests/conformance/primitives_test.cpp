// Sorts, scans, selections and scatters of every size and kind of data, against plain loops.
#include <cstring>
#include <numeric>

#include "harness.hpp"

namespace {

constexpr std::array ordered_types{CULVERT_INT8,    CULVERT_UINT8,   CULVERT_INT16,  CULVERT_UINT16,  CULVERT_INT32,
                                   CULVERT_UINT32,  CULVERT_INT64,   CULVERT_UINT64, CULVERT_FLOAT16, CULVERT_BFLOAT16,
                                   CULVERT_FLOAT32, CULVERT_FLOAT64, CULVERT_BOOL};

using Bytes = std::vector<uint8_t>;
using Reals = std::vector<long double>;

bool sorts_before(long double a, long double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

long double combined(culvert_reduction reduction, long double a, long double b) {
    if (reduction == CULVERT_REDUCTION_MIN) return a < b || std::isnan(a) ? a : b;
    if (reduction == CULVERT_REDUCTION_MAX) return a > b || std::isnan(a) ? a : b;
    return reduction == CULVERT_REDUCTION_PROD ? a * b : a + b;
}

testing::AssertionResult same_reals(const Reals& actual, const Reals& expected, long double tolerance = 0) {
    if (actual.size() != expected.size()) return testing::AssertionFailure() << "there are " << actual.size();
    for (size_t i = 0; i < actual.size(); ++i) {
        const bool is_near = std::abs(actual[i] - expected[i]) <= tolerance * std::abs(expected[i]);
        if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
        if (!is_near || std::isinf(expected[i]))
            return testing::AssertionFailure() << "element " << i << " is " << actual[i] << ", not " << expected[i];
    }
    return testing::AssertionSuccess();
}

class Primitives : public OnDevice {
protected:
    int64_t up_to(int64_t most) { return std::uniform_int_distribution<int64_t>(0, most)(generator); }

    // Each power of two up to a limit is as likely, and so are the sizes just beside one.
    int64_t any_count(int64_t most) {
        const int64_t power = int64_t{1} << up_to(std::bit_width<uint64_t>(most) - 1);
        return std::clamp<int64_t>(power + (up_to(2) == 0 ? up_to(2) - 1 : up_to(power)), 1, most);
    }

    // A GPU gets more, so that every level of its trees is reached.
    static int64_t plenty() { return on("cuda") ? 600'000 : 40'000; }

    culvert_array of_bytes(culvert_type type, const Extents& shape, const Bytes& bytes) {
        culvert_array x = create(type, shape);
        ok(culvert_array_upload(stream, CULVERT_ANY_TYPE, bytes.data(), bytes.size(), x));
        return x;
    }

    culvert_array of_reals(culvert_type type, const Extents& shape, const Reals& values) {
        const std::vector<double> doubles(values.begin(), values.end());
        culvert_array x = create(CULVERT_FLOAT64, shape);
        ok(culvert_array_upload(stream, CULVERT_FLOAT64, doubles.data(), 8 * doubles.size(), x));
        return get(culvert_array_convert, stream, x, type);
    }

    Bytes bytes_of(culvert_array x) {
        Bytes bytes(get(culvert_array_integer, x, CULVERT_ARRAY_BYTES));
        ok(culvert_array_download(stream, x, CULVERT_ANY_TYPE, bytes.data(), bytes.size()));
        return bytes;
    }

    Reals reals_of(culvert_array x) {
        const int64_t type = get(culvert_array_integer, x, CULVERT_ARRAY_TYPE);
        if (type == CULVERT_FLOAT16 || type == CULVERT_BFLOAT16)
            x = get(culvert_array_convert, stream, x, CULVERT_FLOAT32);
        const Numbers numbers = read(x);
        Reals reals(numbers.size());
        std::ranges::transform(numbers, reals.begin(), [](const Number& number) { return number.real(); });
        return reals;
    }

    // Any bits, so NaNs and both zeros too. Some bytes may be the same in all, or have few values.
    Bytes any_bits(culvert_type type, int64_t count) {
        Bytes masks(culvert_type_size(type));
        const bool is_full = up_to(1) == 0;
        for (uint8_t& mask : masks) mask = is_full ? 0xff : std::array<uint8_t, 4>{0, 0x80, 3, 0xff}.at(up_to(3));
        if (type == CULVERT_BOOL) masks = {1};
        Bytes bytes(count * masks.size());
        for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = generator() & masks[i % masks.size()];
        return bytes;
    }

    Reals whole_numbers(int64_t count, int64_t least, int64_t most) {
        Reals values(count);
        for (long double& value : values) value = least + up_to(most - least);
        return values;
    }

    void expect_sorted(culvert_type type, int64_t outer, int64_t extent, int64_t inner) {
        SCOPED_TRACE(testing::Message() << culvert_type_name(type) << " " << outer << "×" << extent << "×" << inner);
        const Bytes bits = any_bits(type, outer * extent * inner);
        culvert_array x = of_bytes(type, {outer, extent, inner}, bits);
        const Reals keys = reals_of(x);
        const bool falls = up_to(1) == 0;
        const size_t size = culvert_type_size(type);
        Reals positions(keys.size());
        Bytes sorted(bits.size());
        Extents order(extent);
        for (int64_t line = 0; line < outer * inner; ++line) {
            const auto at = [&](int64_t i) { return (line / inner * extent + i) * inner + line % inner; };
            std::iota(order.begin(), order.end(), 0);
            std::stable_sort(order.begin(), order.end(), [&](int64_t i, int64_t j) {
                return sorts_before(keys[at(falls ? j : i)], keys[at(falls ? i : j)]);
            });
            for (int64_t i = 0; i < extent; ++i) {
                positions[at(i)] = order[i];
                std::memcpy(&sorted[at(i) * size], &bits[at(order[i]) * size], size);
            }
        }
        const Options direction{{CULVERT_OPTION_DESCENDING, falls}};
        EXPECT_TRUE(
            same_reals(reals_of(get(culvert_kernel_argsort, stream, x, 1, culvert_options{direction})), positions));
        const int64_t k = any_count(extent);
        culvert_array values = nullptr;
        culvert_array indices = nullptr;
        ok(culvert_kernel_top_k(stream, x, k, -2, Options{{CULVERT_OPTION_SMALLEST, !falls}}, &values, &indices));
        const auto first_k = [&](culvert_array all) { return bytes_of(get(culvert_array_slice, all, 1, 0, k, 1)); };
        EXPECT_TRUE(bytes_of(indices) == first_k(of_reals(CULVERT_INT64, {outer, extent, inner}, positions))) << k;
        ok(culvert_kernel_sort_into(stream, x, 1, direction, x));
        EXPECT_TRUE(bytes_of(x) == sorted);
        EXPECT_TRUE(bytes_of(values) == first_k(x)) << k;
    }

    // The terms are spread over their slots evenly, or most go to one.
    Reals any_indices(int64_t count, int64_t extent) {
        Reals indices = whole_numbers(count, -extent, extent - 1);
        const bool is_skewed = up_to(2) == 0;
        const int64_t favourite = up_to(extent - 1);
        for (long double& index : indices) index = is_skewed && up_to(3) > 0 ? favourite : index;
        return indices;
    }
};
ON_EVERY_DEVICE(Primitives);

TEST_P(Primitives, sorts_agree_with_a_stable_sort) {
    for (const culvert_type type : ordered_types) {
        for (int i = 0; i < (on("cuda") ? 6 : 2); ++i) {
            const int64_t extent = any_count(plenty() / 4);
            const int64_t lines = any_count(plenty() / 4 / extent);
            up_to(2) == 0 ? expect_sorted(type, 1, extent, lines) : expect_sorted(type, lines, extent, 1);
        }
    }
}

TEST_P(Primitives, long_lines_are_sorted_in_pieces) {
    expect_sorted(CULVERT_FLOAT32, 1, 70'000 + up_to(plenty()), 1);
    expect_sorted(CULVERT_INT64, 1, 70'000 + up_to(plenty()), 1);
    if (!on("cuda")) return;
    for (const culvert_type type : ordered_types) expect_sorted(type, 3, 4097 + any_count(60'000), 1);
}

TEST_P(Primitives, sorts_take_any_layout_and_refuse_what_has_no_order) {
    for (const Placement placement : placements) {
        culvert_array x = place(CULVERT_INT16, {2, 3}, {3, -1, 2, 0, 5, -4}, placement);
        culvert_array y = place(CULVERT_INT16, {2, 3}, Numbers(6, 9), placement);
        ok(culvert_kernel_sort_into(stream, x, -1, nullptr, y));
        EXPECT_EQ(read(y), (Numbers{-1, 2, 3, -4, 0, 5}));
        EXPECT_EQ(read(get(culvert_kernel_argsort, stream, x, 0, nullptr)), (Numbers{1, 0, 1, 0, 1, 0}));
    }
    culvert_array flags = of_bytes(CULVERT_BOOL, {4}, {9, 0, 1, 0});
    EXPECT_EQ(read(get(culvert_kernel_argsort, stream, flags, 0, nullptr)), (Numbers{1, 3, 0, 2}));
    EXPECT_EQ(shape_of(get(culvert_kernel_sort, stream, create(CULVERT_FLOAT32, {3, 0}), 1, nullptr)), (Extents{3, 0}));
    culvert_array y = nullptr;
    EXPECT_FAILS(culvert_kernel_sort(stream, ones(CULVERT_COMPLEX64, 2), 0, nullptr, &y), CULVERT_INVALID_ARGUMENT,
                 "no order");
    EXPECT_FAILS(culvert_kernel_sort(stream, flags, -2, nullptr, &y), CULVERT_INVALID_ARGUMENT, "has no axis -2");
}

TEST_P(Primitives, running_sums_start_again_on_every_line) {
    for (int i = 0; i < (on("cuda") ? 40 : 12); ++i) {
        const int64_t most = i == 0 ? 8 * plenty() : plenty();
        const int64_t extent = i == 0 ? most - up_to(5000) : any_count(most);
        const int64_t lines = std::max(any_count(most / extent), most / extent / 3);
        const culvert_type type = std::array{CULVERT_FLOAT64, CULVERT_INT32, CULVERT_FLOAT32}.at(i % 3);
        Reals sums = whole_numbers(lines * extent, -9, 9);
        culvert_array x = of_reals(type, {lines, extent}, sums);
        for (int64_t e = 0; e < lines * extent; ++e) sums[e] += e % extent > 0 ? sums[e - 1] : 0;
        EXPECT_TRUE(same_reals(reals_of(get(culvert_kernel_cumsum, stream, x, -1, nullptr)), sums))
            << lines << "×" << extent;
    }
}

TEST_P(Primitives, selection_keeps_the_order) {
    for (const culvert_type type :
         {CULVERT_UINT8, CULVERT_FLOAT16, CULVERT_INT32, CULVERT_FLOAT64, CULVERT_COMPLEX128}) {
        for (const int64_t inner : {1, 3}) {
            const int64_t count = any_count(plenty());
            const int64_t size = inner * static_cast<int64_t>(culvert_type_size(type));
            const Bytes bits = any_bits(type, count * inner);
            const int64_t rarity = any_count(count) - 1;
            Bytes flags(count);
            Bytes kept;
            for (int64_t i = 0; i < count; ++i) {
                flags[i] = up_to(rarity) == 0 ? 1 + up_to(254) : 0;
                if (flags[i] != 0) kept.insert(kept.end(), &bits[i * size], &bits[i * size] + size);
            }
            culvert_array y = get(culvert_kernel_select, stream, of_bytes(type, {count, inner}, bits),
                                  of_bytes(CULVERT_BOOL, {count}, flags), nullptr);
            EXPECT_EQ(shape_of(y), (Extents{std::ssize(kept) / size, inner}));
            EXPECT_TRUE(bytes_of(y) == kept) << count;
        }
    }
    culvert_array x = place(CULVERT_INT8, {2, 2}, {1, 2, 3, 4}, Placement::column_major);
    culvert_array mask =
        get(culvert_array_reinterpret, place(CULVERT_UINT8, {2, 2}, {0, 1, 1, 0}, Placement::reversed), CULVERT_BOOL);
    EXPECT_EQ(read(get(culvert_kernel_select, stream, x, mask, nullptr)), (Numbers{2, 3}));
    EXPECT_FAILS(culvert_kernel_select(stream, x, of_bytes(CULVERT_BOOL, {3}, {1, 1, 1}), nullptr, &x),
                 CULVERT_INVALID_ARGUMENT, "mask has shape 3 but x has shape 2×2");
    EXPECT_FAILS(culvert_kernel_select(stream, x, x, nullptr, &x), CULVERT_INVALID_ARGUMENT, "mask is int8");
}

TEST_P(Primitives, scatters_agree_with_a_loop) {
    constexpr std::array ways{std::pair{CULVERT_COMBINING_SET, CULVERT_REDUCTION_SUM},
                              std::pair{CULVERT_COMBINING_ADD, CULVERT_REDUCTION_SUM},
                              std::pair{CULVERT_COMBINING_MIN, CULVERT_REDUCTION_MIN},
                              std::pair{CULVERT_COMBINING_MAX, CULVERT_REDUCTION_MAX}};
    for (const culvert_type type : ordered_types) {
        for (const auto& [combining, reduction] : ways) {
            const int64_t outer = 1 + up_to(1);
            const int64_t inner = 1 + 2 * up_to(1);
            const int64_t extent = any_count(plenty() / 16);
            const int64_t count = any_count(plenty() / 8);
            SCOPED_TRACE(testing::Message()
                         << culvert_type_name(type) << " " << combining << " " << extent << " " << count);
            const auto any = [&](int64_t along) {
                return of_reals(type, {outer, along, inner}, whole_numbers(outer * along * inner, -99, 99));
            };
            culvert_array y = any(extent);
            culvert_array values = any(count);
            const Reals terms = reals_of(values);
            const Reals indices = any_indices(count, extent);
            Reals expected = reals_of(y);
            for (int64_t e = 0; e < std::ssize(terms); ++e) {
                const int64_t index = (std::lround(indices[e / inner % count]) + extent) % extent;
                long double& element = expected[(e / inner / count * extent + index) * inner + e % inner];
                element = combining == CULVERT_COMBINING_SET ? terms[e] : combined(reduction, element, terms[e]);
            }
            culvert_array list = of_reals(up_to(1) == 0 ? CULVERT_INT32 : CULVERT_INT64, {count}, indices);
            ok(culvert_kernel_scatter(stream, combining, values, list, 1, nullptr, y));
            EXPECT_TRUE(same_reals(reals_of(y), reals_of(of_reals(type, {outer, extent, inner}, expected))));
        }
    }
}

TEST_P(Primitives, scattered_sums_are_accurate_at_every_scale) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64}) {
        for (const int64_t extent : {int64_t{7}, plenty() / 2, 10 * plenty()}) {
            const int64_t count = plenty();
            const int reach = type == CULVERT_FLOAT32 ? 100 : 1000;
            const Reals indices = whole_numbers(count, 0, 6);
            Reals terms(count);
            for (int64_t i = 0; i < count; ++i) {
                const int exponent = static_cast<int>(indices[i] - 3) * reach / 3 - static_cast<int>(up_to(40));
                terms[i] = std::ldexp(std::uniform_real_distribution<long double>(-0.2, 1)(generator), exponent);
            }
            culvert_array values = of_reals(type, {count}, terms);
            terms = reals_of(values);
            Reals expected(7);
            for (int64_t i = 0; i < count; ++i) expected[std::lround(indices[i])] += terms[i];
            culvert_array y = create(type, {extent});
            ok(culvert_array_fill(stream, culvert_real(0), y));
            ok(culvert_kernel_scatter(stream, CULVERT_COMBINING_ADD, values, of_reals(CULVERT_UINT8, {count}, indices),
                                      0, nullptr, y));
            EXPECT_TRUE(same_reals(reals_of(get(culvert_array_slice, y, 0, 0, 7, 1)), expected, epsilon(type)))
                << extent;
        }
    }
}

TEST_P(Primitives, scatters_keep_special_values_and_take_any_layout) {
    culvert_array indices = place(CULVERT_INT8, {8}, {0, 0, 1, 1, 2, 2, 3, 3});
    culvert_array values = of_reals(CULVERT_FLOAT64, {8}, {INFINITY, 1, INFINITY, -INFINITY, NAN, 2, 1e308, -1e308});
    for (const auto& [combining, expected] : {std::pair{CULVERT_COMBINING_ADD, Reals{INFINITY, NAN, NAN, 5, 5}},
                                              {CULVERT_COMBINING_MIN, {1, -INFINITY, NAN, -1e308, 5}},
                                              {CULVERT_COMBINING_MAX, {INFINITY, INFINITY, NAN, 1e308, 5}}}) {
        culvert_array y = place(CULVERT_FLOAT64, {5}, Numbers(5, 5));
        ok(culvert_kernel_scatter(stream, combining, values, indices, 0, nullptr, y));
        EXPECT_TRUE(same_reals(reals_of(y), expected));
    }
    for (const Placement placement : placements) {
        culvert_array y = place(CULVERT_COMPLEX64, {4, 2}, Numbers(8, 1), placement);
        ok(culvert_kernel_scatter(stream, CULVERT_COMBINING_ADD, place(CULVERT_COMPLEX64, {2}, {{0, 1}, 2}, placement),
                                  indices, 0, nullptr, y));
        EXPECT_EQ(read(y), (Numbers{{1, 2}, 5, {1, 2}, 5, {1, 2}, 5, {1, 2}, 5}));
    }
    culvert_array y = ones(CULVERT_FLOAT64, 3);
    EXPECT_FAILS(culvert_kernel_scatter(stream, CULVERT_COMBINING_SET, values, indices, 0, nullptr, y),
                 CULVERT_INVALID_ARGUMENT, "the index 3, element 6 of indices");
    EXPECT_FAILS(culvert_kernel_scatter(stream, CULVERT_COMBINING_SET, y, indices, 0, nullptr, values),
                 CULVERT_INVALID_ARGUMENT, "the shapes 3 and 8 do not fit");
    EXPECT_EQ(read(y), Numbers(3, 1));
}

TEST_P(Primitives, totals_by_key_agree_with_a_loop) {
    for (const culvert_reduction reduction : {CULVERT_REDUCTION_SUM, CULVERT_REDUCTION_MEAN, CULVERT_REDUCTION_PROD,
                                              CULVERT_REDUCTION_MIN, CULVERT_REDUCTION_MAX}) {
        for (const culvert_type type : {CULVERT_INT16, CULVERT_FLOAT32, CULVERT_FLOAT64}) {
            const int64_t count = any_count(plenty());
            SCOPED_TRACE(testing::Message() << reduction << " " << culvert_type_name(type) << " " << count);
            const Reals keys = any_indices(count, any_count(count));
            Reals terms = whole_numbers(count, -9, 9);
            if (reduction == CULVERT_REDUCTION_PROD) {
                for (long double& term : terms) term = up_to(count) < 20 ? 2 : term < 0 ? -1 : 1;
            }
            std::map<long double, std::array<long double, 3>> groups;
            Reals running(count);
            for (int64_t i = 0; i < count; ++i) {
                auto& [members, total, result] = groups[keys[i]];
                total = ++members == 1 ? terms[i] : combined(reduction, total, terms[i]);
                running[i] = result = reduction == CULVERT_REDUCTION_MEAN ? total / members : total;
            }
            Reals distinct;
            Reals results;
            for (const auto& [key, group] : groups) {
                distinct.push_back(key);
                results.push_back(group[2]);
            }
            culvert_array k = of_reals(up_to(1) == 0 ? CULVERT_INT64 : CULVERT_FLOAT32, {count}, keys);
            culvert_array v = of_reals(type, {count}, terms);
            culvert_array found = nullptr;
            culvert_array totals = get(culvert_kernel_reduce_by_key, stream, reduction, k, v, nullptr, &found);
            const double tolerance = reduction == CULVERT_REDUCTION_MEAN ? epsilon(type) : 0;
            EXPECT_TRUE(same_reals(reals_of(found), distinct));
            EXPECT_TRUE(same_reals(reals_of(totals), results, tolerance));
            EXPECT_TRUE(same_reals(reals_of(get(culvert_kernel_scan_by_key, stream, reduction, k, v, nullptr)), running,
                                   tolerance));
        }
    }
}

TEST_P(Primitives, sums_have_the_same_bits_on_every_run_and_in_a_replay) {
    const int64_t count = 4 * plenty();
    Reals terms(count);
    for (long double& term : terms) term = std::normal_distribution<double>()(generator);
    culvert_array x = of_reals(CULVERT_FLOAT64, {count}, terms);
    culvert_array indices = of_reals(CULVERT_INT32, {count}, any_indices(count, 100));
    culvert_array sums = create(CULVERT_FLOAT64, {count});
    const auto run = [&] {
        ok(culvert_kernel_sort_into(stream, x, 0, nullptr, sums));
        ok(culvert_kernel_cumsum_into(stream, sums, 0, nullptr, sums));
        ok(culvert_kernel_scatter(stream, CULVERT_COMBINING_ADD, x, indices, 0,
                                  Options{{CULVERT_OPTION_CHECK_INDICES, 0}}, sums));
    };
    run();
    const Bytes first = bytes_of(sums);
    ok(culvert_graph_begin(stream, nullptr));
    run();
    culvert_graph graph = get(culvert_graph_end, stream);
    for (int i = 0; i < (on("cuda") ? 20 : 2); ++i) {
        ok(culvert_array_fill(stream, culvert_real(0), sums));
        ok(culvert_graph_replay(stream, graph));
        EXPECT_TRUE(bytes_of(sums) == first);
    }
}

}  // namespace

#include <functional>
#include <numeric>
#include <thread>

#include "algebra.hpp"

namespace {

using Reals = std::vector<long double>;

class Random : public Algebra {
protected:
    struct Draw {
        const char* name;
        culvert_type type;
        std::function<culvert_status(culvert_random, culvert_array)> fill;
    };

    culvert_random open(uint64_t seed = 1234, culvert_generator kind = CULVERT_GENERATOR_PHILOX,
                        culvert_options options = nullptr) {
        return get(culvert_random_create, stream, kind, seed, options);
    }

    Draw uniform(culvert_type type) {
        return {"uniform", type, [this](auto from, auto to) { return culvert_random_uniform(stream, from, to); }};
    }
    Draw bits(culvert_type type) {
        return {"bits", type, [this](auto from, auto to) { return culvert_random_bits(stream, from, to); }};
    }

    Draw normal(culvert_type type, double mean = 0, double deviation = 1,
                decltype(culvert_random_normal)* function = culvert_random_normal) {
        return {"normal", type, [=, this](auto from, auto to) { return function(stream, from, mean, deviation, to); }};
    }

    Draw poisson(culvert_type type, double mean) {
        return {"poisson", type,
                [=, this](auto from, auto to) { return culvert_random_poisson(stream, from, mean, to); }};
    }

    Draw integers(culvert_type type, culvert_scalar lowest, culvert_scalar highest) {
        return {"integers", type,
                [=, this](auto from, auto to) { return culvert_random_integers(stream, from, lowest, highest, to); }};
    }

    Numbers take(culvert_random from, const Draw& draw, int64_t count) {
        culvert_array array = create(draw.type, {count});
        ok(draw.fill(from, array));
        return read(draw.type == CULVERT_FLOAT16 || draw.type == CULVERT_BFLOAT16
                        ? get(culvert_array_convert, stream, array, CULVERT_FLOAT32)
                        : array);
    }

    Reals sample(const Draw& draw, int64_t count = 200000) {
        Reals values;
        for (const Number& value : take(open(7), draw, count)) values.push_back(value.real());
        return values;
    }

    // Kolmogorov and Smirnov's distance, against its 0.1% level. `below` is the chance of less than a value.
    static void expect_distribution(Reals values, const std::function<long double(long double)>& below) {
        std::ranges::sort(values);
        long double distance = 0;
        for (size_t i = 0; i < values.size(); ++i) {
            if (i == 0 || values[i] != values[i - 1])
                distance =
                    std::max(distance, std::fabs(below(values[i]) - static_cast<long double>(i) / values.size()));
        }
        EXPECT_LT(distance, 1.95 / std::sqrt(values.size()));
    }

    static long double bell(long double z) { return std::erfc(-z / std::sqrt(2.0L)) / 2; }

    // Any split into fills of any layout, and a start at any offset, give the values of one fill.
    void expect_splits(const std::function<culvert_random()>& make, const Draw& draw, int64_t far) {
        SCOPED_TRACE(testing::Message() << draw.name << " " << culvert_type_name(draw.type));
        const Numbers whole = take(make(), draw, far + 700);
        culvert_random pieces = make();
        int64_t done = 0;
        for (const Extents& shape : std::vector<Extents>{{1}, {0}, {2}, {5, 3}, {}, {7}, {2, 3, 4}, {256}, {8}}) {
            culvert_array part = blank(draw.type, shape);
            ok(draw.fill(pieces, part));
            const Numbers values = read(part);
            EXPECT_TRUE(std::equal(values.begin(), values.end(), whole.begin() + done)) << "from " << done;
            done += std::ssize(values);
        }
        EXPECT_EQ(get(culvert_random_offset, stream, pieces), done);
        for (const int64_t offset : {far + 1, int64_t{3}, far}) {
            ok(culvert_random_seek(stream, offset, pieces));
            EXPECT_TRUE(take(pieces, draw, 601) == Numbers(whole.begin() + offset, whole.begin() + offset + 601))
                << "from " << offset;
        }
    }

    std::vector<Draw> every_draw() {
        return {uniform(CULVERT_FLOAT32),
                uniform(CULVERT_FLOAT64),
                uniform(CULVERT_COMPLEX64),
                bits(CULVERT_UINT8),
                bits(CULVERT_INT32),
                bits(CULVERT_UINT64),
                integers(CULVERT_INT16, culvert_integer(-3), culvert_integer(900)),
                integers(CULVERT_UINT64, culvert_integer(0), culvert_unsigned(uint64_t{3} << 62)),
                poisson(CULVERT_INT32, 3),
                poisson(CULVERT_FLOAT64, 400),
                normal(CULVERT_FLOAT32),
                normal(CULVERT_COMPLEX128, 1, 2),
                normal(CULVERT_FLOAT64, 0, 1, culvert_random_log_normal)};
    }

    [[nodiscard]] bool on_cuda() const { return GetParam().starts_with("cuda"); }
};
ON_EVERY_DEVICE(Random);

TEST_P(Random, philox_gives_the_published_values) {
    // The all-zero known answer of the generator's authors, and then cuRAND's host generator.
    EXPECT_EQ(take(open(0), bits(CULVERT_UINT32), 4), (Numbers{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(take(open(), uniform(CULVERT_FLOAT32), 4),
              (Numbers{0.12720795F, 0.853468955F, 0.265648872F, 0.796055257F}));
    culvert_random far = open(0xfedcba9876543210);
    ok(culvert_random_seek(stream, (uint64_t{1} << 52) + 262143, far));
    EXPECT_EQ(take(far, bits(CULVERT_UINT32), 3), (Numbers{885691824, 3952259544, 116705944}));
    EXPECT_EQ(static_cast<uint64_t>(get(culvert_random_integer, far, CULVERT_RANDOM_SEED)), 0xfedcba9876543210);
}

TEST_P(Random, fills_may_be_split_anywhere) {
    for (const Draw& draw : every_draw()) expect_splits([&] { return open(); }, draw, 1000);
}

TEST_P(Random, a_long_fill_has_the_values_of_short_ones_at_any_offset_and_step) {
    constexpr int64_t count = 1100003;
    constexpr int64_t window = 20000;
    uint64_t start = UINT64_MAX - count + window / 2;
    for (const Draw& draw : every_draw()) {
        const int64_t step = ++start % 3 == 0 ? 2 : 1;
        const Extents slice{static_cast<int64_t>(start / 4 % 2), count * step, step};
        culvert_array whole = get(culvert_array_subscript, create(draw.type, {count * step}), slice.data(), 3);
        const int64_t length = (slice[1] - slice[0] + step - 1) / step;
        culvert_random from = open();
        ok(culvert_random_seek(stream, start, from));
        ok(draw.fill(from, whole));
        EXPECT_EQ(get(culvert_random_offset, stream, from), start + length);
        for (const int64_t first : {int64_t{0}, length / 2, length - window}) {
            const Extents part{first, first + window, 1};
            ok(culvert_random_seek(stream, start + first, from));
            EXPECT_TRUE(read(get(culvert_array_subscript, whole, part.data(), 3)) == take(from, draw, window))
                << draw.name << " " << culvert_type_name(draw.type) << " from " << first;
        }
    }
}

TEST_P(Random, the_offset_wraps_around) {
    culvert_random from = open();
    ok(culvert_random_seek(stream, UINT64_MAX - 2, from));
    const Numbers values = take(from, bits(CULVERT_UINT32), 9);
    EXPECT_EQ(Numbers(values.begin() + 3, values.end()), take(open(), bits(CULVERT_UINT32), 6));
    EXPECT_EQ(get(culvert_random_offset, stream, from), 6);
}

TEST_P(Random, every_device_gives_the_values_of_the_cpu) {
    if (GetParam() == "cpu") GTEST_SKIP() << "this is the CPU";
    culvert_context host = get(culvert_context_open, get(culvert_device_find, "cpu"));
    for (const Draw& draw : every_draw()) {
        const Numbers here = take(open(), draw, 100001);
        culvert_stream own = std::exchange(stream, get(culvert_context_stream, host));
        const Numbers there = take(open(), draw, 100001);
        stream = own;
        EXPECT_TRUE(close_to(here, there, draw.name == std::string("normal") ? 4 * epsilon(draw.type) : 0))
            << draw.name;
    }
    ok(culvert_context_close(host));
}

TEST_P(Random, real_values_follow_their_distributions) {
    for (const culvert_type type : {CULVERT_FLOAT32, CULVERT_FLOAT64}) {
        expect_distribution(sample(uniform(type)), [](long double x) { return x; });
        expect_distribution(sample(normal(type, 3, 2)), [](long double x) { return bell((x - 3) / 2); });
        expect_distribution(sample(normal(type, 1, 0.5, culvert_random_log_normal)),
                            [](long double x) { return bell(2 * (std::log(x) - 1)); });
    }
    for (const culvert_type type : {CULVERT_FLOAT16, CULVERT_BFLOAT16, CULVERT_FLOAT32}) {
        const Reals values = sample(uniform(type));
        EXPECT_TRUE(std::ranges::min(values) > 0 && std::ranges::max(values) <= 1);
        EXPECT_NEAR(std::reduce(values.begin(), values.end()) / values.size(), 0.5, 0.003);
    }
    EXPECT_EQ(take(open(), normal(CULVERT_FLOAT32, 5, 0), 3), Numbers(3, 5));
}

TEST_P(Random, a_uniform_float16_is_never_zero) {
    culvert_random from = open();
    ok(culvert_random_seek(stream, 54909584, from));
    ASSERT_LT(take(from, uniform(CULVERT_FLOAT32), 1)[0].real(), 0x1p-25);
    ok(culvert_random_seek(stream, 54909584, from));
    EXPECT_EQ(take(from, uniform(CULVERT_FLOAT16), 1), Numbers{0x1p-24});
}

TEST_P(Random, neighbouring_values_and_complex_parts_are_independent) {
    const int64_t count = 100000;
    const Numbers normals = take(open(), normal(CULVERT_COMPLEX128), count);
    const Numbers uniforms = take(open(), uniform(CULVERT_COMPLEX128), count);
    std::array<long double, 4> sums{};
    for (int64_t i = 0; i < count; i += 2) {
        sums[0] += normals[i].real() * normals[i].imag();
        sums[1] += normals[i].real() * normals[i + 1].real();
        sums[2] += 12 * (uniforms[i].real() - 0.5L) * (uniforms[i].imag() - 0.5L);
        // What a sampler sees that draws one normal value and then one uniform value.
        sums[3] += std::sqrt(12.0L) * normals[i].real() * (uniforms[i + 1].real() - 0.5L);
    }
    for (const long double sum : sums) EXPECT_LT(std::fabs(sum), 4 * std::sqrt(count / 2.0));
}

TEST_P(Random, poisson_counts_follow_their_distribution_at_any_mean) {
    for (const double mean : {0.3, 9.9, 10.0, 37.5, 1000.0}) {
        Reals below{0};
        for (int k = 0; k < 1400; ++k)
            below.push_back(below.back() + std::exp(k * std::log(mean) - mean - std::lgamma(k + 1.0L)));
        expect_distribution(sample(poisson(CULVERT_INT32, mean)),
                            [&](long double k) { return below.at(static_cast<size_t>(k)); });
    }
    expect_distribution(sample(poisson(CULVERT_INT64, 1e15)),
                        [](long double k) { return bell((k - 1e15L) / std::sqrt(1e15L)); });
    EXPECT_EQ(take(open(), poisson(CULVERT_UINT8, 0), 5), Numbers(5, 0));
}

TEST_P(Random, integers_cover_their_range_without_bias) {
    const Reals dice = sample(integers(CULVERT_INT8, culvert_integer(-2), culvert_integer(3)));
    EXPECT_TRUE(std::ranges::min(dice) == -2 && std::ranges::max(dice) == 3);
    expect_distribution(dice, [](long double x) { return (x + 2) / 6; });
    expect_distribution(sample(integers(CULVERT_INT64, culvert_integer(INT64_MIN), culvert_integer(INT64_MAX))),
                        [](long double x) { return x / 0x1p64L + 0.5L; });
    // With three quarters of all words, a remainder favours the low third, and a plain product every third value.
    Reals wide = sample(integers(CULVERT_UINT64, culvert_integer(0), culvert_unsigned((uint64_t{3} << 62) - 1)));
    expect_distribution(wide, [](long double x) { return x / 0x3p62L; });
    for (long double& value : wide) value = std::fmod(value, 3.0L);
    expect_distribution(wide, [](long double x) { return x / 3; });
    EXPECT_EQ(take(open(), integers(CULVERT_INT32, culvert_integer(9), culvert_integer(9)), 3), Numbers(3, 9));
}

TEST_P(Random, concurrent_fills_take_disjoint_ranges) {
    culvert_random shared = open();
    culvert_array all = create(CULVERT_UINT64, {4, 25, 333});
    {
        std::vector<std::jthread> threads;
        for (int64_t i = 0; i < 4; ++i) {
            threads.emplace_back(
                [&, own = get(culvert_stream_create, context, nullptr), part = get(culvert_array_index, all, 0, i)] {
                    for (int64_t j = 0; j < 25; ++j)
                        EXPECT_EQ(culvert_random_bits(own, shared, get(culvert_array_index, part, 0, j)), CULVERT_OK);
                });
        }
    }
    Numbers values = read(all);
    Numbers expected = take(open(), bits(CULVERT_UINT64), std::ssize(values));
    for (Numbers* list : {&values, &expected}) std::ranges::sort(*list, {}, [](Number x) { return x.real(); });
    EXPECT_TRUE(values == expected);
}

TEST_P(Random, a_recorded_fill_gives_new_numbers_at_each_replay) {
    const Numbers expected = take(open(), normal(CULVERT_FLOAT32), 21);
    culvert_random from = open();
    culvert_array x = blank(CULVERT_FLOAT32, {7});
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_random_normal(stream, from, 0, 1, x));
    culvert_graph graph = get(culvert_graph_end, stream);
    EXPECT_EQ(get(culvert_random_offset, stream, from), 0);
    for (int64_t first = 0; first < 21; first += 7) {
        if (first == 14) ok(culvert_random_close(from));
        ok(culvert_graph_replay(stream, graph));
        EXPECT_EQ(read(x), Numbers(expected.begin() + first, expected.begin() + first + 7));
    }
}

TEST_P(Random, bad_parameters_are_refused_and_do_not_move_the_generator) {
    culvert_random from = open();
    const auto refused = [&](const Draw& draw, const char* words) {
        EXPECT_FAILS(draw.fill(from, create(draw.type, {3})), CULVERT_INVALID_ARGUMENT, words);
    };
    refused(normal(CULVERT_FLOAT32, 0, -1), "deviation is -1");
    refused(normal(CULVERT_FLOAT32, NAN, 1), "mean is nan");
    refused(normal(CULVERT_FLOAT32, 1e60, 1), "too large for float32");
    refused(uniform(CULVERT_INT32), "array is int32");
    refused(bits(CULVERT_FLOAT32), "integer type");
    refused(poisson(CULVERT_INT32, -1), "mean is -1");
    refused(poisson(CULVERT_UINT8, 200), "may not fit uint8");
    refused(integers(CULVERT_INT32, culvert_integer(2), culvert_integer(-1)), "from 2 to -1 is empty");
    refused(integers(CULVERT_UINT8, culvert_integer(0), culvert_integer(256)), "does not fit uint8");
    EXPECT_EQ(get(culvert_random_offset, stream, from), 0);
    EXPECT_FAILS(culvert_random_create(stream, 4, 0, nullptr, &from), CULVERT_INVALID_ARGUMENT, "names no generator");
    EXPECT_FAILS(culvert_random_create(stream, CULVERT_GENERATOR_SOBOL, 1, nullptr, &from), CULVERT_INVALID_ARGUMENT,
                 "no seed");
    EXPECT_EQ(culvert_error_library(), CULVERT_LIBRARY_RANDOM);
}

TEST_P(Random, the_other_generators_give_curands_values_on_cuda_and_say_so_elsewhere) {
    culvert_random from = nullptr;
    if (!on_cuda()) {
        EXPECT_FAILS(culvert_random_create(stream, CULVERT_GENERATOR_XORWOW, 0, nullptr, &from), CULVERT_UNSUPPORTED,
                     "needs a cuda device");
        return;
    }
    // From cuRAND 10.4's host generators.
    EXPECT_EQ(take(open(1234, CULVERT_GENERATOR_XORWOW), uniform(CULVERT_FLOAT32), 3),
              (Numbers{0.145467639F, 0.820180893F, 0.550399244F}));
    EXPECT_EQ(take(open(1234, CULVERT_GENERATOR_MRG32K3A), bits(CULVERT_UINT32), 2), (Numbers{3379073520, 653317650}));
    EXPECT_TRUE(close_to(take(open(1234, CULVERT_GENERATOR_XORWOW), normal(CULVERT_FLOAT32), 3),
                         {0.780973554, -1.80157816, -0.280848563}, 1e-5));
    EXPECT_TRUE(close_to(take(open(1234, CULVERT_GENERATOR_MRG32K3A), normal(CULVERT_FLOAT32), 3),
                         {-0.360653788, -0.591281295, -1.7185365}, 1e-5));
    const Options space{{CULVERT_OPTION_DIMENSIONS, 3}};
    EXPECT_TRUE(close_to(take(open(0, CULVERT_GENERATOR_SOBOL, space), uniform(CULVERT_FLOAT32), 11),
                         {0, 0, 0, 0.5, 0.5, 0.5, 0.75, 0.25, 0.25, 0.25, 0.75}, 1e-9));

    for (const Draw& draw : {bits(CULVERT_UINT32), uniform(CULVERT_FLOAT32), uniform(CULVERT_FLOAT64),
                             normal(CULVERT_FLOAT32), normal(CULVERT_FLOAT64, 0, 1, culvert_random_log_normal)}) {
        expect_splits([&] { return open(5, CULVERT_GENERATOR_XORWOW); }, draw, 340000);
        expect_splits([&] { return open(5, CULVERT_GENERATOR_MRG32K3A); }, draw, 340000);
        expect_splits([&] { return open(0, CULVERT_GENERATOR_SOBOL, space); }, draw, 1000);
    }
    from = open(0, CULVERT_GENERATOR_SOBOL);
    EXPECT_FAILS(culvert_random_poisson(stream, from, 1, create(CULVERT_INT32, {1})), CULVERT_UNSUPPORTED,
                 "use Philox");
    EXPECT_FAILS(culvert_random_seek(stream, (uint64_t{1} << 32) + 1, from), CULVERT_UNSUPPORTED,
                 "past the 4294967296");
    culvert_array x = create(CULVERT_FLOAT32, {1});
    ok(culvert_graph_begin(stream, nullptr));
    EXPECT_FAILS(culvert_random_uniform(stream, from, x), CULVERT_INVALID_ARGUMENT, "other than Philox");
    get(culvert_graph_end, stream);
}

}  // namespace

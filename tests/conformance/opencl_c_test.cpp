// The meaning of OpenCL C. On cuda it is Culvert's to keep, and elsewhere a driver shows that the cases are right.
#include <cstring>
#include <fstream>

#include "opencl_c_cases.hpp"
#include "opencl_c_sweeps.hpp"
#include "programs.hpp"

namespace {

class OpenclC : public WithPrograms {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (on("cpu") && get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    }

    culvert_program opencl(const std::string& source) { return program(CULVERT_LANGUAGE_OPENCL, source); }

    template <class T>
    std::vector<T> download(culvert_array array, culvert_type type) {
        std::vector<T> values(shape_of(array).at(0));
        ok(culvert_array_download(stream, array, type, values.data(), sizeof(T) * values.size()));
        return values;
    }

    void expect_values(const opencl_c::Topic& topic) {
        Numbers counting;
        for (int i = 0; i < 64; ++i) counting.emplace_back(i);
        culvert_array memory = create(CULVERT_FLOAT32, {64});
        ok(culvert_array_copy(stream, place(CULVERT_FLOAT32, {64}, counting), memory));
        culvert_array out = create(CULVERT_FLOAT64, {1024});
        ok(launch(kernel(built(opencl(source_of(topic)), {"-w"}), "k"), 1, 1,
                  {culvert_on_device(out), culvert_on_device(memory), culvert_integer(0)}));
        const std::vector<double> found = download<double>(out, CULVERT_FLOAT64);
        auto next = found.begin();
        for (const auto& [code, values] : topic.cases) {
            const std::vector<double> own(next, next + std::ssize(values));
            next += std::ssize(values);
            // Only the geometric functions may round.
            const double slack = code.find("length") < code.size() || code.find("normalize") < code.size() ? 2e-6 : 0;
            EXPECT_TRUE(std::ranges::equal(own, values,
                                           [&](double x, double y) {
                                               return x == y || std::abs(x - y) <= slack ||
                                                      (std::isnan(x) && std::isnan(y));
                                           }))
                << code << " gives " << testing::PrintToString(own);
        }
    }

    Number first_int(culvert_program made) {
        culvert_array x = zeros(CULVERT_INT32, 1);
        ok(launch(kernel(made, "k"), 1, 1, {culvert_on_device(x)}));
        return read(x)[0];
    }
};
ON_EVERY_DEVICE(OpenclC);

TEST_P(OpenclC, vectors_have_their_literals_operators_and_swizzles) { expect_values(opencl_c::vectors()); }
TEST_P(OpenclC, shifts_functions_and_conversions_have_their_edge_cases) { expect_values(opencl_c::numbers()); }
TEST_P(OpenclC, layouts_scopes_and_macros_are_those_of_c) { expect_values(opencl_c::language()); }

TEST_P(OpenclC, the_fine_points_hold_on_cuda) {
    if (!on("cuda")) GTEST_SKIP() << "they are the driver's to keep";
    expect_values(opencl_c::fine_points());
}

TEST_P(OpenclC, local_memory_is_shared_however_it_is_declared) {
    culvert_program made = built(opencl(opencl_c::sharing));
    Numbers reversed;
    for (int i = 63; i >= 0; --i) reversed.emplace_back(i);
    const Texts names = kernel_names(made);
    ASSERT_EQ(names.size(), 14);
    for (const std::string& name : names) {
        culvert_array x = zeros(CULVERT_INT32, 64);
        ok(launch(kernel(made, name.c_str()), 1, 64, {culvert_on_device(x)}, name.starts_with("given") ? 4096 : 0));
        EXPECT_EQ(read(x), reversed) << name;
    }
    const Values arguments{culvert_on_device(zeros(CULVERT_INT32, 64))};
    culvert_kernel wide = kernel(made, "given_wide");
    ok(launch(wide, 1, 64, arguments, get(culvert_kernel_integer, wide, CULVERT_KERNEL_MAX_SHARED_BYTES)));
    EXPECT_EQ(read(arguments[0].array), reversed);

    culvert_kernel fixed = kernel(made, "by_macro");
    EXPECT_FAILS(launch(fixed, 2, 32, arguments), CULVERT_INVALID_ARGUMENT, "requires 64×1×1");
    const int64_t items = 1000;
    std::array<int64_t, 6> extents{};
    ok(culvert_kernel_cover(fixed, &items, 1, nullptr, 0, extents.data(), extents.size()));
    EXPECT_EQ(extents[3], 64);
}

TEST_P(OpenclC, wide_vectors_and_structs_pass_by_value) {
    culvert_kernel k = kernel(built(opencl(R"(
        typedef struct { double first; double4 rest; } Wide;
        kernel void k(global double* x, char c, Wide w, double3 v, double16 many) {
            x[0] = c; x[1] = w.rest.w; x[2] = v.z; x[3] = many.sf;
        })")),
                              "k");
    Numbers counting;
    for (int i = 0; i < 28; ++i) counting.emplace_back(i);
    culvert_array x = zeros(CULVERT_FLOAT64, 4);
    ok(launch(k, 1, 1,
              {culvert_on_device(x), culvert_integer(-3), culvert_bytes(64), culvert_bytes(32), culvert_bytes(128)}, 0,
              encode(CULVERT_FLOAT64, counting)));
    EXPECT_EQ(read(x), (Numbers{-3, 7, 10, 27}));
}

TEST_P(OpenclC, a_struct_may_want_more_alignment_than_an_array_has) {
    culvert_kernel k = kernel(built(opencl(R"(
        typedef struct __attribute__((aligned(256))) { int values[64]; } Page;
        kernel void k(global Page* pages) { pages[1].values[1] = pages->values[0] + 6; })")),
                              "k");
    // Among so many, some start off such a boundary.
    for (int round = 0; round < 8; ++round) {
        culvert_array pages = create(CULVERT_INT32, {2, 64});
        ok(culvert_array_fill(stream, culvert_integer(round), pages));
        ok(launch(k, 1, 1, {culvert_on_device(pages)}));
        EXPECT_EQ(read(pages)[65], Number(round + 6));
    }
}

TEST_P(OpenclC, flags_keep_their_meaning) {
    std::ofstream(temporary("found.h")) << "#pragma once\nconstant int found = 100;\n";
    culvert_program made = opencl(
        "#define NAME <found.h>\n#include NAME\n#include NAME\n"
        "kernel void k(global int* x) { *x = found + sizeof(1.5); }");
    EXPECT_EQ(first_int(built(made, {"-I" + temporary("")})), Number(108));
    EXPECT_EQ(first_int(built(made, {"-I" + temporary(""), "-cl-single-precision-constant", "-cl-mad-enable"})),
              Number(104));
}

// These build, and run nothing.
class OpenclCBuilds : public OpenclC {
protected:
    void SetUp() override {
        OpenclC::SetUp();
        if (!on("cuda")) GTEST_SKIP() << "only cuda devices translate OpenCL C";
    }
};
ON_EVERY_DEVICE(OpenclCBuilds);

TEST_P(OpenclCBuilds, every_case_builds) {
    for (const opencl_c::Topic& topic : opencl_c::topics())
        EXPECT_EQ(kernel_names(built(opencl(source_of(topic)))), Texts{"k"});
    EXPECT_STREQ(get(culvert_program_text, built(opencl(opencl_c::sharing)), CULVERT_PROGRAM_LOG), "");
}

TEST_P(OpenclCBuilds, every_sweep_builds) {
    const char* fastest = "-Ofc=max";
    for (int64_t i = 0; i < get(culvert_vendor_count); ++i) {
        const auto fact = [&](culvert_vendor_key key) { return std::string(get(culvert_vendor_text, i, key)); };
        // Its flag came late in CUDA 12.
        if (fact(CULVERT_VENDOR_NAME) == "NVRTC" && fact(CULVERT_VENDOR_VERSION).starts_with("12.")) fastest = "-w";
    }
    for (const opencl_c::Scalar& scalar : opencl_c::scalars()) {
        // These reach every function of each kind of number. The flags leave out most of the optimising.
        if (scalar.name != "char" && scalar.name != "ulong" && !scalar.is_real()) continue;
        EXPECT_EQ(kernel_names(built(opencl(sweep_source(scalar)), {"-arch=compute_80", fastest})), Texts{"k"});
    }
}

TEST_P(OpenclCBuilds, what_cannot_keep_its_meaning_is_refused_by_name) {
    const std::vector<std::pair<std::string, const char*>> refused{
        {"image2d_t picture;", "image2d_t"},
        {"half4 v;", "half4"},
        {"float x = 1.0h;", "1.0h"},
        {"atomic_int count;", "atomic_int"},
        {"sub_group_barrier(0);", "sub_group_barrier"},
        {"typedef float Four __attribute__((ext_vector_type(4)));", "ext_vector_type"},
        {"typedef float4 Loose __attribute__((aligned(4)));", "lowers an alignment"},
        {"struct __attribute__((packed)) { char c; int2 v; } s; s.v.yx = 1;", "packed struct"},
        {"volatile float4 v;", "volatile vector"},
        {"int a[4] = {[2] = 1};", "designator"},
        {"int* p = (int[]){1, 2};", "compound literal"},
        {"int x = ({ 1; });", "statement within an expression"},
        {"struct { int a : 3; } s;", "bit-fields"},
        {"printf(\"%v4f\", (float4)(1));", "printf of a vector"},
        {"float4 v = (float4)(1, 2, 3);", "has 3 elements"},
        {"float2 v = 0; v.z = 1;", "no swizzle .z"},
        {"float2 v = 0; v.xx = v;", "twice"},
        {"int4 v = (int4)((float4)(1));", "convert_"},
        {"int4 v = (int4)(1) * 0.5f;", "wider type"},
        {"if ((int2)(1)) return;", "any or all"},
        {"local int count = 0;", "initializer"},
        {"\n#error stop here\n", "stop here"},
        {"int x = " + std::string(5000, '(') + "1" + std::string(5000, ')') + ";", "nested past the limit"},
        {std::string(5000, '{') + std::string(5000, '}'), "nested past the limit"}};
    for (const auto& [code, name] : refused)
        EXPECT_FAILS(try_build(opencl("kernel void k() { " + code + " }")), CULVERT_BUILD_FAILED, name);
    EXPECT_FAILS(try_build(opencl("#define A(x) x \\\n x\n/*\n*/ kernel void k() {\n int x = 1 +\n missing; }")),
                 CULVERT_BUILD_FAILED, "program.cl(6)");
}

class OpenclCSweeps : public OpenclCBuilds {
protected:
    static constexpr int64_t items = 4096;

    struct Results {
        std::vector<double> reals;
        std::vector<int64_t> integers;
    };

    // Edge cases, in every pair, and then values of any size.
    template <class T>
    std::vector<std::byte> operands() {
        using Limits = std::numeric_limits<T>;
        std::vector<T> edges{
            T(0), T(1), T(2), T(3), T(7), T(33), T(-1), T(-2), Limits::max(), Limits::lowest(), T(Limits::max() - 1)};
        if constexpr (!Limits::is_integer)
            edges.insert(edges.end(), {T(-0.0), T(0.5), T(-0.5), T(2.5), T(-3), T(255.5), T(0x1p31), T(0x1p63),
                                       Limits::min(), Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
        std::vector<std::byte> bytes(3 * items * sizeof(T));
        for (size_t i = 0; i < 3 * items; ++i) {
            const size_t pair = i / 3;
            T value = edges[i % 3 == 0   ? pair % edges.size()
                            : i % 3 == 1 ? pair / edges.size() % edges.size()
                                         : generator() % edges.size()];
            const auto bits = static_cast<int64_t>(generator());
            if (pair >= edges.size() * edges.size())
                value = Limits::is_integer ? T(bits >> generator() % 64)
                                           : T(std::ldexp(double(bits), -75 + int(generator() % 24)));
            std::memcpy(&bytes[i * sizeof(T)], &value, sizeof value);
        }
        return bytes;
    }

    std::vector<std::byte> operands(culvert_type type) {
        switch (type) {
            case CULVERT_INT8:
            case CULVERT_UINT8: return operands<int8_t>();
            case CULVERT_INT16:
            case CULVERT_UINT16: return operands<int16_t>();
            case CULVERT_INT32:
            case CULVERT_UINT32: return operands<int32_t>();
            case CULVERT_FLOAT32: return operands<float>();
            case CULVERT_FLOAT64: return operands<double>();
            default: return operands<int64_t>();
        }
    }

    Results run(culvert_stream where, const opencl_c::Scalar& scalar, const std::vector<std::byte>& x) {
        culvert_stream own = std::exchange(stream, where);
        const int64_t count = items * std::ssize(probes_for(scalar));
        const std::array arrays{create(scalar.type, {3 * items}), create(CULVERT_INT32, {items}),
                                create(CULVERT_FLOAT64, {count}), create(CULVERT_INT64, {count})};
        std::vector<int32_t> counts;
        for (int i = 0; i < items; ++i) counts.push_back(i % 2 == 0 ? i / 2 % 13 - 6 : i % 139 - 69);
        ok(culvert_array_upload(stream, scalar.type, x.data(), x.size(), arrays[0]));
        ok(culvert_array_upload(stream, CULVERT_INT32, counts.data(), 4 * counts.size(), arrays[1]));
        ok(culvert_array_fill(stream, culvert_integer(0), arrays[2]));
        ok(culvert_array_fill(stream, culvert_integer(0), arrays[3]));
        Values arguments;
        for (culvert_array array : arrays) arguments.push_back(culvert_on_device(array));
        ok(launch(kernel(built(opencl(sweep_source(scalar)), {"-w"}), "k"), items / 64, 64, arguments));
        Results results{download<double>(arrays[2], CULVERT_FLOAT64), download<int64_t>(arrays[3], CULVERT_INT64)};
        stream = own;
        return results;
    }

    static bool agree(double x, double y, int ulps, culvert_type type) {
        if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y);
        // PoCL gives some of the inexact functions a zero of the wrong sign.
        if (x == y) return ulps > 0 || std::signbit(x) == std::signbit(y);
        const double least = type == CULVERT_FLOAT32 ? 0x1p-126 : 0x1p-1022;
        return std::isfinite(y) && std::abs(x - y) <= ulps * epsilon(type) * std::max(std::abs(y), least);
    }

    void compare(const opencl_c::Scalar& scalar) {
        culvert_context host = get(culvert_context_open, get(culvert_device_find, "cpu"));
        const std::vector<std::byte> x = operands(scalar.type);
        const Results expected = run(get(culvert_context_stream, host), scalar, x);
        const Results found = run(stream, scalar, x);
        culvert_discard(host);
        int64_t at = 0;
        for (const auto& [code, ulps] : probes_for(scalar)) {
            int wrong = 0;
            for (int64_t i = 0; i < items; ++i, ++at) {
                if (found.integers[at] == expected.integers[at] &&
                    agree(found.reals[at], expected.reals[at], ulps, scalar.type))
                    continue;
                if (++wrong > 3) continue;
                const size_t size = x.size() / items;
                uint64_t a = 0;
                uint64_t b = 0;
                std::memcpy(&a, &x[i * size], size / 3);
                std::memcpy(&b, &x[i * size + size / 3], size / 3);
                ADD_FAILURE() << code << " of " << scalar.name << " is " << found.integers[at] << " or "
                              << found.reals[at] << " and not " << expected.integers[at] << " or " << expected.reals[at]
                              << " for item " << i << ", whose a and b have the bits " << std::hex << a << " and " << b;
            }
        }
    }
};
ON_EVERY_DEVICE(OpenclCSweeps);

TEST_P(OpenclCSweeps, integers_agree_with_the_cpus_driver) {
    if (get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    for (const opencl_c::Scalar& scalar : opencl_c::scalars()) {
        if (!scalar.is_real()) compare(scalar);
    }
}

TEST_P(OpenclCSweeps, reals_agree_with_the_cpus_driver) {
    if (get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    for (const opencl_c::Scalar& scalar : opencl_c::scalars()) {
        if (scalar.is_real()) compare(scalar);
    }
}

}  // namespace

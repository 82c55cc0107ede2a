// OpenCL C, which runs on every device.
#include <fstream>
#include <numbers>

#include "programs.hpp"

namespace {

constexpr const char* axpy_source = R"(
    __kernel void axpy(float a, __global const float* x, __global float* y, int n) {
        const int i = get_global_id(0);
        if (i < n) y[i] += a * x[i];
    })";

class Programs : public WithPrograms {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (on("cpu") && get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    }

    culvert_program opencl(const std::string& source) { return program(CULVERT_LANGUAGE_OPENCL, source); }
    culvert_kernel compiled(const char* name, const std::string& source) { return kernel(built(opencl(source)), name); }

    // The first element that a kernel named k leaves in an array of ints.
    Number first_int(culvert_program made) {
        culvert_array x = zeros(CULVERT_INT32, 1);
        ok(launch(kernel(made, "k"), 1, 1, {culvert_on_device(x)}));
        return read(x)[0];
    }
};
ALSO_ON_OPENCL(Programs);

TEST_P(Programs, a_kernel_covers_its_items_and_no_more) {
    culvert_kernel axpy = compiled("axpy", axpy_source);
    const int64_t count = 1001;
    const Numbers x = random(CULVERT_FLOAT32, count);
    culvert_array y = ones(CULVERT_FLOAT32, count);
    std::array<int64_t, 6> extents{};
    ok(culvert_kernel_cover(axpy, &count, 1, nullptr, 0, extents.data(), extents.size()));
    EXPECT_EQ(extents[0], (count + extents[3] - 1) / extents[3]);
    ok(launch(axpy, extents[0], extents[3],
              {culvert_integer(3), culvert_on_device(place(CULVERT_FLOAT32, {count}, x)), culvert_on_device(y),
               culvert_integer(count)}));
    Numbers expected = x;
    for (Number& value : expected) value = 3.0L * value + 1.0L;
    EXPECT_EQ(read(y), expected);
}

TEST_P(Programs, a_kernel_describes_each_parameter) {
    culvert_kernel k = compiled("k", R"(
        typedef struct { int count; float weight; } Item;
        kernel void k(global const short* a, global Item* b, local int* c, uint d, float4 e, Item f) {})");
    const auto described = [&](int64_t index) {
        Extents facts;
        for (const culvert_parameter_key key :
             {CULVERT_PARAMETER_KIND, CULVERT_PARAMETER_TYPE, CULVERT_PARAMETER_BYTES, CULVERT_PARAMETER_READ_ONLY})
            facts.push_back(get(culvert_kernel_parameter_integer, k, index, key));
        return facts;
    };
    EXPECT_EQ(described(0), (Extents{CULVERT_PARAMETER_POINTER, CULVERT_INT16, 0, 1}));
    EXPECT_EQ(described(1), (Extents{CULVERT_PARAMETER_POINTER, CULVERT_ANY_TYPE, 0, 0}));
    EXPECT_EQ(described(2)[0], CULVERT_PARAMETER_LOCAL);
    EXPECT_EQ(described(3), (Extents{CULVERT_PARAMETER_NUMBER, CULVERT_UINT32, 4, 0}));
    EXPECT_EQ(described(4), (Extents{CULVERT_PARAMETER_OPAQUE, CULVERT_FLOAT32, 16, 0}));
    EXPECT_EQ(described(5), (Extents{CULVERT_PARAMETER_OPAQUE, CULVERT_ANY_TYPE, 8, 0}));
    int64_t value = 0;
    EXPECT_FAILS(culvert_kernel_parameter_integer(k, 6, 0, &value), CULVERT_INVALID_ARGUMENT, "k has 6 parameters");
    EXPECT_FAILS(culvert_kernel_parameter_integer(k, 0, 99, &value), CULVERT_INVALID_ARGUMENT, "key is 99");
}

TEST_P(Programs, only_a_program_built_for_cuda_has_ptx) {
    culvert_program made = opencl(axpy_source);
    const char* none = nullptr;
    EXPECT_FAILS(culvert_program_text(made, CULVERT_PROGRAM_PTX, &none), CULVERT_INVALID_ARGUMENT, "not been built");
    // The second build comes from the cache, where there is one.
    for (int round = 0; round < 2; ++round) {
        const std::string ptx = get(culvert_program_text, built(made), CULVERT_PROGRAM_PTX);
        ASSERT_EQ(ptx.empty(), !on("cuda"));
        if (ptx.empty()) continue;
        culvert_program again = built(load("axpy.ptx", ptx));
        EXPECT_EQ(kernel_names(again), Texts{"axpy"});
        EXPECT_EQ(get(culvert_program_text, again, CULVERT_PROGRAM_PTX), ptx);
    }
}

TEST_P(Programs, the_grid_counts_blocks_in_three_dimensions) {
    culvert_kernel where = compiled("where", R"(
        kernel void where(global int* x) {
            const size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
            x[i] = get_group_id(0) + 10 * get_local_id(1) + 100 * get_group_id(2) + 1000 * get_num_groups(1);
        })");
    culvert_array x = zeros(CULVERT_INT32, 192);
    const culvert_scalar argument = culvert_on_device(x);
    ok(culvert_kernel_launch(stream, where, 2, 3, 2, 4, 2, 2, 0, &argument, 1, nullptr, 0, nullptr));
    Numbers expected;
    for (int i = 0; i < 192; ++i) expected.emplace_back(i % 8 / 4 + 10 * (i / 8 % 2) + 100 * (i / 96) + 3000);
    EXPECT_EQ(read(x), expected);
}

TEST_P(Programs, a_program_tells_its_state_and_a_rebuild_closes_its_kernels) {
    const std::string source = "kernel void k(global int* x) { *x = VALUE; }\nkernel void b(int n) {}";
    culvert_program made = opencl(source);
    culvert_kernel function = nullptr;
    EXPECT_EQ(get(culvert_program_integer, made, CULVERT_PROGRAM_BUILD_STATUS), CULVERT_BUILD_STATUS_NONE);
    EXPECT_FAILS(culvert_program_kernel(made, "k", nullptr, &function), CULVERT_INVALID_ARGUMENT, "not been built");
    EXPECT_EQ(first_int(built(made, {"-DVALUE=5"})), Number(5));
    EXPECT_EQ(get(culvert_program_text, made, CULVERT_PROGRAM_SOURCE), source);
    EXPECT_EQ(kernel_names(made), (Texts{"b", "k"}));
    EXPECT_FAILS(culvert_program_kernel(made, "c", nullptr, &function), CULVERT_INVALID_ARGUMENT, "are b, k");
    function = kernel(made, "k");
    EXPECT_EQ(first_int(built(made, {"-DVALUE=(2 + 4)"})), Number(6));
    EXPECT_EQ(culvert_is_open(function), 0);
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_PROGRAM), 1);
    ok(culvert_program_close(made));
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_PROGRAM), 0);
}

TEST_P(Programs, a_failed_build_names_the_users_own_line) {
    culvert_program made = opencl("#include \"a.h\"\n\nkernel void k(global int* x) {\n  *x = missing;\n}\n");
    ok(culvert_program_set_header(made, "a.h", "\n\n\n\n\n\n#define UNUSED 1\n"));
    EXPECT_FAILS(try_build(made), CULVERT_BUILD_FAILED, "missing");
    EXPECT_EQ(get(culvert_program_integer, made, CULVERT_PROGRAM_BUILD_STATUS), CULVERT_BUILD_STATUS_FAILED);
    const std::string log = get(culvert_program_text, made, CULVERT_PROGRAM_LOG);
    EXPECT_TRUE(log.find("program.cl:4") != std::string::npos || log.find("program.cl(4)") != std::string::npos) << log;
    ok(culvert_program_set_header(made, "a.h", "#define missing 7"));
    EXPECT_EQ(first_int(built(made)), Number(7));
}

TEST_P(Programs, a_file_reads_alike_however_it_was_saved) {
    const std::string source = "#include \"beside.h\"\r\nkernel void k(global int* x) { *x = \\\r\nVALUE; } // end";
    std::string wide = "\xff\xfe";
    for (const char letter : source) wide += {letter, '\0'};
    std::ofstream(temporary("beside.h")) << "#define VALUE 9\r\n";
    for (const std::string& bytes : {source, "\xef\xbb\xbf" + source, wide}) {
        const std::string path = temporary("it's a \"kernel\".CL");
        std::ofstream(path, std::ios::binary) << bytes;
        EXPECT_EQ(first_int(built(get(culvert_program_read, stream, path.c_str()))), Number(9));
    }
    culvert_program none = nullptr;
    EXPECT_FAILS(culvert_program_load(stream, "k.txt", "x", 1, &none), CULVERT_INVALID_ARGUMENT, "must end in .cu");
}

TEST_P(Programs, a_binary_loads_again_unless_it_is_damaged) {
    const std::string bytes = binary(built(opencl("kernel void k(global int* x) { *x = 11; }")));
    culvert_array x = zeros(CULVERT_INT32, 1);
    ok(launch(kernel(built(load("k.bin", bytes)), "k", on("cuda") ? "int* x" : nullptr), 1, 1, {culvert_on_device(x)}));
    EXPECT_EQ(read(x)[0], Number(11));
    for (const std::string& damaged : {bytes.substr(0, bytes.size() / 2), bytes.substr(1), std::string("text")})
        EXPECT_FAILS(try_build(load("k.bin", damaged)), CULVERT_BUILD_FAILED, "damaged");
}

TEST_P(Programs, a_binary_of_nvidias_asks_for_a_gpu) {
    if (on("cuda")) GTEST_SKIP() << "it has one";
    for (const char* bytes : {"// Generated\n.version 8.0\n.target sm_75\n", "\177ELF\2\1\1", "\x50\xed\x55\xba\1"})
        EXPECT_FAILS(try_build(load("k.bin", bytes)), CULVERT_UNSUPPORTED, "need a GPU");
}

TEST_P(Programs, arguments_are_checked_against_the_parameters) {
    culvert_kernel axpy = compiled("axpy", axpy_source);
    culvert_array y = ones(CULVERT_FLOAT32, 4);
    const Values good{culvert_real(0.1), culvert_on_device(ones(CULVERT_FLOAT32, 4)), culvert_on_device(y),
                      culvert_real(4)};
    const auto with = [&](size_t index, const culvert_scalar& value) {
        Values changed = good;
        changed[index] = value;
        return launch(axpy, 1, 4, changed);
    };
    constexpr auto invalid = CULVERT_INVALID_ARGUMENT;
    EXPECT_FAILS(launch(axpy, 1, 4, {good[0]}), invalid, "takes 4 arguments but was given 1");
    EXPECT_FAILS(with(0, good[1]), invalid, "takes no array");
    EXPECT_FAILS(with(1, good[0]), invalid, "is a pointer");
    EXPECT_FAILS(with(1, culvert_on_device(ones(CULVERT_INT32, 4))), invalid, "must be of float32");
    EXPECT_FAILS(with(1, culvert_on_device(place(CULVERT_FLOAT32, {4}, Numbers(4), Placement::strided))), invalid,
                 "not contiguous");
    EXPECT_FAILS(with(3, culvert_real(3.5)), invalid, "argument 3 of axpy");
    EXPECT_FAILS(with(3, culvert_integer(int64_t{1} << 40)), invalid, "argument 3 of axpy");
    EXPECT_FAILS(with(0, culvert_real(1e300)), invalid, "argument 0 of axpy");
    EXPECT_FAILS(launch(axpy, 1, 1 << 20, good), invalid, "limit");
    EXPECT_FAILS(launch(axpy, -1, 4, good), invalid, "the grid is");
    ok(launch(axpy, 0, 4, good));
    EXPECT_EQ(read(y), Numbers(4, 1));
    ok(launch(axpy, 1, 4, good));
    EXPECT_EQ(read(y), Numbers(4, 1.1F));
}

TEST_P(Programs, vectors_structs_and_renamed_types_pass_by_value) {
    culvert_kernel gather = compiled("gather", R"(
        typedef struct { float a; float b; float c; } Three;
        typedef short Small;
        kernel void gather(global float* x, float4 v, Small s, Three t) { x[0] = v.w; x[1] = s; x[2] = t.c; })");
    culvert_array x = zeros(CULVERT_FLOAT32, 3);
    const auto data = encode(CULVERT_FLOAT32, {1, 2, 3, 4, 5, 6, 7});
    Values arguments{culvert_on_device(x), culvert_bytes(16), culvert_integer(-8), culvert_bytes(12)};
    ok(launch(gather, 1, 1, arguments, 0, data));
    EXPECT_EQ(read(x), (Numbers{4, -8, 7}));
    arguments[3] = culvert_bytes(8);
    EXPECT_FAILS(launch(gather, 1, 1, arguments, 0, data), CULVERT_INVALID_ARGUMENT, "has 12 bytes");
    arguments[2] = culvert_integer(40000);
    EXPECT_FAILS(launch(gather, 1, 1, arguments, 0, data), CULVERT_INVALID_ARGUMENT, "argument 2");
}

TEST_P(Programs, local_memory_barriers_and_atomics_sum_an_array) {
    culvert_kernel sum = compiled("sum", R"(
        int take(local const int* values, size_t i) { return values[i]; }
        kernel void sum(constant int* x, local int* parts, global int* totals) {
            local int visits;
            const size_t i = get_local_id(0);
            if (i == 0) visits = 0;
            parts[i] = x[get_global_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_inc(&visits);
            for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
                if (i < reach) parts[i] += take(parts, i + reach);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (i == 0) { atomic_add(totals, parts[0]); atomic_max(totals + 1, visits); }
        })");
    const culvert_scalar x = culvert_on_device(place(CULVERT_INT32, {256}, Numbers(256, 3)));
    culvert_array totals = zeros(CULVERT_INT32, 2);
    ok(launch(sum, 4, 64, {x, culvert_local(256), culvert_on_device(totals)}));
    ok(launch(sum, 4, 64, {x, culvert_on_device(totals)}, 256));
    EXPECT_EQ(read(totals), (Numbers{1536, 64}));
    EXPECT_FAILS(launch(sum, 4, 64, {x, culvert_local(int64_t{1} << 40), culvert_on_device(totals)}),
                 CULVERT_INVALID_ARGUMENT, "past the limit");
}

TEST_P(Programs, long_atomics_keep_their_sign_and_vectors_of_three_their_room) {
    culvert_kernel k = compiled("k", R"(
        #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
        kernel void k(global long* x) { atom_min(x, -5); atom_max(x + 1, -5); x[2] = sizeof(short3) + sizeof(long3); })");
    culvert_array x = zeros(CULVERT_INT64, 3);
    ok(launch(k, 1, 1, {culvert_on_device(x)}));
    EXPECT_EQ(read(x), (Numbers{-5, 0, 40}));
}

TEST_P(Programs, the_scalar_functions_have_opencls_meanings) {
    const std::vector<std::pair<std::string, long double>> cases{{"mad(a, 4.0f, 1.0f)", 3},
                                                                 {"mix(2.0f, 4.0f, a)", 3},
                                                                 {"clamp(a, 0.75f, 1.0f)", 0.75},
                                                                 {"sign(-a)", -1},
                                                                 {"step(1.0f, a)", 0},
                                                                 {"pown(a, 3)", 0.125},
                                                                 {"rootn(-16 * a, 3)", -2},
                                                                 {"degrees(M_PI_F * a)", 90},
                                                                 {"sinpi(a)", 1},
                                                                 {"rsqrt(a)", std::numbers::sqrt2},
                                                                 {"native_divide(1.0f, a)", 2},
                                                                 {"popcount(7u)", 3},
                                                                 {"clz(1)", 31},
                                                                 {"rotate(0x80000001u, 1u)", 3},
                                                                 {"select(1, 2, 1)", 2},
                                                                 {"convert_int(7 * a)", 3},
                                                                 {"as_float(0x40000000)", 2},
                                                                 {"mul_hi(0x40000000, 8)", 2},
                                                                 {"fmax(a, NAN)", 0.5},
                                                                 {"min(3, 4)", 3},
                                                                 {"smoothstep(0.0f, 1.0f, a)", 0.5},
                                                                 {"abs(-4)", 4},
                                                                 {"hypot(6 * a, 4.0f)", 5}};
    std::string source = "kernel void k(global float* new, float a) {\n";
    Numbers expected;
    for (const auto& [call, value] : cases) {
        source += "*new++ = " + call + ";\n";
        expected.emplace_back(value);
    }
    culvert_array x = zeros(CULVERT_FLOAT32, std::ssize(cases));
    ok(launch(compiled("k", source + "}"), 1, 1, {culvert_on_device(x), culvert_real(0.5)}));
    EXPECT_TRUE(close_to(read(x), expected, 1e-6));
}

TEST_P(Programs, a_view_at_any_offset_is_an_argument) {
    culvert_array whole = zeros(CULVERT_FLOAT32, 5);
    culvert_array middle = get(culvert_array_slice, whole, 0, 1, 4, 1);
    ok(launch(
        compiled("axpy", axpy_source), 1, 4,
        {culvert_real(2), culvert_on_device(ones(CULVERT_FLOAT32, 3)), culvert_on_device(middle), culvert_integer(3)}));
    EXPECT_EQ(read(whole), (Numbers{0, 2, 2, 2, 0}));
}

TEST_P(Programs, overlapping_views_see_each_others_writes_or_are_refused) {
    culvert_kernel k = compiled("k", "kernel void k(global int* a, global int* b) { a[1] = 5; b[1] = b[0] + 1; }");
    culvert_array whole = zeros(CULVERT_INT32, 4);
    const auto from = [&](int64_t start) { return culvert_on_device(get(culvert_array_slice, whole, 0, start, 4, 1)); };
    const culvert_status status = launch(k, 1, 1, {from(1), from(2)});
    if (on("opencl")) {
        EXPECT_FAILS(status, CULVERT_UNSUPPORTED, "overlap");
        return;
    }
    ok(status);
    EXPECT_EQ(read(whole), (Numbers{0, 0, 5, 6}));
}

TEST_P(Programs, a_binary_keeps_the_layouts_and_the_block_of_its_source) {
    culvert_program made =
        built(opencl("kernel __attribute__((reqd_work_group_size(2, 1, 1))) void k(global float3* x) {}"));
    culvert_kernel k = kernel(built(load("k.bin", binary(made))), "k", on("cuda") ? "float3* x" : nullptr);
    const Values rows{culvert_on_device(create(CULVERT_FLOAT32, {3, 4}))};
    ok(launch(k, 1, 2, rows));
    EXPECT_FAILS(launch(k, 1, 1, rows), CULVERT_INVALID_ARGUMENT, "requires 2×1×1");
    EXPECT_FAILS(launch(k, 1, 2, {culvert_on_device(create(CULVERT_FLOAT32, {4, 3}))}), CULVERT_INVALID_ARGUMENT,
                 "16 bytes");
}

TEST_P(Programs, a_recorded_launch_outlives_its_program) {
    culvert_program made = built(opencl("kernel void k(global int* x, int step) { *x += step; }"));
    culvert_array x = zeros(CULVERT_INT32, 1);
    ok(culvert_graph_begin(stream, nullptr));
    ok(launch(kernel(made, "k"), 1, 1, {culvert_on_device(x), culvert_integer(4)}));
    culvert_graph graph = get(culvert_graph_end, stream);
    ok(culvert_program_close(made));
    EXPECT_EQ(read(x)[0], Number(0));
    for (int i = 0; i < 3; ++i) ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(x)[0], Number(12));
}

TEST_P(Programs, a_program_closes_during_a_recording_that_does_not_use_it) {
    culvert_program doomed = built(opencl("kernel void k(global int* x) { *x = 7; }"));
    EXPECT_EQ(first_int(doomed), Number(7));
    culvert_array x = zeros(CULVERT_INT32, 1);
    ok(culvert_graph_begin(stream, nullptr));
    ok(culvert_array_fill(stream, culvert_integer(1), x));
    ok(culvert_program_close(doomed));
    // This waits for what the close has left to do.
    ok(culvert_pool_trim(device));
    ok(culvert_array_fill(stream, culvert_integer(2), x));
    ok(culvert_graph_replay(stream, get(culvert_graph_end, stream)));
    EXPECT_EQ(read(x)[0], Number(2));
}

TEST_P(Programs, ten_million_ints_survive_a_chain_of_write_copy_and_read) {
    std::vector<int32_t> sent(10'000'000);
    std::ranges::generate(sent, [&] { return static_cast<int32_t>(generator()); });
    std::vector<int32_t> received(sent.size());
    culvert_array first = create(CULVERT_INT32, {std::ssize(sent)});
    culvert_array second = create(CULVERT_INT32, {std::ssize(sent)});
    ok(culvert_array_upload(stream, CULVERT_INT32, sent.data(), 4 * sent.size(), first));
    ok(culvert_array_copy(stream, first, second));
    ok(culvert_array_download(stream, second, CULVERT_INT32, received.data(), 4 * received.size()));
    EXPECT_TRUE(received == sent);
}

}  // namespace

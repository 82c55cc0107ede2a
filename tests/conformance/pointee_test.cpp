// Which arrays a kernel's pointer to vectors or structs takes. The kernels do nothing, so the fake driver can run this.
#include "programs.hpp"

namespace {

constexpr auto invalid = CULVERT_INVALID_ARGUMENT;

class Pointees : public WithPrograms {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (on("cpu") && get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    }

    void build(culvert_language language, const std::string& source) { made = built(program(language, source)); }

    // A grid with no blocks is checked like any other, and costs a driver no compiling.
    culvert_status pass(const char* name, culvert_array array, const char* signature = nullptr) {
        return launch(kernel(made, name, signature), 0, 1, {culvert_on_device(array)});
    }
    culvert_status pass(const char* name, culvert_type type, const Extents& shape) {
        return pass(name, create(type, shape));
    }

    culvert_array view(culvert_type type, int64_t start, int64_t count) {
        return get(culvert_array_slice, create(type, {start + count}), 0, start, start + count, 1);
    }

    // The structs are the same in both languages.
    static constexpr const char* structs = R"(
        typedef struct { float x, y, z; } Point;
        typedef struct { int id; float weights[3]; } Mixed;
        typedef struct { Point corners[3]; } Triangle;
        typedef struct { float4 position; float mass; } Body;
        typedef struct { union { int bits; float real; } value; float other; } Either;
        )";

    void expect_structs_checked() {
        ok(pass("points", CULVERT_FLOAT32, {5, 3}));
        ok(pass("points", CULVERT_FLOAT32, {15}));
        ok(pass("points", CULVERT_FLOAT32, {2, 6}));
        ok(pass("points", CULVERT_FLOAT32, {0, 7}));
        ok(pass("points", CULVERT_UINT8, {24}));
        ok(pass("points", CULVERT_INT8, {5, 12}));
        ok(pass("points", view(CULVERT_FLOAT32, 1, 3)));
        EXPECT_FAILS(pass("points", CULVERT_FLOAT32, {3, 4}), invalid, "rows of 16 bytes");
        EXPECT_FAILS(pass("points", CULVERT_FLOAT32, {6, 2}), invalid, "Point, which has 12 bytes");
        EXPECT_FAILS(pass("points", CULVERT_FLOAT32, {16}), invalid, "64 bytes");
        EXPECT_FAILS(pass("points", CULVERT_UINT8, {25}), invalid, "25 bytes");
        EXPECT_FAILS(pass("points", CULVERT_FLOAT64, {4, 3}), invalid, "holds float32");
        EXPECT_FAILS(pass("points", CULVERT_INT32, {4, 3}), invalid, "holds float32");
        EXPECT_FAILS(pass("points", view(CULVERT_UINT8, 2, 12)), invalid, "multiple of 4 bytes");
        ok(pass("mixed", CULVERT_INT32, {5, 4}));
        ok(pass("mixed", CULVERT_FLOAT32, {5, 4}));
        ok(pass("mixed", CULVERT_INT64, {5, 2}));
        EXPECT_FAILS(pass("mixed", CULVERT_FLOAT64, {5, 2}), invalid, "holds int32 and float32");
        ok(pass("triangles", CULVERT_FLOAT32, {5, 3, 3}));
        EXPECT_FAILS(pass("triangles", CULVERT_FLOAT32, {3, 4, 3}), invalid, "36 bytes");
        ok(pass("bodies", CULVERT_FLOAT32, {8, 8}));
        EXPECT_FAILS(pass("bodies", CULVERT_FLOAT32, {8, 5}), invalid, "32 bytes");
        EXPECT_FAILS(pass("bodies", view(CULVERT_FLOAT32, 2, 8)), invalid, "multiple of 16 bytes");
        ok(pass("either", CULVERT_INT32, {3, 2}));
        ok(pass("either", CULVERT_FLOAT32, {3, 2}));
        ok(pass("anything", view(CULVERT_INT16, 1, 3)));
        EXPECT_FAILS(pass("rows", CULVERT_FLOAT32, {3, 4}), invalid, "12 bytes");
        ok(pass("rows", CULVERT_FLOAT32, {4, 3}));
    }

    void build_structs() {
        build(CULVERT_LANGUAGE_OPENCL, std::string(structs) + R"(
            struct Unknown;
            kernel void points(global const Point* p) {}
            kernel void mixed(constant Mixed* p) {}
            kernel void triangles(global Triangle* p) {}
            kernel void bodies(global Body* p) {}
            kernel void either(global Either* p) {}
            kernel void anything(global struct Unknown* p) {}
            typedef float Row[3];
            kernel void rows(global Row* p) {})");
    }

    culvert_program made = nullptr;
};
ALSO_ON_OPENCL(Pointees);

TEST_P(Pointees, a_vector_takes_whole_rows_on_its_own_boundary) {
    const std::vector<std::tuple<std::string, culvert_type, int64_t>> scalars{{"uchar", CULVERT_UINT8, 1},
                                                                              {"short", CULVERT_INT16, 2},
                                                                              {"float", CULVERT_FLOAT32, 4},
                                                                              {"double", CULVERT_FLOAT64, 8}};
    const auto each_vector = [&](auto visit) {
        for (const auto& [scalar, type, size] : scalars) {
            for (const int64_t lanes : {2, 3, 4, 8, 16})
                visit(scalar + std::to_string(lanes), type, size, lanes == 3 ? 4 : lanes);
        }
    };
    std::string source = "typedef float3 Renamed;\nkernel void renamed(global Renamed* p) {}\n";
    each_vector([&](const std::string& name, auto...) {
        source += "kernel void of_" + name + "(global " + name + "* p) {}\n";
    });
    build(CULVERT_LANGUAGE_OPENCL, source);
    each_vector([&](const std::string& vector, culvert_type type, int64_t size, int64_t room) {
        const std::string name = "of_" + vector;
        ok(pass(name.c_str(), type, {3, room}));
        ok(pass(name.c_str(), view(type, room, 2 * room)));
        EXPECT_FAILS(pass(name.c_str(), type, {room, 3}), invalid, "no whole number of " + vector);
        EXPECT_FAILS(pass(name.c_str(), type, {room + 1}), invalid, "no whole number of " + vector);
        for (const int64_t start : {int64_t{1}, room / 2})
            EXPECT_FAILS(pass(name.c_str(), view(type, start, room)), invalid,
                         "multiple of " + std::to_string(room * size));
    });
    EXPECT_FAILS(pass("renamed", CULVERT_FLOAT32, {4, 3}), invalid, "vload3");
    EXPECT_FAILS(pass("renamed", CULVERT_INT32, {4, 4}), invalid, "must be of float32");
    EXPECT_FAILS(pass("of_float4", CULVERT_FLOAT32, {8, 2}), invalid, "reshape");
    ok(pass("of_float2", CULVERT_COMPLEX64, {3}));
    ok(pass("of_float4", CULVERT_FLOAT32, {8, 1}));
}

TEST_P(Pointees, a_struct_takes_bytes_or_rows_of_its_members) {
    build_structs();
    expect_structs_checked();
    EXPECT_STREQ(get(culvert_kernel_text, kernel(made, "points"), CULVERT_KERNEL_SIGNATURE), "const Point*");
    if (on("cuda")) return;
    made = built(load("saved.bin", binary(made)));
    expect_structs_checked();
}

class CudaPointees : public Pointees {
protected:
    void SetUp() override {
        Pointees::SetUp();
        if (!on("cuda")) GTEST_SKIP() << "CUDA C++ needs a cuda device";
    }
};
ON_EVERY_DEVICE(CudaPointees);

TEST_P(CudaPointees, structs_and_vectors_have_cudas_layouts) {
    build(CULVERT_LANGUAGE_CUDA, std::string(structs) + R"(
        struct Unknown;
        class Hidden { float x, y; };
        __global__ void points(const Point* __restrict__ p) {}
        extern "C" __global__ void mixed(Mixed* p) {}
        __global__ void triangles(Triangle* p) {}
        __global__ void bodies(Body* p) {}
        __global__ void either(Either* p) {}
        __global__ void anything(Unknown* p) {}
        __global__ void rows(float (*p)[3]) {}
        __global__ void threes(float3* p) {}
        __global__ void hidden(Hidden* p) {}
        __global__ void twice(Point* p) {}
        __global__ void twice(int* p) {})");
    expect_structs_checked();
    ok(pass("threes", CULVERT_FLOAT32, {4, 3}));
    ok(pass("threes", view(CULVERT_FLOAT32, 1, 3)));
    EXPECT_FAILS(pass("threes", CULVERT_FLOAT32, {3, 4}), invalid, "12 bytes");
    ok(pass("hidden", CULVERT_FLOAT32, {3, 2}));
    EXPECT_FAILS(pass("hidden", CULVERT_FLOAT64, {3, 2}), invalid, "no member of that size");
    EXPECT_FAILS(pass("twice(Point*)", CULVERT_FLOAT32, {3, 4}), invalid, "12 bytes");
}

}  // namespace

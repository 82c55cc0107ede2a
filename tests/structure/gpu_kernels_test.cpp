// Compiles each of Culvert's own GPU kernels, for each type, with the real NVRTC. The fake driver loads it and runs
// nothing, so a test fails only where a kernel does not build.
#include <gtest/gtest.h>

#include <clocale>

#include "../conformance/lambda_programs.hpp"
#include "backends/cuda/device/queue.hpp"
#include "compute/job.hpp"
#include "expression/scalar_functions.hpp"
#include "guard.hpp"
#include "os/demangle.hpp"
#include "solver/backend.hpp"
#ifdef CULVERT_WITH_CUDNN
#include "backends/cuda/libraries/cudnn.hpp"
#endif

namespace culvert {
namespace {

testing::AssertionResult succeeded(culvert_status status) {
    return status == CULVERT_OK ? testing::AssertionSuccess() : testing::AssertionFailure() << culvert_error_message();
}

std::vector<Type> types_where(bool (*holds)(Type)) {
    std::vector<Type> types;
    for (const int32_t value : enumerations::type.values) {
        if (is_type(value) && holds(Type{value})) types.push_back(Type{value});
    }
    return types;
}

const std::vector<Type>& every_type() {
    static const std::vector<Type> types = types_where([](Type /*type*/) { return true; });
    return types;
}

class GpuKernels : public testing::Test {
protected:
    void SetUp() override {
        setenv("CULVERT_CACHE_BYTES", "0", 1);
        culvert_device device = nullptr;
        ASSERT_TRUE(succeeded(culvert_device_find("cuda:0", &device)));
        ASSERT_TRUE(succeeded(culvert_context_open(device, &context_)));
        ASSERT_TRUE(succeeded(culvert_context_stream(context_, &stream)));
    }

    void TearDown() override {
        culvert_discard(context_);
        EXPECT_EQ(uselocale(nullptr), LC_GLOBAL_LOCALE) << "the compiler has changed the thread's locale";
    }

    culvert_array create(Type type, std::vector<int64_t> shape) {
        culvert_array array = nullptr;
        EXPECT_TRUE(succeeded(culvert_array_create(stream, static_cast<culvert_type>(type), shape.data(), shape.size(),
                                                   nullptr, &array)));
        return array;
    }

    void map(const std::string& formula, culvert_array x, culvert_array y, culvert_array result) {
        const std::array arguments{culvert_on_device(x), culvert_on_device(y)};
        EXPECT_TRUE(
            succeeded(culvert_kernel_map_into(stream, formula.c_str(), "x, y", arguments.data(), 2, nullptr, result)))
            << formula;
    }

    culvert_stream stream = nullptr;

private:
    culvert_context context_ = nullptr;
};

TEST_F(GpuKernels, every_job_builds) {
    const auto on = capi::use(stream);
    Operation op(*on);
    ASSERT_NE(JobKind::first, nullptr);
    for (const JobKind* kind = JobKind::first; kind != nullptr; kind = kind->next) {
        const std::vector<std::byte> job(kind->bytes);
        EXPECT_NO_THROW(op.queue().run_job({*kind, job, 1, 0, kind->team_threads})) << demangle(kind->type.name());
    }
}

TEST_F(GpuKernels, every_step_of_the_fronts_builds) {
    const auto on = capi::use(stream);
    Operation op(*on);
    for (const Type type : types_where(is_field)) {
        for (uint8_t step = 0; step <= static_cast<uint8_t>(solver::FrontStep::write_rows); ++step)
            op.backend<solver::Routines>().run_fronts({type, solver::FrontStep{step}, 0, 1, 1, 1}, {});
    }
}

TEST_F(GpuKernels, each_form_of_lambda_builds) {
    using namespace lambda_programs;
    for (const char* program : {lambda_programs::fill, sum, negate, stretches}) {
        culvert_lambda lambda = nullptr;
        const char* source = nullptr;
        ASSERT_TRUE(succeeded(culvert_lambda_create(program, &lambda)));
        ASSERT_TRUE(succeeded(culvert_lambda_source(stream, lambda, &source)));
        const std::span<const Header> headers = embedded_headers();
        EXPECT_NO_THROW(cuda::Compilation({"lambda", source, {headers.begin(), headers.end()}}, 90));
        culvert_discard(lambda);
    }
}

TEST_F(GpuKernels, those_for_short_vectors_build) {
    for (const Type type : types_where(is_field)) {
        culvert_array x = create(type, {3});
        EXPECT_TRUE(succeeded(culvert_blas_scal(stream, culvert_real(2), x)));
        EXPECT_TRUE(succeeded(culvert_blas_axpy(stream, culvert_real(2), create(type, {3}), x)));
        EXPECT_TRUE(succeeded(culvert_blas_dot_into(stream, x, x, create(type, {}))));
    }
}

#ifdef CULVERT_WITH_CUDNN
TEST_F(GpuKernels, every_tile_of_the_thin_convolution_builds) {
    const auto on = capi::use(stream);
    Operation op(*on);
    const Shape x{64, 1, 32, 32};
    const dnn::Windows windows(x, {3}, "the filter", {}, false);
    for (int64_t filters = 1; filters <= 64; ++filters) {
        const dnn::Convolution convolution{CULVERT_PASS_FORWARD,
                                           {.type = Type::float32},
                                           x,
                                           {filters, 1, 3, 3},
                                           windows.output(x, filters),
                                           windows,
                                           1};
        EXPECT_NE(cuda::plan_thin_convolution(op, convolution), nullptr);
    }
}
#endif

// No list of formulas is complete, so these cover what any is made of.

TEST_F(GpuKernels, every_function_of_a_formula_builds) {
#define UNARY(name) " + " #name "(x)"
#define BINARY(name) " + " #name "(x, y)"
    const char* of_any =
        "where(x == y || x != y * y && !x, x + y - -x, x / y) + conj(x) + real(x) + imag(x) + abs(x) + x^3 "
        "+ isnan(x) + isinf(x) + isfinite(x) + sqrt(x) + exp(x) + log(x)";
    const char* of_ordered = "x % y + x // y + remainder(x, y) + min(x, y) + max(x, y) + (x < y) + (x <= y) + sign(x)";
    const char* of_reals =
        "x" CULVERT_ROUNDING_FUNCTIONS(UNARY) CULVERT_REAL_FUNCTIONS(UNARY) CULVERT_REAL_PAIR_FUNCTIONS(BINARY);
    const char* of_complex =
        "sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x) "
        "+ atanh(x) + expm1(x) + log1p(x) + log2(x) + log10(x) + x^y + round(x) + sign(x)";
    const char* of_integers = "(x & y) + (x | y) + xor(x, y) + ~x + (x << y) + (x >> y) + (x < 0.5 * y)";
#undef UNARY
#undef BINARY
    for (const Type type : every_type()) {
        SCOPED_TRACE(facts(type).name);
        culvert_array x = create(type, {5});
        culvert_array y = create(type, {5});
        std::string formula = of_any;
        if (!is_complex(type)) formula += text(" + (", of_ordered, ")");
        if (is_complex(type)) formula += text(" + (", of_complex, ")");
        if (is_integer(type)) formula += text(" + (", of_integers, ")");
        // The 16-bit types lack nextafter, and compute the rest as float32 does.
        if (type == Type::float32 || type == Type::float64) formula += text(" + (", of_reals, ")");
        map(formula, x, y, x);
    }
}

TEST_F(GpuKernels, every_conversion_and_every_loop_builds) {
    for (const Type type : every_type()) {
        SCOPED_TRACE(facts(type).name);
        std::string formula = "y";
        for (const Type other : every_type()) {
            if (is_complex(other) || !is_complex(type)) formula += text(" + abs(", other, "(x))");
        }
        culvert_array x = create(type, {32, 32});
        culvert_array across = nullptr;
        ASSERT_TRUE(succeeded(culvert_array_transpose(create(type, {32, 32}), nullptr, 0, &across)));
        map(formula, x, create(type, {32}), x);
        map("x + y", x, across, x);
        const std::array both{x, across};
        const std::array targets{create(type, {32, 32}), create(type, {32, 32})};
        EXPECT_TRUE(succeeded(culvert_kernel_assign_all(stream, both.data(), 2, targets.data(), 2, nullptr)));
    }
}

TEST_F(GpuKernels, every_reduction_builds) {
    for (const Type type : every_type()) {
        const culvert_scalar x = culvert_on_device(create(type, {5}));
        for (const culvert_reduction reduction : enumerations::reduction.values) {
            constexpr std::array<int32_t, 6> ordered{CULVERT_REDUCTION_MIN,    CULVERT_REDUCTION_MAX,
                                                     CULVERT_REDUCTION_ARGMIN, CULVERT_REDUCTION_ARGMAX,
                                                     CULVERT_REDUCTION_NANMIN, CULVERT_REDUCTION_NANMAX};
            if (is_complex(type) && Enumeration{ordered}.has(reduction)) continue;
            culvert_array result = nullptr;
            EXPECT_TRUE(succeeded(culvert_kernel_reduce(stream, reduction, "x", "x", &x, 1, nullptr, &result)))
                << facts(type).name << ", reduction " << reduction;
        }
    }
}

}  // namespace
}  // namespace culvert

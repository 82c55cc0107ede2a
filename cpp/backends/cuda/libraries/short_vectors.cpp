#include "backends/cuda/libraries/short_vectors.hpp"

namespace culvert::cuda {
namespace {

constexpr std::array entries{
    "(int n, T a, T* x, int64_t i) { cuda::short_scal(n, a, x, i); }",
    "(int n, T a, const T* x, int64_t i, T* y, int64_t j) { cuda::short_axpy(n, a, x, i, y, j); }",
    "(int n, const T* x, int64_t i, const T* y, int64_t j, bool c, T* r) { cuda::short_dot(n, x, i, y, j, c, r); }",
};

int length(const View& x) { return static_cast<int>(x.shape[0]); }

Grid one_thread_each(const View& x) {
    constexpr int threads = 256;
    return {divide_up(x.shape[0], threads), 1, threads};
}

}  // namespace

CUfunction ShortVectors::kernel(Routine routine, Type type) {
    CUfunction& known = kernels_[routine].at(static_cast<size_t>(type) - CULVERT_FLOAT32);
    if (known != nullptr) return known;
    const auto source = [&] {
        return text("#include \"backends/cuda/kernels/short_vectors.cuh\"\n", "using namespace culvert;\n",
                    "using T = ", facts(type).source_name, ";\n", "extern \"C\" __global__ void entry",
                    entries[routine]);
    };
    return known = queue_.cuda_device().compiler.kernel(source(), source);
}

// The driver takes as much of a coefficient's bytes as the kernel's type has.
void ShortVectors::scal(const Coefficient& alpha, const View& x) {
    queue_.launch(kernel(scal_routine, x.type), one_thread_each(x), length(x), alpha.element, x.data(), x.strides[0]);
}

void ShortVectors::axpy(const Coefficient& alpha, const View& x, const View& y) {
    queue_.launch(kernel(axpy_routine, x.type), one_thread_each(x), length(x), alpha.element, x.data(), x.strides[0],
                  y.data(), y.strides[0]);
}

void ShortVectors::dot(const View& x, const View& y, const View& result) {
    const auto threads = static_cast<int>(std::min<int64_t>(divide_up(x.shape[0], 32) * 32, 1024));
    queue_.launch(kernel(dot_routine, x.type), {1, 1, threads}, length(x), x.data(), x.strides[0], y.data(),
                  y.strides[0], x.conjugated, result.data());
}

}  // namespace culvert::cuda

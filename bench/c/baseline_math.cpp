// The baselines of the math libraries. Handles, descriptors and workspaces are made before the timing starts.
#include <cublas_v2.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include "baseline.hpp"

namespace {

void finish() { CALL(cudaDeviceSynchronize, ); }

// To cuBLAS the row-major c = a b is the column-major cᵀ = bᵀ aᵀ, so one call serves both layouts.
double gemm(bool from_heap) {
    Product job(4096);
    const int n = job.n;
    float* a = upload(job.a);
    float* b = upload(job.b);
    auto* c = allocate<float>(job.c.size());
    cublasHandle_t handle = nullptr;
    CALL(cublasCreate, &handle);

    const float one = 1;
    const float zero = 0;
    const auto fetch = [&] { CALL(cudaMemcpy, job.c.data(), c, job.bytes(), cudaMemcpyDeviceToHost); };
    const double time = steady([&] {
        if (from_heap) {
            CALL(cudaMemcpy, a, job.a.data(), job.bytes(), cudaMemcpyHostToDevice);
            CALL(cudaMemcpy, b, job.b.data(), job.bytes(), cudaMemcpyHostToDevice);
        }
        CALL(cublasSgemm, handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n);
        from_heap ? fetch() : finish();
    });
    if (!from_heap) fetch();
    job.check();
    return time;
}

curandGenerator_t philox() {
    curandGenerator_t generator = nullptr;
    CALL(curandCreateGenerator, &generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
    CALL(curandSetPseudoRandomGeneratorSeed, generator, 1234);
    return generator;
}

// The last diagonal entry of l u depends on every step of the elimination.
void check_lu(const double* a, const double* factors, const int64_t* pivots) {
    constexpr int64_t n = lu_size;
    const std::vector<int64_t> swaps = download(pivots, n);
    std::vector<int64_t> rows(n);
    std::iota(rows.begin(), rows.end(), 0);
    for (int64_t i = 0; i < n; ++i) std::swap(rows[i], rows[swaps[i] - 1]);

    std::vector<double> l(n);
    CALL(cudaMemcpy2D, l.data(), sizeof(double), factors + n - 1, n * sizeof(double), sizeof(double), n,
         cudaMemcpyDeviceToHost);
    l.back() = 1;
    const std::vector<double> u = download(factors + (n - 1) * n, n);
    const double wanted = download(a + (n - 1) * n + rows.back(), 1)[0];
    demand(std::fabs(std::inner_product(l.begin(), l.end(), u.begin(), 0.0) - wanted) < 1e-9, "the factors are wrong");
}

double lu() {
    constexpr int64_t n = lu_size;
    auto* a = allocate<double>(n * n);
    auto* factors = allocate<double>(n * n);
    auto* pivots = allocate<int64_t>(n);
    int* info = allocate<int>(1);
    CALL(curandGenerateUniformDouble, philox(), a, n * n);

    cusolverDnHandle_t handle = nullptr;
    cusolverDnParams_t parameters = nullptr;
    size_t device_bytes = 0;
    size_t host_bytes = 0;
    CALL(cusolverDnCreate, &handle);
    CALL(cusolverDnCreateParams, &parameters);
    CALL(cusolverDnXgetrf_bufferSize, handle, parameters, n, n, CUDA_R_64F, factors, n, CUDA_R_64F, &device_bytes,
         &host_bytes);
    char* device_workspace = allocate<char>(device_bytes);
    std::vector<char> host_workspace(host_bytes);

    const auto work = [&] {
        CALL(cusolverDnXgetrf, handle, parameters, n, n, CUDA_R_64F, factors, n, pivots, CUDA_R_64F, device_workspace,
             device_bytes, host_workspace.data(), host_bytes, info);
        finish();
    };
    const auto restore = [&] {
        CALL(cudaMemcpy, factors, a, n * n * sizeof(double), cudaMemcpyDeviceToDevice);
        finish();
    };
    const double time = steady(work, restore);
    demand(download(info, 1)[0] == 0, "getrf failed");
    check_lu(a, factors, pivots);
    return time;
}

double spmv() {
    const Laplacian grid(1000);
    auto* result = allocate<double>(grid.size);
    cusparseHandle_t handle = nullptr;
    cusparseSpMatDescr_t a = nullptr;
    cusparseDnVecDescr_t x = nullptr;
    cusparseDnVecDescr_t y = nullptr;
    CALL(cusparseCreate, &handle);
    CALL(cusparseCreateCsr, &a, grid.size, grid.size, grid.offsets.back(), upload(grid.offsets), upload(grid.columns),
         upload(grid.values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    CALL(cusparseCreateDnVec, &x, grid.size, upload(grid.operand()), CUDA_R_64F);
    CALL(cusparseCreateDnVec, &y, grid.size, result, CUDA_R_64F);

    const double one = 1;
    const double zero = 0;
    constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    constexpr auto algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
    size_t bytes = 0;
    CALL(cusparseSpMV_bufferSize, handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, &bytes);
    char* buffer = allocate<char>(bytes);
    CALL(cusparseSpMV_preprocess, handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, buffer);

    const double time = steady([&] {
        for (int i = 0; i < spmv_batch; ++i) {
            CALL(cusparseSpMV, handle, plain, &one, a, x, &zero, y, CUDA_R_64F, algorithm, buffer);
        }
        finish();
    });
    demand(download(result, grid.size) == grid.times(grid.operand()), "the product is wrong");
    return time / spmv_batch;
}

double uniform() {
    curandGenerator_t generator = philox();
    auto* x = allocate<float>(random_count);
    const double time = steady([&] {
        CALL(curandGenerateUniform, generator, x, random_count);
        finish();
    });
    check_uniform(download(x + random_count - random_checked, random_checked));
    return time;
}

}  // namespace

void run_math_case(const std::string& name) {
    if (name.starts_with("gemm")) print_row(name, "baseline", gemm(name == "gemm-heap"));
    if (name.starts_with("dense")) print_row(name, "baseline", lu());
    if (name == "spmv") print_row(name, "baseline", spmv());
    if (name == "random") print_row(name, "baseline", uniform());
}

// The baselines of transfers, small calls and the sparse solve.
#include "baseline.hpp"

#define DISABLE_CUSOLVER_DEPRECATED
#include <cublas_v2.h>
#include <cusolverSp.h>

#include <array>
#include <cstdlib>

namespace {

bool open_libraries() {
    const char* home = std::getenv("CUDA_HOME");
    const std::string folder = std::string(home != nullptr ? home : "/usr/local/cuda") + "/lib64/";
    return std::ranges::all_of(
        std::array{"libcudart.so.13", "libcublas.so.13", "libcusparse.so.12", "libcusolver.so.12", "libcurand.so.10"},
        [&](const char* name) {
            return dlopen((folder + name).c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr ||
                   dlopen(name, RTLD_NOW | RTLD_GLOBAL) != nullptr;
        });
}

// Each ordering is tried once, which also warms it up, and the best is then timed.
void solve(const std::string& name) {
    const Laplacian grid(size_in(name));
    const std::vector<double> ones(grid.size, 1);
    const int* offsets = upload(grid.offsets);
    const int* columns = upload(grid.columns);
    const double* values = upload(grid.values);
    const double* b = upload(ones);
    double* x = upload(ones);
    cusolverSpHandle_t handle = nullptr;
    cusparseMatDescr_t description = nullptr;
    CALL(cusolverSpCreate, &handle);
    CALL(cusparseCreateMatDescr, &description);

    const auto time = [&](int ordering, int runs) {
        const auto work = [&] {
            int singular = 0;
            CALL(cusolverSpDcsrlsvchol, handle, grid.size, grid.offsets.back(), description, values, offsets, columns,
                 b, 0, ordering, x, &singular);
            CALL(cudaDeviceSynchronize, );
        };
        return median(runs, work, [&] { grid.check(download(x, grid.size)); });
    };
    const std::array tries{time(1, 1), time(2, 1), time(3, 1)};
    const int best = 1 + static_cast<int>(std::ranges::min_element(tries) - tries.begin());
    std::fprintf(stderr, "%s: cuSOLVER's best ordering is %s\n", name.c_str(),
                 std::array{"symrcm", "symamd", "METIS"}[best - 1]);
    print_row(name, "baseline", time(best, 5));
}

double transfer(const Transfer& job) {
    void* memory = allocate_bytes(job.bytes);
    const double time = job.time(
        [&](const float* host) {
            // It may return once the data is staged.
            CALL(cudaMemcpy, memory, host, job.bytes, cudaMemcpyHostToDevice);
            CALL(cudaStreamSynchronize, nullptr);
        },
        [&](float* host) { CALL(cudaMemcpy, host, memory, job.bytes, cudaMemcpyDeviceToHost); });
    CALL(cudaFree, memory);
    return time;
}

double small_calls(const std::string& name) {
    const int size = name == "call" ? 0 : name == "dot" ? 1024 : 256;
    float* x = upload(std::vector<float>(1024, 1));
    cudaStream_t stream = nullptr;
    cublasHandle_t handle = nullptr;
    CALL(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
    CALL(cublasCreate, &handle);
    CALL(cublasSetStream, handle, stream);

    float sum = 0;
    const auto scal = [&] { CALL(cublasSscal, handle, size, &growth, x, 1); };
    const auto dot = [&] { CALL(cublasSdot, handle, size, x, 1, x, 1, &sum); };
    const auto wait = [&] { CALL(cudaStreamSynchronize, stream); };
    double time = 0;
    if (name == "allocate") {
        time = per_call(50, [] { CALL(cudaFree, allocate_bytes(size_t{64} << 20)); }, [] {});
    } else if (name == "dot") {
        time = per_call(200, dot, [] {});
    } else {
        time = per_call(name == "call" ? 100000 : 1000, scal, wait) * (name == "graph" ? 100 : 1);
    }
    if (name != "dot") dot();
    check_squares(name, size, sum);
    return time;
}

bool has_gpu() {
    int devices = 0;
    if (open_libraries() && ROUTINE(cudaGetDeviceCount)(&devices) == cudaSuccess) return true;
    std::fprintf(stderr, "no baseline, because there is no GPU or no CUDA 13\n");
    return false;
}

}  // namespace

void* allocate_bytes(size_t bytes) {
    void* memory = nullptr;
    CALL(cudaMalloc, &memory, bytes);
    return memory;
}

int main(int argc, char** argv) {
    return run_contender(argc, argv, [](const std::string& name, const std::string& /*file*/) {
        static const bool usable = has_gpu();
        if (!usable) return;
        if (name == "solve/300") solve(name);
        // The raw bindings make the very same calls.
        const std::string work = name.starts_with("jcuda/") ? name.substr(name.find('/') + 1) : name;
        if (Transfer::is_one(work)) print_row(name, "baseline", transfer(Transfer(work)));
        if (is_small_call(work)) print_row(name, "baseline", small_calls(work));
        run_math_case(name);
        run_kernel_case(name);
    });
}

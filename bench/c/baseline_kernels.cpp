// The baselines of a launch, and of formulas, whose limit is the speed of a copy.
#include <cuda.h>

#include <array>

#include "baseline.hpp"

namespace {

// The other contenders' axpy kernel, as PTX, so that this needs no compiler.
constexpr const char* axpy_ptx = R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry axpy(.param .u64 axpy_x, .param .u64 axpy_y, .param .f32 axpy_a, .param .u32 axpy_n)
{
    .reg .pred %p<2>;
    .reg .f32 %f<5>;
    .reg .b32 %r<6>;
    .reg .b64 %rd<8>;
    ld.param.u64 %rd1, [axpy_x];
    ld.param.u64 %rd2, [axpy_y];
    ld.param.f32 %f1, [axpy_a];
    ld.param.u32 %r1, [axpy_n];
    mov.u32 %r2, %ctaid.x;
    mov.u32 %r3, %ntid.x;
    mov.u32 %r4, %tid.x;
    mad.lo.s32 %r5, %r2, %r3, %r4;
    setp.ge.s32 %p1, %r5, %r1;
    @%p1 bra DONE;
    cvta.to.global.u64 %rd3, %rd1;
    cvta.to.global.u64 %rd4, %rd2;
    mul.wide.s32 %rd5, %r5, 4;
    add.s64 %rd6, %rd3, %rd5;
    add.s64 %rd7, %rd4, %rd5;
    ld.global.f32 %f2, [%rd6];
    ld.global.f32 %f3, [%rd7];
    fma.rn.f32 %f4, %f2, %f1, %f3;
    st.global.f32 [%rd7], %f4;
DONE:
    ret;
}
)";

cudaStream_t new_stream() {
    cudaStream_t stream = nullptr;
    CALL(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
    return stream;
}

double launch() {
    demand(dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL) != nullptr, "the driver cannot be opened");
    float* x = upload(std::vector<float>(launch_items, 1));
    float* y = upload(std::vector<float>(launch_items, 0));
    CALL(cudaDeviceSynchronize, );
    cudaStream_t stream = new_stream();
    CUmodule module = nullptr;
    CUfunction axpy = nullptr;
    CALL(cuModuleLoadData, &module, axpy_ptx);
    CALL(cuModuleGetFunction, &axpy, module, "axpy");

    float a = 2;
    int n = launch_items;
    std::array<void*, 4> arguments{static_cast<void*>(&x), static_cast<void*>(&y), &a, &n};
    return time_launches(
        [&] { CALL(cuLaunchKernel, axpy, 1, 1, 1, launch_items, 1, 1, 0, stream, arguments.data(), nullptr); },
        [&] { CALL(cudaStreamSynchronize, stream); }, [&] { return download(y, launch_items); });
}

// A copy reads each byte and writes it, so one of half the traffic moves as much.
double copy_moving(size_t traffic) {
    const size_t bytes = traffic / 2;
    char* source = allocate<char>(bytes);
    char* target = allocate<char>(bytes);
    CALL(cudaMemset, source, 0x5a, bytes);
    CALL(cudaMemset, target, 0, bytes);
    CALL(cudaDeviceSynchronize, );
    cudaStream_t stream = new_stream();
    const double time =
        per_formula([&] { CALL(cudaMemcpyAsync, target, source, bytes, cudaMemcpyDeviceToDevice, stream); },
                    [&] { CALL(cudaStreamSynchronize, stream); });
    demand(download(target + bytes - 1, 1)[0] == 0x5a, "the copy is wrong");
    CALL(cudaFree, source);
    CALL(cudaFree, target);
    return time;
}

}  // namespace

void run_kernel_case(const std::string& name) {
    if (name == "launch") print_row(name, "baseline", launch());
    if (name == "map") print_row(name, "baseline", copy_moving(3 * sizeof(float) * formula_count));
    if (name == "reduce") print_row(name, "baseline", copy_moving(sizeof(float) * formula_count));
}

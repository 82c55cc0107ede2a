// Turns jobs into kernels.
#include "backends/cuda/device/queue.hpp"
#include "compute/job.hpp"
#include "os/demangle.hpp"

namespace culvert::cuda {
namespace {

constexpr int threads = 512;
constexpr int64_t most_totalling_blocks = 2048;
constexpr int64_t counter_bytes = 16;

std::string kernel_source(const JobKind& kind) {
    const bool has_teams = kind.team_threads > 0;
    return text(
        "#include \"backends/cuda/kernels/jobs.cuh\"\n", "#include \"", kind.header, "\"\n",
        "using Job = ", demangle(kind.type.name()), ";\n", "static_assert(sizeof(Job) == ", kind.bytes, ");\n",
        "extern \"C\" __global__ void __launch_bounds__(",
        has_teams ? text(kind.team_threads, ", ", kind.resident_teams) : text(threads), ")\n",
        "entry(const __grid_constant__ Job job, int64_t items, unsigned* scratch) {\n",
        has_teams ? "  job(culvert::cuda::Warps{}, blockIdx.x);\n" : "  culvert::cuda::run_job(job, items, scratch);\n",
        "}\n");
}

}  // namespace

void CudaQueue::run_job(const JobCall& call) {
    CUfunction kernel = cuda_device().compiler.kernel(call.kind.type.name(), [&] { return kernel_source(call.kind); });
    if (call.kind.team_threads > 0) {
        if (call.items > INT32_MAX) fail(CULVERT_UNSUPPORTED, call.items, " teams are more than a GPU can start");
        if (call.shared_bytes > most_shared_bytes) {
            CUDA(cuFuncSetAttribute)(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                     static_cast<int>(device.integer(CULVERT_DEVICE_MAX_SHARED_BYTES)));
        }
        return launch(kernel, {call.items, 1, call.threads, call.shared_bytes}, call.job.front(), call.items, nullptr);
    }
    int64_t blocks = divide_up(call.items, threads);
    const int64_t processors = device.integer(CULVERT_DEVICE_PROCESSORS);
    if (blocks > processors) {
        // Totals are best left by one wave of blocks that fills the device.
        int resident = 1;
        CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&resident, kernel, threads, 0);
        const int64_t wave = resident * processors;
        blocks = std::min(blocks, call.kind.totals ? wave : 64 * wave);
    }
    // The program's own graph cannot be given memory, and one block needs none.
    if (call.kind.totals)
        blocks = std::min(blocks, blocks > 1 && !is_recording() && is_captured() ? 1 : most_totalling_blocks);
    // The blocks count themselves there, and leave their totals.
    const auto bytes = [](int64_t count) { return counter_bytes + count * int64_t{largest_job_total}; };
    void* shared = call.kind.totals && blocks > 1
                       ? scratch(job_scratch_, counter_bytes, bytes(blocks), bytes(most_totalling_blocks))
                       : nullptr;
    launch(kernel, {blocks, 1, threads}, call.job.front(), call.items, shared);
}

}  // namespace culvert::cuda

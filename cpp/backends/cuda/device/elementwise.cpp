// Launches the element-wise engine's kernels.
#include <bit>

#include "backends/cuda/device/formula_source.hpp"
#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/kernels/loops.hpp"

namespace culvert::cuda {
namespace {

static_assert(sizeof(Loops::words) == 8 * (2 * max_constants + (max_inputs + 1) * (max_rank + 1)));

int power_of_two(int64_t wanted, int most) {
    return static_cast<int>(std::bit_ceil<uint64_t>(std::min<int64_t>(wanted, most)));
}

Loops loops_of(const Evaluation& plan, const Walk& walk) {
    Loops loops{.outputs = plan.outputs(), .terms = plan.terms(), .divisor = plan.divisor()};
    std::ranges::copy(plan.shape, loops.shape);
    if (walk.is_short) std::ranges::transform(plan.shape, loops.divisors, Divisor::of);
    if (plan.alarm.buffer != nullptr) loops.alarm = reinterpret_cast<int64_t*>(plan.alarm.data());
    int64_t* word = loops.words;
    for (const Element& constant : plan.program.constants)
        word = std::ranges::copy(constant.as<std::array<int64_t, 2>>(), word).out;
    for (size_t i = 0; i <= plan.inputs.size(); ++i) {
        const Evaluation::Operand& operand = i == 0 ? plan.output : plan.inputs[i - 1];
        *word++ = static_cast<int64_t>(device_pointer(operand.data()));
        word = std::ranges::copy(operand.strides, word).out;
    }
    return loops;
}

// A tile is nearly square, unless one of its axes is short. Gives the number of tiles.
int64_t cut_into_tiles(const Evaluation& plan, Loops& loops) {
    const int tile = Loops::turned_tile(size_of(plan.output.type));
    const int64_t rows = plan.shape[plan.kept - 2];
    const int64_t columns = plan.shape[plan.kept - 1];
    loops.across = power_of_two(rows, std::min(tile / power_of_two(columns, tile > 1024 ? 64 : 32), Loops::threads));
    return plan.count(0, plan.kept - 2) * divide_up(rows, loops.across) * divide_up(columns, tile / loops.across);
}

}  // namespace

void CudaQueue::evaluate(const Evaluation& evaluation) {
    const Walk walk(evaluation);
    std::string key = evaluation.key();
    key += {static_cast<char>(walk.kind), static_cast<char>(walk.batch), static_cast<char>(walk.is_short),
            static_cast<char>(walk.repeated), static_cast<char>(walk.repeated >> 8)};
    CUfunction kernel = cuda_device().compiler.kernel(
        key, [&] { return formula_source(evaluation, walk); }, evaluation.program.calls.empty());
    Loops loops = loops_of(evaluation, walk);
    if (evaluation.reducer == Reducer::none) {
        const int64_t blocks = walk.kind == Walk::Kind::turned ? cut_into_tiles(evaluation, loops)
                                                               : divide_up(loops.outputs, Loops::threads * walk.batch);
        return launch(kernel, {narrow(blocks, "the number of a kernel's blocks"), 1, Loops::threads}, loops);
    }

    // An output has as many threads as can each take a few batches of its terms.
    constexpr int64_t least_terms = 16;
    const bool is_narrow = evaluation.kept == 1 && evaluation.inputs[evaluation.largest_input].strides[0] != 0;
    loops.side_by_side = evaluation.walks_outputs(is_narrow ? 1 : 16);
    int sharers = power_of_two(divide_up(loops.terms, least_terms),
                               Loops::threads / (loops.side_by_side ? power_of_two(loops.outputs, 32) : 1));
    // A warp that reads from fewer rows at once makes better use of the cache.
    if (!loops.side_by_side && sharers == 2) sharers = 4;
    const int64_t processors = device.integer(CULVERT_DEVICE_PROCESSORS);
    constexpr int most_resident = 2048 / Loops::threads;
    // With rows enough to fill the device several times, each is best left to one warp, which needs no barrier.
    while (!loops.side_by_side && sharers > 32 &&
           loops.outputs * sharers > 4 * processors * most_resident * Loops::threads)
        sharers /= 2;
    loops.across = Loops::threads / sharers;
    // Long work is shared among as many blocks as run at once, so that none is left for a second wave.
    int resident = most_resident;
    if (loops.outputs * loops.terms > 1 << 22)
        CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&resident, kernel, Loops::threads, 0);
    const int64_t full_grid = resident * processors;
    const int64_t blocks = std::min(divide_up(loops.outputs, loops.across), 16 * full_grid);
    // Too few outputs to fill the device share their terms among several blocks. The last of those can gather a few
    // partials for each of its threads in less time than a second launch takes, so a small array gets no more.
    const int64_t most_gathered = 16 * sharers;
    const int64_t segments = std::min({full_grid / blocks, divide_up(loops.terms, least_terms * sharers),
                                       std::max(most_gathered, loops.terms / (64 * sharers))});
    if (segments <= 1) return launch(kernel, {blocks, 1, Loops::threads}, loops);
    const std::shared_ptr<Buffer> partials = allocate(segments * loops.outputs * largest_total);
    loops.partials = partials->address();
    if (segments <= most_gathered) loops.counters = counters(blocks, most_resident * processors);
    launch(kernel, {blocks, segments, Loops::threads}, loops);
    if (loops.counters != nullptr) return;
    loops.segments = segments;
    loops.across = Loops::threads / power_of_two(divide_up(segments, 4), Loops::threads);
    launch(kernel, {divide_up(loops.outputs, loops.across), 1, Loops::threads}, loops);
}

}  // namespace culvert::cuda

#include "lambda/build.hpp"

#include <bit>

#include "array/transfer.hpp"
#include "base/embedded.hpp"
#include "kernel/kernel.hpp"

namespace culvert::lambda {
namespace {

// CUDA's limits, which NVIDIA's OpenCL shares.
constexpr kernel::Extents largest_grid{INT32_MAX / largest_group, 65535, 65535};

// Enough blocks for each processor to hold its fill.
constexpr int64_t blocks_each = 8;

// Where kernels must be short, a launch of items that loop fills the device at most so many times.
constexpr int64_t waves_at_once = 4;

// The run of neighbours that a thread takes where the order matters. A longer one would waste the cache's lines.
constexpr int64_t ordered_run = 8;

bool computes_in_float64(const Program& program) {
    return std::ranges::any_of(program.blocks, [&](const BasicBlock& block) {
        return std::ranges::any_of(block.steps, [&](Id id) { return program[id].type == Type::float64; });
    });
}

std::vector<std::string> flags_for(const Device& device) {
    if (language_for(device) == CULVERT_LANGUAGE_CUDA) return {"--fmad=false", "-w"};
    if ((device.integer(CULVERT_DEVICE_FLOAT32_ABILITIES) & CULVERT_FLOAT_CORRECT_DIVIDE_AND_SQRT) == 0) return {"-w"};
    return {"-w", "-cl-fp32-correctly-rounded-divide-sqrt"};
}

}  // namespace

culvert_language language_for(const Device& device) {
    return device.has_addresses() ? CULVERT_LANGUAGE_CUDA : CULVERT_LANGUAGE_OPENCL;
}

std::string source_heading() { return text("#include \"", callee_prelude, "\"\n\n"); }

Build::Build(Stream& stream, const Program& program, const Signature& signature, const Proofs& proofs,
             const Arguments& first)
    : program_(program),
      signature_(signature),
      assumptions_(proofs.for_launches_like(first)),
      language_(language_for(stream.queue().device)),
      processors_(stream.queue().device.integer(CULVERT_DEVICE_PROCESSORS)),
      goes_in_waves_(stream.queue().device.needs_short_kernels() && program.has_loops),
      sites_(fault_sites::enrol(program.sites)),
      origins_(signature.place({Slot::Kind::origin})),
      claim_(signature.place({Slot::Kind::claim})),
      quick_{kernel_text(program, signature, assumptions_, language_, "quick")},
      general_{kernel_text(program, signature, proofs.for_any_launch(), language_, "general")} {
    const Device& device = stream.queue().device;
    if (language_ == CULVERT_LANGUAGE_OPENCL && device.integer(CULVERT_DEVICE_FLOAT64_ABILITIES) == 0 &&
        computes_in_float64(program))
        fail(CULVERT_UNSUPPORTED, device, " cannot compute in float64");
    source = text(source_heading(),
                  "// For a launch whose counts, extents and captures prove that the checks left out cannot fail.\n",
                  quick_.text.code, "\n// For any launch.\n", general_.text.code);
    const kernel::Recipe recipe{
        language_, "lambda", source, "", {{callee_prelude, embedded_text(callee_prelude)}}, flags_for(device)};
    Stream aside = Stream::aside(stream.shared_context());
    Operation op(aside);
    const std::shared_ptr<kernel::Module> module = op.backend<kernel::Routines>().build(recipe);
    token_ = kernel::token_of(module);
    for (const kernel::Listing& listing : module->kernels) {
        Kernel& own = listing.name == "quick" ? quick_ : general_;
        own.function = module->function(listing);
        const int64_t needed = program.reduces() ? reducing_block(language_) : program.group_size;
        if (needed > own.function->most_threads)
            fail(CULVERT_UNSUPPORTED, "the lambda needs groups of ", needed, ", past the limit of ",
                 own.function->most_threads, " that it has on ", device);
    }
}

const Build::Kernel& Build::start(Operation& op, Arguments& arguments, Own& own) const {
    op.read(token_, "lambda");
    const Kernel& chosen = assumptions_.hold_for(arguments) ? quick_ : general_;
    if (!chosen.text.can_fail) return chosen;
    own.alarm = op.alarm();
    arguments.values[claim_] = fault_sites::new_claim(sites_);
    return chosen;
}

void Build::run(Operation& op, const Kernel& chosen, const kernel::Geometry& geometry, const Arguments& arguments,
                const Own& own) const {
    static constexpr int64_t null = 0;
    std::array<kernel::Argument, most_slots> passed;  // NOLINT(*-member-init)
    std::vector<View> wholes;  // OpenCL can pass only some parts of a buffer, so it gets all of it, and an offset.
    if (language_ == CULVERT_LANGUAGE_OPENCL) wholes.reserve(signature_.views.size());
    size_t count = 0;
    const Block* const* arrays = arguments.arrays;
    for (size_t place = 0; place < signature_.slots.size(); ++place) {
        const int64_t size = chosen.text.sizes[place];
        if (size == 0) continue;
        const Slot::Kind kind = signature_.slots[place].kind;
        const View* array = kind == Slot::Kind::memory     ? *arrays++
                            : kind == Slot::Kind::alarm    ? &own.alarm
                            : kind == Slot::Kind::partials ? own.partials
                            : kind == Slot::Kind::totals   ? own.totals
                                                           : nullptr;
        if (kind == Slot::Kind::memory && language_ == CULVERT_LANGUAGE_OPENCL)
            array =
                &wholes.emplace_back(View{.buffer = array->buffer, .shape = {array->buffer->bytes()}, .strides = {1}});
        const int64_t* value = kind == Slot::Kind::partials ? &null : &arguments.values[place];
        passed[count++] = {array, array == nullptr ? value : nullptr, size, false, 1};
    }
    chosen.function->launch(op, geometry, std::span(passed).first(count));
}

// Few items go in small blocks, which reach more processors. A grid's blocks are wide, and a few rows high.
kernel::Extents Build::block_for(const kernel::Extents& items, const kernel::Function& function) const {
    if (program_.form == Form::groups) return {program_.group_size, 1, 1};
    int64_t left = items[0] * items[1] * items[2] < 2 * processors_ * usual_block ? 64 : usual_block;
    left = std::min(left, static_cast<int64_t>(std::bit_floor<uint64_t>(function.most_threads)));
    kernel::Extents block{1, 1, 1};
    const auto grow = [&](size_t axis, int64_t most) {
        for (; left > 1 && block[axis] < std::min({items[axis], most, function.largest_block[axis] / 2 + 1}); left /= 2)
            block[axis] *= 2;
    };
    if (program_.axes == 1) return {left, 1, 1};
    grow(0, 64);
    grow(1, usual_block);
    grow(2, usual_block);
    grow(0, usual_block);
    return block;
}

void Build::launch(Operation& op, Arguments& arguments) const {
    Own own;
    const Kernel& chosen = start(op, arguments, own);
    const int last = program_.axes - 1;
    kernel::Extents blocks{1, 1, 1};
    for (int axis = 0; axis <= last; ++axis) blocks[last - axis] = arguments.values[axis];
    const kernel::Extents block = block_for(blocks, *chosen.function);
    for (size_t along = 0; along < 3 && program_.form != Form::groups; ++along)
        blocks[along] = divide_up(blocks[along], block[along]);
    run_in_parts(op, chosen, {blocks, block, 0}, waves_at_once, arguments, own);
}

void Build::run_in_parts(Operation& op, const Kernel& chosen, const kernel::Geometry& whole, int64_t waves,
                         Arguments& arguments, const Own& own) const {
    if (origins_ < 0) return run(op, chosen, whole, arguments, own);
    const int last = program_.axes - 1;
    const kernel::Extents& blocks = whole.grid;
    kernel::Extents most = largest_grid;
    if (goes_in_waves_) {
        int64_t left = waves * blocks_each * processors_;
        for (size_t along = 0; along < 3; ++along) {
            most[along] = std::min({most[along], blocks[along], left});
            left /= most[along];
        }
    }
    kernel::Extents origin{};
    for (origin[2] = 0; origin[2] < blocks[2]; origin[2] += most[2]) {
        for (origin[1] = 0; origin[1] < blocks[1]; origin[1] += most[1]) {
            for (origin[0] = 0; origin[0] < blocks[0]; origin[0] += most[0]) {
                kernel::Geometry part{{}, whole.block, 0};
                for (size_t along = 0; along < 3; ++along)
                    part.grid[along] = std::min(most[along], blocks[along] - origin[along]);
                for (int axis = 0; axis <= last; ++axis) arguments.values[origins_ + axis] = origin[last - axis];
                run(op, chosen, part, arguments, own);
                if (goes_in_waves_) op.queue().flush();
            }
        }
    }
}

// Each pass leaves a total for each block, until there is one.
void Build::reduce(Operation& op, Arguments& arguments, std::span<int64_t> results) const {
    Own own;
    const Kernel& chosen = start(op, arguments, own);
    const int64_t threads = reducing_block(language_);
    const int64_t width = std::ssize(results);
    const bool is_mailed = results.size_bytes() <= sizeof(Element);
    const int each_slot = signature_.place({Slot::Kind::each});
    // Only a sum of quick items is left to one wave of blocks. Items that loop differ in length, and may need cutting.
    const bool is_one_wave = program_.form == Form::sum && !program_.has_loops;
    const int64_t full_grid = processors_ * blocks_each * (is_one_wave ? 1 : 1024);
    const int64_t fewest_blocks = processors_ * (program_.form == Form::sum ? blocks_each : 1);
    std::array<Block, 2> totals;
    for (int64_t terms = arguments.items, blocks = 0; blocks != 1; terms = blocks) {
        int64_t each = std::max(divide_up(terms, threads * full_grid),
                                std::min(ordered_run, divide_up(terms, threads * fewest_blocks)));
        if (blocks > 0) each = std::max(each, std::min(divide_up(terms, threads), 4 * ordered_run));
        own.partials = blocks > 0 ? &totals[0] : nullptr;
        blocks = divide_up(terms, threads * each);
        totals[0] = std::move(totals[1]);
        const bool mails = blocks == 1 && is_mailed;
        if (!mails) totals[1] = op.allocate(Type::int64, {blocks * width});
        const View target = mails ? op.mailbox(Type::int64) : View(totals[1]);
        own.totals = &target;
        arguments.values[each_slot] = each;
        arguments.values[each_slot + 1] = terms;
        run_in_parts(op, chosen, {{blocks, 1, 1}, {threads, 1, 1}, 0}, 1, arguments, own);
    }
    if (is_mailed) {
        std::memcpy(results.data(), op.collect().data(), results.size_bytes());
    } else {
        download(op, totals[1], {results.data(), totals[1].bytes()});
    }
}

}  // namespace culvert::lambda

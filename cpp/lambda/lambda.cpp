#include "lambda/lambda.hpp"

#include <culvert/lambda.h>

#include "lambda/front/flattener.hpp"
#include "lambda/passes.hpp"
#include "runtime/host_queue.hpp"
#include "threads/parallel.hpp"

namespace culvert::lambda {
namespace {

// The pieces do not depend on the number of cores, so neither does a sum.
constexpr int64_t most_pieces = 256;

// About as many steps as take the time of handing a piece to another thread.
constexpr int64_t steps_for_a_piece = 100'000;

Program compile(std::string_view source) {
    Program program = Flattener(Assembly::parse(source)).run();
    prune(program);
    mend_collisions(program);
    return program;
}

// An item with a loop may take any time.
int64_t shortest_piece_of(const Program& program) {
    if (program.items_collide) return INT64_MAX;
    if (program.form == Form::groups || program.has_loops) return 1;
    int64_t cost = 1;
    for (const BasicBlock& block : program.blocks) {
        for (const Id id : block.steps) cost += program[id].op > Op::sqrt || program[id].op == Op::strict_pow ? 50 : 1;
    }
    return divide_up(steps_for_a_piece, cost);
}

// The file and the line of its first effect.
std::string_view place_of(const Program& program) {
    for (const BasicBlock& block : program.blocks) {
        const auto first = std::ranges::find_if(block.steps, [&](Id id) { return !is_pure(program[id].action); });
        if (first != block.steps.end()) return program.texts[program[*first].where];
    }
    return "";
}

}  // namespace

Lambda::Lambda(std::string_view source)
    : Object(object_kind),
      program_(compile(source)),
      signature_(program_),
      proofs_(program_, signature_),
      fusion_(fusion_of(program_, signature_, proofs_.for_any_launch())),
      shortest_piece_(shortest_piece_of(program_)) {
    for (const int storage : signature_.views)
        array_words_.push_back(program_.captures[program_.storages[storage].capture].word);
}

std::string Lambda::captures() const {
    std::string lines;
    for (const Capture& capture : program_.captures) {
        if (capture.word < 0 || capture.field < 0) continue;
        std::string path;
        for (const Capture* link = &capture; link != nullptr && link->field >= 0;
             link = link->parent >= 0 ? &program_.captures[link->parent] : nullptr)
            path = text(" ", link->field, path);
        lines += text(capture.root, path, "\n");
    }
    return lines;
}

std::string Lambda::source(const Device& device) {
    const std::scoped_lock lock(mutex_);
    if (const auto built = builds_.find(&device); built != builds_.end()) return built->second.source;
    return source_heading() +
           kernel_text(program_, signature_, proofs_.for_any_launch(), language_for(device), "general").code;
}

std::span<const int> Lambda::array_words(size_t count) const {
    require(count == static_cast<size_t>(program_.words), "there are ", count, " words, but the lambda takes ",
            program_.words);
    return array_words_;
}

const Build& Lambda::build_for(Stream& stream, const Arguments& arguments) {
    const std::scoped_lock lock(mutex_);
    return builds_.try_emplace(&stream.queue().device, stream, program_, signature_, proofs_, arguments).first->second;
}

void Lambda::launch(Stream& stream, const Words& words, const Piece& piece, std::optional<std::span<int64_t>> results) {
    require(results.has_value() == program_.reduces(),
            results ? "the lambda is no reduction" : "the lambda is a reduction");
    require(!results || results->size() == program_.results.size(), "there is room for ",
            results.value_or(std::span<int64_t>()).size(), " words, but the result has ", program_.results.size());
    if (ApiCall::is_followed()) ApiCall::detail(place_of(program_));
    Arguments arguments;
    signature_.bind(words, arguments);
    const bool is_host = stream.queue().device.is_host();
    require(!is_host || piece, "callback is null, but the CPU needs it to run the lambda");
    const Build* build = is_host || arguments.items == 0 ? nullptr : &build_for(stream, arguments);

    Operation op(stream);
    if (results) op.require_live("a result for the host");
    for (size_t k = 0; k < signature_.views.size(); ++k) {
        const Block& array = *words.arrays[k];
        program_.storages[signature_.views[k]].written ? op.write(array, "a view's array")
                                                       : op.read(array, "a view's array");
    }
    if (arguments.items == 0) return;
    if (build == nullptr) return run_on_host(op, arguments.items, piece);
    results ? build->reduce(op, arguments, *results) : build->launch(op, arguments);
}

void Lambda::run_on_host(Operation& op, int64_t items, const Piece& piece) const {
    const int64_t each = divide_up(items, std::clamp<int64_t>(items / shortest_piece_, 1, most_pieces));
    static_cast<HostQueue&>(op.queue()).run([piece, items, each] {
        const auto run = [&](int64_t number, int64_t first, int64_t end) {
            if (!piece(number, first, end)) fail(CULVERT_CANCELLED, "the lambda's callback stopped the work");
        };
        run(CULVERT_PIECE_BEGIN, 0, divide_up(items, each));
        const std::exception_ptr failure = failure_of(
            [&] { parallel_ranges(items, each, [&](int64_t first, int64_t end) { run(first / each, first, end); }); });
        run(CULVERT_PIECE_END, 0, 0);
        if (failure) std::rethrow_exception(failure);
    });
}

std::optional<operations::Operand> Lambda::fuse(Stream& stream, std::span<const int64_t> words,
                                                const std::function<operations::Operand(int64_t)>& operand) const {
    require(program_.form == Form::map, "the lambda is no map");
    std::ignore = array_words(words.size());
    if (!fusion_ || stream.queue().device.is_host()) return std::nullopt;
    Call call{fusion_->callee, {}};
    for (const int place : fusion_->captures) {
        const Capture& capture = program_.captures[place];
        const Type type = working_type(static_cast<Type>(capture.type));
        call.captures.push_back({Element::of(words[capture.word]), computing_type(type)});
    }
    const std::vector<Type>& types = program_.operands;
    std::vector<operations::Operand> operands;
    for (const int64_t word : words.last(types.size() + 1).first(types.size())) operands.push_back(operand(word));
    return operations::Operand::build(stream, std::move(operands), [&](const std::vector<Expression>& parts) {
        return parts.front()
            .cast(types.front())
            .passed_to(call, parts.back().cast(types.back()))
            .cast(program_.results[0].type);
    });
}

std::span<std::byte> memory_of(const View& array, int64_t offset, int64_t length) {
    require(array.buffer->device().is_host(), "array is on ", array.buffer->device(), "; it must be on the CPU");
    const ByteRange range = array.range();
    require(offset >= 0 && length >= 0 && offset <= range.end - range.begin, "the stretch of ", length,
            " bytes at offset ", offset, " does not start within the array's ", range.end - range.begin, " bytes");
    return {array.buffer->address() + range.begin + offset,
            static_cast<size_t>(std::min(length, range.end - range.begin - offset))};
}

}  // namespace culvert::lambda

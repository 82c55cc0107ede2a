#include "compute/elementwise.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "expression/lowering.hpp"
#include "expression/typing.hpp"

namespace culvert {
namespace {

// One loop, with the output's stride first and then each input's.
struct Loop {
    int64_t extent;
    std::array<int64_t, max_inputs + 1> strides;
};

int64_t stride_along(const View& view, int axis, int rank) {
    const int own = axis - (rank - view.rank());
    return own >= 0 && view.shape[own] != 1 ? view.strides[own] : 0;
}

// The loops on one side of an evaluation. A launch allocates nothing for them.
class Nest {  // NOLINT(*-member-init): only those that have been added are read.
public:
    [[nodiscard]] std::span<Loop> loops() { return {loops_.data(), count_}; }
    Loop& add(int64_t extent) { return loops_[count_++] = {extent, {}}; }

    // Joins each pair of loops that every operand walks as one, after putting them in the memory order of a leader.
    void simplify(std::optional<size_t> leader) {
        const auto reach = [&](const Loop& loop) { return std::abs(loop.strides[*leader]); };
        for (auto next = loops().begin(); leader && next != loops().end(); ++next)
            std::rotate(std::ranges::upper_bound(loops().begin(), next, reach(*next), std::greater{}, reach), next,
                        next + 1);
        for (size_t inner = count_; inner-- > 1;) {
            Loop& outer = loops_[inner - 1];
            const auto walks_as_one = [&](int64_t a, int64_t b) { return a == b * loops_[inner].extent; };
            if (!std::ranges::equal(outer.strides, loops_[inner].strides, walks_as_one)) continue;
            outer = {outer.extent * loops_[inner].extent, loops_[inner].strides};
            std::ranges::copy(loops().subspan(inner + 1), &loops_[inner]);
            --count_;
        }
        if (count_ == 0) add(1);
    }

    // Where an input lies across the output, its own fastest loop goes next to the output's, to make tiles of the two.
    void pair_fastest(size_t inputs) {
        for (size_t i = 1; i <= inputs && count_ > 2; ++i) {
            const auto step = [&](const Loop& loop) {
                return loop.strides[i] != 0 ? std::abs(loop.strides[i]) : INT64_MAX;
            };
            const auto fastest = std::ranges::min_element(loops(), {}, step);
            if (fastest + 1 == loops().end() || loops().back().strides[i] == 0) continue;
            std::rotate(fastest, fastest + 1, loops().end() - 1);
            return;
        }
    }

private:
    std::array<Loop, max_rank> loops_;
    size_t count_ = 0;
};

void plan_loops(Evaluation& plan, const Shape& shape, const View& output, const std::vector<View>& inputs) {
    Nest kept;
    Nest reduced;
    for (int axis = 0; axis < shape.rank(); ++axis) {
        if (shape[axis] == 1) continue;
        const int64_t written = stride_along(output, axis, shape.rank());
        Loop& loop = (written != 0 ? kept : reduced).add(shape[axis]);
        loop.strides[0] = written;
        for (size_t i = 0; i < inputs.size(); ++i) loop.strides[i + 1] = stride_along(inputs[i], axis, shape.rank());
    }
    if (reduced.loops().empty()) plan.reducer = Reducer::none;
    if (plan.reducer == Reducer::none && !reduced.loops().empty())
        fail(CULVERT_INTERNAL_ERROR, "an output is too small");
    plan.largest_input = std::ranges::max_element(inputs, {}, &View::size) - inputs.begin();
    // Where far more is read than written, the order of the reading counts.
    const bool input_leads = plan.reducer != Reducer::none && !inputs.empty() && output.size() <= shape.product() / 4 &&
                             inputs[plan.largest_input].size() == shape.product();
    kept.simplify(input_leads ? plan.largest_input + 1 : 0);
    plan.kept = static_cast<int>(kept.loops().size());
    if (plan.reducer == Reducer::none) {
        kept.pair_fastest(inputs.size());
    } else {
        reduced.simplify(locates(plan.reducer) ? std::nullopt : std::optional(plan.largest_input + 1));
    }

    plan.output = {output.type, output.buffer, output.offset, {}};
    plan.inputs.reserve(inputs.size());
    for (const View& input : inputs) plan.inputs.push_back({input.type, input.buffer, input.offset, {}});
    for (Nest* side : {&kept, &reduced}) {
        for (const Loop& loop : side->loops()) {
            const int axis = plan.shape.rank();
            plan.shape.insert(axis, loop.extent);
            plan.output.strides.insert(axis, loop.strides[0]);
            for (size_t i = 0; i < inputs.size(); ++i) plan.inputs[i].strides.insert(axis, loop.strides[i + 1]);
        }
    }
}

// An element that is read and written at the same step needs no copy.
bool in_step(const View& input, const View& output) {
    return input.data() == output.data() && size_of(input.type) == size_of(output.type) &&
           input.shape == output.shape && input.strides == output.strides;
}

Goal goal_of(const Node& root, Reducer reducer, Type output, Author author) {
    const bool wide_output = real_type(output) == Type::float64;
    Goal goal;
    if (author == Author::culvert) {
        goal.wide = wide_output || root.reads_float64;
    } else {
        goal.wide = wide_output && is_floating(root.type) && real_type(root.type) != Type::float64;
        if (!accumulates(reducer) && !spreads(reducer) && !locates(reducer)) goal.stored = output;
    }
    if (is_floating(root.type)) {
        if (wide_output && adds(reducer)) goal.type = promoted(root.type, Type::float64);
        return goal;
    }
    if (reducer == Reducer::mean || spreads(reducer)) {
        goal.type = Type::float64;
    } else if (reducer != Reducer::none) {
        goal.type = root.type == Type::uint64 ? Type::uint64 : Type::int64;
    } else if (is_floating(output)) {
        goal.type = is_half(output) ? output : real_type(output);
    }
    return goal;
}

Expression as_stored(const Expression& expression, const View& output) {
    return output.conjugated ? expression.then(Opcode::conjugate) : expression;
}

// Queues a lowered program. Any outputs after the first take its stores.
void launch(Operation& op, Evaluation plan, Lowered lowered, const Shape& shape, std::span<const View> outputs) {
    std::vector<Block> copies;
    for (View& input : lowered.inputs) {
        const auto spoils = [&](const View& output) {
            return input.overlaps(output) && (plan.reducer != Reducer::none || !in_step(input, output));
        };
        if (std::ranges::any_of(outputs, spoils)) input = copies.emplace_back(clone(op, input));
    }
    lowered.inputs.insert(lowered.inputs.end(), outputs.begin() + 1, outputs.end());
    lowered.program.prune();
    plan.program = std::move(lowered.program);
    plan_loops(plan, shape, outputs[0], lowered.inputs);
    if (plan.program.checks.empty()) return op.queue().evaluate(plan);
    const Block alarm = op.alarm();
    plan.alarm = {alarm.type, alarm.buffer, alarm.offset, {}};
    op.queue().evaluate(plan);
    op.heed_own_alarm();
}

void run(Operation& op, Reducer reducer, const Expression& expression, const View& output, Author author,
         double correction = 0) {
    const Shape shape = broadcast(expression.shape(), output.shape);
    const Expression written = as_stored(expression, output);
    Lowered lowered = lower(std::array{Wanted{*written, goal_of(*written, reducer, output.type, author)}});
    auto& [program, inputs] = lowered;
    if (inputs.size() > max_inputs) fail(CULVERT_UNSUPPORTED, "a formula takes at most ", max_inputs, " arrays");
    if (shape.product() == 0) return fill(op, Coefficient::of(output.type, reducer == Reducer::product), output);
    if (locates(reducer) && shape.product() == output.size()) program.result = program.literal(0, Type::int64);
    launch(op, {.reducer = reducer, .correction = correction}, std::move(lowered), shape, {&output, 1});
}

// The outputs have one shape. Returns false if one kernel cannot take so many arrays.
bool run_together(Operation& op, std::span<const Wanted> wanted, std::span<const View> outputs) {
    Lowered lowered = lower(wanted);
    if (lowered.inputs.size() + outputs.size() > max_inputs + 1) return false;
    if (outputs[0].size() > 0) launch(op, {.reducer = Reducer::none}, std::move(lowered), outputs[0].shape, outputs);
    return true;
}

// A copy moves bits, so that it keeps every NaN's payload, and one kernel serves all the types of a size.
View as_bits(View view) {
    view.type = bits_type(view.type);
    view.conjugated = false;
    return view;
}

bool packed_alike(const View& a, const View& b) {
    return (a.is_packed() && b.is_packed()) || (a.is_packed(Layout::column_major) && b.is_packed(Layout::column_major));
}

}  // namespace

void evaluate(Operation& op, const Expression& expression, const View& output, Author author) {
    run(op, Reducer::none, expression, output, author);
}

void evaluate(Operation& op, std::span<const Expression> expressions, std::span<const View> outputs) {
    std::vector<Expression> written;
    std::vector<Wanted> wanted;
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Node& root = *written.emplace_back(as_stored(expressions[i], outputs[i]));
        wanted.push_back({root, goal_of(root, Reducer::none, outputs[i].type, Author::user)});
    }
    const auto is_alike = [&](const View& output) { return output.shape == outputs[0].shape; };
    if (outputs.empty() || (std::ranges::all_of(outputs, is_alike) && run_together(op, wanted, outputs))) return;
    std::vector<Block> values;
    for (size_t i = 0; i < outputs.size(); ++i)
        evaluate(op, expressions[i], values.emplace_back(op.allocate(outputs[i].type, outputs[i].shape)), Author::user);
    for (size_t i = 0; i < outputs.size(); ++i) copy(op, values[i], outputs[i]);
}

std::optional<Block> evaluate_keeping_faults(Operation& op, const Expression& expression, const View& output) {
    Goal goal = goal_of(*expression, Reducer::none, output.type, Author::user);
    if (Lowered plain = lower(std::array{Wanted{*expression, goal}}); plain.program.checks.empty()) {
        if (output.size() > 0) launch(op, {.reducer = Reducer::none}, std::move(plain), output.shape, {&output, 1});
        return std::nullopt;
    }
    Block faults = op.allocate(Type::uint8, output.shape);
    Goal numbers = goal;
    goal.faults = Goal::Faults::ignored;
    numbers.faults = Goal::Faults::given;
    if (!run_together(op, std::array{Wanted{*expression, goal}, Wanted{*expression, numbers}},
                      std::array<View, 2>{output, faults}))
        fail(CULVERT_INTERNAL_ERROR, "a part of an expression has too many arrays");
    return faults;
}

void reduce(Operation& op, Reducer reducer, const Expression& expression, const View& output, Author author) {
    run(op, reducer, expression, output, author);
}

void reduce_spread(Operation& op, Reducer reducer, const Expression& expression, double correction,
                   const View& output) {
    if (expression.shape().product() != output.size())
        return run(op, reducer, expression, output, Author::user, correction);
    const Expression spread = (expression - expression) / (correction < 1 ? 1 - correction : NAN);
    evaluate(op, is_complex(output.type) ? pair(spread, expression) : spread, output);
}

double reduce_to_host(Operation& op, Reducer reducer, const Expression& expression, Type type) {
    reduce(op, reducer, expression, op.mailbox(real_type(type)));
    return to_scalar(op.collect(), real_type(type)).real;
}

void fill(Operation& op, const Coefficient& value, const View& target) {
    if (target.size() == 0) return;
    const auto* bytes = value.element.data();
    const bool zero = value.on_device == nullptr &&
                      std::all_of(bytes, bytes + size_of(target.type), [](std::byte b) { return b == std::byte{}; });
    if (zero && packed_alike(target, target)) return op.queue().clear(target);
    evaluate(op, Expression(value, target.type), target);
}

void clear(Operation& op, const View& target) { fill(op, {}, target); }

void copy(Operation& op, const View& source, const View& target) {
    if (source.size() == 0 || source == target) return;
    if (source.type != target.type || source.conjugated != target.conjugated) return evaluate(op, source, target);
    const View from = as_bits(source);
    const View to = as_bits(target);
    if (packed_alike(from, to) && !from.overlaps(to)) return op.queue().copy(from, to);
    evaluate(op, from, to);
}

Block clone(Operation& op, const View& source, Layout layout) {
    Block result = op.allocate(source.type, source.shape, layout);
    copy(op, source, result);
    return result;
}

Block converted(Operation& op, const View& source, Type type, Layout layout) {
    Block result = op.allocate(type, source.shape, layout);
    evaluate(op, source, result);
    return result;
}

}  // namespace culvert

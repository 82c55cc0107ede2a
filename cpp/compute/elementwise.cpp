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

// Joins each pair of loops that every operand walks as one, after putting them in the memory order of a leader.
void simplify(std::vector<Loop>& loops, std::optional<size_t> leader) {
    if (leader && loops.size() > 1)
        std::ranges::stable_sort(loops, std::greater{},
                                 [&](const Loop& loop) { return std::abs(loop.strides[*leader]); });
    for (size_t inner = loops.size(); inner-- > 1;) {
        Loop& outer = loops[inner - 1];
        const auto walks_as_one = [&](int64_t a, int64_t b) { return a == b * loops[inner].extent; };
        if (!std::ranges::equal(outer.strides, loops[inner].strides, walks_as_one)) continue;
        outer = {outer.extent * loops[inner].extent, loops[inner].strides};
        loops.erase(loops.begin() + static_cast<ptrdiff_t>(inner));
    }
    if (loops.empty()) loops.push_back({1, {}});
}

void plan_loops(Evaluation& plan, const Shape& shape, const View& output, const std::vector<View>& inputs) {
    std::vector<Loop> loops;
    std::vector<Loop> reduced;
    plan.inputs.reserve(inputs.size());
    for (int axis = 0; axis < shape.rank(); ++axis) {
        if (shape[axis] == 1) continue;
        Loop loop{shape[axis], {stride_along(output, axis, shape.rank())}};
        for (size_t i = 0; i < inputs.size(); ++i) loop.strides[i + 1] = stride_along(inputs[i], axis, shape.rank());
        (loop.strides[0] != 0 ? loops : reduced).push_back(loop);
    }
    if (reduced.empty()) plan.reducer = Reducer::none;
    if (plan.reducer == Reducer::none && !reduced.empty()) fail(CULVERT_INTERNAL_ERROR, "an output is too small");
    simplify(loops, 0);
    plan.kept = static_cast<int>(loops.size());
    plan.largest_input = std::ranges::max_element(inputs, {}, &View::size) - inputs.begin();
    if (!reduced.empty())
        simplify(reduced, locates(plan.reducer) ? std::nullopt : std::optional(plan.largest_input + 1));
    loops.insert(loops.end(), reduced.begin(), reduced.end());

    plan.output = {output.type, output.buffer, output.offset, {}};
    for (const View& input : inputs) plan.inputs.push_back({input.type, input.buffer, input.offset, {}});
    for (const Loop& loop : loops) {
        const int axis = plan.shape.rank();
        plan.shape.insert(axis, loop.extent);
        plan.output.strides.insert(axis, loop.strides[0]);
        for (size_t i = 0; i < inputs.size(); ++i) plan.inputs[i].strides.insert(axis, loop.strides[i + 1]);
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
        if (!accumulates(reducer) && !locates(reducer)) goal.stored = output;
    }
    if (is_floating(root.type)) {
        if (wide_output && adds(reducer)) goal.type = promoted(root.type, Type::float64);
        return goal;
    }
    if (reducer == Reducer::mean) {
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

void launch(Operation& op, Reducer reducer, Lowered lowered, const Shape& shape, const View& output) {
    lowered.program.prune();
    Evaluation plan{.program = std::move(lowered.program), .reducer = reducer};
    plan_loops(plan, shape, output, lowered.inputs);
    if (plan.program.checks.empty()) return op.queue().evaluate(plan);
    const Block alarm = op.alarm();
    plan.alarm = {alarm.type, alarm.buffer, alarm.offset, {}};
    op.queue().evaluate(plan);
    op.heed_own_alarm();
}

void run(Operation& op, Reducer reducer, const Expression& expression, const View& output, Author author) {
    const Shape shape = broadcast(expression.shape(), output.shape);
    const Expression written = as_stored(expression, output);
    Lowered lowered = lower(std::array{Wanted{*written, goal_of(*written, reducer, output.type, author)}});
    auto& [program, inputs] = lowered;
    if (inputs.size() > max_inputs) fail(CULVERT_UNSUPPORTED, "a formula takes at most ", max_inputs, " arrays");
    if (shape.product() == 0) return fill(op, Coefficient::of(output.type, reducer == Reducer::product), output);

    std::vector<Block> copies;
    for (View& input : inputs) {
        if (input.overlaps(output) && (reducer != Reducer::none || !in_step(input, output)))
            input = copies.emplace_back(clone(op, input));
    }
    if (locates(reducer) && shape.product() == output.size()) program.result = program.literal(0, Type::int64);
    launch(op, reducer, std::move(lowered), shape, output);
}

// The outputs have one shape. Returns false if one kernel cannot take so many arrays.
bool run_together(Operation& op, std::span<const Wanted> wanted, std::span<const View> outputs) {
    Lowered lowered = lower(wanted);
    if (lowered.inputs.size() + outputs.size() > max_inputs + 1) return false;
    if (outputs[0].size() == 0) return true;
    std::vector<Block> copies;
    for (View& input : lowered.inputs) {
        const auto spoils = [&](const View& output) { return input.overlaps(output) && !in_step(input, output); };
        if (std::ranges::any_of(outputs, spoils)) input = copies.emplace_back(clone(op, input));
    }
    lowered.inputs.insert(lowered.inputs.end(), outputs.begin() + 1, outputs.end());
    launch(op, Reducer::none, std::move(lowered), outputs[0].shape, outputs[0]);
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
    if (lower(std::array{Wanted{*expression, goal}}).program.checks.empty()) {
        evaluate(op, expression, output, Author::user);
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

#include <culvert/lambda.h>

#include "lambda/front/flattener.hpp"

namespace culvert::lambda {
namespace {

constexpr size_t most_steps = 200'000;
constexpr int64_t most_work = 30'000'000;
constexpr int deepest_calls = 48;

constexpr const char* mixed_values =
    "choose between objects as it runs; only numbers, records, views and arrays can be chosen between";

bool ends_part(Code code) {
    return code == Code::jump || code == Code::leave || code == Code::raise || code == Code::refuse;
}

std::vector<int> parts_after(const std::vector<Order>& orders, int part) {
    std::vector<int> next;
    for (int place = part; place < std::ssize(orders); ++place) {
        const auto& [code, arguments, where] = orders[place];
        if (code == Code::label && place != part) {
            next.push_back(place);
            break;
        }
        if (code == Code::jump || code == Code::when || code == Code::unless)
            next.push_back(static_cast<int>(arguments[0]));
        if (ends_part(code)) break;
    }
    std::ranges::sort(next);
    return next;
}

}  // namespace

Flattener::Flattener(Assembly assembly)
    : assembly_(std::move(assembly)),
      program_{.form = assembly_.form,
               .axes = assembly_.axes,
               .group_size = assembly_.group_size,
               .index = assembly_.index} {
    program_.texts = std::move(assembly_.texts);
}

Program Flattener::run() {
    if (assembly_.form >= Form::sum) program_.results = leaves_of(assembly_.result);
    do {
        must_repeat_ = false;
        builder_.reset();
        program_.sites.clear();
        phases_ = 0;
        flatten_body();
        flatten_function();
    } while (must_repeat_);
    return std::move(program_);
}

void Flattener::start(Routine& routine) {
    state_ = {};
    is_in_body_ = &routine == &program_.body;
    routine.first = builder_.block = builder_.new_block();
    builder_.where = text_number(
        program_
            .texts[assembly_.procedures[is_in_body_ || !program_.reduces() ? assembly_.body : assembly_.combine].name]);
}

void Flattener::finish(Routine& routine, bool gives) {
    if (gives) {
        std::vector<Id> steps;
        take_apart(pop(), assembly_.result, steps);
        builder_.add({.action = Action::result, .operands = steps});
    }
    routine.end = static_cast<int>(program_.blocks.size());
}

// A map is a loop over its operands and its result, which are the roots after the lambda's own.
void Flattener::flatten_body() {
    start(program_.body);
    push(captured(-1, -1, 0, 0));
    const auto index = [&](int axis) { return number(builder_.given(Action::index, program_.index, axis)); };
    const auto own_element = [&](int root, int type) {
        const int capture = captured(-1, -1, root, 0).id;
        const int made = storage({-1, capture}, Storage::Space::view, type);
        return element(memory(made, type), {index(0)});
    };
    const int operands = static_cast<int>(assembly_.operands.size());
    for (int k = 0; k < operands; ++k) push(read(own_element(1 + k, assembly_.operands[k])));
    const std::optional<Value> target =
        operands > 0 ? std::optional(own_element(1 + operands, assembly_.result)) : std::nullopt;
    if (program_.form == Form::groups) push(Value{Kind::group});
    for (int axis = 0; program_.form != Form::groups && !target && axis < program_.axes; ++axis) push(index(axis));
    const bool returns = invoke(assembly_.body);
    if (returns && target) write(*target, pop());
    finish(program_.body, returns && program_.reduces());
}

void Flattener::flatten_function() {
    const auto is_plain = [&](int type) {
        const auto stored = static_cast<Type>(type);
        return assembly_.types[type].kind == Sort::Kind::number &&
               (is_integer(stored) || working_type(stored) == stored);
    };
    const bool gives_number = is_plain(assembly_.result) || assembly_.result == CULVERT_BOOL;
    const bool maps = program_.form == Form::map && gives_number && std::ranges::all_of(assembly_.operands, is_plain);
    if (!maps && !program_.reduces()) return;
    start(program_.function);
    push(captured(-1, -1, maps ? 0 : 1, 0));
    program_.operands.clear();
    int64_t parameters = 0;
    for (const int type : maps ? assembly_.operands : std::vector(2, assembly_.result)) {
        const std::vector<Leaf> leaves = leaves_of(type);
        auto leaf = leaves.begin();
        push(assemble(type,
                      [&] { return builder_.given(Action::parameter, working_type(leaf++->type), parameters++); }));
        if (maps) program_.operands.push_back(static_cast<Type>(type));
    }
    finish(program_.function, invoke(maps ? assembly_.body : assembly_.combine));
}

// The ranks are a reverse post-order, which keeps to the order of the source where it can.
const Flattener::Outline& Flattener::outline(int procedure) {
    const auto [entry, is_new] = outlines_.try_emplace(procedure);
    Outline& made = entry->second;
    if (!is_new) return made;
    const std::vector<Order>& orders = assembly_.procedures[procedure].orders;
    constexpr int unseen = -1;
    constexpr int under_way = -2;
    int rank = static_cast<int>(orders.size());
    made.ranks.assign(orders.size(), unseen);
    made.ranks.push_back(rank);
    if (orders.empty()) return made;
    made.ranks[0] = under_way;
    std::vector<std::pair<int, std::vector<int>>> trail{{0, parts_after(orders, 0)}};
    while (!trail.empty()) {
        auto& [part, left] = trail.back();
        if (left.empty()) {
            made.ranks[part] = --rank;
            trail.pop_back();
            continue;
        }
        const int next = left.back();
        left.pop_back();
        if (made.ranks[next] == under_way) made.loops.insert(next);
        if (made.ranks[next] != unseen) continue;
        made.ranks[next] = under_way;
        trail.emplace_back(next, parts_after(orders, next));
    }
    return made;
}

// Returns false if no path comes back.
bool Flattener::invoke(int procedure) {
    const Procedure& callee = assembly_.procedures[procedure];
    for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
        if (frame->procedure == procedure)
            refuse(text("use recursion, as ", program_.texts[callee.name],
                        " does; write a loop, with a small array as its stack"));
    }
    if (++depth_ > deepest_calls) refuse(text("nest more than ", deepest_calls, " calls"));
    require_sound(
        std::ssize(state_.stack) >= callee.parameters + static_cast<int64_t>(frame_ != nullptr ? frame_->base : 0),
        "a call lacks arguments");
    const std::tuple site = frame_ != nullptr ? std::tuple(frame_->number, frame_->place, procedure)
                                              : std::tuple(-1, is_in_body_ ? 0 : 1, procedure);
    Frame frame{procedure, frames_.try_emplace(site, static_cast<int>(frames_.size())).first->second, frame_,
                state_.stack.size() - callee.parameters};
    frame.where = builder_.where;
    frame_ = &frame;
    const int end = static_cast<int>(callee.orders.size());
    std::optional<Arrival> back;
    go_to(0, {std::move(state_), builder_.block});
    while (!frame.waiting.empty()) {
        auto next = frame.waiting.extract(frame.waiting.begin());
        const int part = next.key().second;
        open(part, std::move(next.mapped()));
        if (part == end) back = {std::move(state_), builder_.block};
        if (part != end) follow(part);
    }
    frame_ = frame.caller;
    --depth_;
    builder_.where = frame.where;
    if (!back) return false;
    state_ = std::move(back->state);
    builder_.block = back->block;
    return true;
}

Junction& Flattener::junction(int part) {
    Junction& found = junctions_[{frame_->number, part}];
    found.is_revisited |= outline(frame_->procedure).loops.contains(part);
    return found;
}

void Flattener::open(int part, std::vector<Arrival> arrivals) {
    Junction& here = junction(part);
    std::optional<Arrival>& opened = frame_->opened[part];
    if (arrivals.size() == 1 && !here.is_revisited) {
        state_ = std::move(arrivals[0].state);
        builder_.block = arrivals[0].block;
        return;
    }
    state_ = arrivals[0].state;
    for (const Arrival& arrival : arrivals) here.admit(state_, arrival.state, text_number(mixed_values));
    builder_.block = builder_.new_block();
    here.loosen(state_, builder_, builder_.block);
    for (const Arrival& arrival : arrivals)
        Junction::connect(program_, arrival.state, arrival.block, state_, builder_.block);
    if (here.is_revisited) opened = {state_, builder_.block};
}

void Flattener::go_to(int part, Arrival arrival) {
    work_ += std::ssize(arrival.state.cells) + std::ssize(arrival.state.stack);
    const auto opened = frame_->opened.find(part);
    if (opened == frame_->opened.end()) {
        frame_->waiting[{outline(frame_->procedure).ranks[part], part}].push_back(std::move(arrival));
        return;
    }
    Junction& there = junction(part);
    there.is_revisited = true;
    const std::optional<Arrival>& model = opened->second;
    if (!model || there.admit(model->state, arrival.state, text_number(mixed_values))) {
        must_repeat_ = true;
    } else {
        Junction::connect(program_, arrival.state, arrival.block, model->state, model->block);
    }
}

void Flattener::follow(int part) {
    const std::vector<Order>& orders = assembly_.procedures[frame_->procedure].orders;
    for (int place = part;; ++place) {
        require_sound(place < std::ssize(orders), "a procedure has no end");
        const Order& order = orders[place];
        if (order.code == Code::label && place != part) return go_to(place, {std::move(state_), builder_.block});
        frame_->place = place;
        builder_.where = order.where >= 0 ? order.where : frame_->where;
        if (++work_ > most_work || program_.steps.size() > most_steps)
            refuse(text("have more than ", most_steps, " operations once its calls are inlined; split it"));
        if (!obey(order)) return;
    }
}

// Returns false if the path ends there.
bool Flattener::obey(const Order& order) {
    const auto [first, second] = order.arguments;
    const auto type = static_cast<Type>(first);
    const auto require_number = [&] {
        require_sound(is_type(static_cast<culvert_type>(type)), "a type is no number's");
    };
    switch (order.code) {
        case Code::constant:
            require_number();
            push(builder_.constant(size_of(type) < 8 ? static_cast<int32_t>(second) : second, working_type(type)));
            break;
        case Code::unusable: push(Value{.id = static_cast<int>(first)}); break;
        case Code::dup:
            push(pop());
            push(Value(state_.stack.back()));
            break;
        case Code::pop: pop(); break;
        case Code::swap: {
            std::vector<Value> two = pop(2);
            push(std::move(two[1]));
            push(std::move(two[0]));
            break;
        }
        case Code::dup_slots: copy_slots(first, second); break;
        case Code::pop_slots: pop(static_cast<int64_t>(values_in(first, 0))); break;
        case Code::op: compute(static_cast<Op>(first)); break;
        case Code::convert:
            require_number();
            push(builder_.convert(step_of(pop()), type, second != 0));
            break;
        case Code::check_fits: {
            require_number();
            const Id value = step_of(pop());
            check(Action::check, {builder_.misfit(value, type, second != 0)}, CULVERT_FAULT_OVERFLOW);
            push(value);
            break;
        }
        case Code::check: check(Action::check, {integer(pop())}, static_cast<int32_t>(first)); break;
        case Code::label: break;
        case Code::jump: go_to(static_cast<int>(first), {std::move(state_), builder_.block}); return false;
        case Code::when:
        case Code::unless: return branch(order);
        case Code::call: return invoke(static_cast<int>(first));
        case Code::construct:
        case Code::object: return construct(order);
        case Code::closure: push(Value{Kind::closure, 0, static_cast<int>(first), pop(second)}); break;
        case Code::leave:
            for (auto own = cells_.lower_bound({frame_->number, 0});
                 own != cells_.end() && own->first.first == frame_->number; ++own)
                state_.cells.erase(own->second);
            go_to(static_cast<int>(assembly_.procedures[frame_->procedure].orders.size()),
                  {std::move(state_), builder_.block});
            return false;
        case Code::raise: check(Action::check, {builder_.constant(1)}, static_cast<int32_t>(first)); return false;
        case Code::refuse: refuse(program_.texts[first]);
        default: order.code >= Code::group_index ? obey_for_group(order) : obey_for_place(order);
    }
    return true;
}

bool Flattener::branch(const Order& order) {
    const auto target = static_cast<int>(order.arguments[0]);
    const Id condition = integer(pop());
    const bool jumps_if = order.code == Code::when;
    if (const std::optional<int64_t> known = program_.known(condition)) {
        if ((*known != 0) != jumps_if) return true;
        go_to(target, {std::move(state_), builder_.block});
        return false;
    }
    const auto [yes, no] = builder_.branch(condition);
    builder_.block = jumps_if ? no : yes;
    go_to(target, {state_, jumps_if ? yes : no});
    return true;
}

bool Flattener::construct(const Order& order) {
    const auto type = static_cast<int>(order.arguments[0]);
    const auto constructor = static_cast<int>(order.arguments[1]);
    const Value place{Kind::cell, 0, cell(-1 - frame_->place)};
    spoil(Kind::cell, place.id);
    std::vector<Value> arguments = pop(assembly_.procedures[constructor].parameters - 1);
    state_.cells[place.id] = zero(type);
    push(place);
    for (Value& argument : arguments) push(std::move(argument));
    if (!invoke(constructor)) return false;
    push(order.code == Code::object ? place : read(place));
    if (order.code == Code::construct) state_.cells.erase(place.id);
    return true;
}

void Flattener::compute(Op op) {
    std::vector<Id> operands;
    for (const Value& value : pop(facts_of(op).arity)) operands.push_back(step_of(value));
    if (is_division(op) && is_integer(builder_.type(operands[1])))
        check(Action::check, {builder_.apply(Op::equal, {operands[1], builder_.constant(0)})}, CULVERT_FAULT_DIVISION);
    push(builder_.apply(op, std::move(operands)));
}

// In the JVM a long or a double fills two slots.
size_t Flattener::values_in(int64_t slots, size_t above) const {
    size_t count = 0;
    while (slots > 0) {
        require_sound(frame_->base + above + count < state_.stack.size(), "the stack is too low");
        const Value& value = state_.stack[state_.stack.size() - above - ++count];
        slots -= value.kind == Kind::number && size_of(builder_.type(value.id)) == 8 ? 2 : 1;
    }
    return count;
}

void Flattener::copy_slots(int64_t slots, int64_t under) {
    std::vector<Value>& stack = state_.stack;
    const auto count = static_cast<std::ptrdiff_t>(values_in(slots, 0));
    const auto depth = count + static_cast<std::ptrdiff_t>(values_in(under, count));
    const std::vector<Value> copies(stack.end() - count, stack.end());
    stack.insert(stack.end() - depth, copies.begin(), copies.end());
}

void Flattener::check(Action action, std::vector<Id> operands, int32_t fault) {
    const std::optional<int64_t> first = program_.known(operands.front());
    if (action == Action::check ? first == 0 : first >= 0 && first < program_.known(operands.back())) return;
    builder_.add({.action = action, .operands = std::move(operands), .number = std::ssize(program_.sites)});
    program_.sites.push_back({fault, program_.texts[builder_.where], is_in_body_ ? program_.axes : 0,
                              program_.form == Form::groups, builder_.phase >= 0});
}

Value Flattener::pop() { return std::move(pop(1)[0]); }

std::vector<Value> Flattener::pop(int64_t count) {
    std::vector<Value>& stack = state_.stack;
    require_sound(count >= 0 && count <= std::ssize(stack) - static_cast<int64_t>(frame_ != nullptr ? frame_->base : 0),
                  "the stack is too low");
    std::vector<Value> top(std::move_iterator(stack.end() - count), std::move_iterator(stack.end()));
    stack.resize(stack.size() - count);
    return top;
}

const Value& Flattener::expect(const Value& value, Kind kind) {
    if (value.kind == kind) return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
    if (value.kind == Kind::unusable) refuse(program_.texts[value.id]);
    if (kind == Kind::closure) refuse("take a phase from elsewhere; write the phase's lambda within the group's");
    if (kind == Kind::group) refuse("use a group that it has captured; use the one that it is given");
    refuse(kind == Kind::number ? "compare or test objects; capture the answer as a boolean"
                                : "treat a value as one of another type");
}

Id Flattener::step_of(const Value& value) { return expect(value, Kind::number).id; }

Id Flattener::integer(const Value& value) {
    require_sound(is_integer(builder_.type(step_of(value))), "a number must be an integer");
    return value.id;
}

int Flattener::text_number(const std::string& content) {
    const auto [entry, is_new] = texts_.try_emplace(content, static_cast<int>(program_.texts.size()));
    if (is_new) program_.texts.push_back(content);
    return entry->second;
}

void Flattener::refuse(const std::string& what) const {
    int where = builder_.where;
    std::string trail = where >= 0 ? " (at " + program_.texts[where] : "";
    for (const Frame* frame = frame_; frame != nullptr && frame->caller != nullptr; frame = frame->caller) {
        const bool is_in_source = frame->caller->caller != nullptr;
        if (std::exchange(where, frame->where) != frame->where && is_in_source)
            trail += ", called at " + program_.texts[where];
    }
    fail(CULVERT_UNSUPPORTED, "a lambda cannot ", what, trail, trail.empty() ? "" : ")");
}

}  // namespace culvert::lambda

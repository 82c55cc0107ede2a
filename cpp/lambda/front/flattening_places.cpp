#include <culvert/lambda.h>

#include "lambda/front/flattener.hpp"

namespace culvert::lambda {
namespace {

constexpr int deepest_record = 16;
constexpr size_t most_leaves = 256;

void spoil_within(Value& value, Value::Kind kind, int id, int why) {
    const bool is_memory = value.kind == Value::Kind::memory || value.kind == Value::Kind::element;
    if (kind == Value::Kind::cell ? value.kind == kind && value.id == id
                                  : is_memory && std::ranges::count(value.path, id) > 0)
        value = {.id = why};
    for (Value& part : value.parts) spoil_within(part, kind, id, why);
}

}  // namespace

void Flattener::obey_for_place(const Order& order) {
    const auto first = static_cast<int>(order.arguments[0]);
    const auto owner = [&] { return assembly_.fields[first].owner < 0 ? Value{Kind::captured, 0, -1} : pop(); };
    switch (order.code) {
        case Code::zero: return push(zero(first));
        case Code::load: return push(read({Kind::cell, 0, cell(first)}));
        case Code::store: state_.cells[cell(first)] = pop(); return;
        case Code::address: return push(Value{Kind::cell, 0, cell(first)});
        case Code::get: {
            const Value from = owner();
            return push(from.kind == Kind::record ? member(from, first) : read(member(from, first)));
        }
        case Code::field: return push(member(owner(), first));
        case Code::put: {
            const Value value = pop();
            return write(member(owner(), first), value);
        }
        case Code::read: return push(read(pop()));
        case Code::write: {
            const std::vector<Value> two = pop(2);
            return write(two[0], two[1]);
        }
        case Code::array: return push(new_array(first, pop(order.arguments[1])));
        case Code::element: {
            const std::vector<Value> indices = pop(first);
            return push(element(pop(), indices));
        }
        case Code::spread: {
            const Value list = pop();
            const int64_t count = program_.known(extent(list, flat)).value_or(0);
            if (count < 1 || count > max_rank) refuse(text("index a view with other than 1 to ", max_rank, " indices"));
            std::vector<Value> indices;
            for (int k = 0; k < count; ++k) indices.push_back(read(element(list, {number(builder_.constant(k))})));
            return push(element(pop(), indices));
        }
        case Code::extent: {
            const int64_t axis = program_.known(integer(pop())).value_or(-1);
            if (axis < 0 || axis >= max_rank)
                refuse(text("ask for an extent, unless its axis is a constant from 0 to ", max_rank - 1));
            return push(extent(pop(), static_cast<int>(axis)));
        }
        case Code::size: return push(extent(pop(), flat));
        default: return push(atomic(static_cast<Op>(first)));
    }
}

// A negative slot is that of an object.
int Flattener::cell(int slot) {
    return cells_.try_emplace({frame_->number, slot}, static_cast<int>(cells_.size())).first->second;
}

Value& Flattener::within_cell(const Value& place) {
    const auto found = state_.cells.find(place.id);
    require_sound(found != state_.cells.end(), "a variable is used before it is set");
    Value* value = &found->second;
    for (const int field : place.path) {
        require_sound(expect(*value, Kind::record).type == assembly_.fields[field].owner, "a record lacks a field");
        value = &value->parts[assembly_.fields[field].place];
    }
    return *value;
}

// Each `new` has one set of variables, so what it made before is gone.
void Flattener::spoil(Kind kind, int id) {
    const int why = text_number(
        "keep an array or an object from one round of a loop while it makes the next; make it before the loop, or use "
        "a record");
    for (auto& [cell, value] : state_.cells) spoil_within(value, kind, id, why);
    for (Value& value : state_.stack) spoil_within(value, kind, id, why);
    work_ += std::ssize(state_.cells);
}

Value Flattener::captured(int parent, int field, int root, int type) {
    const auto [entry, is_new] = captures_.try_emplace({parent, field, root}, static_cast<int>(captures_.size()));
    if (is_new) program_.captures.push_back({parent, field, root, type});
    return {Kind::captured, 0, entry->second};
}

// The field's place, or of a record that has none, its value.
Value Flattener::member(const Value& owner, int field) {
    const Field& facts = assembly_.fields[field];
    if (owner.kind == Kind::captured)
        return captured(owner.id, field, owner.id >= 0 ? program_.captures[owner.id].root : -1, facts.type);
    Value place = owner;
    if (owner.kind == Kind::cell) {
        place.path.push_back(field);
        return place;
    }
    if (owner.kind != Kind::element) expect(owner, Kind::record);
    require_sound(owner.type == facts.owner, "a record lacks a field");
    if (owner.kind == Kind::record) return owner.parts[facts.place];
    for (int before = 0; before < facts.place; ++before)
        place.id +=
            static_cast<int>(leaves_of(assembly_.fields[assembly_.types[owner.type].fields[before]].type).size());
    place.type = facts.type;
    return place;
}

// What is no place is its own value.
Value Flattener::read(const Value& place, int depth) {
    if (place.kind == Kind::cell) return within_cell(place);
    if (place.kind == Kind::element) {
        int leaf = place.id;
        return assemble(place.type, [&] { return builder_.add(access(Action::load, place, leaf++)); });
    }
    if (place.kind != Kind::captured) return place;
    const Capture capture = program_.captures[place.id];
    const Sort& type = assembly_.types[capture.type];
    switch (type.kind) {
        case Sort::Kind::object: return place;
        case Sort::Kind::unusable: return {.id = type.detail};
        case Sort::Kind::view: return memory(storage({-1, place.id}, Storage::Space::view, type.detail), type.detail);
        case Sort::Kind::number:
            return number(builder_.given(Action::capture, working_type(leaves_of(capture.type)[0].type), place.id));
        default: break;
    }
    require_sound(depth < deepest_record && ++work_ < INT32_MAX && program_.captures.size() < 1 << 16,
                  "a record is too deep");
    Value record{Kind::record, capture.type};
    for (const int field : type.fields) record.parts.push_back(read(member(place, field), depth + 1));
    return record;
}

void Flattener::write(const Value& place, const Value& value) {
    if (place.kind == Kind::captured) {
        const int field = program_.captures[place.id].field;
        refuse(text("write to ", field >= 0 ? program_.texts[assembly_.fields[field].name] : "an object",
                    ", which it has captured; write to a view, or use a reduction"));
    }
    if (place.kind == Kind::cell) {
        if (builder_.phase >= 0 && groups_cells_.contains(place.id))
            refuse(
                "write to a variable of its group within a phase; write to an array of the group, or use the group's "
                "sum");
        (place.path.empty() ? state_.cells[place.id] : within_cell(place)) = value;
        return;
    }
    if (place.kind == Kind::memory)
        refuse("replace a row of an array; make the array with both of its lengths, and fill it");
    std::vector<Id> steps;
    take_apart(value, expect(place, Kind::element).type, steps);
    for (int leaf = place.id; const Id step : steps) {
        Step store = access(Action::store, place, leaf++);
        store.operands.push_back(step);
        builder_.add(std::move(store));
    }
}

Value Flattener::zero(int type, int depth) {
    const Sort& sort = assembly_.types[type];
    if (sort.kind == Sort::Kind::number) return number(builder_.constant(0, working_type(leaves_of(type)[0].type)));
    if (sort.kind == Sort::Kind::unusable) return {.id = sort.detail};
    if (sort.kind != Sort::Kind::record)
        return {.id = text_number("use null; give the variable a value on every path")};
    require_sound(depth < deepest_record && ++work_ < 1 << 25, "a record is too deep");
    Value record{Kind::record, type};
    for (const int field : sort.fields) record.parts.push_back(zero(assembly_.fields[field].type, depth + 1));
    return record;
}

void Flattener::add_leaves(int type, int64_t offset, std::vector<Leaf>& leaves, int depth) {
    const Sort& sort = assembly_.types[type];
    if (sort.kind == Sort::Kind::number) {
        require_sound(!is_complex(static_cast<Type>(type)), "a complex number must be a record");
        leaves.push_back({static_cast<Type>(type), offset});
    } else if (sort.kind != Sort::Kind::record || sort.fields.empty()) {
        refuse("keep anything but numbers, and records of them, in an array or a result");
    }
    if (depth > deepest_record || leaves.size() > most_leaves)
        refuse(text("keep a record of more than ", most_leaves, " numbers in an array or a result"));
    for (const int field : sort.fields)
        add_leaves(assembly_.fields[field].type, offset + assembly_.fields[field].offset, leaves, depth + 1);
}

std::vector<Leaf> Flattener::leaves_of(int type) {
    std::vector<Leaf> leaves;
    add_leaves(type, 0, leaves);
    return leaves;
}

// The type has leaves.
Value Flattener::assemble(int type, const std::function<Id()>& next) {
    if (assembly_.types[type].kind == Sort::Kind::number) return number(next());
    Value record{Kind::record, type};
    for (const int field : assembly_.types[type].fields)
        record.parts.push_back(assemble(assembly_.fields[field].type, next));
    return record;
}

void Flattener::take_apart(const Value& value, int type, std::vector<Id>& steps) {
    const Sort& sort = assembly_.types[type];
    if (sort.kind == Sort::Kind::number) {
        steps.push_back(builder_.convert(step_of(value), working_type(static_cast<Type>(type))));
        return;
    }
    if (expect(value, Kind::record).type != type) refuse("give a record of another type than the reduction's");
    for (size_t i = 0; i < sort.fields.size(); ++i)
        take_apart(value.parts[i], assembly_.fields[sort.fields[i]].type, steps);
}

// A view's key is -1 and its capture.
int Flattener::storage(std::pair<int, int> key, Storage::Space space, int element) {
    const auto [entry, is_new] = storages_.try_emplace(key, static_cast<int>(storages_.size()));
    if (!is_new) return entry->second;
    const Storage made{space, leaves_of(element), assembly_.types[element].bytes, {}, key.first < 0 ? key.second : -1};
    for (const auto& [type, offset] : space == Storage::Space::view ? made.leaves : std::vector<Leaf>()) {
        require_sound(offset + size_of(type) <= made.bytes, "a field lies outside its record");
        if (offset % size_of(type) != 0 || made.bytes % size_of(type) != 0)
            refuse("view packed structs, whose fields a GPU cannot read; leave out their Pack");
    }
    program_.storages.push_back(made);
    return entry->second;
}

Value Flattener::memory(int storage, int element) {
    return {Kind::memory, element, 0, {number(builder_.constant(storage))}, {storage}};
}

Value Flattener::new_array(int element, const std::vector<Value>& extents) {
    const bool is_shared = program_.form == Form::groups && builder_.phase < 0;
    const int made =
        storage({frame_->number, frame_->place}, is_shared ? Storage::Space::shared : Storage::Space::local, element);
    require_sound(!extents.empty() && extents.size() <= max_rank, "an array has too many axes");
    Shape shape;
    for (const Value& extent : extents) {
        const int64_t length = program_.known(integer(extent)).value_or(-1);
        if (length < 0)
            refuse("make an array unless its length is a constant; make one that is long enough for every item");
        if (length > 1 << 16 || shape.product() * length > 1 << 16) refuse("make so large an array; use a view");
        shape.insert(shape.rank(), length);
    }
    program_.storages[made].extents = shape;
    spoil(Kind::memory, made);
    builder_.add({.action = Action::clear, .storages = {made}});
    return memory(made, element);
}

Id Flattener::extent(const Value& memory, int axis) {
    const int taken = static_cast<int>(expect(memory, Kind::memory).parts.size()) - 1;
    std::optional<Id> chosen;
    for (const int candidate : memory.path) {
        Storage& storage = program_.storages[candidate];
        const Storage& first = program_.storages[memory.path[0]];
        if (storage.space != first.space || storage.extents.rank() != first.extents.rank())
            refuse("choose between an array of a group and one of an item");
        if (storage.where < 0) storage.where = builder_.where;
        const Shape rest = storage.extents.part(taken, storage.extents.rank());
        const bool is_view = storage.space == Storage::Space::view;
        if (!is_view && axis >= rest.rank()) refuse("ask for an axis that an array lacks");
        const Id own = is_view ? builder_.given(Action::extent, Type::int64, axis, {candidate})
                               : builder_.constant(axis == flat ? rest.product() : rest[axis], Type::int64);
        const Id is_own = builder_.apply(Op::equal, {memory.parts[0].id, builder_.constant(candidate)});
        chosen = !chosen || chosen == own ? own : builder_.apply(Op::choose, {own, *chosen, is_own});
    }
    return chosen.value_or(0);
}

Value Flattener::element(Value memory, const std::vector<Value>& indices) {
    const Storage& storage = program_.storages[expect(memory, Kind::memory).path[0]];
    const bool is_view = storage.space == Storage::Space::view;
    const int left = is_view ? max_rank : storage.extents.rank() + 1 - static_cast<int>(memory.parts.size());
    require_sound(!indices.empty() && std::ssize(indices) <= left, "there are too many indices");
    for (int axis = 0; const Value& index : indices) {
        check(Action::check_index, {integer(index), extent(memory, is_view && indices.size() == 1 ? flat : axis++)},
              is_view ? CULVERT_FAULT_VIEW_INDEX : CULVERT_FAULT_ARRAY_INDEX);
    }
    for (const int candidate : memory.path) program_.storages[candidate].index_counts |= 1U << indices.size();
    memory.parts.insert(memory.parts.end(), indices.begin(), indices.end());
    if (is_view || std::ssize(indices) == left) memory.kind = Kind::element;
    return memory;
}

Step Flattener::access(Action action, const Value& element, int leaf) {
    const Type stored = program_.storages[element.path[0]].leaves[leaf].type;
    Step step{.action = action,
              .type = working_type(stored),
              .through = stored,
              .storages = element.path,
              .indices = static_cast<int>(element.parts.size()) - 1,
              .leaf = leaf};
    for (const Value& part : element.parts) step.operands.push_back(part.id);
    return step;
}

Id Flattener::atomic(Op op) {
    const std::vector<Value> values = pop(op == Op::equal ? 2 : 1);
    const Value place = pop();
    if (place.kind == Kind::captured || place.kind == Kind::cell)
        refuse("use an atomic operation on a variable; use it on an element of a view, or of a group's array");
    require_sound(assembly_.types[expect(place, Kind::element).type].kind == Sort::Kind::number,
                  "only a number can be atomic");
    Step step = access(Action::atomic, place, place.id);
    const bool is_bitwise = op >= Op::bit_and && op <= Op::bit_xor;
    const bool orders = op == Op::minimum || op == Op::maximum;
    require_sound(is_bitwise ? is_integer(step.type) : orders || op == Op::add || op == Op::choose || op == Op::equal,
                  "an operation cannot be atomic");
    if (size_of(step.through) < 4) refuse("use an atomic operation on fewer than 32 bits; use an array of ints");
    if (program_.storages[place.path[0]].space == Storage::Space::local)
        refuse("use an atomic operation on an item's own array, which no other item can see; use a plain one");
    step.op = op;
    for (const Value& value : values) step.operands.push_back(builder_.convert(step_of(value), step.type));
    return builder_.add(std::move(step));
}

}  // namespace culvert::lambda

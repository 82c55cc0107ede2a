#include "expression/dataflow.hpp"

#include "expression/host_loops.hpp"

namespace culvert {
namespace {

Type result_type(Opcode opcode, Type operand) {
    if (is_comparison(opcode)) return Type::boolean;
    if (opcode == Opcode::pair) return complex_of(operand);
    if (opcode == Opcode::reinterpret) return operand == Type::int64 ? Type::uint64 : Type::int64;
    return opcode == Opcode::magnitude || opcode == Opcode::real || opcode == Opcode::imaginary ? real_type(operand)
                                                                                                : operand;
}

std::string call_text(const Instruction& instruction, const Invocation& invocation) {
    std::string made = text(invocation.callee->name, "(v", instruction.operands[0]);
    if (invocation.callee->operands > 1) made += text(", v", instruction.operands[1]);
    for (const Ref capture : invocation.captures) made += text(", v", capture);
    return made + ")";
}

}  // namespace

Ref Dataflow::input(int index, Type type) { return add({.opcode = Opcode::input, .type = type, .index = index}); }

Ref Dataflow::constant(const Element& value, Type type) {
    return add({.opcode = Opcode::constant, .type = type, .value = value});
}

Ref Dataflow::literal(const Element& value, Type type) {
    return add({.opcode = Opcode::literal, .type = type, .value = value});
}

Ref Dataflow::apply(Opcode opcode, Ref a, Ref b, Ref c) {
    const Ref last = arity(opcode) == 3 ? c : arity(opcode) == 2 ? b : a;
    return add({.opcode = opcode, .type = result_type(opcode, type(last)), .operands = {a, b, c}});
}

Ref Dataflow::call(const Call& call, Ref a, Ref b) {
    Invocation invocation{call.callee, {}};
    for (const auto& [value, type] : call.captures) invocation.captures.push_back(constant(value, type));
    calls.push_back(std::move(invocation));
    instructions.push_back({.opcode = Opcode::call,
                            .type = computing_type(call.callee->result),
                            .operands = {a, b, no_value},
                            .index = static_cast<int32_t>(calls.size() - 1)});
    return static_cast<Ref>(instructions.size() - 1);
}

Ref Dataflow::convert(Ref value, Type to) {
    if (type(value) == to) return value;
    const Instruction from = instructions[value];
    // These two spare a device the 64 bits that an integer or a number is held in on its way to a float.
    if (from.opcode == Opcode::input && to == computing_type(to) && from.through == no_type) {
        return add({.opcode = Opcode::input, .type = to, .index = from.index, .through = to});
    }
    if (from.opcode == Opcode::select && (known(from.operands[1]) != nullptr || known(from.operands[2]) != nullptr)) {
        const Ref first = convert(from.operands[1], to);
        return apply(Opcode::select, from.operands[0], first, convert(from.operands[2], to));
    }
    return add({.opcode = Opcode::convert,
                .type = computing_type(to),
                .operands = {value, no_value, no_value},
                .through = to});
}

const Element* Dataflow::known(Ref value) const {
    const Instruction& instruction = instructions[value];
    return is_leaf(instruction.opcode) && instruction.opcode != Opcode::input ? &instruction.value : nullptr;
}

Ref Dataflow::add(const Instruction& instruction) {
    const std::span operands(instruction.operands.data(), arity(instruction.opcode));
    if (operands.empty() || std::ranges::any_of(operands, [&](Ref operand) { return known(operand) == nullptr; })) {
        instructions.push_back(instruction);
        return static_cast<Ref>(instructions.size() - 1);
    }
    Instruction folded{.opcode = Opcode::literal, .type = instruction.type};
    std::array<const void*, 3> values{};
    for (size_t i = 0; i < operands.size(); ++i) {
        values[i] = known(operands[i])->data();
        if (instructions[operands[i]].opcode == Opcode::constant) folded.opcode = Opcode::constant;
    }
    const Type operand = type(operands.back());
    const HostLoop loop = instruction.opcode == Opcode::convert ? conversion_loop(operand, instruction.through)
                                                                : host_loop(instruction.opcode, operand);
    loop(folded.value.data(), values, 1);
    return add(folded);
}

void Dataflow::prune() {
    // First whether each is needed, and then its new place.
    std::vector<Ref> places(instructions.size(), no_value);
    places[result] = 0;
    for (const Check& check : checks) places[check.condition] = 0;
    for (const Store& store : stores) places[store.value] = 0;
    for (size_t i = instructions.size(); i-- > 0;) {
        for (int k = 0; places[i] != no_value && k < arity(instructions[i].opcode); ++k)
            places[instructions[i].operands[k]] = 0;
        if (places[i] == no_value || instructions[i].opcode != Opcode::call) continue;
        for (const Ref capture : calls[instructions[i].index].captures) places[capture] = 0;
    }
    Ref count = 0;
    for (size_t i = 0; i < instructions.size(); ++i) {
        if (places[i] == no_value) continue;
        Instruction& kept = instructions[count] = instructions[i];
        places[i] = count++;
        for (int k = 0; k < arity(kept.opcode); ++k) kept.operands[k] = places[kept.operands[k]];
        if (kept.opcode == Opcode::constant && constants.size() == max_constants) kept.opcode = Opcode::literal;
        if (kept.opcode != Opcode::constant) continue;
        kept.index = static_cast<int32_t>(constants.size());
        constants.push_back(kept.value);
    }
    instructions.resize(count);
    for (Invocation& invocation : calls) {
        for (Ref& capture : invocation.captures) capture = places[capture];
    }
    result = places[result];
    for (Check& check : checks) check.condition = places[check.condition];
    for (Store& store : stores) store.value = places[store.value];
}

void Dataflow::append_key(std::string& key) const {
    const auto put = [&](const auto& value) { key.append(reinterpret_cast<const char*>(&value), sizeof value); };
    put(result);
    put(static_cast<uint8_t>(checks.size()));
    for (const auto& [condition, fault] : checks) {
        put(condition);
        put(fault);
    }
    put(static_cast<uint8_t>(stores.size()));
    for (const Store& store : stores) put(store);
    for (const Instruction& instruction : instructions) {
        put(instruction.opcode);
        put(static_cast<uint8_t>(instruction.type));
        if (instruction.opcode == Opcode::input) put(static_cast<uint8_t>(instruction.index));
        if (instruction.opcode == Opcode::literal) put(instruction.value);
        if (instruction.opcode == Opcode::convert) put(static_cast<uint8_t>(instruction.through));
        for (int k = 0; k < arity(instruction.opcode); ++k) put(instruction.operands[k]);
        if (instruction.opcode == Opcode::call) key += calls[instruction.index].callee->name;
    }
}

std::string Dataflow::callees() const {
    std::string definitions;
    for (const Invocation& invocation : calls) {
        if (definitions.find(invocation.callee->name) == std::string::npos)
            definitions += invocation.callee->definition;
    }
    return definitions;
}

std::string Dataflow::statements(const Dialect& dialect) const {
    std::string lines;
    for (int number = 0; const Instruction& instruction : instructions) {
        std::string operands;
        Type last = instruction.type;
        for (int k = 0; k < arity(instruction.opcode); ++k) {
            operands += text(k > 0 ? ", v" : "v", instruction.operands[k]);
            last = type(instruction.operands[k]);
        }
        lines += text("    const ", dialect.type_name(instruction.type), " v", number++, " = ",
                      instruction.opcode == Opcode::call ? call_text(instruction, calls[instruction.index])
                                                         : dialect.value(instruction, last, operands),
                      ";\n");
    }
    for (const auto& [condition, fault] : checks)
        lines += text("    ", dialect.check(text("v", condition), fault), "\n");
    for (const auto& [value, operand] : stores)
        lines += text("    ", dialect.store(text("v", value), type(value), operand), "\n");
    return text(lines, "    return v", result, ";\n");
}

}  // namespace culvert

// What an expression is lowered to: a list of typed instructions, each of which gives one value.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "expression/call.hpp"
#include "expression/opcode.hpp"
#include "runtime/fault.hpp"

namespace culvert {

/// A kernel takes this many as arguments. Any others become literals.
inline constexpr int max_constants = 48;

/// The place of an instruction in its list, and so a name for its value.
using Ref = int32_t;
inline constexpr Ref no_value = -1;

struct Instruction {
    Opcode opcode;
    Type type;  // Of its value: a computing type.
    std::array<Ref, 3> operands{no_value, no_value, no_value};
    int32_t index = 0;       // Of an input, which is converted as it is read, or of a constant or a call.
    Type through = no_type;  // What a conversion rounds or saturates to.
    Element value{};         // Of a constant or a literal.
};

/// A bool that says where a fault is to be reported.
struct Check {
    Ref condition;
    Fault fault;
};

/// A further result, which goes to one of the operands once all of them have been read.
struct Store {
    Ref value;
    int32_t operand;
};

struct Invocation {
    std::shared_ptr<const Callee> callee;
    std::vector<Ref> captures;
};

struct Dataflow {
    // Each of these adds an instruction. One whose operands are all known is worked out at once.
    Ref input(int index, Type type);
    Ref constant(const Element& value, Type type);
    Ref literal(const Element& value, Type type);
    Ref literal(double value, Type type) { return literal(Element::of(type, value), type); }
    Ref apply(Opcode opcode, Ref a, Ref b = no_value, Ref c = no_value);
    Ref call(const Call& call, Ref a, Ref b);

    /// To any type, in whose computing type the result is held.
    Ref convert(Ref value, Type to);

    [[nodiscard]] Type type(Ref value) const { return instructions[value].type; }

    /// The value of a constant or a literal, or null. It lasts until the next instruction is added.
    [[nodiscard]] const Element* known(Ref value) const;

    /// Drops what no result and no check needs, and numbers the constants.
    void prune();

    // For back ends that generate kernels, once it is pruned.

    /// Bytes that stand for all that goes into the source.
    void append_key(std::string& key) const;

    /// What differs between the languages of the C family.
    struct Dialect {
        const char* (*type_name)(Type type);

        /// The text of an instruction's value. Unless it is a leaf, `operands` names those, with commas between.
        std::function<std::string(const Instruction& instruction, Type last_operand, const std::string& operands)>
            value;

        /// A statement that sounds the alarm if a bool is true.
        std::function<std::string(const std::string& condition, Fault fault)> check;

        /// A statement that hands on a value of a type for an operand.
        std::function<std::string(const std::string& value, Type type, int operand)> store;
    };

    /// The statements of a function that returns the result.
    [[nodiscard]] std::string statements(const Dialect& dialect) const;

    /// The functions that those call. A kernel that has any must round each product and sum by itself.
    [[nodiscard]] std::string callees() const;

    std::vector<Instruction> instructions;
    std::vector<Invocation> calls;
    std::vector<Check> checks;
    std::vector<Store> stores;
    std::vector<Element> constants;
    Ref result = no_value;

private:
    Ref add(const Instruction& instruction);
};

}  // namespace culvert

// The state of one lowering, which lowering.cpp and lowering_integers.cpp share.
#pragma once

#include <memory_resource>
#include <unordered_map>

#include "expression/lowering.hpp"

namespace culvert {

class Lowerer {  // NOLINT(*-member-init): the room is raw memory.
public:
    Lowered run(std::span<const Wanted> all);
    std::optional<Element> work_out(const Node& root);

private:
    /// For each kind of fault, a bool that says where it occurs. A fault travels with the value that it spoils, so a
    /// choice that passes the value over drops the fault too.
    struct Faults {
        Faults() { where.fill(no_value); }
        Ref& operator[](Fault fault) { return where[static_cast<size_t>(fault)]; }
        [[nodiscard]] bool are_none() const { return where == Faults().where; }

        std::array<Ref, fault_count> where{};
    };

    /// A stand-in for an integer that may have wrapped around.
    struct Estimate {
        Ref value = no_value;    // The true value, rounded.
        Ref wrapped = no_value;  // Whether the integer differs from the true value.
    };

    struct Value {
        Ref ref = no_value;
        Faults faults;

        // The rest is for integers and bools.
        Interval range;
        bool may_wrap = false;
        bool congruent = true;              // Whether it equals the true value modulo 2⁶⁴.
        std::array<Estimate, 2> estimates;  // In float32 and float64, made when first needed.
    };

    Ref result(const Node& root, const Goal& goal);
    Value& value(const Node& node);
    Value& operand(const Node& node, int i) { return value(*node.operands[i]); }
    Value leaf(const Node& node);
    Value operation(const Node& node);

    /// A node's value in a type. On the way to a floating-point one, it is the true value even if an integer wrapped.
    Ref as(const Node& node, Type type);
    Ref truth(const Node& node) { return as(node, Type::boolean); }

    Type floating_type(const Node& node);
    Ref floating(const Node& node);
    Ref power(Ref base, uint64_t exponent);
    Ref test(Opcode opcode, Ref x);
    Ref logic(const Node& node);
    void check_stored(const Node& root, Type stored, Value& result);

    // These take no_value for false.
    Ref either(Ref a, Ref b);
    Ref both(Ref a, Ref b);

    Faults faults_of_operands(const Node& node, std::array<Faults, 3> faults);

    // In lowering_integers.cpp.
    void integer(const Node& node, Value& made);
    void ring_operation(const Node& node, Value& made);
    void division(const Node& node, Ref a, Ref b, Value& made);
    void whole_power(const Node& node, Value& made);
    void bit_operation(const Node& node, Value& made);
    Ref compare(const Node& node);
    Ref compare_integers(Opcode opcode, const Node& a, const Node& b);
    Ref compare_with_floating(Opcode opcode, const Node& whole, Ref other, bool whole_is_first);
    Type integer_type(const Node& node);
    Ref saturated(const Node& node, Type type);
    Ref bits_as(const Node& node, Type type);
    Ref is_negative(const Node& node);
    Ref is_far(Ref integer, Ref estimate);
    Ref on_estimates(const Node& node, Type type);
    Estimate estimate(const Node& node, Type type);

    Dataflow flow_;
    std::vector<View> inputs_;
    std::array<std::byte, 4096> room_;  // Enough for a short expression to allocate nothing.
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
    std::pmr::unordered_map<const Node*, Value> values_{&memory_};
    bool wide_ = false;
};

}  // namespace culvert

#include "expression/host_loops.hpp"

#include "expression/complex_functions.hpp"
#include "expression/packed_loop.hpp"

namespace culvert {
namespace {

constexpr bool is_plain(Opcode opcode) {
    return opcode == Opcode::sqrt ||
           (!is_real_function(opcode) && (opcode < Opcode::remainder || opcode > Opcode::floor_remainder));
}

template <class T>
HostLoop loop_for(Opcode opcode) {
    switch (opcode) {
#define CULVERT_FUNCTION(name) [](auto... x) -> decltype(scalar::name(x...)) { return scalar::name(x...); }
#define CULVERT_UNARY_LOOP(name) \
    case Opcode::name: return packed_loop<is_plain(Opcode::name)>(CULVERT_FUNCTION(name), T{});
#define CULVERT_BINARY_LOOP(name) \
    case Opcode::name: return packed_loop<is_plain(Opcode::name)>(CULVERT_FUNCTION(name), T{}, T{});
        CULVERT_UNARY_OPCODES(CULVERT_UNARY_LOOP)
        CULVERT_BINARY_OPCODES(CULVERT_BINARY_LOOP)
        case Opcode::select: return packed_loop<true>(CULVERT_FUNCTION(select), Bool{}, T{}, T{});
        default: return nullptr;
    }
}

}  // namespace

const char* opcode_name(Opcode opcode) {
#define CULVERT_NAME_STEP(name) #name,
    static constexpr std::array names{CULVERT_UNARY_OPCODES(CULVERT_NAME_STEP)
                                          CULVERT_BINARY_OPCODES(CULVERT_NAME_STEP) "select"};
    return names.at(static_cast<size_t>(opcode) - static_cast<size_t>(Opcode::negate));
}

HostLoop host_loop(Opcode opcode, Type operand) {
    const HostLoop loop = dispatch_computing(operand, [&]<class T>() { return loop_for<T>(opcode); });
    if (loop == nullptr) fail(CULVERT_INTERNAL_ERROR, "the opcode ", opcode_name(opcode), " has no form for ", operand);
    return loop;
}

HostLoop conversion_loop(Type from, Type to) {
    return dispatch_computing(from, [&]<class From>() {
        return dispatch_all(to, [&]<class To>() {
            using Held = std::tuple_element_t<static_cast<size_t>(computing_type(type_of<To>())) - 1, Elements>;
            return packed_loop<true>([](From x) { return convert<Held>(convert<To>(x)); }, From{});
        });
    });
}

}  // namespace culvert

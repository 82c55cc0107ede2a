#include "core/step_loops.hpp"

namespace culvert {
namespace {

template <class F, class... T>
void run_packed(void* results, int64_t count, const T*... operands) {
    auto* __restrict out = static_cast<decltype(F{}(*operands...))*>(results);
    for (int64_t i = 0; i < count; ++i) out[i] = F{}(operands[i]...);
}

// Null if the function does not take those types.
template <class F, class... T>
StepLoop loop_of(F /*function*/, T... /*operands*/) {
    if constexpr (std::is_invocable_v<F, T...>) {
        return [](void* results, const std::array<const void*, 3>& operands, int64_t count) {
            [&]<size_t... I>(std::index_sequence<I...>) {
                run_packed<F>(results, count, static_cast<const T*>(operands[I])...);
            }(std::index_sequence_for<T...>());
        };
    } else {
        return nullptr;
    }
}

template <class T>
StepLoop loop_for(Step step) {
    switch (step) {
#define CULVERT_FUNCTION(name) [](auto... x) -> decltype(steps::name(x...)) { return steps::name(x...); }
#define CULVERT_UNARY_LOOP(name) \
    case Step::name: return loop_of(CULVERT_FUNCTION(name), T{});
#define CULVERT_BINARY_LOOP(name) \
    case Step::name: return loop_of(CULVERT_FUNCTION(name), T{}, T{});
        CULVERT_UNARY_STEPS(CULVERT_UNARY_LOOP)
        CULVERT_BINARY_STEPS(CULVERT_BINARY_LOOP)
        case Step::select: return loop_of(CULVERT_FUNCTION(select), Bool{}, T{}, T{});
        default: return nullptr;
    }
}

}  // namespace

const char* step_name(Step step) {
#define CULVERT_NAME_STEP(name) #name,
    static constexpr std::array names{CULVERT_UNARY_STEPS(CULVERT_NAME_STEP)
                                          CULVERT_BINARY_STEPS(CULVERT_NAME_STEP) "select"};
    return names.at(static_cast<size_t>(step) - static_cast<size_t>(Step::negate));
}

StepLoop step_loop(Step step, Type operand) {
    const StepLoop loop = dispatch_computing(operand, [&]<class T>() { return loop_for<T>(step); });
    if (loop == nullptr) fail(CULVERT_INTERNAL_ERROR, "the step ", step_name(step), " has no form for ", operand);
    return loop;
}

StepLoop conversion_loop(Type from, Type to) {
    return dispatch_computing(from, [&]<class From>() {
        return dispatch_all(to, [&]<class To>() {
            using Held = std::tuple_element_t<static_cast<size_t>(computing_type(type_of<To>())) - 1, Elements>;
            return loop_of([](From x) { return convert<Held>(convert<To>(x)); }, From{});
        });
    });
}

}  // namespace culvert

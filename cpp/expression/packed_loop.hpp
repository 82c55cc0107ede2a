// Makes a HostLoop of a function of elements.
#pragma once

#include "base/vectorised.hpp"
#include "expression/host_loops.hpp"

namespace culvert {

template <bool IsPlain, class F, class... T>
void run_packed(void* results, int64_t count, const T*... operands) {
    auto* __restrict out = static_cast<decltype(F{}(*operands...))*>(results);
    vectorised<IsPlain && !(is_complex_v<T> || ...)>([=] {
        for (int64_t i = 0; i < count; ++i) out[i] = F{}(operands[i]...);
    });
}

/// Null if the function does not take those types. A plain function calls nothing in the C library, and so may gain
/// from wider vectors.
template <bool IsPlain, class F, class... T>
HostLoop packed_loop(F /*function*/, T... /*operands*/) {
    if constexpr (std::is_invocable_v<F, T...>) {
        return [](void* results, const std::array<const void*, 3>& operands, int64_t count) {
            [&]<size_t... I>(std::index_sequence<I...>) {
                run_packed<IsPlain, F>(results, count, static_cast<const T*>(operands[I])...);
            }(std::index_sequence_for<T...>());
        };
    } else {
        return nullptr;
    }
}

}  // namespace culvert

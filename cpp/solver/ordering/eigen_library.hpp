// Eigen, made safe against a failed allocation, and able to stop. Include it only through this.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "threads/stop.hpp"

// To resize a matrix, Eigen frees its memory and then allocates, and if that throws the destructor frees it again.
// Those calls, and no others, match this overload better than Eigen's own.
namespace Eigen::internal {
template <class T, bool Align>
void conditional_aligned_delete_auto(T*& memory, std::ptrdiff_t count);
}

#include <Eigen/SparseCore>

template <class T, bool Align>
void Eigen::internal::conditional_aligned_delete_auto(T*& memory, std::ptrdiff_t count) {
    if (memory != nullptr) conditional_aligned_delete_auto<T, Align>(memory, static_cast<std::size_t>(count));
    memory = nullptr;
}

// AMD calls a function of this name at each pivot, and so can be stopped there. The constraint has this one preferred
// to Eigen's own, which only the type of its result tells apart.
namespace Eigen::internal {
template <class Index>
    requires std::integral<Index>
int64_t cs_wclear(Index mark, Index most, Index* marks, Index count);
}

#include <Eigen/OrderingMethods>

template <class Index>
    requires std::integral<Index>
int64_t Eigen::internal::cs_wclear(Index mark, Index most, Index* marks, Index count) {
    static thread_local uint8_t calls = 0;
    if (++calls == 0) culvert::stop::heed();
    return static_cast<Index (*)(Index, Index, Index*, Index)>(cs_wclear<Index>)(mark, most, marks, count);
}

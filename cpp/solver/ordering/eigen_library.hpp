// Eigen, made safe against a failed allocation. Include it only through this.
#pragma once

#include <cstddef>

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

#include <Eigen/OrderingMethods>

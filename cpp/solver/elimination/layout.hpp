// How Cholesky, LDLᵀ and LU lie in memory, for the host compiler and NVRTC alike.
//
// One method serves all three. Each block of pivots A is made diagonal by two small matrices, M A Nᵀ = D, which hold
// its exchanges and its 2×2 pivots. The columns below the block become P₀ = A₂₁ Nᵀ, and the rows beside it, transposed,
// become P₁ = A₁₂ᵀ Mᵀ. The rest of the front then loses P₀ D⁻¹ P₁ᵀ. Nothing outside a block is ever exchanged.
//
// A front has two halves, each a lower triangle: its own, and that of its transpose. Half 0 ends up with N above P₀,
// and half 1 with M above P₁. A symmetric or Hermitian matrix needs only half 0, since the other mirrors it.
#pragma once

#include "compute/job_parts.hpp"
#include "solver/supernode.hpp"

namespace culvert::solver {

enum class Mirror : uint8_t { none, symmetric, hermitian };

template <class T>
T mirrored(Mirror mirror, T value) {
    return mirror == Mirror::hermitian ? conjugate(value) : value;
}

inline int least(int a, int b) { return a < b ? a : b; }
inline int most(int a, int b) { return a < b ? b : a; }
inline int pieces_of(int count, int unit) { return (count + unit - 1) / unit; }
inline int64_t triangle(int64_t side) { return side * (side + 1) / 2; }

/// Each front has a count of its finished work. Those of neighbouring fronts lie far apart, since teams that wait for
/// them would otherwise all press on one line of the cache.
inline int64_t count_of(int32_t front) { return (front & ~4095) | (front & 63) << 6 | (front >> 6 & 63); }
inline int64_t counts_for(int64_t fronts) { return divide_up(fronts, 4096) * 4096; }

struct Cell {
    int row;
    int column;
};

/// Finds a cell of a lower triangle whose columns are packed one after another.
inline Cell cell_of(int side, int64_t index) {
    const int64_t from_end = triangle(side) - 1 - index;
    auto later = static_cast<int>((sqrtf(8 * static_cast<float>(from_end) + 1) - 1) / 2);
    while (triangle(later) > from_end) --later;
    while (triangle(later + 1) <= from_end) ++later;
    return {side - 1 - static_cast<int>(from_end - triangle(later)), side - 1 - later};
}

/// Each offset is of an imagined row 0, within one half.
struct EliminationFront : Supernode {
    /// A pivot column starts at the first row of its block.
    [[nodiscard]] int64_t in_panels(int column) const {
        const int64_t start = column / pivot_block * pivot_block;
        return panel_at + start * size - start * (start - pivot_block) / 2 + (column - start) * (size - start) - start;
    }

    /// The remainder is a packed triangle.
    [[nodiscard]] int64_t in_scratch(int column) const {
        return scratch_at + triangle(tail()) - triangle(size - column) - column;
    }

    [[nodiscard]] int blocks() const { return pieces_of(pivots, pivot_block); }

    int64_t panel_at;
    int64_t scratch_at;
};

/// The factors on the device.
template <class T>
struct Panels {
    [[nodiscard]] int halves() const { return mirror == Mirror::none ? 2 : 1; }

    /// Where the other half lies. Its values must be mirrored.
    [[nodiscard]] int other(int half) const { return halves() - 1 - half; }

    /// Indexed by the front's rows.
    [[nodiscard]] T* column(const EliminationFront& front, int half, int j) const {
        return data + half * half_size + front.in_panels(j);
    }

    T* data;
    int64_t half_size;
    T* inverse_pivots;  // D⁻¹, for each column.
    Mirror mirror;
};

/// The lowest of some numbers that threads note in any order. It starts as zeros.
struct Lowest {
    template <class Team>
    void note(const Team& /*team*/, int64_t number) {
        Team::raise(&inverted, ~static_cast<uint64_t>(number));
    }

    /// Whether a lower one has been noted by now.
    template <class Team>
    bool is_before(const Team& /*team*/, int64_t number) {
        return Team::peek(&inverted) > ~static_cast<uint64_t>(number);
    }

    [[nodiscard]] bool found() const { return inverted != 0; }
    [[nodiscard]] int64_t number() const { return static_cast<int64_t>(~inverted); }

    uint64_t inverted;
};

/// What a factorization found. A pivot is noted with its place in the order, above its column's 32 bits.
struct PivotReport {
    Lowest zero;
    Lowest not_positive;
    uint64_t negatives;
};

}  // namespace culvert::solver

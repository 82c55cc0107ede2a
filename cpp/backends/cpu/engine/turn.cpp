#include "backends/cpu/engine/turn.hpp"

#include "base/vectorised.hpp"

namespace culvert::cpu {
namespace {

// One whose lines each fill a vector. Interleaving its two halves, once for each bit of a position, transposes it.
template <class T>
struct Square {
    static constexpr int side = 16 / sizeof(T);
    using Line [[gnu::vector_size(16)]] = T;

    template <int First, int... I>
    static Line interleaved(Line a, Line b, std::integer_sequence<int, I...> /*positions*/) {
        return __builtin_shufflevector(a, b, (First + I / 2 + I % 2 * side)...);
    }

    static void turn(const T* from, int64_t from_pitch, T* to, int64_t to_pitch) {
        constexpr std::make_integer_sequence<int, side> positions;
        // NOLINTBEGIN(modernize-avoid-c-arrays): a template's argument would lose its attribute.
        Line lines[side];
        Line next[side];
        // NOLINTEND(modernize-avoid-c-arrays)
        for (int j = 0; j < side; ++j) std::memcpy(&lines[j], from + j * from_pitch, sizeof(Line));
        for (int bit = 1; bit < side; bit *= 2) {
            for (int j = 0; j < side / 2; ++j) {
                next[2 * j] = interleaved<0>(lines[j], lines[j + side / 2], positions);
                next[2 * j + 1] = interleaved<side / 2>(lines[j], lines[j + side / 2], positions);
            }
            for (int j = 0; j < side; ++j) lines[j] = next[j];
        }
        for (int i = 0; i < side; ++i) std::memcpy(to + i * to_pitch, &lines[i], sizeof(Line));
    }
};

template <class T>
void turn_tile(const T* from, int64_t from_pitch, T* to, int64_t to_pitch, int64_t rows, int64_t columns) {
    if constexpr (sizeof(T) < 16) {
        // The last square along each side overlaps the one before.
        if (constexpr int side = Square<T>::side; rows >= side && columns >= side) {
            for (int64_t next_row = 0; next_row < rows; next_row += side) {
                const int64_t i = std::min(next_row, rows - side);
                for (int64_t next_column = 0; next_column < columns; next_column += side) {
                    const int64_t j = std::min(next_column, columns - side);
                    Square<T>::turn(from + j * from_pitch + i, from_pitch, to + i * to_pitch + j, to_pitch);
                }
            }
            return;
        }
    }
    if (columns < rows) {
        for (int64_t j = 0; j < columns; ++j) {
            CULVERT_NO_VECTORS
            for (int64_t i = 0; i < rows; ++i) to[i * to_pitch + j] = from[j * from_pitch + i];
        }
        return;
    }
    for (int64_t i = 0; i < rows; ++i) {
        CULVERT_NO_VECTORS
        for (int64_t j = 0; j < columns; ++j) to[i * to_pitch + j] = from[j * from_pitch + i];
    }
}

}  // namespace

void turn(Type type, const void* from, int64_t from_pitch, void* to, int64_t to_pitch, int64_t rows, int64_t columns) {
    dispatch_bits(type, [&]<class T>() {
        turn_tile(static_cast<const T*>(from), from_pitch, static_cast<T*>(to), to_pitch, rows, columns);
    });
}

}  // namespace culvert::cpu

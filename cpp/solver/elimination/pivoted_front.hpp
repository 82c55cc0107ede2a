// One front on the host, with threshold pivoting.
#pragma once

#include <span>

#include "os/host_vector.hpp"
#include "solver/elimination/host_product.hpp"
#include "solver/scaling_jobs.hpp"
#include "threads/parallel.hpp"

namespace culvert::solver {

/// Its first lines are the candidates, each with a label. Pivots are exchanged to the front, and their updates are put
/// off until there are enough for a matrix product.
template <class T>
class PivotedFront {
public:
    PivotedFront(int size, Mirror mirror, std::vector<Cell> labels)
        : labels(std::move(labels)),
          size_(size),
          mirror_(mirror),
          matrix_(int64_t{size} * size, T{}),
          left_(int64_t{size} * (std::min<int64_t>(std::ssize(this->labels), most_pending) + 1)),
          right_(left_.size()) {}

    T* column(int j) { return &matrix_[int64_t{j} * size_]; }

    /// Takes every pivot that it can, and calls heed() now and then. It stops at a column of zeros, and returns that.
    template <class F>
    std::optional<Cell> eliminate(F heed) {
        const auto candidates = static_cast<int>(labels.size());
        for (int before = -1; before < taken && taken < candidates;) {
            before = taken;
            for (int j = taken; j < candidates; j = most(j + 1, taken)) {
                if (pending_ + 2 > most_pending) apply_pending();
                heed();
                const double largest = load_column(j, pending_, j, j);
                const double own = size_of_parts(left(pending_)[j]);
                if (largest == 0 && own == 0) return labels[j];
                if (own >= threshold * largest) {
                    take_one(j, j);
                } else {
                    mirror_ == Mirror::none ? try_other_row(j, largest) : try_pair(j);
                }
            }
        }
        apply_pending();
        return std::nullopt;
    }

    /// What is left of it, which starts with the candidates that were passed over.
    HostVector<T> remainder() {
        const int64_t side = size_ - taken;
        HostVector<T> rest(side * side);
        for (int j = 0; j < side; ++j) std::copy_n(column(taken + j) + taken, side, rest.begin() + j * side);
        return rest;
    }

    std::vector<Cell> labels;
    int taken = 0;
    std::vector<int> pairs;  // The first place of each 2×2 pivot.

private:
    // No multiplier is larger than its inverse.
    static constexpr double threshold = 0.05;
    static constexpr int most_pending = 48;

    // The pending updates are the product of these, the second transposed.
    T* left(int k) { return &left_[int64_t{k} * size_]; }
    T* right(int k) { return &right_[int64_t{k} * size_]; }

    void subtract_pending(T* line, T* along, T* across, int index) {
        for (int64_t k = 0; k < pending_; ++k) {
            const T weight = across[k * size_ + index];
            const T* terms = along + k * size_;
            for (int i = taken; i < size_; ++i) line[i] -= terms[i] * weight;
        }
    }

    double largest_of(const T* line, int skipped, int also_skipped) const {
        double largest = 0;
        for (int i = taken; i < size_; ++i)
            largest = i == skipped || i == also_skipped ? largest : std::max(largest, size_of_parts(line[i]));
        return largest;
    }

    // Puts a column, brought up to date, in left(k). Gives its largest entry outside two rows.
    double load_column(int j, int k, int skipped, int also_skipped) {
        std::copy(column(j) + taken, column(j) + size_, left(k) + taken);
        subtract_pending(left(k), left(0), right(0), j);
        return largest_of(left(k), skipped, also_skipped);
    }

    // The candidate with the largest entry in the loaded column, but for its own.
    int best_row(int j) {
        int best = j;
        double largest = 0;
        for (int i = taken; i < std::ssize(labels); ++i) {
            if (const double size = size_of_parts(left(pending_)[i]); i != j && size > largest) {
                best = i;
                largest = size;
            }
        }
        return best;
    }

    void try_other_row(int j, double largest) {
        if (const int i = best_row(j); size_of_parts(left(pending_)[i]) >= threshold * largest) take_one(i, j);
    }

    // The test of Duff and Reid.
    void try_pair(int j) {
        const int i = best_row(j);
        if (i == j) return;
        const double beside_second = load_column(i, pending_ + 1, i, j);
        const double beside_first = largest_of(left(pending_), i, j);
        const Wide<T> a = wide(left(pending_)[j]);
        const Wide<T> b = wide(left(pending_)[i]);
        const Wide<T> d = wide(left(pending_ + 1)[i]);
        const Wide<T> determinant = a * d - b * mirrored(mirror_, b);
        const double size = magnitude(determinant);
        const double growth = std::max(magnitude(d) * beside_first + magnitude(b) * beside_second,
                                       magnitude(b) * beside_first + magnitude(a) * beside_second);
        if (!(size > 0 && 2 * size >= std::max(magnitude(a * d), square(b)) && size >= threshold * growth)) return;
        const int second = i == taken ? j : i;
        exchange({j, j}, taken, 2);
        exchange({second, second}, taken + 1, 2);
        T* first_column = left(pending_);
        T* second_column = left(pending_ + 1);
        const std::array<T, 4> inverse{convert<T>(d / determinant), convert<T>(-b / determinant),
                                       convert<T>(-mirrored(mirror_, b) / determinant), convert<T>(a / determinant)};
        pairs.push_back(taken);
        taken += 2;
        for (int r = taken; r < size_; ++r) {
            const T x = first_column[r];
            const T y = second_column[r];
            right(pending_)[r] = mirrored(mirror_, x);
            right(pending_ + 1)[r] = mirrored(mirror_, y);
            first_column[r] = x * inverse[0] + y * inverse[1];
            second_column[r] = x * inverse[2] + y * inverse[3];
        }
        pending_ += 2;
    }

    void take_one(int i, int j) {
        exchange({i, j}, taken, 1);
        T* own_column = left(pending_);
        T* own_row = right(pending_);
        const int place = taken++;
        for (int r = taken; r < size_; ++r)
            own_row[r] = mirror_ == Mirror::none ? column(r)[place] : mirrored(mirror_, own_column[r]);
        if (mirror_ == Mirror::none) subtract_pending(own_row, right(0), left(0), place);
        const T inverse = convert<T>(1) / own_column[place];
        for (int r = taken; r < size_; ++r) own_column[r] = own_column[r] * inverse;
        ++pending_;
    }

    // Brings a row and a column to a place. So many columns are loaded.
    void exchange(Cell from, int place, int loaded) {
        if (from.row != place) {
            for (int j = taken; j < size_; ++j) std::swap(column(j)[from.row], column(j)[place]);
            for (int k = 0; k < pending_ + loaded; ++k) std::swap(left(k)[from.row], left(k)[place]);
            std::swap(labels[from.row].row, labels[place].row);
        }
        if (from.column != place) {
            std::swap_ranges(column(place) + taken, column(place) + size_, column(from.column) + taken);
            for (int k = 0; k < pending_; ++k) std::swap(right(k)[from.column], right(k)[place]);
            std::swap(labels[from.column].column, labels[place].column);
        }
    }

    void apply_pending() {
        constexpr int tile = host_tile<T>;
        const int count = pending_ > 0 ? size_ - taken : 0;
        parallel_ranges(count, tile, [&](int64_t begin, int64_t end) {
            HostVector<T> memory(HostProduct<T>::room(least(tile, count), pending_));
            const int first = taken + static_cast<int>(begin);
            for (int i = taken; i < size_; i += tile) {
                const HostProduct<T> product(memory.data(), least(tile, size_ - i), static_cast<int>(end - begin),
                                             pending_);
                for (int k = 0; k < pending_; ++k) {
                    product.set_a(k, left(k) + i);
                    product.set_b(k, [line = right(k) + first](int j) { return line[j]; });
                }
                product.run([&](int j) { return column(first + j) + i; }, -tile, false);
            }
        });
        pending_ = 0;
    }

    int size_;
    Mirror mirror_;
    HostVector<T> matrix_;
    HostVector<T> left_;
    HostVector<T> right_;
    int pending_ = 0;
};

}  // namespace culvert::solver

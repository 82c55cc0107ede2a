// Makes one block of pivots diagonal, for the host compiler and NVRTC alike. layout.hpp says what comes of it.
//
// If its plain order does not serve, each pivot is nearly the largest entry of both its row and its column, which keeps
// M and N well conditioned. Where a symmetric block has no such entry on its diagonal, one line is first added to
// another, which is a 2×2 pivot in two steps. Every group of the team makes each choice for itself, so a pivot needs
// one barrier.
#pragma once

#include "solver/elimination/plain_order.hpp"
#include "solver/scaling_jobs.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
namespace culvert::solver {

template <class T>
struct PivotMemory {
    struct Searched {
        BlockMatrix<T> m;
        BlockMatrix<T> n;
        T pivots[pivot_block];
        Cell taken[pivot_block];
    };

    BlockMatrix<T> a;
    union {
        PlainBlock<T> plain;
        Searched searched;
    };
};

template <class T, class Team>
class PivotBlock {
public:
    PivotBlock(const Team& team, const Panels<T>& panels, const EliminationFront& front, int first)
        : team_(team),
          panels_(panels),
          front_(front),
          a_(team.template shared<PivotMemory<T>>()->a),
          plain_(team.template shared<PivotMemory<T>>()->plain),
          s_(team.template shared<PivotMemory<T>>()->searched),
          corner_(panels.column(front, 0, first) + first),
          first_(first),
          size_(least(pivot_block, front.pivots - first)),
          rows_(~0U >> (pivot_block - size_)),
          columns_(rows_) {}

    /// `order` has the matrix's column for each of the factors'. The shift is added to the diagonal.
    void run(const int32_t* order, double shift, PivotReport* report) {
        order += front_.first_column + first_;
        load(order, shift);
        team_.sync();
        if (eliminate_in_order(team_, panels_.mirror, size_, a_, plain_)) return store_plain(order, report);
        for (int j = team_.group; j < size_; j += team_.groups)
            for_own_rows([&](int i, int /*k*/) { s_.m[j][i] = s_.n[j][i] = convert<T>(i == j ? 1 : 0); });
        uint32_t odd = 0;
        for (int step = 0; step < size_; ++step) {
            team_.sync();
            const Cell at = choose();
            const int exchanges =
                Team::count_bits(rows_ & (bit(at.row) - 1)) + Team::count_bits(columns_ & (bit(at.column) - 1));
            odd |= exchanges % 2 != 0 ? bit(step) : 0;
            const T pivot = diagonal(a_[at.column][at.row]);
            if (team_.member == 0) {
                s_.pivots[step] = pivot;
                s_.taken[step] = at;
            }
            eliminate(at, inverse_of(pivot));
        }
        team_.sync();
        store(order, odd, report);
    }

private:
    static constexpr int per_lane = pivot_block / Team::lanes;

    // The next in order is the pivot if it has this share of the largest entry in its row and column.
    static constexpr double fair_share = 0.7;

    // Bunch and Parlett's share of the largest entry, for the largest on the diagonal.
    static constexpr double diagonal_share = 0.64;

    struct Taken {
        T pivot;
        int column;
    };

    struct Largest {
        static Largest of(const Largest& x, const Largest& y) {
            const bool is_earlier = x.at.row != y.at.row ? x.at.row < y.at.row : x.at.column < y.at.column;
            return x.size > y.size || (x.size == y.size && is_earlier) ? x : y;
        }

        double size;
        Cell at;
    };

    static uint32_t bit(int index) { return 1U << index; }
    static bool has(uint32_t set, int index) { return (set >> index & 1) != 0; }
    static int first_of(uint32_t set) { return Team::count_bits(~set & (set - 1)); }
    static bool is_zero(T pivot) { return size_of_parts(pivot) == 0; }

    // In place of zero comes a pivot that rounding might have left, so that the checks can say what it means.
    static T inverse_of(T pivot) { return convert<T>(1) / (is_zero(pivot) ? convert<T>(epsilon_v<T> / 64) : pivot); }

    [[nodiscard]] bool is_general() const { return panels_.mirror == Mirror::none; }
    [[nodiscard]] T mirror(T value) const { return mirrored(panels_.mirror, value); }
    [[nodiscard]] T* stored(int half, int j) const {
        return corner_ + half * panels_.half_size + j * (front_.size - first_);
    }

    [[nodiscard]] T diagonal(T value) const {
        return panels_.mirror == Mirror::hermitian ? convert<T>(real_part(value)) : value;
    }

    // Calls visit(i, k) for the rows of this lane, which it numbers by k.
    template <class F>
    void for_own_rows(F visit) const {
        if constexpr (Team::lanes == 1) {
            for (int i = 0; i < size_; ++i) visit(i, i);
        } else if (team_.lane < size_) {
            visit(team_.lane, 0);
        }
    }

    // A column that only fills a place gets a pivot of 1.
    void load(const int32_t* order, double shift) const {
        // On a GPU every load is on its way before any is used.
        constexpr int batch = Team::lanes > 1 ? pivot_block / 4 : 1;
        for (int start = team_.group; start < size_; start += batch * team_.groups) {
            for_own_rows([&](int i, int /*k*/) {
                const bool is_filler = order[i] < 0;
                T lower[batch];  // NOLINT(*-member-init)
                T upper[batch];  // NOLINT(*-member-init)
                CULVERT_UNROLL
                for (int n = 0; n < batch; ++n) {
                    const int j = least(start + n * team_.groups, i);
                    lower[n] = stored(0, j)[i];
                    upper[n] = stored(panels_.other(0), j)[i];
                }
                CULVERT_UNROLL
                for (int n = 0; n < batch; ++n) {
                    const int j = start + n * team_.groups;
                    if (j > i) continue;
                    a_[i][j] = mirror(upper[n]);
                    a_[j][i] = i > j ? lower[n] : is_filler ? convert<T>(1) : diagonal(lower[n]) + convert<T>(shift);
                }
            });
        }
    }

    Cell choose() {
        const uint32_t both = rows_ & columns_;
        const Cell next{first_of(both != 0 ? both : rows_), first_of(both != 0 ? both : columns_)};
        const double bound = size_of_parts(diagonal(a_[next.column][next.row])) * (1 / fair_share);
        bool is_exceeded = bound == 0;
        for_own_rows([&](int i, int /*k*/) {
            if (has(rows_, i) && size_of_parts(a_[next.column][i]) > bound) is_exceeded = true;
            if (is_general() && has(columns_, i) && size_of_parts(a_[i][next.row]) > bound) is_exceeded = true;
        });
        return Team::lanes_where(is_exceeded) != 0 ? search(next) : next;
    }

    Cell search(Cell otherwise) {
        Largest any{0, otherwise};
        Largest on_diagonal = any;
        for (uint32_t left = columns_; left != 0; left &= left - 1) {
            const int j = first_of(left);
            for_own_rows([&](int i, int /*k*/) {
                if (!has(rows_, i) || (i < j && !is_general())) return;
                const Largest entry{size_of_parts(i == j ? diagonal(a_[j][i]) : a_[j][i]), {i, j}};
                if (entry.size > any.size) any = entry;
                if (i == j && entry.size > on_diagonal.size) on_diagonal = entry;
            });
        }
        any = Team::lane_combined(any, [](const Largest& x, const Largest& y) { return Largest::of(x, y); });
        on_diagonal =
            Team::lane_combined(on_diagonal, [](const Largest& x, const Largest& y) { return Largest::of(x, y); });
        if (!is_general() && on_diagonal.size < diagonal_share * any.size) return joined(any.at.column, any.at.row);
        team_.sync();
        return is_general() ? any.at : on_diagonal.at;
    }

    // Of the line that gains, only the column is read again.
    Cell joined(int line, int added) {
        const Join<T> join(panels_.mirror, a_[line][line], a_[added][added], a_[line][added]);
        team_.sync();
        for_own_rows([&](int i, int /*k*/) {
            if (team_.group != 0) return;
            a_[line][i] = i == line ? join.pivot : a_[line][i] + mirror(join.factor) * a_[added][i];
            s_.m[i][line] += join.factor * s_.m[i][added];
        });
        mixed_ |= bit(added);
        team_.sync();
        return {line, line};
    }

    void eliminate(Cell at, T inverse) {
        rows_ &= ~bit(at.row);
        columns_ &= ~bit(at.column);
        T down[per_lane];    // NOLINT(*-member-init)
        T across[per_lane];  // NOLINT(*-member-init)
        for_own_rows([&](int i, int k) {
            down[k] = has(rows_, i) ? a_[at.column][i] * inverse : T{};
            across[k] = is_general() && has(columns_, i) ? a_[i][at.row] * inverse : T{};
        });
        // One thread is quicker for not testing each row.
        const auto subtract = [&](T* column, const T* multipliers, uint32_t active, T term) {
            for_own_rows([&](int i, int k) {
                if (Team::lanes == 1 || has(active, i)) column[i] -= multipliers[k] * term;
            });
        };
        for (int j = team_.group; j < size_; j += team_.groups) {
            if (has(columns_, j)) {
                subtract(a_[j], down, rows_, is_general() ? a_[j][at.row] : mirror(a_[at.column][j]));
            } else if (is_general()) {
                subtract(s_.n[j], across, columns_, s_.n[j][at.column]);
            }
            if (has(~rows_ | mixed_, j)) subtract(s_.m[j], down, rows_, s_.m[j][at.row]);
        }
    }

    // A row of M changes its sign with each odd exchange, so the determinant is the product of the pivots.
    void store(const int32_t* order, uint32_t odd, PivotReport* report) const {
        for (int j = team_.group; j < size_; j += team_.groups) {
            T* n = stored(0, j);
            T* m = stored(panels_.other(0), j);
            for_own_rows([&](int step, int /*k*/) {
                const T element = s_.m[j][s_.taken[step].row];
                m[step] = has(odd, step) ? -element : mirror(element);
                if (is_general()) n[step] = s_.n[j][s_.taken[step].column];
            });
        }
        store_pivots(order, odd, report, [&](int step) { return Taken{s_.pivots[step], s_.taken[step].column}; });
    }

    void store_plain(const int32_t* order, PivotReport* report) const {
        for (int j = team_.group; j < size_; j += team_.groups) {
            T* n = stored(0, j);
            T* m = stored(panels_.other(0), j);
            for_own_rows([&](int i, int /*k*/) {
                m[i] = mirror(plain_.of_m(i, j));
                if (is_general()) n[i] = plain_.of_n(i, j);
            });
        }
        store_pivots(order, 0, report, [&](int step) { return Taken{diagonal(plain_.w[step][step]), step}; });
    }

    template <class F>
    void store_pivots(const int32_t* order, uint32_t odd, PivotReport* report, F taken_at) const {
        if (team_.group != 0) return;
        int negatives = 0;
        for_own_rows([&](int step, int /*k*/) {
            const auto [pivot, column] = taken_at(step);
            const int64_t place = front_.first_column + first_ + step;
            panels_.inverse_pivots[place] = has(odd, step) ? -inverse_of(pivot) : inverse_of(pivot);
            const bool is_positive = panels_.mirror != Mirror::hermitian || real_part(pivot) > 0;
            if (is_positive && !is_zero(pivot)) return;
            const int64_t name = place << 32 | most(order[column], 0);
            if (is_zero(pivot)) report->zero.note(team_, name);
            if (!is_positive) report->not_positive.note(team_, name);
            negatives += is_positive ? 0 : 1;
        });
        negatives = Team::lane_sum(negatives);
        if (team_.lane == 0 && negatives > 0) Team::add(&report->negatives, negatives);
    }

    const Team& team_;
    const Panels<T>& panels_;
    const EliminationFront& front_;
    BlockMatrix<T>& a_;
    PlainBlock<T>& plain_;
    typename PivotMemory<T>::Searched& s_;
    T* corner_;
    int first_;
    int size_;

    // Sets of lines.
    uint32_t rows_;  // Those that have no pivot yet.
    uint32_t columns_;
    uint32_t mixed_ = 0;  // Those that have been added to another.
};

}  // namespace culvert::solver
// NOLINTEND(modernize-avoid-c-arrays)

// The tasks of the sweeps on a GPU. A lane has a row, and the warps share the columns. A warp loads its part of the
// factors before it waits for the unknowns that go with it.
#pragma once

#include "compute/unroll.hpp"
#include "solver/elimination/sweeps.hpp"

namespace culvert::solver {

/// The columns that a warp takes at a time on the way down. A team that has one block of pivots must take all at once.
template <int Sides>
inline constexpr int warp_columns = Sides == 1 ? 8 : 4;

#ifdef __CUDACC_RTC__
// A block's own matrix is needed last, when its task is holding up the next.
template <class T, class Team>
void fetch_block_early(const Team& team, const T* corner, int stride, int size) {
    for (int j = team.group; j < size; j += team.groups) {
        if (team.lane < size) asm volatile("prefetch.global.L2 [%0];" ::"l"(corner + j * stride + team.lane));
    }
}

// sums += the product of 16 columns, or fewer, and some unknowns. ready() is called before those are read.
template <class T, int Sides, class F, class G>
void add_columns(const T* row, int stride, int count, const T* unknowns, T* sums, F as_used, G ready) {
    T elements[16];
    CULVERT_UNROLL
    for (int c = 0; c < 16; ++c) elements[c] = row != nullptr && c < count ? row[c * stride] : T{};
    ready();
    CULVERT_UNROLL
    for (int c = 0; c < 16; ++c) {
        CULVERT_UNROLL
        for (int s = 0; s < Sides; ++s) sums[s] += as_used(elements[c]) * (c < count ? unknowns[c * Sides + s] : T{});
    }
}

template <class T, int Sides, class Team>
void sweep_up(const Team& team, const Sweep<T, Sides>& sweep) {
    const EliminationFront& front = sweep.front;
    T* parts = team.template shared<T>();
    T* own_part = parts + team.member * Sides;
    uint32_t seen = 0;
    const auto await = [&](int blocks) {
        const uint32_t needed = sweep.task.awaited + (sweep.is_whole() ? 0 : blocks);
        if (seen < needed) seen = Team::await(sweep.finished + sweep.task.front, needed);
    };
    for (int first = sweep.task.first, end = 0; first < sweep.task.end; first = end) {
        const bool has_pivots = first < front.pivots;
        end = least(first + pivot_block, has_pivots ? front.pivots : sweep.task.end);
        const int row = first + team.lane;
        T sums[Sides]{};
        if (has_pivots) fetch_block_early(team, sweep.other(first) + first, front.size - first, end - first);
        const T inverse_pivot = has_pivots && row < end ? sweep.inverse_pivot(row) : T{};
        if (team.group == team.groups - 1) {
            const int32_t* stretch = sweep.source_starts + front.columns_at + row;
            const Cell sources = row < end ? Cell{stretch[0], stretch[1]} : Cell{};
            if (row < end) sweep.start(row, sums);
            await(0);
            sweep.gather(sources.row, sources.column, sums);
        }
        const int known = least(first, front.pivots);
        for (int j = 16 * team.group; j < known; j += 16 * team.groups) {
            add_columns<T, Sides>(
                row < end ? sweep.own(j) + row : nullptr, front.size - j / pivot_block * pivot_block, known - j,
                sweep.solved(j), sums, [](T element) { return -element; }, [&] { await(j / pivot_block + 1); });
        }
        for (int s = 0; s < Sides; ++s) own_part[s] = sums[s];
        team.sync();
        if (team.group == 0) {
            for (int group = 1; group < team.groups; ++group) {
                for (int s = 0; s < Sides; ++s) sums[s] += own_part[group * Team::lanes * Sides + s];
            }
            if (has_pivots) {
                for (int s = 0; s < Sides; ++s) own_part[s] = sums[s];
                team.sync_lanes();
                for (int s = 0; s < Sides; ++s) sums[s] = T{};
                CULVERT_UNROLL
                for (int j = 0; j < pivot_block; j += 16) {
                    add_columns<T, Sides>(
                        row < end ? sweep.other(first + j) + row : nullptr, front.size - first, end - first - j,
                        parts + j * Sides, sums, [&](T element) { return sweep.mirror(element); }, [] {});
                }
            }
            T* target = has_pivots ? sweep.solved(row) : sweep.pending(row);
            for (int s = 0; s < Sides && row < end; ++s) target[s] = has_pivots ? sums[s] * inverse_pivot : sums[s];
        }
        team.sync();
    }
}

template <class T, int Sides, class Team>
class SweepDown {
public:
    SweepDown(const Team& team, const Sweep<T, Sides>& sweep) : team_(team), sweep_(sweep), front_(sweep.front) {}

    void run() {
        if (front_.pivots == 0) await_parent();
        for (int block = pieces_of(least(sweep_.task.end, front_.pivots), pivot_block) - 1;
             block >= sweep_.task.first / pivot_block; --block) {
            first_ = block * pivot_block;
            end_ = least(first_ + pivot_block, front_.pivots);
            fetch_block_early(team_, sweep_.own(first_) + first_, front_.size - first_, end_ - first_);
            for (int j = first_ + width * team_.group; j < end_; j += width * team_.groups) subtract_known(j, block);
            team_.sync();
            for (int j = first_ + width * team_.group; j < end_; j += width * team_.groups) finish(j);
            team_.sync();
        }
    }

private:
    static constexpr int width = warp_columns<Sides>;

    struct Sums {
        T at[width * Sides]{};
    };

    struct Row {
        T elements[width];
    };

    void await_parent() {
        if (front_.parent >= 0 && !has_waited_) Team::await(sweep_.finished + front_.parent, sweep_.task.awaited);
        has_waited_ = true;
    }

    [[nodiscard]] Row load(const T* column, int j, int row, int end) const {
        Row loaded;
        CULVERT_UNROLL
        for (int c = 0; c < width; ++c)
            loaded.elements[c] = row < end && j + c < end_ ? column[c * (front_.size - first_) + row] : T{};
        return loaded;
    }

    // `unknowns` is null for a row that does not exist.
    static void add(Sums& sums, const Row& row, Mirror mirror, const T* unknowns) {
        CULVERT_UNROLL
        for (int s = 0; s < Sides; ++s) {
            const T unknown = unknowns != nullptr ? unknowns[s] : T{};
            CULVERT_UNROLL
            for (int c = 0; c < width; ++c) sums.at[c * Sides + s] += mirrored(mirror, row.elements[c]) * unknown;
        }
    }

    // Each round halves what a lane holds, until lane n has the total of the sum that own_index() names.
    [[nodiscard]] T total(Sums& sums) const {
        CULVERT_UNROLL
        for (int round = 0; round < 5; ++round) {
            const int distance = 16 >> round;
            const int count = width * Sides >> (round + 1);
            const bool is_upper = (team_.lane & distance) != 0;
            if (count == 0) sums.at[0] += Team::of_lane(sums.at[0], team_.lane ^ distance);
            CULVERT_UNROLL
            for (int n = 0; n < count; ++n) {
                const T given = is_upper ? sums.at[n] : sums.at[n + count];
                sums.at[n] = (is_upper ? sums.at[n + count] : sums.at[n]) + Team::of_lane(given, team_.lane ^ distance);
            }
        }
        return sums.at[0];
    }

    static constexpr int lanes_per_sum = Team::lanes / (width * Sides);

    [[nodiscard]] int own_index() const { return team_.lane / lanes_per_sum; }
    [[nodiscard]] bool writes(int j) const { return team_.lane % lanes_per_sum == 0 && j + own_index() / Sides < end_; }

    void subtract_known(int j, int block) {
        constexpr int batch = sizeof(T) == 16 || Sides > 4 ? 1 : 2;
        const T* column = sweep_.other(j);
        const Mirror mirror = sweep_.panels.mirror;
        const T inverse_pivot = writes(j) ? sweep_.inverse_pivot(j + own_index() / Sides) : T{};
        const T forward = writes(j) ? sweep_.solved(j)[own_index()] : T{};
        Sums sums;
        for (int start = front_.pivots; start < front_.size; start += batch * Team::lanes) {
            Row rows[batch];
            const T* unknowns[batch];
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) {
                const int row = start + n * Team::lanes + team_.lane;
                rows[n] = load(column, j, row, front_.size);
                unknowns[n] = row < front_.size ? sweep_.solved_above(row) : nullptr;
            }
            await_parent();
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) add(sums, rows[n], mirror, unknowns[n]);
        }
        uint32_t seen = 0;
        for (int later = front_.blocks() - 1; later > block; --later) {
            const int row = later * pivot_block + team_.lane;
            const Row loaded = load(column, j, row, front_.pivots);
            const uint32_t needed = sweep_.is_whole() ? 0 : front_.blocks() - later;
            if (seen < needed) seen = Team::await(sweep_.finished + sweep_.task.front, needed);
            add(sums, loaded, mirror, row < front_.pivots ? sweep_.solved(row) : nullptr);
        }
        const T sum = total(sums);
        if (writes(j)) team_.template shared<T>()[(j - first_) * Sides + own_index()] = forward - inverse_pivot * sum;
    }

    void finish(int j) const {
        const int row = first_ + team_.lane;
        Sums sums;
        add(sums, load(sweep_.own(j), j, row, end_), Mirror::none,
            row < end_ ? team_.template shared<T>() + team_.lane * Sides : nullptr);
        const T sum = total(sums);
        if (writes(j)) sweep_.finish(j + own_index() / Sides, own_index() % Sides, sum);
    }

    const Team& team_;
    const Sweep<T, Sides>& sweep_;
    const EliminationFront& front_;
    int first_ = 0;  // The rows of the block in hand.
    int end_ = 0;
    bool has_waited_ = false;
};

template <class T, int Sides, class Team>
void sweep_down(const Team& team, const Sweep<T, Sides>& sweep) {
    SweepDown<T, Sides, Team>(team, sweep).run();
}
#endif

}  // namespace culvert::solver

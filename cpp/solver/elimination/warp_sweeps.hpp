// The tasks of the sweeps on a GPU. A lane has a row, and the warps share the columns. A warp loads its part of the
// factors before it waits for the unknowns that go with it.
#pragma once

#include "compute/unroll.hpp"
#include "solver/elimination/sweeps.hpp"

namespace culvert::solver {

/// The columns that a warp takes at a time on the way down. A team that has one block of pivots must take all at once.
template <int Sides>
inline constexpr int warp_columns = Sides == 1 ? 8 : 4;

/// The elements of a team's shared memory. One of several warps keeps a block there too.
constexpr int sweep_memory(int threads, int sides) {
    return threads * sides + (threads > 32 ? pivot_block * pivot_block : 0);
}

#ifdef __CUDACC_RTC__
/// A block's own matrix is needed last, when its task is holding up the next, so it is fetched first. It can be read
/// after the team's next barrier.
template <class T>
struct NearBlock {
    template <class Team>
    NearBlock(const Team& team, int sides, const T* stored, int stored_stride, int size)
        : corner(stored), stride(stored_stride) {
        const int row = least(team.lane, size - 1);
        if (team.groups == 1) {
            for (int j = 0; j < size; ++j) asm volatile("prefetch.global.L2 [%0];" ::"l"(stored + j * stride + row));
            return;
        }
        T* kept = team.template shared<T>() + team.members * sides;
        T elements[8];
        CULVERT_UNROLL
        for (int n = 0; n < 8; ++n) elements[n] = stored[least(team.group + n * team.groups, size - 1) * stride + row];
        CULVERT_UNROLL
        for (int n = 0; n < 8; ++n) {
            if (const int j = team.group + n * team.groups; j < size) kept[j * pivot_block + team.lane] = elements[n];
        }
        corner = kept;
        stride = pivot_block;
    }

    NearBlock() = default;

    const T* corner = nullptr;
    int stride = 0;
};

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
        if (seen < needed) seen = Team::await(sweep.count(sweep.task.front), needed);
    };
    for (int first = sweep.task.first, end = 0; first < sweep.task.end; first = end) {
        const bool has_pivots = first < front.pivots;
        end = least(first + pivot_block, has_pivots ? front.pivots : sweep.task.end);
        const int row = first + team.lane;
        T sums[Sides]{};
        const auto block = has_pivots
                               ? NearBlock<T>(team, Sides, sweep.other(first) + first, front.size - first, end - first)
                               : NearBlock<T>();
        const T inverse_pivot = has_pivots && row < end ? sweep.inverse_pivot(row) : T{};
        if (team.group == team.groups - 1) {
            const int32_t* stretch = sweep.source_starts + front.columns_at + row;
            const int32_t from = row < end ? stretch[0] : 0;
            const int32_t to = row < end ? stretch[1] : 0;
            if (row < end) sweep.start(row, sums);
            await(0);
            sweep.gather(from, to, sums);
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
                        row < end ? block.corner + j * block.stride + team.lane : nullptr, block.stride,
                        end - first - j, parts + j * Sides, sums, [&](T element) { return sweep.mirror(element); },
                        [] {});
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
            const NearBlock<T> near(team_, Sides, sweep_.own(first_) + first_, front_.size - first_, end_ - first_);
            for (int j = first_ + width * team_.group; j < end_; j += width * team_.groups) subtract_known(j, block);
            team_.sync();
            for (int j = first_ + width * team_.group; j < end_; j += width * team_.groups) finish(j, near);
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
        if (front_.parent >= 0 && !has_waited_) Team::await(sweep_.count(front_.parent), sweep_.task.awaited);
        has_waited_ = true;
    }

    [[nodiscard]] Row load(const T* column, int stride, int j, int row, int end) const {
        Row loaded;
        CULVERT_UNROLL
        for (int c = 0; c < width; ++c) loaded.elements[c] = row < end && j + c < end_ ? column[c * stride + row] : T{};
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

    // Each round halves what a lane holds, until it has the total of the sum that own_index() names.
    template <int Distance = 16, int Count = width * Sides / 2>
    [[nodiscard]] T total(Sums& sums) const {
        const bool is_upper = (team_.lane & Distance) != 0;
        if constexpr (Count == 0) sums.at[0] += Team::of_lane(sums.at[0], team_.lane ^ Distance);
        CULVERT_UNROLL
        for (int n = 0; n < Count; ++n) {
            const T lower = sums.at[n];
            const T upper = sums.at[n + Count];
            sums.at[n] = (is_upper ? upper : lower) + Team::of_lane(is_upper ? lower : upper, team_.lane ^ Distance);
        }
        if constexpr (Distance > 1) return total<Distance / 2, Count / 2>(sums);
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
                rows[n] = load(column, front_.size - first_, j, row, front_.size);
                unknowns[n] = row < front_.size ? sweep_.solved_above(row) : nullptr;
            }
            await_parent();
            CULVERT_UNROLL
            for (int n = 0; n < batch; ++n) add(sums, rows[n], mirror, unknowns[n]);
        }
        uint32_t seen = 0;
        for (int later = front_.blocks() - 1; later > block; --later) {
            const int row = later * pivot_block + team_.lane;
            const Row loaded = load(column, front_.size - first_, j, row, front_.pivots);
            const uint32_t needed = sweep_.is_whole() ? 0 : front_.blocks() - later;
            if (seen < needed) seen = Team::await(sweep_.count(sweep_.task.front), needed);
            add(sums, loaded, mirror, row < front_.pivots ? sweep_.solved(row) : nullptr);
        }
        const T sum = total(sums);
        if (writes(j)) team_.template shared<T>()[(j - first_) * Sides + own_index()] = forward - inverse_pivot * sum;
    }

    void finish(int j, const NearBlock<T>& near) const {
        const int row = first_ + team_.lane;
        Sums sums;
        add(sums, load(near.corner + (j - first_) * near.stride, near.stride, j, team_.lane, end_ - first_),
            Mirror::none, row < end_ ? team_.template shared<T>() + team_.lane * Sides : nullptr);
        const T sum = total(sums);
        if (writes(j)) sweep_.solved(j)[own_index()] = sum;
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

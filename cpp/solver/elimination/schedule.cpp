#include "solver/elimination/schedule.hpp"

#include <numeric>

#include "solver/elimination/factor_jobs.hpp"
#include "solver/elimination/host_product.hpp"
#include "threads/budget.hpp"

namespace culvert::solver {
namespace {

constexpr double seconds_per_launch = 0.03;

struct Timed {
    FactorTask task;
    int32_t pieces;
    double seconds;  // Of each piece.
    double lead;     // From its start to the end of the factorization, with teams to spare.
};

// Of all its pieces, on one team.
double seconds_of(const Step& step, const Supernode& front, int halves, const Pace& pace) {
    const double rows = front.size - step.end;
    const double depth = step.end - step.first;
    const double columns = step.kind == Step::Kind::update ? step.reach(front) - step.end : 0;
    const double work = step.kind == Step::Kind::assemble ? 16 * rows * rows
                        : step.kind == Step::Kind::pivot  ? 16 * depth * depth * depth
                        : step.kind == Step::Kind::panel  ? rows * depth * depth
                                                          : (rows - columns / 2) * columns * depth;
    return step.pieces(front, pace.tile, halves) * pace.seconds_per_step +
           halves * work * pace.teams / pace.multiplications_per_second;
}

// Each front's tasks, with the fronts in order.
std::vector<Timed> list_tasks(const std::vector<EliminationFront>& fronts, int halves, const Pace& pace) {
    std::vector<double> seconds(fronts.size());
    parallel_ranges(std::ssize(fronts), 8192, [&](int64_t begin, int64_t end) {
        for (int64_t f = begin; f < end; ++f) {
            Step step;
            do seconds[f] += seconds_of(step, fronts[f], halves, pace);
            while (step.advance(fronts[f]));
        }
    });
    // Sharing a front costs waits, and on the CPU it moves the front from cache to cache.
    const double share = pace.is_host ? std::reduce(seconds.begin(), seconds.end()) / pace.teams / 256 : 0;
    const double most_whole = std::min(std::max(share, pace.is_host ? 1e-4 : 12 * pace.seconds_per_step), 0.01);

    std::vector<Timed> listed;
    listed.reserve(fronts.size());
    std::vector<size_t> starts(fronts.size() + 1);
    for (int32_t f = 0; f < std::ssize(fronts); ++f) {
        const EliminationFront& front = fronts[f];
        if (seconds[f] <= most_whole) {
            listed.push_back({{.front = f, .is_whole = true}, 1, seconds[f]});
        } else {
            Step step;
            do {
                const int pieces = step.pieces(front, pace.tile, halves);
                listed.push_back({{.front = f, .step = step}, pieces, seconds_of(step, front, halves, pace) / pieces});
            } while (step.advance(front));
        }
        listed.back().task.is_last = true;
        starts[f + 1] = listed.size();
        double lead = front.parent >= 0 ? listed[starts[front.parent]].lead : 0;
        for (size_t t = starts[f + 1]; t-- > starts[f];)
            listed[t].lead = lead += listed[t].seconds * pieces_of(listed[t].pieces, pace.teams);
    }
    for (size_t f = 0; f < fronts.size(); ++f) {
        uint32_t count = 0;
        for (int n = 0; n < fronts[f].children; ++n) count += listed[starts[fronts[f].first_child + n + 1] - 1].pieces;
        for (size_t t = starts[f]; t < starts[f + 1]; ++t)
            listed[t].task.awaited = std::exchange(count, count + listed[t].pieces);
    }
    return listed;
}

}  // namespace

Pace::Pace(const Device& device, Type type) : is_host(device.is_host()) {
    const double share = (is_complex(type) ? 0.25 : 1) * (real_type(type) == Type::float32 && is_host ? 2 : 1);
    const auto processors = static_cast<int>(is_host ? thread_budget() : device.integer(CULVERT_DEVICE_PROCESSORS));
    dispatch(type, [&]<class T>() {
        tile = is_host ? host_tile<T> : warp_tile;
        teams = is_host ? processors : processors * FactorFronts<T>::resident;
    });
    multiplications_per_second = share * processors * (is_host ? 1e10 : 5e10);
    seconds_per_step = is_host ? 5e-7 : 4e-6;
}

// The task with the longest way to go comes first, which also puts it before all that need it.
FactorSchedule::FactorSchedule(const std::vector<EliminationFront>& fronts, const std::vector<Index>& stages,
                               int halves, const Pace& pace) {
    std::vector<Timed> listed = list_tasks(fronts, halves, pace);
    double total = 0;
    int64_t tickets = 0;
    for (const Timed& timed : listed) {
        total += timed.seconds * timed.pieces;
        tickets += timed.pieces;
    }
    task_of_ticket.reserve(narrow(tickets, "the number of pieces of the factorization"));
    tasks.reserve(listed.size());
    std::vector<std::span<Timed>> staged;
    for (size_t stage = stages.size() - 1; stage > 0; --stage) {
        const auto start = [&](Index f) {
            return std::ranges::lower_bound(listed, f, {}, [](const Timed& timed) { return timed.task.front; });
        };
        staged.emplace_back(start(stages[stage - 1]), start(stages[stage]));
    }
    parallel_for(std::ssize(staged), [&](int64_t s) { std::ranges::sort(staged[s], std::greater{}, &Timed::lead); });

    double done = 0;
    for (const std::span<Timed> stage : staged) {
        double lead = INFINITY;  // At the start of the launch.
        double work = 0;
        for (Timed& timed : stage) {
            timed.task.first_ticket = static_cast<uint32_t>(task_of_ticket.size());
            for (int piece = 0; piece < timed.pieces; ++piece) {
                const auto ticket = static_cast<uint32_t>(task_of_ticket.size());
                if (std::max(lead - timed.lead, work / pace.teams) > seconds_per_launch) {
                    launches.push_back({ticket, ticket, done / total});
                    lead = timed.lead;
                    work = 0;
                }
                task_of_ticket.push_back(static_cast<Index>(tasks.size()));
                work += timed.seconds;
                done += timed.seconds;
                // A thread of the CPU is worth waking only for so much.
                const double wanted = pace.is_host ? work / 2e-4 + 1 : ticket + 1 - launches.back().first;
                launches.back().end = ticket + 1;
                launches.back().teams = static_cast<int>(std::min<double>(wanted, pace.teams));
            }
            tasks.push_back(timed.task);
        }
    }
}

SweepSchedule::SweepSchedule(const std::vector<EliminationFront>& fronts, const Pace& pace) {
    const auto is_whole = [&](const Supernode& front) {
        const int64_t area = int64_t{front.size} * most(front.pivots, 8);
        return area <= (pace.is_host ? 65536 : 2048) && (pace.is_host || front.size <= 128);
    };
    const auto tail_rows = [&](const Supernode& front) {
        return pace.is_host ? most(32768 / most(front.pivots, 1), 256) : pivot_block;
    };
    std::vector<bool> is_high(fronts.size());
    std::vector<uint32_t> awaited(fronts.size());
    for (auto f = std::ssize(fronts) - 1; f >= 0; --f) {
        const EliminationFront& front = fronts[f];
        if (!is_whole(front)) is_high[f] = true;
        if (front.parent < 0) continue;
        if (is_high[f]) is_high[front.parent] = true;
        awaited[front.parent] += is_whole(front) ? 1 : pieces_of(front.tail(), tail_rows(front));
    }
    const auto tasks_down = [&](const EliminationFront& front) {
        return is_whole(front) ? 1 : most(front.blocks(), 1);
    };
    const auto add_up = [&](int32_t f) {
        const EliminationFront& front = fronts[f];
        if (is_whole(front)) return tasks.push_back({f, 0, front.size, awaited[f]});
        for (int row = 0; row < front.size; row = tasks.back().end) {
            const int end = row < front.pivots ? least(row + pivot_block, front.pivots) : row + tail_rows(front);
            tasks.push_back({f, row, least(end, front.size), awaited[f]});
        }
    };
    const auto add_down = [&](int32_t f) {
        const EliminationFront& front = fronts[f];
        const uint32_t above = front.parent >= 0 ? tasks_down(fronts[front.parent]) : 0;
        if (tasks_down(front) == 1) return tasks.push_back({f, 0, front.size, above});
        for (int row = (front.blocks() - 1) * pivot_block; row >= 0; row -= pivot_block)
            tasks.push_back({f, row, least(row + pivot_block, front.pivots), above});
    };
    tasks.reserve(3 * fronts.size());
    const auto count = static_cast<int32_t>(fronts.size());
    for (size_t part = 0; part < 4; ++part) {
        for (int32_t n = 0; n < count; ++n) {
            const int32_t f = part < 2 ? count - 1 - n : n;
            if (is_high[f] == (part == 1 || part == 2)) part < 2 ? add_up(f) : add_down(f);
        }
        starts.at(part + 1) = std::ssize(tasks);
    }
}

}  // namespace culvert::solver

// Running a scan, which scan_jobs.hpp describes.
#pragma once

#include "compute/elementwise.hpp"
#include "compute/job.hpp"
#include "primitives/scan_jobs.hpp"
#include "runtime/host_queue.hpp"

namespace culvert::primitives {

/// The CPU's form. Threads total pieces of a fixed size, and then go through them again.
template <class Source>
class HostScan {
public:
    HostScan(const Source& source, int64_t elements, int64_t extent)
        : source_(source), elements_(elements), extent_(extent) {}

    void operator()() const {
        std::vector<Sum> sums(divide_up(elements_, piece));
        parallel_ranges((std::ssize(sums) - 1) * piece, piece, [&](int64_t begin, int64_t end) {
            sums[begin / piece] = walk<false>(std::max(begin, (end - 1) / extent_ * extent_), end, {});
        });
        Sum earlier{};
        Sum recent{};
        for (int64_t i = 0; i < std::ssize(sums); ++i) {
            if (i % block == 0) earlier = earlier + std::exchange(recent, {});
            recent = recent + std::exchange(sums[i], earlier + recent);
        }
        parallel_ranges(elements_, piece,
                        [&](int64_t begin, int64_t end) { walk<true>(begin, end, sums[begin / piece]); });
    }

private:
    using Total = typename Source::Total;
    using Sum = Stretch<Total>;

    static constexpr int64_t piece = 32768;

    // Terms are added in blocks, so that no sum in order is long.
    static constexpr int64_t block = 128;

    template <bool Stores>
    Sum walk(int64_t begin, int64_t end, Sum before) const {
        const Source own = source_;
        for (int64_t line = begin / extent_; begin < end;) {
            if (begin == (line + 1) * extent_) ++line;
            if (begin == line * extent_) before = {Total{}, 1};
            Total recent{};
            for (const int64_t stop = std::min({end, begin + block, (line + 1) * extent_}); begin < stop; ++begin) {
                recent = recent + own.load({begin, line});
                if constexpr (Stores) own.store({begin, line}, before.total + recent);
            }
            before.total = before.total + recent;
        }
        return before;
    }

    Source source_;
    int64_t elements_;
    int64_t extent_;
};

template <class Source>
void scan(Operation& op, int64_t lines, int64_t extent, const Source& source) {
    const int64_t elements = lines * extent;
    if (elements == 0) return;
    if (op.device().is_host()) return static_cast<HostQueue&>(op.queue()).run(HostScan(source, elements, extent));

    using Job = ScanTiles<Source>;
    using Node = Notice<typename Job::Sum>;
    const int64_t tiles = divide_up(elements, Job::tile);
    const int64_t levels = divide_up(std::bit_width<uint64_t>(tiles - 1), 5);
    const Block tree = op.allocate(Type::uint8, {levels, tiles, sizeof(Node)});
    clear(op, tree);
    run_teams(
        op, tiles,
        Job{source, elements, extent, Divisor::of(std::min<int64_t>(extent, Job::tile)), tree.data<Node>(), tiles});
}

}  // namespace culvert::primitives

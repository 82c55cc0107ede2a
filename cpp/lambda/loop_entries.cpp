#include <numeric>
#include <ranges>

#include "lambda/passes.hpp"

namespace culvert::lambda {
namespace {

// Takes loops apart from the outside in. A loop is a set of blocks that all reach each other, and without its entries
// it falls into the loops that it holds.
class Loops {
public:
    explicit Loops(const Program& program)
        : blocks_(program.blocks),
          sources_(blocks_.size()),
          part_(blocks_.size(), 0),
          first_entry_(blocks_.size(), -1) {
        for (int block = 0; block < std::ssize(blocks_); ++block) {
            for (const int target : blocks_[block].targets) sources_[target].push_back(block);
        }
    }

    std::vector<int> run() && {
        std::vector<std::vector<int>> open(1, std::vector<int>(blocks_.size()));
        std::iota(open[0].begin(), open[0].end(), 0);
        while (!open.empty()) {
            const std::vector<int> order = finishing_order(open.back());
            open.pop_back();
            const int whole = parts_;
            for (const int start : order | std::views::reverse) {
                if (part_[start] != whole) continue;
                if (std::vector<int> loop = those_that_reach(start, whole); loop.size() > 1)
                    open.push_back(without_entries(std::move(loop)));
            }
        }
        return std::move(first_entry_);
    }

private:
    // Of a search in depth that stays among some blocks. They become a new part.
    std::vector<int> finishing_order(const std::vector<int>& among) {
        const int unseen = ++parts_;
        const int seen = ++parts_;
        for (const int block : among) part_[block] = unseen;
        std::vector<int> order;
        std::vector<int> path(among.rbegin(), among.rend());  // A negative one is finished when it comes up.
        while (!path.empty()) {
            const int block = path.back();
            path.pop_back();
            if (block < 0) order.push_back(~block);
            if (block < 0 || part_[block] != unseen) continue;
            part_[block] = seen;
            path.push_back(~block);
            path.insert(path.end(), blocks_[block].targets.begin(), blocks_[block].targets.end());
        }
        return order;
    }

    std::vector<int> those_that_reach(int block, int within) {
        std::vector<int> found{block};
        part_[block] = ++parts_;
        for (size_t k = 0; k < found.size(); ++k) {
            for (const int source : sources_[found[k]]) {
                if (part_[source] == within) part_[found.emplace_back(source)] = parts_;
            }
        }
        return found;
    }

    std::vector<int> without_entries(std::vector<int> loop) {
        const auto entries = std::ranges::partition(loop, [&](int block) {
            return std::ranges::all_of(sources_[block], [&](int source) { return part_[source] == part_[block]; });
        });
        if (entries.empty()) return {};
        for (const int entry : entries) first_entry_[entry] = entries.size() > 1 ? std::ranges::min(entries) : -1;
        loop.erase(entries.begin(), entries.end());
        return loop;
    }

    const std::vector<BasicBlock>& blocks_;
    std::vector<std::vector<int>> sources_;
    std::vector<int> part_;
    std::vector<int> first_entry_;
    int parts_ = 0;
};

}  // namespace

std::vector<int> shared_entries(const Program& program) { return Loops(program).run(); }

}  // namespace culvert::lambda

// The places where users' lambdas can fail, and how a kernel reports one. They are kept for good, since the report
// may be read after its lambda is closed.
//
// Of the launches that share an alarm, the first to fail leaves its claim in the first word. Its items then compete
// for each other word by an atomic maximum, with the complement of their number in the high bits, and 20 bits of the
// report in the low ones. So the whole report is that of the lowest item, and no thread takes a lock.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "runtime/fault.hpp"

namespace culvert {

using Report = std::array<int64_t, alarm_words>;

namespace fault_sites {

inline constexpr int64_t most_items = int64_t{1} << 42;

struct Site {
    int32_t fault;  // As culvert_error_fault gives it.
    std::string where;
    int axes;  // Of the item, or of its group. A reduction's operator has none.
    bool in_group;
    bool in_phase;

    friend auto operator<=>(const Site&, const Site&) = default;
};

/// Gives the number of one lambda's sites.
int64_t enrol(std::vector<Site> sites);

/// What a launch of that lambda leaves in the first word. It differs from that of the launches around it.
int64_t new_claim(int64_t lambda);

[[noreturn]] void raise(const Report& report);

}  // namespace fault_sites
}  // namespace culvert

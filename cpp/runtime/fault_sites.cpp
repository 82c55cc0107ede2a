#include "runtime/fault_sites.hpp"

#include <culvert/lambda.h>

#include <atomic>
#include <map>
#include <mutex>

#include "base/error.hpp"

namespace culvert::fault_sites {
namespace {

constexpr int piece_bits = 20;
constexpr int serial_bits = 28;

// The values that follow the site, in the order in which lambda/prelude.cl leaves them.
enum Detail : uint8_t { stray_index, extent, phase_item, first_axis };

struct Roll {
    std::mutex mutex;
    std::map<std::vector<Site>, int64_t> numbers;
    std::vector<const std::vector<Site>*> lambdas;
};

// Never destroyed, since threads may wait on a device at exit.
Roll& roll() {
    static auto* const one = new Roll;
    return *one;
}

uint64_t piece_of(int64_t word) { return static_cast<uint64_t>(word) % (1 << piece_bits); }

int64_t detail_of(const Report& report, int detail) {
    uint64_t bits = 0;
    for (int piece = 0; piece < 4; ++piece) bits |= piece_of(report.at(2 + 4 * detail + piece)) << 16 * piece;
    return static_cast<int64_t>(bits);
}

std::string cause_of(const Site& site, const Report& report) {
    switch (site.fault) {
        case CULVERT_FAULT_VIEW_INDEX:
        case CULVERT_FAULT_ARRAY_INDEX:
            return text("index ", detail_of(report, stray_index), " is out of range for length ",
                        detail_of(report, extent));
        case CULVERT_FAULT_DIVISION: return "an integer is divided by zero";
        case CULVERT_FAULT_OVERFLOW: return "an integer overflows";
        default: return "the lambda throws";
    }
}

std::string item_of(const Site& site, const Report& report) {
    if (site.axes == 0) return "the operator";
    std::string place;
    for (int axis = 0; axis < site.axes; ++axis)
        place += text(axis > 0 ? ", " : "", detail_of(report, first_axis + axis));
    if (site.axes > 1) place = text("[", place, "]");
    if (!site.in_group) return "item " + place;
    return text(site.in_phase ? text("item ", detail_of(report, phase_item), " of ") : "", "group ", place);
}

}  // namespace

int64_t enrol(std::vector<Site> sites) {
    Roll& all = roll();
    const std::scoped_lock lock(all.mutex);
    all.lambdas.reserve(all.lambdas.size() + 1);
    const auto [entry, is_new] = all.numbers.try_emplace(std::move(sites), std::ssize(all.lambdas));
    if (is_new) all.lambdas.push_back(&entry->first);
    return entry->second;
}

int64_t new_claim(int64_t lambda) {
    static std::atomic<uint32_t> launches = 0;
    return alarm_word(Fault::lambda, lambda << serial_bits | launches++ % (1U << serial_bits));
}

void raise(const Report& report) {
    Roll& all = roll();
    const std::scoped_lock lock(all.mutex);
    const Site& site = all.lambdas.at(report[0] >> (8 + serial_bits))->at(piece_of(report[1]));
    Error error(CULVERT_LAMBDA_FAILED,
                text(cause_of(site, report), " (", item_of(site, report), ", at ", site.where, ")"),
                site.axes > 0 ? detail_of(report, first_axis) : -1);
    error.fault = site.fault;
    throw std::move(error);
}

}  // namespace culvert::fault_sites

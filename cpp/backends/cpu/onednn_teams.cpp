#include "backends/cpu/onednn_teams.hpp"

#include <array>
#include <atomic>

#include "backends/cpu/backend.hpp"
#include "base/error.hpp"
#include "os/forks.hpp"
#include "os/per_thread.hpp"
#include "os/room.hpp"
#include "threads/worker.hpp"

namespace culvert::cpu {
namespace {

constexpr int most_leaders = 4;

std::atomic<int> leaders = 0;

// The program itself may have used OpenMP on the thread that forked, so this holds whether or not that was a leader.
thread_local bool has_forked = false;

// A thread that has begun to lead does so until it exits, as its team lasts.
struct Leadership {
    Leadership() = default;
    Leadership(const Leadership&) = delete;
    Leadership& operator=(const Leadership&) = delete;
    ~Leadership() { leaders -= held && !has_forked ? 1 : 0; }

    bool held = false;
};

bool may_lead() {
    if (has_forked) return false;
    bool& held = per_thread<Leadership>().held;
    if (held) return true;
    held = ++leaders <= most_leaders;
    if (!held) --leaders;
    return held;
}

// Some builds of oneDNN do not use OpenMP.
int team_size() {
    static const int size = [] {
        auto* const ask = onednn().library().function<int()>("omp_get_max_threads");
        return ask != nullptr ? ask() : 1;
    }();
    return size;
}

// OpenMP ends some of a team's threads when the work is small, and starts them again later.
void lead(const std::function<void()>& work) {
    thread_local bool has_team = false;
    static const int64_t bytes = (team_size() - 1) * room::stack_bytes() + 2 * room::margin;
    room::require(bytes, "oneDNN");
    has_team = has_team || room::exists_for_threads(team_size() - 1);
    if (!has_team) fail(CULVERT_OUT_OF_MEMORY, "the host has no room for oneDNN's ", team_size(), " threads");
    work();
}

struct Deputy : Worker {
    Deputy() : Worker("culvert-dnn") {}
};

// Never destroyed: their threads outlive main.
std::array<Deputy, 4>& deputies() {
    static auto* const all = [] {
        static forks::Hooks hooks{.in_child = [] { std::construct_at(&deputies()); }};
        auto* made = new std::array<Deputy, 4>;
        forks::add(hooks);
        return made;
    }();
    return *all;
}

}  // namespace

void disband_teams_in_children() {
    static forks::Hooks hooks{.in_child = [] {
        has_forked = true;
        leaders = 0;
    }};
    forks::add(hooks);
}

void with_team(const std::function<void()>& work) {
    if (may_lead()) return lead(work);
    static std::atomic<size_t> turn = 0;
    Worker& deputy = deputies()[turn++ % deputies().size()];
    std::exception_ptr failure;
    deputy.post([&] { failure = failure_of([&] { lead(work); }); });
    deputy.drain();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace culvert::cpu

#include "backends/cpu/onednn_teams.hpp"

#include <array>
#include <atomic>

#include "backends/cpu/backend.hpp"
#include "base/error.hpp"
#include "os/forks.hpp"
#include "os/per_thread.hpp"
#include "os/room.hpp"
#include "threads/budget.hpp"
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

// The size of the calling thread's team, which the program may have set for OpenMP of its own. Some builds of oneDNN do
// not use OpenMP.
class TeamSize {
public:
    explicit TeamSize(int threads) {
        static auto* const get = onednn().library().function<int()>("omp_get_max_threads");
        if (get != nullptr) before_ = get();
        set(threads);
    }
    TeamSize(const TeamSize&) = delete;
    TeamSize& operator=(const TeamSize&) = delete;
    ~TeamSize() { set(before_); }

private:
    static void set(int threads) {
        static auto* const routine = onednn().library().function<void(int)>("omp_set_num_threads");
        if (routine != nullptr) routine(threads);
    }

    int before_ = 1;
};

// OpenMP ends some of a team's threads when the work is small, and starts them again later.
void lead(int threads, const std::function<void()>& work) {
    thread_local int largest_team = 1;
    room::require((threads - 1) * room::stack_bytes() + 2 * room::margin, "oneDNN");
    if (threads > largest_team && !room::exists_for_threads(threads - largest_team))
        fail(CULVERT_OUT_OF_MEMORY, "the host has no room for oneDNN's ", threads, " threads");
    largest_team = std::max(largest_team, threads);
    const TeamSize size(threads);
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

int dnn_threads() {
    static const int most = threads_named_by({"OMP_NUM_THREADS"});
    return std::min(thread_budget(), most);
}

void with_team(int threads, const std::function<void()>& work) {
    if (may_lead()) return lead(threads, work);
    static std::atomic<size_t> turn = 0;
    Worker& deputy = deputies()[turn++ % deputies().size()];
    std::exception_ptr failure;
    deputy.post([&] { failure = failure_of([&] { lead(threads, work); }); });
    deputy.drain();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace culvert::cpu

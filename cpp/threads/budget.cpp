#include "threads/budget.hpp"

#include <charconv>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>

#include "base/error.hpp"
#include "os/host.hpp"
#include "os/process.hpp"
#include "threads/stop.hpp"

namespace culvert {
namespace {

using Role = VendorTurn::Role;

std::atomic<int> chosen_budget = 0;

int starting_budget() {
    const std::string setting = environment("CULVERT_THREADS");
    if (setting.empty()) return std::min(host::cores(), largest_thread_budget);
    int count = 0;
    const char* end = setting.data() + setting.size();
    require(std::from_chars(setting.data(), end, count).ptr == end && count > 0 && count <= largest_thread_budget,
            "CULVERT_THREADS is ", Quoted{setting}, "; it must be a whole number from 1 to ", largest_thread_budget);
    return count;
}

class Turns {
public:
    Role take(Role wanted) {
        std::unique_lock lock(mutex_);
        if (const auto role = waiters_.empty() ? admit(wanted) : std::nullopt) return *role;
        const auto own = waiters_.emplace(waiters_.end(), wanted);
        bool is_stopped = false;
        for (call_waiters(); !own->given && !is_stopped; call_waiters()) {
            if (own->called.wait_for(lock, stop::between_looks, [&] { return own->given.has_value(); })) break;
            lock.unlock();
            is_stopped = stop::is_asked();
            lock.lock();
        }
        const std::optional<Role> role = own->given;
        waiters_.erase(own);
        if (!role) stop::obey();
        return *role;
    }

    void give_back(Role role) {
        const std::scoped_lock lock(mutex_);
        --inside(role);
        call_waiters();
    }

private:
    struct Waiter {
        explicit Waiter(Role wanted) : wanted(wanted) {}

        Role wanted;
        std::optional<Role> given;
        std::condition_variable called;
    };

    static constexpr std::chrono::milliseconds patience{50};

    int& inside(Role role) { return inside_.at(static_cast<size_t>(role)); }

    std::optional<Role> admit(Role wanted, bool is_first = true) {
        if (inside(Role::team) > 0) {
            if (wanted == Role::team || std::chrono::steady_clock::now() - team_began_ < patience) return std::nullopt;
            wanted = Role::guest;
        } else if (!is_first || inside(Role::guest) > 0 || (wanted == Role::team && inside(Role::piece) > 0)) {
            return std::nullopt;
        }
        if (wanted == Role::team) team_began_ = std::chrono::steady_clock::now();
        ++inside(wanted);
        return wanted;
    }

    void call_waiters() {
        bool is_first = true;
        for (Waiter& waiter : waiters_) {
            if (waiter.given) continue;
            waiter.given = admit(waiter.wanted, is_first);
            waiter.given ? waiter.called.notify_one() : void(is_first = false);
        }
    }

    std::mutex mutex_;
    std::list<Waiter> waiters_;
    std::array<int, 3> inside_{};
    std::chrono::steady_clock::time_point team_began_;
};

// Never destroyed: threads may be computing at exit.
Turns& turns() {
    static auto* const all = new Turns;
    return *all;
}

}  // namespace

int thread_budget() {
    if (const int chosen = chosen_budget.load(std::memory_order_relaxed); chosen > 0) return chosen;
    static const int at_start = starting_budget();
    return at_start;
}

void set_thread_budget(int64_t threads) {
    require(threads >= 0 && threads <= largest_thread_budget, "threads is ", threads, "; it must be from 1 to ",
            largest_thread_budget, ", or 0 for the default");
    chosen_budget = static_cast<int>(threads);
}

int threads_named_by(std::initializer_list<const char*> variables) {
    for (const char* variable : variables) {
        const std::string setting = environment(variable);
        int count = 0;
        std::from_chars(setting.data(), setting.data() + setting.size(), count);
        if (count > 0) return count;
    }
    return largest_thread_budget;
}

VendorTurn::VendorTurn(Kind kind)
    : threads_(kind == Kind::team ? thread_budget() : 0),
      role_(turns().take(kind == Kind::team ? Role::team : Role::piece)) {
    if (threads_ > 0) threads_computing += threads_;
}

VendorTurn::~VendorTurn() {
    if (threads_ > 0) threads_computing -= threads_;
    turns().give_back(role_);
}

}  // namespace culvert

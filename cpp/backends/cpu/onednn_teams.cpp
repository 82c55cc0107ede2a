#include "backends/cpu/onednn_teams.hpp"

#include <pthread.h>

#include <array>
#include <atomic>

#include "core/worker.hpp"

namespace culvert::cpu {
namespace {

constexpr int most_leaders = 4;
constexpr size_t deputy_count = 4;

std::atomic<int> leaders = 0;

// A thread that has begun to lead does so until it exits, as its team lasts.
bool may_lead() {
    static pthread_key_t key;
    static const bool keyed = pthread_key_create(&key, [](void* /*held*/) { --leaders; }) == 0;
    if (!keyed) return false;
    if (pthread_getspecific(key) != nullptr) return true;
    const int place = ++leaders;
    if (place <= most_leaders && pthread_setspecific(key, &leaders) == 0) return true;
    --leaders;
    return false;
}

struct Deputy : Worker {
    Deputy() : Worker("culvert-dnn") {}
};

}  // namespace

void with_team(const std::function<void()>& work) {
    if (may_lead()) return work();
    // Never destroyed: their threads outlive main.
    static auto* const deputies = new std::array<Deputy, deputy_count>;
    static std::atomic<size_t> turn = 0;
    Worker& deputy = (*deputies)[turn++ % deputy_count];
    std::exception_ptr failure;
    deputy.post([&] {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
    });
    deputy.drain();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace culvert::cpu

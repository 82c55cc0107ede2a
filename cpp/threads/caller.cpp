#include "threads/caller.hpp"

#include <atomic>

namespace culvert {
namespace {

std::atomic<Caller::Identify> identifier = nullptr;

}  // namespace

void Caller::identify_with(Identify identify) { identifier = identify; }

Caller Caller::current() {
    const Identify identify = identifier;
    const uint64_t number = identify != nullptr ? identify() : 0;
    return {number, number != 0 ? std::thread::id() : std::this_thread::get_id()};
}

}  // namespace culvert

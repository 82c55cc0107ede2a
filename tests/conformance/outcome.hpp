#pragma once

#include <future>
#include <thread>

#include "harness.hpp"

/// User data that remembers what its callback got, and is ready once Culvert has released it.
struct Outcome {
    static void call(void* user, culvert_status status) { call_with(user, status, {}); }

    static void call_with(void* user, culvert_status status, culvert_scalar result) {
        auto& self = *static_cast<Outcome*>(user);
        ++self.calls;
        self.status = status;
        self.result = result;
        self.message = status != CULVERT_OK ? culvert_error_message() : "";
        self.thread = std::this_thread::get_id();
        if (self.inside) self.inside();
    }

    static void release(void* user) {
        std::promise<void> mine = std::move(static_cast<Outcome*>(user)->released);
        mine.set_value();
    }

    bool wait(std::chrono::milliseconds longest = std::chrono::seconds(60)) const {
        return done.wait_for(longest) == std::future_status::ready;
    }
    [[nodiscard]] bool succeeded() const { return wait() && calls == 1 && status == CULVERT_OK; }

    std::function<void()> inside;
    int calls = 0;
    culvert_status status = CULVERT_OK;
    culvert_scalar result{};
    std::string message;
    std::thread::id thread;
    std::promise<void> released;
    std::future<void> done = released.get_future();
};

#include "sweep.hpp"

#include "fake_vendor.h"
#include "injector.hpp"

using injector::Source;
using namespace std::chrono_literals;

namespace {

struct CallbackFailure {
    culvert_status status;
    std::string message;
};

using Alive = std::array<int64_t, 2>;

Alive alive() { return {injector::alive(Source::host), injector::alive(Source::vendor)}; }

// Culvert's threads may still be letting go of the last task.
bool falls_to(Alive most) {
    const auto deadline = std::chrono::steady_clock::now() + 100ms;
    for (Alive now = alive(); now[0] > most[0] || now[1] > most[1]; now = alive()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(100us);
    }
    return true;
}

// Clean-up has nobody to tell, and does without its markers and its callbacks by waiting.
bool may_fail_unseen(std::string_view call) {
    return std::ranges::any_of(std::array{"estroy", "Free", "Unload", "cuEvent", "cuCtxP", "cuStreamWaitEvent",
                                          "cuStreamQuery", "cuStreamCreate", "cuStreamAddCallback", "Captur"},
                               [&](const char* part) { return call.find(part) != std::string_view::npos; });
}

}  // namespace

struct Sweep::Ending {
    injector::Fault fault;
    culvert_status status = CULVERT_OK;
    std::string message;
    Numbers result;
};

struct Sweep::Tally {
    std::array<int64_t, 2> faults{};
    int64_t errors = 0;
};

void Sweep::await(const Outcome* outcome) {
    ASSERT_TRUE(outcome->wait());
    ASSERT_EQ(outcome->calls, 1) << "a call that was accepted must call back";
    if (outcome->status != CULVERT_OK) throw CallbackFailure{outcome->status, outcome->message};
}

culvert_array Sweep::upload(const Extents& shape, const std::vector<double>& values) {
    culvert_array array = get(culvert_array_create, stream, CULVERT_FLOAT64, shape.data(), shape.size(), nullptr);
    ok(culvert_array_upload(stream, CULVERT_FLOAT64, values.data(), sizeof(double) * values.size(), array));
    return array;
}

Sweep::Ending Sweep::attempt(const std::function<Numbers()>& run) {
    Ending ending;
    const int64_t without_context = fake_calls_without_context();
    fake_set_totals(fake_small_number, fake_small_number);
    injector::arm();
    try {
        device = get(culvert_device_find, GetParam().c_str());
        context = get(culvert_context_open, device);
        stream = get(culvert_context_stream, context);
        ending.result = run();
        ok(culvert_context_close(context));
        ok(culvert_pool_trim(device));
    } catch (const std::runtime_error& error) {
        ending = {.status = culvert_error_status(), .message = error.what()};
    } catch (const CallbackFailure& failure) {
        ending = {.status = failure.status, .message = failure.message};
    }
    ending.fault = injector::disarm();
    culvert_discard(context);
    for (const Outcome& outcome : outcomes_) EXPECT_TRUE(outcome.wait()) << "user data was never released";
    outcomes_.clear();
    host_memory_.clear();
    if (device != nullptr) {
        ok(culvert_pool_trim(device));
        EXPECT_EQ(get(culvert_device_integer, device, CULVERT_DEVICE_POOL_USED), 0);
    }
    EXPECT_EQ(fake_current_context(), nullptr);
    if (ending.fault.call == nullptr || ending.fault.call != std::string_view("cuCtxPushCurrent_v2")) {
        EXPECT_EQ(fake_calls_without_context(), without_context);
    }
    return ending;
}

// Returns the faults after which more was alive than ever before, if the caches have settled.
std::vector<std::string> Sweep::one_round(const std::function<Numbers()>& run, bool settled, Tally& tally) {
    std::vector<std::string> leaks;
    std::optional<Numbers> result;
    std::this_thread::sleep_for(20ms);
    Alive most = alive();
    injector::start_sweep();
    for (bool more = true; more && !HasFailure() && leaks.size() < 8;) {
        const Ending ending = attempt(run);
        more = ending.fault.call != nullptr;
        const std::string call = more ? ending.fault.call : "nothing";
        SCOPED_TRACE(call + " failed, and the run said: " + ending.message);
        const bool by_vendor = ending.fault.source == Source::vendor;
        tally.faults.at(by_vendor ? 1 : 0) += more ? 1 : 0;
        if (ending.status == CULVERT_OK) {
            EXPECT_TRUE(!by_vendor || may_fail_unseen(call));
            EXPECT_TRUE(close_to(ending.result, result.value_or(ending.result), 1e-12));
            result = ending.result;
        } else {
            ++tally.errors;
            EXPECT_TRUE(more);
            EXPECT_EQ(ending.status, by_vendor ? CULVERT_VENDOR_ERROR : CULVERT_OUT_OF_MEMORY);
            EXPECT_TRUE(!by_vendor || call.starts_with("cudnnGetConvolution") ||
                        ending.message.find(call.substr(0, call.find("_v2"))) != std::string::npos);
        }
        if (!settled || falls_to(most)) continue;
        leaks.push_back(call + ": " + ending.message);
        most = alive();
    }
    return leaks;
}

// The first round also fails what a process does only once. What that leaks, only LeakSanitizer can tell from a cache.
// After it, a cache may still grow for a while, but a leak grows in every round.
void Sweep::sweep(const std::function<Numbers()>& run) {
    const Variable cache("CULVERT_CACHE_DIR", temporary("cache").c_str());
    Tally first;
    one_round(run, false, first);
    std::vector<std::string> leaks;
    Tally later;
    for (int round = 0; round < 4 && (round == 0 || !leaks.empty()); ++round) leaks = one_round(run, true, later);
    EXPECT_EQ(leaks, std::vector<std::string>());
    std::cout << first.faults[0] << " allocations and " << first.faults[1] << " vendor calls failed, with "
              << first.errors << " errors\n";
    EXPECT_GT(later.faults[0], 0);
    EXPECT_EQ(later.faults[1] > 0, on("cuda"));
}

// Mistakes that only the values on a device show are errors, no later than the next wait.
#include <future>

#include "formulas.hpp"

namespace {

class Alarms : public WithFormulas {
protected:
    void SetUp() override {
        WithFormulas::SetUp();
        b = array(CULVERT_INT32, {2, 0}).array;
        bindings = {{"a", array(CULVERT_INT32, {7, 7})}, {"b", culvert_on_device(b)}};
        result = create(CULVERT_INT32, {2});
    }

    culvert_status divide(culvert_stream on) {
        return with(bindings,
                    [&](auto... bound) { return culvert_kernel_map_into(on, "a % b", bound..., nullptr, result); });
    }

    // The first failure is the call's on the CPU, and elsewhere the wait's. After it the stream is as good as new.
    template <class F>
    void expect_reported(culvert_status queued, F wait) {
        EXPECT_EQ(queued != CULVERT_OK, on("cpu"));
        EXPECT_FAILS(queued != CULVERT_OK ? queued : wait(), CULVERT_INVALID_ARGUMENT, "divides an integer by 0");
        EXPECT_EQ(culvert_stream_synchronize(stream), CULVERT_OK);
    }

    culvert_status download() {
        std::array<int32_t, 2> host{-1, -1};
        const culvert_status status = culvert_array_download(stream, result, CULVERT_INT32, host.data(), sizeof host);
        EXPECT_TRUE(status == CULVERT_OK || host[0] == -1) << "a failed download wrote to the host";
        return status;
    }

    culvert_array b = nullptr;
    culvert_array result = nullptr;
    Bindings bindings;
};
ALSO_ON_OPENCL(Alarms);

TEST_P(Alarms, every_kind_of_wait_reports_the_fault_once) {
    expect_reported(divide(stream), [&] { return culvert_stream_synchronize(stream); });
    expect_reported(divide(stream), [&] { return download(); });
    expect_reported(divide(stream), [&] { return culvert_event_synchronize(get(culvert_event_record, stream)); });
    expect_reported(divide(stream), [&] {
        culvert_scalar sum{};
        return with(bindings, [&](auto... bound) {
            return culvert_kernel_total(stream, CULVERT_REDUCTION_SUM, "a", bound..., nullptr, &sum);
        });
    });
    if (on("cpu")) return;
    ok(divide(stream));
    std::promise<culvert_status> done;
    const auto report = [](void* user, culvert_status status) {
        std::exchange(*static_cast<decltype(done)*>(user), {}).set_value(status);
    };
    std::future<culvert_status> status = done.get_future();
    ok(culvert_stream_on_completion(stream, report, &done, nullptr));
    EXPECT_EQ(status.get(), CULVERT_INVALID_ARGUMENT);
}

TEST_P(Alarms, the_fault_follows_its_values_to_another_stream) {
    culvert_stream other = get(culvert_stream_create, context, nullptr);
    culvert_stream idle = get(culvert_stream_create, context, nullptr);
    const culvert_status queued = divide(other);
    expect_reported(queued, [&] {
        EXPECT_EQ(culvert_stream_synchronize(idle), CULVERT_OK);
        return download();
    });
    expect_reported(divide(idle), [&] {
        ok(culvert_stream_close(idle));
        return download();
    });
}

TEST_P(Alarms, each_replay_of_a_graph_is_checked_anew) {
    ok(culvert_graph_begin(stream, nullptr));
    ok(divide(stream));
    culvert_graph graph = get(culvert_graph_end, stream);
    EXPECT_EQ(culvert_stream_synchronize(stream), CULVERT_OK);
    expect_reported(culvert_graph_replay(stream, graph), [&] {
        // A sound replay after it must not hide it.
        ok(culvert_array_fill(stream, culvert_integer(4), b));
        ok(culvert_graph_replay(stream, graph));
        return download();
    });
    ok(culvert_array_fill(stream, culvert_integer(4), b));
    ok(culvert_graph_replay(stream, graph));
    EXPECT_EQ(read(result), (Numbers{3, 3}));
}

TEST_P(Alarms, a_value_that_is_passed_over_has_no_fault) {
    EXPECT_TRUE(
        gives("(b != 0 ? a % b : -1) + 10 * (b && a // b) + 100 * (!b || a % b)", bindings, CULVERT_INT32, {111, 99}));
    bindings.emplace_back("k", culvert_integer(0));
    EXPECT_TRUE(gives("k != 0 ? a % k + 1 // k : a", bindings, CULVERT_INT32, {7, 7}));
}

TEST_P(Alarms, each_fault_is_named) {
    bindings.emplace_back("n", array(CULVERT_INT64, {3037000499, -0x1p63L}));
    for (const auto& [formula, words] :
         std::vector<std::pair<const char*, const char*>>{{"a // b", "by 0"},
                                                          {"remainder(a, 0)", "by 0"},
                                                          {"n^2", "power"},
                                                          {"10^19", "power"},
                                                          {"n // (b - 1)", "quotient overflows"},
                                                          {"a << b - 1", "negative count"}})
        EXPECT_FAILS(attempt(formula, bindings), CULVERT_INVALID_ARGUMENT, words) << formula;
    EXPECT_TRUE(gives("b ? n^2 : (b - 2)^63 + n * 0", bindings, CULVERT_INT64, {9223372030926249001.0L, -0x1p63L}));
    culvert_scalar sum{};
    EXPECT_FAILS(with(bindings,
                      [&](auto... bound) {
                          return culvert_kernel_total(stream, CULVERT_REDUCTION_SUM, "a % b", bound..., nullptr, &sum);
                      }),
                 CULVERT_INVALID_ARGUMENT, "by 0");
}

}  // namespace

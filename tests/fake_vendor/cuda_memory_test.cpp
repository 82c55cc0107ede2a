// Memory on the fake GPU: under several names, on a stream that the program captures, and on a GPU that lacks features.
#include "fake_vendor.h"
#include "outcome.hpp"

namespace {

using namespace std::chrono_literals;

class OnFake : public OnDevice {
protected:
    culvert_array wrap(culvert_stream on, double* address, int64_t count, Outcome* outcome = nullptr) {
        return get(culvert_array_wrap, on, address, 8 * count, CULVERT_FLOAT64, &count, 1, nullptr,
                   outcome != nullptr ? Outcome::call : nullptr, outcome,
                   outcome != nullptr ? Outcome::release : nullptr);
    }

    static culvert_status clear(culvert_stream on, culvert_array x) {
        return culvert_array_fill(on, culvert_real(0), x);
    }

    culvert_stream another() { return get(culvert_stream_create, context, nullptr); }
    int64_t property(culvert_device_key key) { return get(culvert_device_integer, device, key); }
};

using TwoGpus = OnFake;
INSTANTIATE_TEST_SUITE_P(Fake, TwoGpus, testing::Values("cuda:0"));

TEST_P(TwoGpus, a_copy_goes_either_way_with_each_stream_waiting_for_the_other_and_the_host_for_neither) {
    culvert_context other = get(culvert_context_open, get(culvert_device_find, "cuda:1"));
    culvert_stream far_stream = get(culvert_context_stream, other);
    const std::array<double, 3> sent{1, 2, 3};
    const int64_t count = sent.size();
    culvert_array far = get(culvert_array_create, far_stream, CULVERT_FLOAT64, &count, 1, nullptr);
    culvert_array near = create(CULVERT_FLOAT64, {count});
    culvert_array back = create(CULVERT_FLOAT64, {count});
    ok(culvert_array_upload(stream, CULVERT_FLOAT64, sent.data(), sizeof sent, near));
    const int64_t stream_waits = fake_stream_waits();
    const int64_t event_waits = fake_event_waits();
    ok(culvert_array_copy(stream, near, far));
    ok(culvert_array_copy(far_stream, far, back));
    EXPECT_GE(fake_stream_waits() - stream_waits, 4);
    EXPECT_EQ(fake_event_waits(), event_waits);
    std::array<double, 3> received{};
    ok(culvert_array_download(stream, back, CULVERT_FLOAT64, received.data(), sizeof received));
    EXPECT_EQ(received, sent);
    EXPECT_EQ(fake_calls_without_context(), 0);
    culvert_discard(other);
}

using Aliases = OnFake;
INSTANTIATE_TEST_SUITE_P(Fake, Aliases, testing::Values("cuda:0"));

TEST_P(Aliases, wraps_wait_for_each_other_exactly_where_they_overlap) {
    constexpr int64_t size = 24;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<double> foreign(size);
        culvert_array own = create(CULVERT_FLOAT64, {size});
        double* base = trial % 2 == 0 ? foreign.data() : static_cast<double*>(get(culvert_array_address, stream, own));
        std::array<Outcome, 4> outcomes;
        std::array<culvert_array, 4> names{};
        std::array<std::pair<int64_t, int64_t>, 4> ranges;
        for (size_t i = 0; i < names.size(); ++i) {
            const auto begin = static_cast<int64_t>(generator() % size);
            ranges[i] = {begin, begin + 1 + generator() % (size - begin)};
            names[i] = wrap(stream, base + begin, ranges[i].second - begin, &outcomes[i]);
        }
        const size_t a = generator() % 4;
        const size_t b = generator() % 4;
        // Clearing ends the claim that the other library has on the memory.
        for (culvert_array name : names) ok(clear(stream, name));
        if (base != foreign.data()) ok(clear(stream, own));
        ok(culvert_stream_synchronize(stream));
        const auto name = [&](size_t i, bool as_owner) {
            return as_owner ? get(culvert_array_slice, own, 0, ranges[i].first, ranges[i].second, 1) : names[i];
        };
        ok(clear(stream, name(a, trial % 8 == 1)));
        culvert_stream other = another();
        const int64_t before = fake_stream_waits();
        ok(clear(other, name(b, trial % 8 == 3)));
        EXPECT_EQ(fake_stream_waits() > before,
                  ranges[a].first < ranges[b].second && ranges[b].first < ranges[a].second)
            << "trial " << trial;
        for (culvert_array array : names) ok(culvert_array_close(array));
        for (const Outcome& outcome : outcomes) ASSERT_TRUE(outcome.succeeded());
        ok(culvert_stream_close(other));
    }
}

TEST_P(Aliases, only_device_memory_is_exported_with_a_device_and_managed_memory_comes_back_with_any) {
    struct Tensor {
        std::array<uint64_t, 5> head;
        int32_t device_type;
        int32_t device_id;
    };
    for (const auto [kind, code] :
         {std::array{int{CULVERT_MEMORY_DEVICE}, 2}, {CULVERT_MEMORY_MAPPED, 3}, {CULVERT_MEMORY_MANAGED, 13}}) {
        auto* tensor = static_cast<Tensor*>(get(culvert_array_to_dlpack, stream, create(CULVERT_INT8, {4}, kind)));
        EXPECT_EQ(tensor->device_type, code);
        EXPECT_EQ(tensor->device_id, 0);
        if (kind == CULVERT_MEMORY_MANAGED) tensor->device_id = 1;
        ok(culvert_array_close(get(culvert_array_from_dlpack, stream, tensor)));
    }
}

TEST_P(Aliases, the_cpu_waits_for_the_gpus_work_on_mapped_memory) {
    culvert_array x = create(CULVERT_FLOAT64, {4}, CULVERT_MEMORY_MAPPED);
    culvert_context host = get(culvert_context_open, get(culvert_device_find, "cpu"));
    culvert_stream on_host = get(culvert_context_stream, host);
    culvert_array alias = wrap(on_host, static_cast<double*>(get(culvert_array_address, stream, x)), 4);
    ok(clear(stream, x));
    const int64_t before = fake_event_waits();
    ok(clear(on_host, alias));
    EXPECT_GT(fake_event_waits(), before);
    ok(culvert_context_close(host));
}

class Captured : public OnFake {
protected:
    void TearDown() override {
        fake_set_captured(nullptr);
        OnFake::TearDown();
        EXPECT_EQ(fake_capture_faults(), 0);
        EXPECT_EQ(fake_capture_mode(), 0);
    }

    culvert_stream wrap_stream(Outcome& outcome) {
        return get(culvert_stream_wrap, context, &native, Outcome::call, &outcome, Outcome::release);
    }

    int native = 0;
};
INSTANTIATE_TEST_SUITE_P(Fake, Captured, testing::Values("cuda:0"));

TEST_P(Captured, what_would_replay_wrongly_is_refused_on_a_wrapped_or_a_lent_stream) {
    Outcome returned;
    culvert_stream wrapped = wrap_stream(returned);
    std::vector<double> host(100000);
    culvert_array large = create(CULVERT_FLOAT64, {std::ssize(host)});
    culvert_array x = get(culvert_array_slice, large, 0, 0, 2, 1);
    culvert_random xorwow = get(culvert_random_create, stream, CULVERT_GENERATOR_XORWOW, 1, nullptr);
    for (culvert_stream on : {wrapped, another()}) {
        ok(clear(stream, large));
        fake_set_captured(get(culvert_stream_native, on));
        ok(clear(on, large));
        get(culvert_array_address, on, x);
        const auto refused = [](culvert_status status) {
            return failed(status, CULVERT_INVALID_ARGUMENT, "capturing");
        };
        EXPECT_TRUE(refused(culvert_array_upload(on, CULVERT_FLOAT64, host.data(), 16, x)));
        EXPECT_TRUE(refused(culvert_array_upload(on, CULVERT_FLOAT64, host.data(), 8 * host.size(), large)));
        EXPECT_TRUE(refused(culvert_array_download(on, x, CULVERT_FLOAT64, host.data(), 16)));
        EXPECT_TRUE(refused(culvert_blas_nrm2(on, x, host.data())));
        EXPECT_TRUE(refused(culvert_random_normal(on, xorwow, 0, 1, x)));
        EXPECT_TRUE(refused(culvert_stream_synchronize(on)));
        EXPECT_TRUE(refused(culvert_graph_begin(on, nullptr)));
        culvert_array made = nullptr;
        EXPECT_TRUE(refused(culvert_array_convert(on, x, CULVERT_FLOAT32, &made)));
        // Twice, since a refusal that dropped the captured use would let the second through.
        for (int i = 0; i < 2; ++i) EXPECT_TRUE(refused(clear(stream, x)));
        ok(culvert_pool_trim(device));
        fake_set_captured(nullptr);
        ok(culvert_array_upload(on, CULVERT_FLOAT64, host.data(), 16, x));
    }
    ok(culvert_stream_close(wrapped));
    EXPECT_TRUE(returned.succeeded());
}

TEST_P(Captured, first_uses_and_work_on_other_streams_leave_the_capture_whole) {
    std::vector<double> host(1 << 20);
    culvert_array x = create(CULVERT_FLOAT64, {4});
    fake_set_captured(&native);
    Outcome returned;
    culvert_stream wrapped = wrap_stream(returned);
    ok(culvert_blas_scal(wrapped, culvert_real(2), x));
    culvert_array large = create(CULVERT_FLOAT64, {std::ssize(host)});
    ok(culvert_array_upload(stream, CULVERT_FLOAT64, host.data(), 8 * host.size(), large));
    ok(culvert_stream_synchronize(stream));
    fake_set_captured(nullptr);
    ok(culvert_stream_close(wrapped));
    EXPECT_TRUE(returned.succeeded());
}

TEST_P(Captured, what_is_closed_meanwhile_is_let_go_once_the_capture_ends) {
    Outcome early;
    culvert_stream wrapped = wrap_stream(early);
    culvert_array pooled = get(culvert_array_create, wrapped, CULVERT_INT8, Extents{8}.data(), 1, nullptr);
    ok(clear(wrapped, pooled));
    std::vector<double> foreign(2);
    Outcome freed;
    culvert_array borrowed = wrap(wrapped, foreign.data(), 2, &freed);

    fake_set_captured(&native);
    Outcome late;
    ok(culvert_stream_close(wrap_stream(late)));
    for (culvert_array array : {pooled, borrowed}) ok(culvert_array_close(array));
    ok(culvert_stream_close(wrapped));
    for (const Outcome* outcome : {&early, &freed, &late}) EXPECT_FALSE(outcome->wait(10ms));
    fake_set_captured(nullptr);
    for (const Outcome* outcome : {&early, &freed, &late}) EXPECT_TRUE(outcome->succeeded());
}

// These run with FAKE_LESSER_GPU set.
using LesserGpu = OnFake;
INSTANTIATE_TEST_SUITE_P(Fake, LesserGpu, testing::Values("cuda:0"));

TEST_P(LesserGpu, memory_is_reused_and_trimmed_with_no_pools) {
    constexpr int32_t memory_pools = 115;
    ASSERT_EQ(get(culvert_device_cuda_attribute, device, memory_pools), 0);
    ok(culvert_pool_trim(device));
    const int64_t reserved = property(CULVERT_DEVICE_POOL_RESERVED);
    for (int64_t i = 0; i < 20; ++i) {
        culvert_array x = create(CULVERT_INT8, {(1 << 20) - i});
        ok(clear(i % 2 == 0 ? stream : another(), x));
        ok(culvert_array_close(x));
        EXPECT_EQ(property(CULVERT_DEVICE_POOL_RESERVED), reserved + (1 << 20));
    }
    ok(culvert_pool_trim(device));
    EXPECT_EQ(property(CULVERT_DEVICE_POOL_RESERVED), reserved);
    EXPECT_EQ(fake_calls_without_context(), 0);
    culvert_array x = create(CULVERT_INT8, {100});
    EXPECT_NE(get(culvert_array_address, stream, x), get(culvert_array_address, stream, create(CULVERT_INT8, {100})));
}

TEST_P(LesserGpu, the_host_is_never_given_managed_memory_that_a_kernel_could_take_from_it) {
    culvert_array x = create(CULVERT_INT8, {4}, CULVERT_MEMORY_MANAGED);
    EXPECT_EQ(get(culvert_array_integer, x, CULVERT_ARRAY_MEMORY), CULVERT_MEMORY_MANAGED);
    EXPECT_EQ(fake_managed_allocations(), 0);
    ok(culvert_array_upload(stream, CULVERT_INT8, "abc", 4, x));
    for (const int hint : {0, 1, 2}) {
        ok(culvert_array_attach(stream, hint, x));
        ok(culvert_array_advise(stream, hint, 1, device, x));
        ok(culvert_array_prefetch(stream, device, x));
    }
    culvert_lease lease = get(culvert_array_lease, x, 0, -1);
    void* address = nullptr;
    EXPECT_EQ(get(culvert_lease_memory, lease, &address), 4);
    EXPECT_STREQ(static_cast<const char*>(address), "abc");
    ok(culvert_lease_close(lease));
}

}  // namespace

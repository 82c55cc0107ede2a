#include "outcome.hpp"
#include "portable.hpp"

namespace {

class Async : public OnDevice {
protected:
    // Queues some milliseconds of work, which adds 50 to every element.
    culvert_array busy(culvert_stream on) {
        // The CPU has done its work by the time that it is queued, however much there is.
        const int64_t size = OnDevice::on("cpu") ? 1 << 16 : 1 << 22;
        culvert_array x = create(CULVERT_FLOAT32, {size});
        culvert_array one = create(CULVERT_FLOAT32, {size});
        ok(culvert_array_fill(on, culvert_real(0), x));
        ok(culvert_array_fill(on, culvert_real(1), one));
        for (int i = 0; i < 50; ++i) add_into(on, one, x);
        return x;
    }
};
ALSO_ON_OPENCL(Async);

TEST_P(Async, events_order_streams_and_time_work) {
    culvert_stream other = get(culvert_stream_create, context, nullptr);
    const auto before = std::chrono::steady_clock::now();
    culvert_event start = get(culvert_event_record, stream);
    busy(stream);
    culvert_event end = get(culvert_event_record, stream);
    ok(culvert_stream_wait_for(other, end));
    ok(culvert_stream_synchronize(other));
    EXPECT_EQ(get(culvert_event_is_done, end), 1);
    const double seconds = get(culvert_event_elapsed, start, end);
    EXPECT_GT(seconds, 1e-4);
    EXPECT_LT(seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_EVENT), 2);
    ok(culvert_event_close(end));
    EXPECT_FAILS(culvert_event_synchronize(end), CULVERT_INVALID_HANDLE, "event is closed");
}

TEST_P(Async, large_uploads_behind_busy_work_keep_their_order) {
    constexpr int64_t size = 1 << 20;
    culvert_array sum = create(CULVERT_FLOAT32, {size});
    culvert_array term = create(CULVERT_FLOAT32, {size});
    ok(culvert_array_fill(stream, culvert_real(0), sum));
    std::vector<float> host(size);
    for (int round = 1; round <= 7; ++round) {
        for (int turn = 0; turn < (on("cuda") ? 8 : 1); ++turn) busy(stream);
        std::ranges::fill(host, static_cast<float>(round));
        ok(culvert_array_upload(stream, CULVERT_FLOAT32, host.data(), size * sizeof(float), term));
        std::ranges::fill(host, -1.0F);
        add_into(stream, term, sum);
    }
    ok(culvert_array_download(stream, sum, CULVERT_FLOAT32, host.data(), size * sizeof(float)));
    EXPECT_EQ(std::ranges::count(host, 28.0F), size);
}

TEST_P(Async, a_completion_comes_after_the_work_on_another_thread_and_may_call_culvert) {
    culvert_array x = busy(stream);
    culvert_event event = get(culvert_event_record, stream);
    std::array<Outcome, 2> outcomes;
    for (Outcome& outcome : outcomes) {
        outcome.inside = [&] {
            EXPECT_EQ(get(culvert_event_is_done, event), 1);
            EXPECT_EQ(get(total_of, stream, CULVERT_REDUCTION_MAX, x).real, 50);
            ok(culvert_pool_trim(device));
        };
    }
    ok(culvert_stream_on_completion(stream, Outcome::call, outcomes.data(), Outcome::release));
    ok(culvert_event_on_completion(event, Outcome::call, &outcomes[1], Outcome::release));
    for (const Outcome& outcome : outcomes) {
        EXPECT_TRUE(outcome.succeeded());
        EXPECT_NE(outcome.thread, std::this_thread::get_id());
    }
}

TEST_P(Async, a_download_gets_the_values_of_its_own_moment_even_if_all_is_closed) {
    culvert_array x = busy(stream);
    std::vector<float> host(shape_of(x)[0]);
    Outcome outcome;
    ok(culvert_array_download_async(stream, x, CULVERT_FLOAT32, host.data(), 4 * host.size(), Outcome::call, &outcome,
                                    Outcome::release));
    ok(culvert_array_fill(stream, culvert_real(-1), x));
    ok(culvert_context_close(context));
    ASSERT_TRUE(outcome.succeeded());
    EXPECT_EQ(std::ranges::count(host, 50), std::ssize(host));
}

TEST_P(Async, reductions_pass_their_results) {
    const culvert_scalar x = culvert_on_device(ones(CULVERT_FLOAT32, 9));
    Outcome total;
    ok(culvert_kernel_total_async(stream, CULVERT_REDUCTION_SUM, "2 * x", "x", &x, 1, nullptr, Outcome::call_with,
                                  &total, Outcome::release));
    EXPECT_TRUE(total.succeeded() && total.result.real == 18);
    if (on("opencl")) return;
    culvert_array z = place(CULVERT_COMPLEX128, {1}, {{3, 4}});
    std::array<Outcome, 4> outcomes;
    ok(culvert_blas_dot_async(stream, z, z, Outcome::call_with, outcomes.data(), Outcome::release));
    ok(culvert_blas_nrm2_async(stream, z, Outcome::call_with, &outcomes[1], Outcome::release));
    ok(culvert_blas_norm_async(stream, ones(CULVERT_FLOAT32, 7), CULVERT_NORM_ONE, Outcome::call_with, &outcomes[2],
                               Outcome::release));
    ok(culvert_sparse_norm_async(stream, sparse(CULVERT_FLOAT64, Triplets::laplacian(3)), CULVERT_NORM_INFINITY,
                                 Outcome::call_with, &outcomes[3], Outcome::release));
    Numbers results;
    for (const Outcome& outcome : outcomes) {
        ASSERT_TRUE(outcome.succeeded());
        results.emplace_back(outcome.result.real, outcome.result.imaginary);
    }
    EXPECT_TRUE(close_to(results, {{-7, 24}, 5, 7, 8}, 1e-15));
}

TEST_P(Async, a_refused_call_releases_its_user_data_and_never_calls_back) {
    std::array<Outcome, 3> outcomes;
    float host = 0;
    EXPECT_FAILS(culvert_array_download_async(stream, ones(CULVERT_FLOAT32, 2), CULVERT_FLOAT32, &host, 4,
                                              Outcome::call, outcomes.data(), Outcome::release),
                 CULVERT_INVALID_ARGUMENT, "lengths must match");
    EXPECT_FAILS(culvert_blas_nrm2_async(stream, nullptr, Outcome::call_with, &outcomes[1], Outcome::release),
                 CULVERT_INVALID_HANDLE, "x is null");
    EXPECT_FAILS(culvert_stream_on_completion(stream, nullptr, &outcomes[2], Outcome::release),
                 CULVERT_INVALID_ARGUMENT, "callback is null");
    for (const Outcome& outcome : outcomes) EXPECT_TRUE(outcome.wait({}) && outcome.calls == 0);
}

TEST_P(Async, a_scope_closes_its_temporaries_and_hands_over_what_is_kept) {
    culvert_context scope = get(culvert_context_open_scope, stream);
    culvert_stream inside = get(culvert_context_stream, scope);
    EXPECT_EQ(get(culvert_stream_native, inside), get(culvert_stream_native, stream));
    culvert_array x = ones(CULVERT_INT8, 2);
    culvert_array temporary = get(culvert_array_convert, inside, x, CULVERT_INT16);
    culvert_array result = get(culvert_array_convert, inside, temporary, CULVERT_INT32);
    culvert_array view = get(culvert_array_index, result, 0, 1);
    ok(culvert_context_keep(scope, view));
    EXPECT_FAILS(culvert_context_keep(scope, x), CULVERT_INVALID_ARGUMENT, "does not belong");
    EXPECT_FAILS(culvert_context_keep(scope, inside), CULVERT_INVALID_ARGUMENT, "cannot outlive");
    EXPECT_FAILS(culvert_context_keep(context, x), CULVERT_INVALID_ARGUMENT, "no parent");
    ok(culvert_context_close(scope));
    EXPECT_EQ(culvert_is_open(temporary), 0);
    EXPECT_EQ(read(view), Numbers{1});
    culvert_context open = get(culvert_context_open_scope, stream);
    ok(culvert_context_close(context));
    EXPECT_EQ(culvert_is_open(open) + culvert_is_open(result), 0);
}

}  // namespace

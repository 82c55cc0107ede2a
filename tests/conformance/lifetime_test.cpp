#include <atomic>
#include <thread>

#include "portable.hpp"

namespace {

class Lifetime : public OnDevice {};
ALSO_ON_OPENCL(Lifetime);

TEST_P(Lifetime, stale_foreign_and_made_up_handles_are_refused) {
    culvert_array x = create(CULVERT_FLOAT32, {4});
    ok(culvert_array_close(x));
    culvert_array successor = create(CULVERT_FLOAT32, {4});
    EXPECT_FAILS(culvert_blas_scal(stream, culvert_real(2), x), CULVERT_INVALID_HANDLE, "x is closed");
    EXPECT_FAILS(culvert_array_close(x), CULVERT_INVALID_HANDLE, "closed");
    EXPECT_EQ(culvert_is_open(successor), 1);
    EXPECT_FAILS(culvert_array_close(reinterpret_cast<culvert_array>(stream)), CULVERT_INVALID_HANDLE, "is a stream");
    for (const uint64_t made_up :
         {uint64_t{1}, uint64_t{1} << 32, ~uint64_t{0}, generator(), std::bit_cast<uint64_t>(&x)}) {
        EXPECT_FAILS(culvert_array_close(std::bit_cast<culvert_array>(made_up)), CULVERT_INVALID_HANDLE,
                     "never a handle");
    }
}

TEST_P(Lifetime, a_context_lists_and_closes_what_it_owns) {
    culvert_array x = create(CULVERT_FLOAT32, {3, 4});
    culvert_array view = get(culvert_array_index, x, 0, 1);
    culvert_sparse a = sparse(CULVERT_FLOAT64, Triplets::from_rows({{2}}));
    culvert_stream second = get(culvert_stream_create, context, nullptr);
    EXPECT_STREQ(get(culvert_context_describe_live, context),
                 "array 3×4 float32\nsparse matrix 1×1 float64, 1 entries\nstream\n");
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_ANY), 3);
    ok(culvert_sparse_close(a));
    EXPECT_EQ(get(culvert_context_count, context, CULVERT_KIND_SPARSE), 0);
    EXPECT_FAILS(culvert_stream_close(stream), CULVERT_INVALID_ARGUMENT, "closes with its context");
    culvert_discard(device);
    ok(culvert_context_close(context));
    for (culvert_handle handle : std::initializer_list<culvert_handle>{x, view, second, stream, context}) {
        EXPECT_EQ(culvert_is_open(handle), 0);
    }
    EXPECT_EQ(culvert_is_open(device), 1);
}

TEST_P(Lifetime, an_array_closes_its_views_and_a_view_closes_alone) {
    culvert_array x = create(CULVERT_INT32, {3, 4});
    culvert_array row = get(culvert_array_index, x, 0, 1);
    culvert_array part = get(culvert_array_slice, row, 0, 1, 3, 1);
    ok(culvert_array_close(row));
    ok(culvert_array_fill(stream, culvert_integer(5), part));
    EXPECT_EQ(read(part), Numbers(2, 5));
    ok(culvert_array_close(x));
    EXPECT_EQ(culvert_is_open(part), 0);
}

TEST_P(Lifetime, closing_during_use_gives_an_error_or_a_finished_call) {
    for (int round = 0; round < 50; ++round) {
        culvert_array x = create(CULVERT_FLOAT64, {10000});
        ok(culvert_array_fill(stream, culvert_real(1), x));
        std::atomic<bool> started = false;
        std::thread user([&] {
            culvert_scalar sum{};
            for (; total_of(stream, CULVERT_REDUCTION_SUM, x, &sum) == CULVERT_OK; started = true)
                EXPECT_EQ(sum.real, 10000);
            EXPECT_EQ(culvert_error_status(), CULVERT_INVALID_HANDLE);
            started = true;
        });
        while (!started) std::this_thread::yield();
        ok(culvert_array_close(x));
        user.join();
    }
}

TEST_P(Lifetime, writes_from_many_streams_to_one_array_all_land) {
    constexpr int threads = 6;
    constexpr int rounds = 200;
    const int64_t size = on("cpu") ? 5000 : 100000;
    culvert_array one = ones(CULVERT_FLOAT64, size);
    culvert_array total = place(CULVERT_FLOAT64, {size}, Numbers(size));
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int i = 0; i < threads; ++i) {
        workers.emplace_back([&] {
            culvert_context own = get(culvert_context_open, device);
            for (int round = 0; round < rounds; ++round) {
                add_into(get(culvert_context_stream, own), one, total);
            }
            ok(culvert_context_close(own));
        });
    }
    workers.clear();
    EXPECT_EQ(read(total), Numbers(size, threads * rounds));
}

TEST_P(Lifetime, memory_closed_under_another_streams_work_is_not_reused_early) {
    const int64_t size = on("cpu") ? 1 << 16 : 1 << 22;
    culvert_stream other = get(culvert_stream_create, context, nullptr);
    culvert_array total = create(CULVERT_FLOAT32, {size});
    ok(culvert_array_fill(stream, culvert_real(0), total));
    for (int round = 1; round <= 10; ++round) {
        culvert_array x = create(CULVERT_FLOAT32, {size});
        ok(culvert_array_fill(stream, culvert_real(round), x));
        for (int i = 0; i < 10; ++i) add_into(other, x, total);
        ok(culvert_array_close(x));
    }
    ok(culvert_stream_close(other));
    EXPECT_EQ(read(total), Numbers(size, 550));
}

}  // namespace

// Very many threads, one after another and all at once, and very many streams.
#include <iostream>
#include <latch>

#include "gauge.hpp"
#include "work.hpp"

TEST(Crowd, ten_thousand_short_lived_threads_leak_nothing) {
    constexpr int together = 10;
    culvert_device device = device_under_load();
    Gauge gauge(device);
    for (int round = 0; round < Gauge::rounds; ++round) {
        std::latch all_open(together);
        for (int made = 0; made < 10'000 / Gauge::rounds; made += together) {
            on_threads(together, [&](int index) {
                // Each touches all that a thread has of its own: a current device, a text and an error record.
                ok(culvert_device_set_current(device));
                const Owner own(culvert_device{});
                // The device then has as many queues as it will ever need.
                if (made == 0) all_open.arrive_and_wait();
                culvert_array x = own.upload(Doubles(100, index + 1), {100});
                require_near(own.sum(x), 100 * (index + 1));
                EXPECT_STREQ(get(culvert_context_describe_live, own.context), "array 100 float64\n");
                ok(culvert_array_close(x));
                EXPECT_FAILS(culvert_blas_scal(own.stream, culvert_real(2), x), CULVERT_INVALID_HANDLE, "x is closed");
            });
            if (HasFailure()) return;
        }
        gauge.read();
    }
    std::cout << "c: 10000 short-lived threads on " << get(culvert_device_text, device, CULVERT_DEVICE_ID) << '\n';
    gauge.expect_flat(64 << 10);
}

TEST(Crowd, five_hundred_threads_on_the_cpu_all_get_right_answers) {
    constexpr int callers = 500;
    culvert_device cpu = get(culvert_device_find, "cpu");
    const int64_t threads_before = process_status("Threads");
    std::latch start(callers);
    std::latch done(callers);
    std::latch counted(1);
    int64_t threads_after = 0;
    on_threads(callers, [&](int index) {
        start.arrive_and_wait();
        EXPECT_NO_THROW({
            const Owner own(cpu);
            const double k = index + 1;
            // Large enough that OpenBLAS and oneDNN each want their own threads and buffers.
            own.multiply_and_solve(80, k);
            culvert_array x = own.filled(k, {4, 16, 18, 18}, CULVERT_FLOAT32);
            culvert_array weights = own.filled(1, {16, 16, 3, 3}, CULVERT_FLOAT32);
            culvert_array y = get(culvert_dnn_convolution, own.stream, x, weights, nullptr, nullptr);
            require_near(own.sum(get(culvert_array_convert, own.stream, y, CULVERT_FLOAT64)), 4 * 16 * 256 * 144 * k);
        });
        done.arrive_and_wait();
        if (index == 0) {
            threads_after = process_status("Threads");
            counted.count_down();
        }
        counted.wait();
    });
    // OpenMP keeps a thread a core for each thread that has called it, and ends the process if it cannot make one.
    // There may be eight such teams, and one each for OpenBLAS and Culvert.
    const int64_t added = threads_after - threads_before - callers;
    std::cout << "c: 500 callers on cpu, served by " << added << " more threads\n";
    EXPECT_LE(added, 10 * std::thread::hardware_concurrency() + 4);
}

// More streams than the gate keeps apart for one array. The first has the most work ahead of its write.
TEST(Crowd, eleven_hundred_streams_on_one_array_stay_in_order) {
    constexpr int64_t streams = 1100;
    const Owner own(device_under_load());
    culvert_array x = own.filled(0, {streams});
    culvert_array ballast = own.filled(0, {1 << 20});
    std::vector<culvert_stream> all(streams);
    for (culvert_stream& stream : all) stream = get(culvert_stream_create, own.context, nullptr);
    for (int i = 0; i < 200; ++i) ok(culvert_array_fill(all[0], culvert_real(i), ballast));
    for (int64_t i = 0; i < streams; ++i) ok(culvert_array_set(all[i], culvert_real(i + 1), &i, 1, x));
    EXPECT_EQ(own.sum(x), streams * (streams + 1) / 2);
}

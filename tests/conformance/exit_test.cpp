// Each test is a process that exits with contexts open and work queued. It must end with its own code, and in silence.
#include <atomic>
#include <csignal>
#include <cstring>

#include "outcome.hpp"
#include "workloads.hpp"

namespace {

constexpr int own_code = 42;

// The OpenCL loader cuts this list short in place, so a child would find only the first platform.
constexpr const char* drivers_variable = "OCL_ICD_FILENAMES";
const char* const drivers = std::getenv(drivers_variable) != nullptr ? strdup(std::getenv(drivers_variable)) : nullptr;

// This handler is older than those of any library that Culvert loads, and so runs after them.
useconds_t lingering = 0;

[[gnu::constructor]] void linger_at_exit() {
    std::atexit([] { usleep(lingering); });
}

class Exit : public OnDevice {
protected:
    template <class F>
    static void expect_clean(F before_exit) {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        if (drivers != nullptr) setenv(drivers_variable, drivers, 1);
        const auto leave = [&] {
            alarm(120);
            before_exit();
            std::exit(own_code);
        };
        EXPECT_EXIT(leave(), testing::ExitedWithCode(own_code), "^$");
    }

    void queue_formula(culvert_array x, const std::string& formula) {
        const culvert_scalar argument = culvert_on_device(x);
        ok(culvert_kernel_map_into(stream, formula.c_str(), "x", &argument, 1, nullptr, x));
    }
};
ALSO_ON_OPENCL(Exit);

TEST_P(Exit, with_transfers_callbacks_and_a_recording_under_way) {
    expect_clean([&] {
        static std::array<double, 1 << 16> host;
        culvert_array x = create(CULVERT_FLOAT64, {host.size()});
        for (int i = 0; i < 100; ++i) {
            ok(culvert_array_fill(stream, culvert_real(i), x));
            ok(culvert_array_download_async(
                stream, x, CULVERT_FLOAT64, host.data(), sizeof host, [](void*, culvert_status) {}, nullptr, nullptr));
        }
        ok(culvert_graph_begin(stream, nullptr));
        queue_formula(x, "x + 1");
    });
}

// PoCL ends a kernel's compilation on a thread of its own, at the first launch.
TEST_P(Exit, while_the_driver_compiles) {
    const Variable no_cache("POCL_KERNEL_CACHE", "0");
    for (const int milliseconds : {0, 30}) {
        expect_clean([&] {
            queue_formula(create(CULVERT_FLOAT64, {1000}), "sin(x) + erf(x) * tanh(x)");
            std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
        });
    }
}

TEST_P(Exit, while_callbacks_compute) {
    expect_clean([&] {
        static std::atomic<bool> begun = false;
        const auto multiply = [](void* array, culvert_status) {
            auto* a = static_cast<culvert_array>(array);
            culvert_stream own = get(culvert_context_stream, get(culvert_context_open, get(culvert_array_device, a)));
            culvert_array product = nullptr;
            culvert_blas_gemm(own, a, a, nullptr, &product);
            begun = true;
        };
        culvert_array a = create(CULVERT_FLOAT64, {300, 300});
        ok(culvert_array_fill(stream, culvert_real(1), a));
        for (int i = 0; i < 100; ++i) ok(culvert_stream_on_completion(stream, multiply, a, nullptr));
        while (!begun) std::this_thread::yield();
    });
}

// The libraries would shut down under the other thread. The handler, which runs after theirs, gives that time to show.
TEST_P(Exit, while_another_thread_computes) {
    if (!on("cpu")) GTEST_SKIP() << "the work is the CPU's";
    for (const Workloads::Run run : every_workload) {
        expect_clean([&] {
            static std::atomic<int> rounds = 0;
            static const auto await_rounds = [] {
                for (const int first = rounds; rounds < first + 2;) std::this_thread::yield();
            };
            std::atexit([] { await_rounds(); });
            std::thread([run] {
                const Workloads work;
                while ((work.*run)(200 + 4 * (rounds % 8)) == CULVERT_OK) ++rounds;
                std::abort();
            }).detach();
            await_rounds();
        });
    }
}

TEST_P(Exit, from_a_signal_handler_in_the_middle_of_a_product) {
    // No exit from a handler is async-signal-safe, but programs do it.
    const Variable on_purpose("TSAN_OPTIONS", "report_signal_unsafe=0");
    if (!on("cpu")) GTEST_SKIP() << "the work is the CPU's";
    expect_clean([&] {
        culvert_array a = create(CULVERT_FLOAT64, {2000, 2000});
        culvert_array c = create(CULVERT_FLOAT64, {2000, 2000});
        ok(Workloads().gemm(200));
        std::signal(SIGALRM, [](int) { std::exit(own_code); });  // NOLINT(bugprone-signal-handler): programs do.
        ualarm(30'000, 0);
        for (;;) ok(culvert_blas_gemm_into(stream, culvert_real(1), a, a, culvert_real(0), nullptr, c));
    });
}

TEST_P(Exit, while_another_thread_compiles) {
    const Variable no_cache("POCL_KERNEL_CACHE", "0");
    const Variable nothing_kept("CULVERT_CACHE_BYTES", "0");
    if (on("cpu")) GTEST_SKIP() << "formulas are not compiled on cpu";
    expect_clean([&] {
        static std::atomic<int> rounds = 0;
        lingering = 500'000;
        std::thread([this] {
            const culvert_scalar x = culvert_on_device(create(CULVERT_FLOAT64, {1000}));
            std::string formula = "sin(x)";
            for (; culvert_kernel_map_into(stream, formula.c_str(), "x", &x, 1, nullptr, x.array) == CULVERT_OK;
                 ++rounds)
                formula.insert(0, "sin(").append(")");
        }).detach();
        while (rounds < 1) std::this_thread::yield();
    });
}

TEST_P(Exit, from_a_callback) {
    expect_clean([&] {
        ok(culvert_stream_on_completion(stream, [](void*, culvert_status) { std::exit(own_code); }, nullptr, nullptr));
        for (;;) pause();
    });
}

TEST_P(Exit, with_a_callback_that_never_returns) {
    expect_clean([&] {
        static std::atomic<bool> begun = false;
        const auto hang = [](void*, culvert_status) {
            for (begun = true;;) pause();
        };
        ok(culvert_stream_on_completion(stream, hang, nullptr, nullptr));
        while (!begun) std::this_thread::yield();
    });
}

// By then the thread's own variables are gone. It is how a global object closes its context.
TEST_P(Exit, with_a_handler_that_calls_culvert) {
    expect_clean([&] {
        static culvert_context open = context;
        const auto use_texts = [] {
            if (!failed(culvert_array_close(nullptr), CULVERT_INVALID_HANDLE, "array is null; it must be an array") ||
                !std::string_view(get(culvert_context_describe_live, open)).starts_with("array 1000"))
                std::abort();
        };
        static void (*const again)() = use_texts;
        std::atexit([] {
            if (!std::string_view(culvert_error_message()).starts_with("array.close: ")) std::abort();
            again();
            ok(culvert_context_close(open));
        });
        queue_formula(create(CULVERT_FLOAT64, {1000}), "x + 1");
        use_texts();
    });
}

}  // namespace

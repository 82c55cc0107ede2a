// Culvert in a process that has signal handlers of its own, that forks, or that is short of address space.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include "outcome.hpp"
#include "workloads.hpp"

namespace {

using namespace std::chrono_literals;

/// Repeats some work on another thread for as long as it lives.
class Meanwhile {
public:
    explicit Meanwhile(std::function<void()> work)
        : thread_([work = std::move(work)](const std::stop_token& stop) {
              while (!stop.stop_requested()) work();
          }) {}

private:
    std::jthread thread_;
};

/// Runs a test in a process of its own, in which no library has been used. It must end in silence.
void in_new_process(const std::function<void()>& test) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
        alarm(300);
        test();
        std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), "^$");
}

/// Whether a forked child found what it should, and in time.
testing::AssertionResult in_child(const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        bool held = false;
        try {
            held = check();
        } catch (const std::exception& failure) {
            std::cerr << failure.what();
        }
        if (!held) std::cerr << "the child's last error: " << culvert_error_message() << '\n';
        std::_Exit(held ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << "its wait status is " << status;
}

culvert_status factor_by_metis(culvert_stream stream, culvert_sparse matrix) {
    static const Options& options = *new Options{{CULVERT_OPTION_ORDERING, CULVERT_ORDERING_METIS}};
    culvert_factorization made = nullptr;
    const culvert_status status = culvert_solver_factor_sparse(stream, matrix, CULVERT_METHOD_CHOLESKY, options, &made);
    culvert_discard(made);
    return status;
}

/// No cache has its source.
culvert_status build_new_kernel(culvert_stream stream) {
    const std::string source =
        "kernel void k(global uint* x) { *x = " + std::to_string(std::random_device()()) + "u; }";
    culvert_program program = get(culvert_program_create, stream, CULVERT_LANGUAGE_OPENCL, source.c_str());
    return culvert_program_build(program, nullptr);
}

class Signals : public OnDevice {
protected:
    static constexpr std::array watched{SIGTERM, SIGINT, SIGABRT, SIGHUP, SIGXFSZ, SIGUSR1, SIGFPE, SIGBUS};

    /// Another thread raises each signal all through the work, and every one must reach the program's handler.
    static void expect_handled_during(const std::function<void()>& work) {
        static std::atomic<int> handled = 0;
        struct sigaction wanted{};
        wanted.sa_flags = SA_SIGINFO;
        wanted.sa_sigaction = [](int signal, siginfo_t* about, void*) { handled += about->si_signo == signal ? 1 : 0; };
        for (const int signal : watched) sigaction(signal, &wanted, nullptr);
        int raised = 0;
        {
            const Meanwhile raising([&] {
                for (const int signal : watched) raised += std::raise(signal) == 0 ? 1 : 0;
                std::this_thread::sleep_for(100us);
            });
            work();
        }
        EXPECT_GT(raised, 0);
        EXPECT_EQ(handled, raised);
    }
};
ON_EVERY_DEVICE(Signals);

TEST_P(Signals, reach_the_program_during_an_ordering_and_a_first_compilation) {
    in_new_process([&] {
        culvert_sparse matrix = sparse(CULVERT_FLOAT64, Triplets::laplacian(60));
        expect_handled_during([&] {
            ok(factor_by_metis(stream, matrix));
            const culvert_status built = build_new_kernel(stream);
            EXPECT_TRUE(built == CULVERT_OK || built == CULVERT_UNAVAILABLE) << culvert_error_message();
        });
    });
}

TEST_P(Signals, an_ordering_takes_no_numbers_from_the_programs_generator) {
    if (!on("cpu")) GTEST_SKIP() << "the ordering is the same on every device";
    culvert_sparse matrix = sparse(CULVERT_FLOAT64, Triplets::laplacian(40));
    std::array<char, 128> words{};
    random_data reference{};
    initstate_r(7, words.data(), words.size(), &reference);
    srandom(7);
    int differing = 0;
    {
        const Meanwhile drawing([&] {
            int32_t expected = 0;
            random_r(&reference, &expected);
            differing += ::random() != expected ? 1 : 0;
        });
        ok(factor_by_metis(stream, matrix));
    }
    EXPECT_EQ(differing, 0);
}

class Forks : public OnDevice {};
ALSO_ON_OPENCL(Forks);

bool does_everything(const Workloads& work) {
    return std::ranges::all_of(every_workload, [&](Workloads::Run run) { return (work.*run)(256) == CULVERT_OK; });
}

TEST_P(Forks, a_child_works_on_cpu_and_is_told_why_a_driver_cannot) {
    culvert_array x = place(CULVERT_FLOAT64, {2}, {3, 4});
    const auto downloads_later = [&] {
        std::array<double, 2> host{};
        Outcome outcome;
        return culvert_array_download_async(stream, x, CULVERT_FLOAT64, host.data(), sizeof host, Outcome::call,
                                            &outcome, Outcome::release) == CULVERT_OK &&
               outcome.succeeded() && host[1] == 4;
    };
    const Workloads work;
    ASSERT_TRUE(downloads_later() && does_everything(work));
    EXPECT_TRUE(in_child([&] {
        const bool own_device = on("cpu")
                                    ? downloads_later() && culvert_pool_trim(device) == CULVERT_OK
                                    : bool(failed(culvert_array_fill(stream, culvert_real(1), x),
                                                  on("cuda") ? CULVERT_DEVICE_LOST : CULVERT_UNAVAILABLE, "forked"));
        culvert_discard(context);
        return own_device && does_everything(work) && in_child([&] { return does_everything(work); }) &&
               get(culvert_device_fastest) == get(culvert_device_find, "cpu");
    }));
    EXPECT_TRUE(downloads_later() && does_everything(work));
}

class CpuForks : public OnDevice {};
ON_DEVICES(CpuForks, std::vector<std::string>{"cpu"});

TEST_P(CpuForks, a_child_can_use_the_stream_that_others_were_busy_on) {
    const Workloads work;
    const Workloads apart;
    std::atomic<int> failures = 0;
    const Meanwhile sharing([&] { failures += does_everything(work) ? 0 : 1; });
    const Meanwhile multiplying([&] { failures += apart.gemm(300) == CULVERT_OK ? 0 : 1; });
    const Meanwhile churning([&] { culvert_discard(get(culvert_context_open, device)); });
    for (int round = 0; round < 3; ++round) {
        std::this_thread::sleep_for(std::chrono::microseconds(generator() % 20000));
        ASSERT_TRUE(in_child([&] { return does_everything(work) && apart.gemm(300) == CULVERT_OK; }));
    }
    EXPECT_EQ(failures, 0);
}

TEST_P(CpuForks, a_kernel_in_a_child_is_refused_once_its_driver_has_started) {
    if (build_new_kernel(stream) == CULVERT_UNAVAILABLE) GTEST_SKIP() << culvert_error_message();
    EXPECT_TRUE(in_child([&] { return bool(failed(build_new_kernel(stream), CULVERT_UNAVAILABLE, "forked")); }));
}

TEST_P(CpuForks, a_call_that_waits_for_the_forking_one_costs_the_child_an_error) {
    const std::string path = temporary("waits.npy");
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    const std::jthread reading([&] {
        culvert_array array = nullptr;
        EXPECT_EQ(culvert_io_read_npy(stream, path.c_str(), CULVERT_ANY_TYPE, nullptr, &array), CULVERT_BAD_FILE);
    });
    const int writer = open(path.c_str(), O_WRONLY);
    EXPECT_TRUE(in_child([&] {
        culvert_discard(context);
        return bool(failed(culvert_stream_synchronize(stream), CULVERT_UNAVAILABLE, "fork between calls"));
    }));
    close(writer);
}

// The sanitizers cannot run short of address space, and leave out a suite of this name.
class HugeLimits : public OnDevice {
protected:
    /// Runs some work with so many bytes to spare. It must succeed or be out of memory.
    static bool fits(int64_t room, const std::function<culvert_status()>& work) {
        int64_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        rlimit before{};
        getrlimit(RLIMIT_AS, &before);
        const rlimit lower{static_cast<rlim_t>(pages * getpagesize() + room), before.rlim_max};
        setrlimit(RLIMIT_AS, &lower);
        const culvert_status status = work();
        setrlimit(RLIMIT_AS, &before);
        if (status != CULVERT_OK && status != CULVERT_OUT_OF_MEMORY) std::cerr << culvert_error_message();
        return status == CULVERT_OK;
    }

    /// From no room up to enough, in steps from a seed: first as the libraries are loaded, and then once they are.
    void sweep(const std::function<culvert_status()>& work) {
        for (int pass = 0; pass < 2; ++pass) {
            int64_t room = 0;
            for (; !fits(room, work); room += room / 8 + static_cast<int64_t>(generator() % (1 << 20)))
                ASSERT_LT(room, int64_t{16} << 30) << culvert_error_message();
            ok(culvert_pool_trim(device));
        }
    }
};
ON_DEVICES(HugeLimits, std::vector<std::string>{"cpu"});

TEST_P(HugeLimits, each_library_is_out_of_memory_until_it_fits) {
    for (const Workloads::Run run : every_workload) {
        in_new_process([&] {
            const Workloads work;
            sweep([&] { return (work.*run)(400); });
        });
    }
}

TEST_P(HugeLimits, so_is_an_ordering) {
    in_new_process([&] {
        culvert_sparse matrix = sparse(CULVERT_FLOAT64, Triplets::laplacian(120));
        sweep([&] { return factor_by_metis(stream, matrix); });
    });
}

TEST_P(HugeLimits, callers_take_turns_when_there_is_room_for_one_buffer) {
    in_new_process([&] {
        const std::array<Workloads, 3> work;
        ok(work[0].gemm(300));
        std::atomic<bool> limited = false;
        std::atomic<int> failures = 0;
        std::vector<std::jthread> callers;
        for (const Workloads& own : work) {
            callers.emplace_back([&] {
                limited.wait(false);
                for (int i = 0; i < 10; ++i) failures += own.gemm(300) == CULVERT_OK ? 0 : 1;
            });
        }
        fits(int64_t{60} << 20, [&] {
            limited = true;
            limited.notify_all();
            callers.clear();
            return CULVERT_OK;
        });
        EXPECT_EQ(failures, 0);
    });
}

TEST_P(HugeLimits, a_thread_that_cannot_start_is_out_of_memory) {
    in_new_process([&] {
        sweep([&] { return culvert_stream_on_completion(stream, [](void*, culvert_status) {}, nullptr, nullptr); });
    });
}

class Collections : public OnDevice {
protected:
    /// Makes an array as a binding would, and says whether that called for a collection, which finds `forgotten`.
    bool make(int64_t bytes, int memory, std::vector<culvert_array>& list, std::vector<culvert_array>& forgotten) {
        culvert_array made = create(CULVERT_UINT8, {bytes}, memory);
        const bool due = culvert_collection_due(made) != 0;
        if (due) {
            for (culvert_array array : std::exchange(forgotten, {})) culvert_discard(array);
            culvert_collection_done(0);
        }
        list.push_back(made);
        return due;
    }
};
ON_DEVICES(Collections, std::vector<std::string>{"cpu"});

TEST_P(Collections, are_due_for_forgotten_arrays_and_not_for_closed_ones) {
    in_new_process([&] {
        culvert_collection_due(context);
        std::vector<culvert_array> forgotten;
        std::vector<culvert_array> kept;
        int collections = 0;
        for (int round = 0; round < 40; ++round) {
            for (int i = 0; i < 3; ++i)
                collections += make(200 << 20, CULVERT_MEMORY_DEVICE, kept, forgotten) && round > 2 ? 1 : 0;
            for (culvert_array array : std::exchange(kept, {})) culvert_discard(array);
        }
        EXPECT_EQ(collections, 0);
        ok(culvert_pool_trim(device));
        for (const int memory : {CULVERT_MEMORY_DEVICE, CULVERT_MEMORY_MAPPED}) {
            for (int i = 0; i < 400; ++i) {
                collections += make((4 << 20) + i * 4096, memory, forgotten, forgotten) ? 1 : 0;
                ASSERT_LT(forgotten.size(), 70);
                ASSERT_LT(get(culvert_device_integer, device, CULVERT_DEVICE_POOL_RESERVED), 700 << 20);
            }
        }
        EXPECT_LT(collections, 30);
    });
}

// A GPU frees mapped memory some time after its close, and so after the collection that found it has ended.
TEST_P(Collections, memory_that_goes_after_one_makes_no_room_for_garbage) {
    in_new_process([&] {
        culvert_collection_due(context);
        std::vector<culvert_array> late;
        std::vector<culvert_array> forgotten;
        for (int i = 0; i < 100 && !make(4 << 20, CULVERT_MEMORY_MAPPED, late, forgotten);) ++i;
        for (culvert_array array : late) culvert_discard(array);
        ok(culvert_stream_synchronize(stream));
        for (int i = 0; i < 200; ++i) {
            make(8 << 20, CULVERT_MEMORY_DEVICE, forgotten, forgotten);
            ASSERT_LT(forgotten.size(), 60);
        }
    });
}

TEST_P(Collections, are_not_due_for_what_a_loop_leaves_to_its_scopes) {
    in_new_process([&] {
        culvert_collection_due(context);
        culvert_stream outer = stream;
        int collections = 0;
        for (int round = 0; round < 20; ++round) {
            culvert_context scope = get(culvert_context_open_scope, outer);
            stream = get(culvert_context_stream, scope);
            std::vector<culvert_array> forgotten;
            for (int i = 0; i < 8; ++i)
                collections += make(70 << 20, CULVERT_MEMORY_DEVICE, forgotten, forgotten) && round > 1 ? 1 : 0;
            ok(culvert_context_close(scope));
        }
        EXPECT_EQ(collections, 0);
        stream = outer;
        std::vector<culvert_array> forgotten;
        for (int i = 0; i < 60; ++i) {
            make(70 << 20, CULVERT_MEMORY_DEVICE, forgotten, forgotten);
            ASSERT_LT(forgotten.size(), 16);
        }
    });
}

}  // namespace

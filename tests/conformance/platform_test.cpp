#include <csignal>

#include "harness.hpp"

namespace {

class Platforms : public testing::Test {
protected:
    void SetUp() override {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        if (get(culvert_platform_count) == 0) GTEST_SKIP() << "no OpenCL driver is installed";
    }
};

// Builds a kernel on cpu that no cache can have seen.
culvert_status build_on_cpu() {
    culvert_context context = get(culvert_context_open, get(culvert_device_find, "cpu"));
    const std::string source =
        "kernel void k(global uint* x) { *x = " + std::to_string(std::random_device()()) + "u; }";
    return culvert_program_build(
        get(culvert_program_create, get(culvert_context_stream, context), CULVERT_LANGUAGE_OPENCL, source.c_str()),
        nullptr);
}

TEST_F(Platforms, each_describes_itself_and_its_devices) {
    for (int64_t platform = 0; platform < get(culvert_platform_count); ++platform) {
        EXPECT_TRUE(std::string(get(culvert_platform_text, platform, CULVERT_PLATFORM_VERSION)).starts_with("OpenCL "));
        EXPECT_TRUE(std::string(get(culvert_platform_text, platform, CULVERT_PLATFORM_PROFILE)).ends_with("_PROFILE"));
        if (get(culvert_platform_device_count, platform) == 0) continue;
        culvert_device device = get(culvert_platform_fastest, platform);
        EXPECT_EQ(get(culvert_device_find, get(culvert_device_text, device, CULVERT_DEVICE_ID)), device);
        EXPECT_EQ(get(culvert_device_integer, device, CULVERT_DEVICE_PLATFORM), platform);
        for (const int key : {CULVERT_DEVICE_TYPE, CULVERT_DEVICE_MAX_ALLOCATION, CULVERT_DEVICE_MAX_SHARED_BYTES,
                              CULVERT_DEVICE_MAX_CONSTANT_BYTES, CULVERT_DEVICE_FLOAT32_ABILITIES,
                              CULVERT_DEVICE_MAX_BLOCK_X, CULVERT_DEVICE_PROFILING_QUEUES})
            EXPECT_GT(get(culvert_device_integer, device, key), 0) << key;
    }
    const char* text = nullptr;
    EXPECT_FAILS(culvert_platform_text(99, CULVERT_PLATFORM_NAME, &text), CULVERT_INVALID_ARGUMENT, "platform is 99");
}

auto signal_handlers() noexcept {
    constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGUSR2, SIGINT};
    std::array<void (*)(int), signals.size()> found{};
    for (size_t i = 0; i < signals.size(); ++i) {
        struct sigaction action{};
        sigaction(signals[i], nullptr, &action);
        found[i] = action.sa_handler;
    }
    return found;
}

// OpenCL starts when the tests are listed. A sanitizer has its own handlers before that.
const auto handlers_at_start = signal_handlers();

TEST_F(Platforms, a_build_leaves_the_signal_handlers_alone) {
    ok(build_on_cpu());
    EXPECT_EQ(signal_handlers(), handlers_at_start);
}

TEST_F(Platforms, with_no_ld_on_the_path_a_driver_has_its_own_or_is_refused) {
    const Variable path("PATH", "/nowhere");
    const auto attempt = [] {
        const culvert_status status = build_on_cpu();
        std::cerr << (status == CULVERT_OK ? "its warm-up ran" : culvert_error_message());
        std::_Exit(status == CULVERT_OK || status == CULVERT_UNAVAILABLE ? 0 : 1);
    };
    EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "install binutils|its warm-up ran");
}

TEST(NoPlatform, a_kernel_on_cpu_says_what_to_install) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const Variable vendors("OCL_ICD_VENDORS", "/dev/null/none");
    const Variable files("OCL_ICD_FILENAMES", "");
    const auto attempt = [] {
        const culvert_status status = build_on_cpu();
        std::cerr << culvert_error_message();
        std::_Exit(status == CULVERT_UNAVAILABLE ? 0 : 1);
    };
    EXPECT_EXIT(attempt(), testing::ExitedWithCode(0), "install PoCL");
}

}  // namespace

// Calls every function of the headers with bad arguments. Nothing here names a function that it tests.
#include <sys/time.h>

#include "bad_arguments.hpp"
#include "sound_calls.hpp"

namespace {

// Paths that the calls write to are in a folder of their own.
class WorkingFolder : public testing::Environment {
    void SetUp() override {
        ASSERT_NE(mkdtemp(folder_.data()), nullptr);
        std::filesystem::current_path(folder_);
    }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    std::string folder_ = std::filesystem::temp_directory_path() / "culvert-test-XXXXXX";
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const auto* const working_folder = testing::AddGlobalTestEnvironment(new WorkingFolder);

class EveryFunction : public testing::TestWithParam<const Function*> {
protected:
    using Arguments = std::vector<const Choice*>;

    /// Whatever the arguments, the call must return, and not blame Culvert.
    Scene::Result call(const Arguments& arguments) {
        shown = function.name;
        for (size_t i = 0; i < arguments.size(); ++i)
            shown.append("\n  ").append(function.parameters[i].name).append(": ").append(arguments[i]->label);
        if (std::getenv("CULVERT_SHOW_CALLS") != nullptr) std::cerr << shown << '\n';
        // A call that takes as long as its sizes say ends the process. The limit is in CPU time.
        const itimerval limit{.it_value = {.tv_sec = 3}};
        setitimer(ITIMER_PROF, &limit, nullptr);
        Scene::Result result = Scene(device).call(function, arguments);
        const itimerval none{};
        setitimer(ITIMER_PROF, &none, nullptr);
        shown += "\n" + result.message;
        EXPECT_NE(result.status, CULVERT_INTERNAL_ERROR) << shown;
        EXPECT_EQ(result.status == CULVERT_OK, result.message.empty()) << shown;
        return result;
    }

    Scene::Result call_with(size_t index, const Choice& choice) {
        Arguments arguments = sound.arguments;
        arguments[index] = &choice;
        return call(arguments);
    }

    const Function& function = *GetParam();
    culvert_device device = get(culvert_device_current);
    const SoundCall& sound = sound_call(device, function);
    std::string shown;
};

std::vector<const Function*> functions() {
    std::vector<const Function*> all;
    for (const Function& function : catalogue()) all.push_back(&function);
    return all;
}

INSTANTIATE_TEST_SUITE_P(Of, EveryFunction, testing::ValuesIn(functions()),
                         [](const auto& test) { return std::string(test.param->name); });

TEST_P(EveryFunction, refuses_invalid_handles_and_leaves_its_outputs) {
    for (size_t i = 0; i < function.parameters.size(); ++i) {
        const Parameter& parameter = function.parameters[i];
        Choices invalid = invalid_handles(device, parameter);
        if (!invalid.empty() && (parameter.type == "culvert_stream" || parameter.type == "culvert_context"))
            invalid.push_back(constant("null", nullptr));
        // A list whose length is zero is not looked at.
        const bool unread = parameter.passing == Passing::list && i + 1 < sound.arguments.size() &&
                            sound.arguments[i + 1]->label == "0";
        for (const Choice& choice : invalid) {
            const Scene::Result result = call_with(i, choice);
            if (!function.gives_status || unread) continue;
            // Some scalars may be no array at all.
            const bool only_fault = sound.found && parameter.role != Role::scalar;
            ASSERT_TRUE(only_fault ? result.status == CULVERT_INVALID_HANDLE : result.status != CULVERT_OK) << shown;
            for (const Value& output : result.outputs) ASSERT_EQ(output.bytes, Value().bytes) << shown;
        }
    }
}

TEST_P(EveryFunction, survives_each_extreme_argument) {
    call(sound.arguments);
    for (size_t i = 0; i < function.parameters.size(); ++i) {
        const Parameter& parameter = function.parameters[i];
        for (const Choice& choice : extremes(device, parameter)) call_with(i, choice);
        if (parameter.type != "culvert_options" || parameter.passing != Passing::value) continue;
        for (const Choice& choice : extreme_options()) call_with(i, choice);
    }
}

// Some checks pass only if several arguments agree, such as two arrays of one vast shape.
TEST_P(EveryFunction, survives_extreme_arguments_together) {
    std::vector<Choices> choices;
    for (const Parameter& parameter : function.parameters) choices.push_back(extremes(device, parameter));
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
    for (size_t turn = 0; turn < 20 * choices.size(); ++turn) {
        Arguments arguments = sound.arguments;
        for (size_t i = 0; i < arguments.size(); ++i) {
            const Parameter& parameter = function.parameters[i];
            if (parameter.passing == Passing::output) continue;
            const bool is_array = parameter.type == "culvert_array";
            // The first turns give every array the same shape, and change nothing else.
            if (turn < 20) {
                if (is_array) arguments[i] = &choices[i][turn];
            } else if ((is_array || parameter.role != Role::handle) && random() % 2 == 0) {
                arguments[i] = &choices[i][random() % choices[i].size()];
            }
        }
        if (arguments != sound.arguments) call(arguments);
    }
}

// A function with no sound call is still tested, but its other arguments may be refused first.
TEST(SoundCalls, are_found_for_most_functions) {
    std::string without;
    size_t count = 0;
    for (const Function& function : catalogue()) {
        if (sound_call(get(culvert_device_current), function).found) continue;
        without.append(" ").append(function.name);
        ++count;
    }
    std::cout << count << " of " << catalogue().size() << " functions have no sound call:" << without << '\n';
    EXPECT_LT(count, catalogue().size() / 5);
}

// One device is enough: the CPU lacks some operations, and others check a result that the fake GPU does not compute.
TEST(SoundCalls, are_found_for_every_function) {
    culvert_device device = get(culvert_device_current);
    if (other_than(device) == device) GTEST_SKIP() << "it needs the fake GPU";
    for (const Function& function : catalogue()) {
        EXPECT_TRUE(sound_call(device, function).found || sound_call(other_than(device), function).found)
            << function.name << " needs an entry in hints.cpp";
    }
}

}  // namespace

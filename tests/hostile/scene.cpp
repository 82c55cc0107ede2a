#include "scene.hpp"

#include <sys/mman.h>

#include <atomic>
#include <thread>

namespace {

constexpr size_t small_bytes = 1024;
constexpr size_t vast_bytes = size_t{1} << 38;

// An extreme size that is granted must not take the machine with it.
constexpr int64_t most_bytes = 16 << 20;

std::atomic<int64_t> unreleased = 0;
int scenes = 0;

}  // namespace

Scene::Scene(culvert_device device)
    : device(device),
      context(get(culvert_context_open, device)),
      stream(get(culvert_context_stream, context)),
      outermost_(scenes++ == 0) {
    ok(culvert_pool_set_limit(device, most_bytes));
    ok(culvert_context_set_memory_budget(context, most_bytes));
}

Scene::~Scene() {
    abroad_.reset();
    for (const culvert_handle object : owned_) culvert_discard(object);
    culvert_discard(context);
    culvert_device_set_current(nullptr);
    culvert_error_set_handler(nullptr, nullptr, nullptr);
    --scenes;
    // A test that has failed does not wait as long again for each of its other calls.
    const auto patience = std::chrono::milliseconds(testing::Test::HasFailure() ? 10 : 20000);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (outermost_ && unreleased > 0 && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    if (outermost_) {
        EXPECT_EQ(unreleased.exchange(0), 0) << "user data must be released exactly once";
    }
    // A download that was given no function for its release may still be under way.
    culvert_pool_trim(device);
    for (void* mapping : mappings_) munmap(mapping, vast_bytes);
}

Scene::Result Scene::call(const Function& function, const std::vector<const Choice*>& arguments) {
    vast_ |= std::ranges::any_of(arguments, &Choice::vast);
    std::vector<Value> values;
    for (const Choice* argument : arguments) values.push_back(argument->make(*this));
    Result result{function.call(values.data()), "", std::vector<Value>(values.size())};
    if (result.status != CULVERT_OK) result.message = culvert_error_message();
    for (size_t i = 0; i < values.size(); ++i) {
        const Parameter& parameter = function.parameters[i];
        if (parameter.passing != Passing::output || values[i].as<void*>() == nullptr) continue;
        Value& output = result.outputs[i] = *values[i].as<Value*>();
        if (parameter.role == Role::handle) own(output.as<culvert_handle>());
        if (parameter.role == Role::memory) never_free(output.as<void*>());
    }
    return result;
}

std::byte* Scene::memory() {
    if (!vast_) return small_memory_.emplace_back(small_bytes).data();
    void* mapping =
        mmap(nullptr, vast_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::runtime_error("the system will not map 256 GiB that is never used");
    return static_cast<std::byte*>(mappings_.emplace_back(mapping));
}

culvert_release Scene::counted_release() {
    ++unreleased;
    return [](void* /*user*/) { --unreleased; };
}

void* Scene::never_free(void* address) {
    static auto* const addresses = new std::vector<void*>;
    return addresses->emplace_back(address);
}

culvert_device other_than(culvert_device device) {
    culvert_device first = get(culvert_device_at, 0);
    return first != device ? first : get(culvert_device_at, get(culvert_device_count) - 1);
}

Scene& Scene::abroad() {
    if (!abroad_) abroad_ = std::make_unique<Scene>(other_than(device));
    return *abroad_;
}

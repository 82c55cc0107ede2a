#include "backends/cuda/device/inherited.hpp"

#include "os/forks.hpp"

namespace culvert::cuda {
namespace {

const std::vector<std::shared_ptr<Device>>* started = nullptr;
bool inherited = false;

void lose_all() {
    inherited = true;
    for (const auto& device : *started) quietly([&] { device->lose({CULVERT_DEVICE_LOST, why_inherited}); });
}

}  // namespace

void lose_in_children(const std::vector<std::shared_ptr<Device>>& devices) {
    static forks::Hooks hooks{.in_child = lose_all};
    delete std::exchange(started, new std::vector(devices));
    forks::add(hooks);
}

bool is_inherited() { return inherited; }

}  // namespace culvert::cuda

#include "runtime/device_registry.hpp"

#include <algorithm>
#include <deque>

#include "log/log.hpp"
#include "os/host.hpp"
#include "os/process.hpp"

namespace culvert::devices {
namespace {

class Family {
public:
    explicit Family(const Backend& backend) : backend_(backend) {}

    [[nodiscard]] std::string_view name() const { return backend_.name; }

    [[nodiscard]] bool on_request() const { return backend_.on_request; }

    const std::vector<std::shared_ptr<Device>>& devices() {
        discovered_([&] {
            try {
                devices_ = backend_.discover(backend_);
            } catch (const Error& error) {
                problem_ = error.message;
            }
            for (const auto& device : devices_) Object::publish(device, nullptr);
        });
        return devices_;
    }

    /// Null if there is no device.
    Device* fastest() {
        const auto best = std::ranges::max_element(devices(), {}, &Device::speed);
        return best != devices_.end() ? best->get() : nullptr;
    }

    /// Why it cannot be the default, or nothing.
    std::string objection() {
        if (devices().empty()) return absence();
        return backend_.shortcoming != nullptr ? backend_.shortcoming() : "";
    }

    [[nodiscard]] std::string absence() const { return text("there is no ", name(), " device: ", problem_); }

private:
    Backend backend_;
    Once discovered_;
    std::vector<std::shared_ptr<Device>> devices_;
    std::string problem_;
};

std::deque<Family>& families() {
    static auto* const registered = new std::deque<Family>;
    return *registered;
}

thread_local Device* current = nullptr;

struct History {
    std::mutex mutex;
    std::vector<Device*> in_use;
    std::string last_choice;
};

History& history() {
    static auto* const one = new History;
    return *one;
}

// Each context without a device asks again, so only a change is news.
bool is_news(const Choice& choice) {
    const std::scoped_lock lock(history().mutex);
    std::string told = text(*choice.device, choice.reason);
    return std::exchange(history().last_choice, told) != told;
}

Choice announced(Choice choice, bool falls_back = false, bool has_gpu = false) {
    if (!is_news(choice)) return choice;
    if (falls_back && (has_gpu || host::has_nvidia_card())) {
        logs::warn(text("Culvert runs on the CPU, though this machine has an NVIDIA card: ", choice.reason,
                        ". Set CULVERT_DEVICE to cpu if that is intended."));
    } else {
        logs::debug("The default device is ", *choice.device, ", because ", choice.reason);
    }
    return choice;
}

}  // namespace

void register_backend(const Backend& backend) {
    if (std::ranges::count(families(), backend.name, &Family::name) == 0) families().emplace_back(backend);
}

std::vector<Device*> all() {
    std::vector<Device*> found;
    for (Family& family : families()) {
        if (!family.on_request()) std::ranges::copy(of(family.name()), std::back_inserter(found));
    }
    return found;
}

std::vector<Device*> of(std::string_view backend) {
    std::vector<Device*> found;
    for (const auto& device : std::ranges::find(families(), backend, &Family::name)->devices())
        found.push_back(device.get());
    return found;
}

Device& find(std::string_view id) {
    const std::string wanted = lower_case(id);
    const auto family = std::ranges::find(families(), wanted.substr(0, wanted.find(':')), &Family::name);
    if (family != families().end()) {
        if (family->devices().empty()) fail(CULVERT_UNAVAILABLE, family->absence());
        if (wanted == family->name()) return *family->fastest();
        for (const auto& device : family->devices()) {
            if (device->id() == wanted) return *device;
        }
    }
    std::string ids;
    const bool apart = family != families().end() && family->on_request();
    for (const Device* device : apart ? of(family->name()) : all()) ids += text(ids.empty() ? "" : ", ", *device);
    fail(family != families().end() ? CULVERT_UNAVAILABLE : CULVERT_INVALID_ARGUMENT, "there is no device ", Quoted{id},
         "; the devices are ", ids);
}

Device& host() { return *families().back().fastest(); }

Choice fastest() {
    std::string passed_over;
    bool has_gpu = false;
    for (Family& family : families()) {
        if (family.on_request()) continue;
        const std::string objection = family.objection();
        if (objection.empty()) {
            return announced({family.fastest(),
                              passed_over.empty() ? text("it is the fastest ", family.name(), " device") : passed_over},
                             family.fastest()->is_host(), has_gpu);
        }
        has_gpu = has_gpu || !family.devices().empty();
        passed_over += text(passed_over.empty() ? "" : "; ", objection);
    }
    fail(CULVERT_UNAVAILABLE, passed_over);
}

Choice by_default() {
    if (current != nullptr) return {current, "it is this thread's current device"};
    const std::string id = environment("CULVERT_DEVICE");
    if (id.empty()) return fastest();
    try {
        return announced({&find(id), text("CULVERT_DEVICE is ", id)});
    } catch (const Error& error) {
        fail(error.status, "CULVERT_DEVICE is ", Quoted{id}, ", but ", error.message);
    }
}

void note_use(Device& device) {
    const std::scoped_lock lock(history().mutex);
    if (std::ranges::count(history().in_use, &device) > 0) return;
    history().in_use.push_back(&device);
    logs::debug("The first context on ", device, " is being opened. That device is ",
                device.property(CULVERT_DEVICE_NAME));
}

std::vector<Device*> in_use() {
    const std::scoped_lock lock(history().mutex);
    return history().in_use;
}

void set_current(Device* device) { current = device; }

}  // namespace culvert::devices

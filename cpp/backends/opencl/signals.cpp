#include "backends/opencl/signals.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <csignal>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace culvert::opencl {
namespace {

// The faults come first, since they are the ones to put back soonest.
constexpr std::array signals{SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP, SIGUSR1, SIGUSR2, SIGABRT,
                             SIGINT,  SIGTERM, SIGQUIT, SIGHUP, SIGPIPE, SIGSYS,  SIGXCPU, SIGXFSZ};

class SavedHandlers {
public:
    SavedHandlers() {
        for (size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], nullptr, &actions_[i]);
    }
    SavedHandlers(const SavedHandlers&) = delete;
    SavedHandlers& operator=(const SavedHandlers&) = delete;

    ~SavedHandlers() {
        for (size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &actions_[i], nullptr);
    }

private:
    std::array<struct sigaction, signals.size()> actions_{};
};

}  // namespace

std::vector<std::string> loaded_libraries(std::string_view part_of_name) {
    std::vector<std::string> paths;
    // No exception may pass through glibc.
    const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* list) {
        return failure_of([&] { static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name); }) ? 1
                                                                                                                  : 0;
    };
    if (dl_iterate_phdr(visit, &paths) != 0) throw std::bad_alloc();
    std::erase_if(paths, [&](const std::string& path) { return path.find(part_of_name) == std::string::npos; });
    return paths;
}

void keeping_signal_handlers(const std::function<void()>& work) {
    // One at a time, or a second would save the handlers that the first is about to undo.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const SavedHandlers saved;
    std::async(std::launch::async, work).get();
}

bool forestall_llvm() {
    bool reached = false;
    for (const std::string& path : loaded_libraries("libLLVM")) {
        void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        // llvm::sys::SetInterruptFunction, which with null has no other effect.
        void* install = library != nullptr ? dlsym(library, "_ZN4llvm3sys20SetInterruptFunctionEPFvvE") : nullptr;
        if (install == nullptr) continue;
        const SavedHandlers saved;
        reinterpret_cast<void (*)(void (*)())>(install)(nullptr);
        reached = true;
    }
    return reached;
}

}  // namespace culvert::opencl
